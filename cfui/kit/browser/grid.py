"""The grid: a matrix to select in, type in and paste into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from cfcore.arrays import Matrix
from cfcore.messages import say
from cfui import markup
from cfui.kit.browser.components import mount
from cfui.kit.session import Session
from cfui.lesson.lesson import Cell
from cfui.locale import translated

Texts = list[list[str]]


@dataclass(frozen=True)
class Cells:
    rows: Sequence[str]
    columns: Sequence[str]
    texts: Texts
    marks: Matrix | None = None  # class names, which style.css draws
    shades: Matrix | None = None  # from −1 (orange) to 1 (blue)
    notes: Texts | None = None  # small print under the number
    values: Texts | None = None  # what an edit starts from, if that is not the text
    corner: str = ""


def grid(
    session: Session,
    key: str,
    label: str,
    cells: Cells,
    edits: str | None = None,
    selected: Cell | None = None,
    structure: bool = False,
    footer: markup.Html | None = None,
) -> None:
    """`edits` is what typing changes: "ratings", "P" or "Q". With `selected`, a click selects a cell.

    With `structure`, the headings can be renamed and removed.
    """
    lesson = session.lesson
    keys = lesson.keys_along(edits == "Q"), cells.columns if edits in ("P", "Q") else lesson.keys_along(1)
    rows, columns = ({None: -1} | {key: n for n, key in enumerate(side)} for side in keys)
    refused = {
        (rows[row], columns[column]): reason
        for (name, row, column), reason in session.refusals.items()
        if name == edits and row in rows and column in columns
    }
    data = {
        "name": edits or key,
        "label": translated(label),
        "remove": translated(say("Remove")),
        "rows": list(cells.rows),
        "columns": list(cells.columns),
        "keys": keys,
        "session": session.transport.id,
        "corner": cells.corner,
        "texts": cells.texts,
        "marks": None if cells.marks is None else cells.marks.tolist(),
        "shades": None if cells.shades is None else np.nan_to_num(cells.shades * 45).astype(int).tolist(),
        "notes": cells.notes,
        "values": cells.values,
        "selected": selected,
        "selectable": selected is not None,
        "editable": edits is not None,
        "structure": structure,
        "refusals": {f"{row},{column}": reason for (row, column), reason in refused.items()},
        "acknowledged": session.transport.acknowledged if edits else 0,
    }
    mount("grid", f"grid_{key}", data)
    reasons = []
    for (row, column), reason in list(refused.items())[-3:]:
        place = " · ".join(names[n] for names, n in ((cells.rows, row), (cells.columns, column)) if n >= 0)
        reasons.append(
            markup.notice(say("Not entered at {place}: {reason}", place=place, reason=reason), kind="problem")
        )
    if reasons or footer:
        st.html(markup.join(*reasons, footer or ""))
