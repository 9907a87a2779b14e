"""The parts of a sheet that show how it was read: its start, the table's edges, a fault, and its end."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from cfcore.arrays import Positions
from cfcore.reading.cells import Cells
from cfcore.reading.corrections import letters_of
from cfcore.reading.values import Fault

FIRST_ROWS, LAST_ROWS, FIRST_COLUMNS, LAST_COLUMNS = 8, 3, 10, 2
MOST_FAULTS = 3  # rows, and columns, that are brought into view for a fault
LONGEST_TEXT = 200


@dataclass(frozen=True)
class View:
    rows: tuple[int, ...] = ()  # from 1
    columns: tuple[str, ...] = ()  # letters
    texts: tuple[tuple[str, ...], ...] = ()
    roles: tuple[tuple[str, ...], ...] = ()  # "name", "header", "rating", "fault" or ""


@dataclass
class Marks:
    """What the reader has made of a sheet so far. Rows and columns count from 1."""

    header: int = 0
    rows: Positions = field(default_factory=lambda: np.arange(0))
    names: Collection[int] = ()
    ratings: Collection[int] = ()
    fault: Fault = field(default_factory=Fault)


def view_of(cells: Cells, marks: Marks) -> View:
    height, width = cells.shape
    fault, body, names, ratings = marks.fault, marks.rows, set(marks.names), set(marks.ratings)
    fault_rows, fault_columns = set(fault.rows), set(fault.columns)
    if fault.text is not None:
        fault_columns = {n for row in fault.rows for n in ratings if cells[row - 1, n - 1] == fault.text} or ratings
    edges = [marks.header, *_ends(body), *sorted(fault_rows)[:MOST_FAULTS]]
    rows = _shown(height, FIRST_ROWS, LAST_ROWS, edges)
    edges = [*names, *_ends(sorted(ratings)), *sorted(fault_columns)[:MOST_FAULTS]]
    columns = _shown(width, FIRST_COLUMNS, LAST_COLUMNS, edges)
    in_body = {row for row in rows if row in body}

    def role(row: int, column: int) -> str:
        used = column in names or column in ratings
        at_row = row in fault_rows if fault_rows else row in in_body or row == marks.header
        at_column = column in fault_columns if fault_columns else used or bool(cells[row - 1, column - 1])
        if (fault_rows or fault_columns) and at_row and at_column:
            return "fault"
        if used and row == marks.header:
            return "header"
        return "" if not used or row not in in_body else "name" if column in names else "rating"

    return View(
        tuple(rows),
        tuple(letters_of(column - 1) for column in columns),
        tuple(tuple(cells[row - 1, column - 1][:LONGEST_TEXT] for column in columns) for row in rows),
        tuple(tuple(role(row, column) for column in columns) for row in rows),
    )


def _ends(numbers: Positions | list[int]) -> list[int]:
    return [int(np.min(numbers)), int(np.max(numbers))] if len(numbers) else []


def _shown(count: int, first: int, last: int, edges: Iterable[int]) -> list[int]:
    around = (int(edge) + step for edge in edges for step in (-1, 0, 1))
    return sorted(n for n in {*range(first + 1), *around, *range(count - last + 1, count + 1)} if 1 <= n <= count)
