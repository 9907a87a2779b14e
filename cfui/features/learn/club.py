"""The film club, whose one question the course follows. The visitor's own matrix is never touched."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cfcore import Ratings
from cfui.lesson.examples import default_lesson, example_ratings
from cfui.lesson.lesson import Lesson, put, tidy
from cfui.markup import Html, tag
from cfui.numbers import exact

CLUB = example_ratings("film_club")
ANA, THE_MATRIX = QUESTION = default_lesson().names
ROW, COLUMN = default_lesson().cell


def scene(page: str, **settings: Any) -> tuple[str, Lesson]:
    """The film club on a page of the lab. knn__k=2 sets "knn.k"."""
    lesson = default_lesson()
    for path, value in settings.items():
        lesson = put(lesson, path.replace("__", "."), value)
    return page, tidy(lesson)


def matrix(
    ratings: Ratings = CLUB,
    looks: Callable[[int, int], str] = lambda row, column: "",
    blanks: Callable[[int, int], object] = lambda row, column: "",
    rows: Sequence[int] | None = None,
    clicks: Callable[[int, int], dict[str, str]] | None = None,
    rated: Callable[[int, int], tuple[object, str]] | None = None,
) -> Html:
    """`looks` gives a cell "lit", "dim" or "asked"; row or column −1 is a heading. `blanks` gives a blank's text.

    With `clicks`, which gives a cell's `Board.change`, the cells are buttons. `rated` gives a rating's cell another
    content and style.
    """
    values, (low, high) = ratings.to_matrix(), ratings.scale

    def cell(row: int, column: int) -> Html:
        value, label = values[row, column], {"aria-label": f"{ratings.users[row]}, {ratings.items[column]}"}
        text = blanks(row, column) if np.isnan(value) else exact(value)
        if rated and not np.isnan(value):
            shown, style = rated(row, column)
            return tag("td", shown, css=looks(row, column), style=style)
        content = tag("button", text, **clicks(row, column), **label) if clicks else text
        if np.isnan(value):
            return tag("td", content, css=f"blank {looks(row, column)}")
        return tag("td", content, css=looks(row, column), style=f"--shade:{6 + 46 * (value - low) / (high - low):.0f}%")

    columns = range(len(ratings.items))
    head = (tag("th", tag("span", ratings.items[n]), scope="col", css=looks(-1, n)) for n in columns)
    body = (
        tag("tr", tag("th", ratings.users[row], scope="row", css=looks(row, -1)), *(cell(row, n) for n in columns))
        for row in (range(len(ratings.users)) if rows is None else rows)
    )
    return tag("table", tag("thead", tag("tr", tag("th"), *head)), tag("tbody", *body), css="ratings")
