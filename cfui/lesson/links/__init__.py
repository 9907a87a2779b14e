"""Lessons as links and files. Links sit in slides for years, so each format version has a schema that never changes."""
