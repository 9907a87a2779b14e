"""The file as a spreadsheet shows it, with what the reader took each cell for."""

from collections.abc import Sequence
from itertools import chain

from cfcore.messages import say
from cfcore.reading import Preview
from cfcore.reading.corrections import column_of
from cfui import markup
from cfui.markup import Html, tag

ROLES = {
    "header": say("header"),
    "name": say("names"),
    "rating": say("ratings"),
    "fault": say("problem"),
    "": say("left out"),
}


def sheet(seen: Preview) -> Html:
    view, (rows, columns) = seen.view, seen.size
    row_gaps, column_gaps = _gaps(view.rows), _gaps([column_of(letter) for letter in view.columns])

    def line(first: Html, cells: Sequence[Html], gap: Html) -> Html:
        return tag("tr", first, *(markup.join(gap if n in column_gaps else "", cell) for n, cell in enumerate(cells)))

    letters = [tag("th", letter, scope="col") for letter in view.columns]
    body = []
    for n, (number, texts, roles) in enumerate(zip(view.rows, view.texts, view.roles, strict=True)):
        if n in row_gaps:
            body.append(tag("tr", tag("th", "⋮"), tag("td", colspan=str(len(letters) + len(column_gaps))), css="gap"))
        cells = [_cell(text, role) for text, role in zip(texts, roles, strict=True)]
        body.append(line(tag("th", number, scope="row"), cells, tag("td", css="gap")))
    table = tag("table", tag("thead", line(tag("th"), letters, tag("th", "⋯"))), tag("tbody", *body))
    present = {role for text, role in zip(chain(*view.texts), chain(*view.roles), strict=True) if text or role}
    key = [tag("span", label, css=_css(role)) for role, label in ROLES.items() if role in present]
    size = say("Rows: {rows:,}. Columns: {columns:,}.", rows=rows, columns=columns)
    return markup.join(
        tag("div", table, css="cf-table cf-sheet", tabindex="0", role="region", **{"aria-label": say("The sheet")}),
        tag("p", *key, tag("span", size), css="cf-caption cf-key"),
    )


def _gaps(numbers: Sequence[int]) -> set[int]:
    """The positions before which something is skipped."""
    return {n for n in range(1, len(numbers)) if numbers[n] > numbers[n - 1] + 1}


def _cell(text: str, role: str) -> Html:
    return tag("td", tag("span", text), css=_css(role), title=text if len(text) > 12 else "")


def _css(role: str) -> str:
    return f"as-{role or 'nothing'}"
