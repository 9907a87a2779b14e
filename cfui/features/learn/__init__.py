"""The course. A chapter is a module in `chapters/` with its figures and facts, and a text in `text/`."""
