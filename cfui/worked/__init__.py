"""Worked solutions: an explanation set out as steps, for the page, Markdown or LaTeX."""
