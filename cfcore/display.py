"""What Jupyter shows: a few sentences and tables of HTML, in which names stay text."""

import html
from functools import singledispatch
from typing import TypeAlias

import pandas as pd

Block: TypeAlias = str | pd.DataFrame  # a paragraph or a table
MOST_ROWS = 40


def number(value: float) -> str:
    return f"{round(value, 3) + 0:.10g}".replace("-", "−")  # adding 0 turns −0 into 0


def page(title: str, *blocks: Block) -> str:
    body = "".join(_table(block) if isinstance(block, pd.DataFrame) else _paragraph(block) for block in blocks)
    # The classes keep Jupyter from typesetting what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{html.escape(title)}</b></p>{body}</div>'


def _paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>" if text else ""


def _table(frame: pd.DataFrame) -> str:
    return str(frame.to_html(escape=True, na_rep="", float_format=number, max_rows=MOST_ROWS, border=0))


@singledispatch
def working(why: object) -> list[Block]:
    """Where an explanation's terms come from. `workings.py` has this for the methods with more to show than a sum."""
    return []
