"""Judging a method on ratings that it has not seen."""
