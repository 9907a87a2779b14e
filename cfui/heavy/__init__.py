"""What Compare and Recommend share: the choice of data, the limits on a fit, and the queue for heavy work."""
