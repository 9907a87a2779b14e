"""The three tabs of the Practice page."""
