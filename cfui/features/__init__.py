"""A package for each page, with its state and its views."""
