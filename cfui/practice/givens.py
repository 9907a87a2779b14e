"""The tables that an exercise hands to the learner."""

from collections.abc import Collection, Sequence

import numpy as np

from cfcore import Ratings
from cfcore.arrays import Matrix
from cfcore.messages import say
from cfui import markup
from cfui.lesson.lesson import Cell
from cfui.numbers import exact, fixed
from cfui.worked.steps import Table


def blanks_note(mark: str) -> str:
    return say("In the ratings, {mark} marks a blank.", mark=mark)


def blank_mark(ratings: Ratings) -> str:
    """−1, as everywhere in the app, unless that could be a rating."""
    return "·" if ratings.scale[0] <= -1 <= ratings.scale[1] else "−1"


def ratings_table(ratings: Ratings, lit: Collection[int] = (), target: Cell | None = None) -> Table:
    blank = markup.tag("span", blank_mark(ratings), css="cf-blank", style="opacity:0.6")
    cells = [[blank if np.isnan(value) else exact(value) for value in row] for row in ratings.to_matrix()]
    if target:
        u, i = target
        text = "?" if cells[u][i] is blank else cells[u][i]
        cells[u][i] = markup.tag("b", text, style="border:1.5px solid;border-radius:3px;padding:0 0.3em")
    rows = [[user, *row] for user, row in zip(ratings.users, cells, strict=True)]
    return Table([say("Ratings"), *ratings.items], rows, ["lit" if u in lit else "" for u in range(len(rows))])


def factor_label(position: int) -> str:
    return say("Factor {number}", number=position + 1)


def factors_table(symbol: str, names: Sequence[str], factors: Matrix) -> Table:
    rows = [[name, *(fixed(value, 1) for value in vector)] for name, vector in zip(names, factors, strict=True)]
    return Table([symbol, *(factor_label(k) for k in range(factors.shape[1]))], rows)


def tables_html(tables: Sequence[Table]) -> markup.Html:
    """Side by side where there is room."""
    drawn = (markup.table(table.header, table.rows, table.marks) for table in tables)
    return markup.tag("div", *drawn, style="display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start")
