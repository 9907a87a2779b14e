"""The Compare page, and what it shares with Recommend: the choice of data, and the queue for heavy work."""
