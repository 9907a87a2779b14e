"""Tables as CSV and xlsx. No text becomes a formula, and `read_ratings` reads ratings back as they were."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from cfcore.arrays import Matrix
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.ratings import Ratings
from cfcore.reading.limits import MAX_BYTES, MAX_CELLS
from cfcore.reading.stated_scale import with_scale
from cfcore.scale import Scale
from cfcore.words import FORMULA_STARTS, is_reserved

CORNER = "user"  # tells the reader that this row is a header and that users are rows, even if every name is a number
XLSX_ROWS, XLSX_COLUMNS = 1_048_576, 16_384


def matrix_csv(users: Sequence[str], items: Sequence[str], matrix: Matrix, scale: Scale | None = None) -> bytes:
    """A row for each user and a column for each item. NaN is a blank cell. The corner states the scale."""
    header = [_corner(scale), *(_inert(_literal(item)) for item in items)]
    rows = ([_inert(_literal(user)), *map(_cell, row.tolist())] for user, row in zip(users, matrix, strict=True))
    return _csv(header, rows)


def matrix_xlsx(users: Sequence[str], items: Sequence[str], matrix: Matrix, scale: Scale | None = None) -> bytes:
    """The same as a workbook. Its names are cells of type text, which a spreadsheet never evaluates."""
    import xlsxwriter

    if len(users) >= XLSX_ROWS or len(items) >= XLSX_COLUMNS:
        raise RatingsError(
            say(
                "A sheet holds up to {users:,} users and {items:,} items. Use CSV.",
                users=XLSX_ROWS - 1,
                items=XLSX_COLUMNS - 1,
            )
        )
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Matrix"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        for column, name in enumerate([_corner(scale), *map(_literal, items)]):
            sheet.write_string(0, column, name, bold)
        for row, user in enumerate(users, 1):
            sheet.write_string(row, 0, _literal(user), bold)
        for row, column in np.argwhere(np.isfinite(matrix)).tolist():
            sheet.write_number(row + 1, column + 1, float(matrix[row, column]))
    return file.getvalue()


def ratings_csv(ratings: Ratings) -> bytes:
    """One rating a line, for large data. A user or item without any rating has a line with a blank one."""
    idle, unrated = np.flatnonzero(ratings.user_counts == 0), np.flatnonzero(ratings.item_counts == 0)
    rows = np.concatenate([ratings.rows, idle, np.full_like(unrated, len(ratings.users) - 1)])
    columns = np.concatenate([ratings.columns, np.zeros_like(idle), unrated])
    values, codes = np.unique(np.append(ratings.values, np.full(len(rows) - len(ratings), np.nan)), return_inverse=True)
    users, items = (np.array([_inert(_literal(n)) for n in names], object) for names in (ratings.users, ratings.items))
    cells, order = np.array([_cell(value) for value in values.tolist()], object), np.argsort(rows, kind="stable")
    lines = zip(users[rows[order]], items[columns[order]], cells[codes[order]], strict=True)
    data = _csv([CORNER, "item", with_scale("rating", ratings.scale)], lines)
    if len(data) > MAX_BYTES and len(users) * len(items) <= MAX_CELLS:  # too large to import: a matrix names each once
        return matrix_csv(ratings.users, ratings.items, ratings.to_matrix(), ratings.scale)
    return data


def table_csv(frame: pd.DataFrame) -> bytes:
    """Any table. Its index is written too, unless that only numbers the rows."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    rows = (map(_cell, row) for row in frame.itertuples(index=False, name=None))
    return _csv([_inert(str(label)) for label in frame.columns], rows)


def _corner(scale: Scale | None) -> str:
    return CORNER if scale is None else with_scale(CORNER, scale)


def _literal(name: str) -> str:
    """An apostrophe tells the reader that "Mean" is somebody's name, not a summary."""
    return f"'{name}" if is_reserved(name) else name


def _inert(text: str) -> str:
    """An apostrophe tells a spreadsheet that "=1+1" is text, not a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) or text.lstrip().startswith(FORMULA_STARTS) else text


def _cell(value: object) -> object:
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else int(value) if float(value).is_integer() else value
    return value if isinstance(value, int | np.integer) else _inert(str(value))


def _csv(header: list[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    # All text is quoted, so that where Excel splits on semicolons, the name "a;=1+1" is not taken for bare cells.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the byte order mark, Excel garbles Zoë
