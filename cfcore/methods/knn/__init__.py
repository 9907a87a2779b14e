"""k nearest neighbors."""
