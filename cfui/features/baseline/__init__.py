"""The Baseline page."""
