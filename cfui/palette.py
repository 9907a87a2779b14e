"""A symbol keeps its color in the formula, the matrix and the chart.

The hues are Okabe and Ito's, which suit color-blind readers, at a lightness that reads in both themes.
"""

MEAN = "#7d8290"
USER = "#2b83c9"
ITEM = "#c7750a"
WHAT = "#0f9470"
WARNING = "#d55e00"
ACCENT = "#b25aa0"
INK = "#70747f"  # text in charts: style.css swaps it for the theme's color, and a saved image keeps it

TERMS = {"μ": MEAN, "β_u": USER, "β_i": ITEM, "what": WHAT}
SERIES = (USER, ITEM, WHAT, ACCENT, WARNING, MEAN, "#56b4e9", "#a89b1c", "#7a5fd0")


def of_term(term: str) -> str:
    """Any term beyond the baseline's is a part of `what`."""
    return TERMS.get(term, WHAT)
