"""What visitors share: the work queue, the caches and the warm-up."""
