"""Ratings from the files that people have: bytes → grid of text → table → matrix or list of ratings → `Ratings`."""

from cfcore.reading.limits import MAX_BYTES, MAX_RATINGS
from cfcore.reading.reader import Preview, preview, read_ratings
from cfcore.reading.text import ENCODINGS
from cfcore.reading.view import View

__all__ = ["ENCODINGS", "MAX_BYTES", "MAX_RATINGS", "Preview", "View", "preview", "read_ratings"]
