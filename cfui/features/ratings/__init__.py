"""The Ratings page."""
