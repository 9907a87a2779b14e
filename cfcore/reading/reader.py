"""The steps of reading a file, in order, and a record of what each one understood."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.ratings import Ratings
from cfcore.reading.archive import Unpacked, unpack
from cfcore.reading.corrections import checked_corrections, letters_of, with_meanings
from cfcore.reading.grid import Grid
from cfcore.reading.limits import MAX_BYTES, check_size
from cfcore.reading.long import read_long
from cfcore.reading.long_columns import long_columns
from cfcore.reading.long_layout import is_long
from cfcore.reading.matrix import MatrixTable
from cfcore.reading.stated_scale import take_scale
from cfcore.reading.table import find_table
from cfcore.reading.text import detect_encoding, text_grid
from cfcore.reading.titles import with_titles
from cfcore.reading.values import AmbiguousError, Choice, Marker
from cfcore.reading.view import Marks, View, view_of
from cfcore.reading.workbook import is_workbook, open_workbook, sheet_grid, sheet_names

Source = str | os.PathLike[str] | IO[bytes]

LAYOUTS = ("users", "items", "long")
HEAD_ROWS, HEAD_COLUMNS = 8, 10


@dataclass(frozen=True)
class Preview:
    """Either `ratings` or an `error`, and what was understood on the way there."""

    ratings: Ratings | None = None
    error: str | None = None
    layout: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None  # None for a workbook
    labels: tuple[str, ...] = ()  # the columns to choose from
    columns: tuple[str, ...] = ()  # those used
    head: tuple[tuple[str, ...], ...] = ()  # the file's top left corner
    choices: tuple[Choice, ...] = ()  # answers to the error, each with options to add to those given
    view: View = field(default_factory=View)  # the sheet itself, with what was taken for what
    size: tuple[int, int] = (0, 0)  # the sheet's rows and columns
    header: int | None = None  # the header's row number, or 0 for none
    names: str | None = None  # the letter of the column of names, or "" for none
    words: tuple[str, ...] = ()  # those among the ratings that have no value yet
    mend: str | None = None  # the argument that would mend the error


def read_ratings(
    source: Source,
    *,
    layout: str | None = None,
    missing: Marker = None,
    scale: Sequence[float] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    header: int | None = None,
    names: str | None = None,
    cells: str | None = None,
    drop_rows: Sequence[int] | None = None,
    keep_rows: Sequence[int] | None = None,
    values: Mapping[str, float] | None = None,
) -> Ratings:
    """Read a text file or workbook, packed or not, given as a path or a binary file. What is not given is worked out.

    layout: "users" or "items" for a matrix with these as its rows, or "long" for one rating a line.
    missing: the number or word that means "not rated", or a list of them.
    columns: the labels of the user, item and rating columns, or of a matrix's columns of ratings.
        Clicks have only the first two, and one person's list has "" for the user.
    header: the header's row number, from 1, or 0 for none.
    names: the letter of a matrix's column of names, or "" for none.
    cells: the range to read, such as "B3:H40", "B:H" or "3:40".
    drop_rows, keep_rows: the numbers of rows to leave out, and of rows that hold ratings whatever they look like.
    values: the ratings that words stand for, such as {"Love it": 3}.
    """
    seen = preview(
        source,
        layout=layout,
        missing=missing,
        scale=scale,
        sheet=sheet,
        encoding=encoding,
        columns=columns,
        header=header,
        names=names,
        cells=cells,
        drop_rows=drop_rows,
        keep_rows=keep_rows,
        values=values,
    )
    if seen.ratings is None:
        raise RatingsError(seen.error)
    return seen.ratings


def preview(
    source: Source,
    *,
    layout: str | None = None,
    missing: Marker = None,
    scale: Sequence[float] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    header: int | None = None,
    names: str | None = None,
    cells: str | None = None,
    drop_rows: Sequence[int] | None = None,
    keep_rows: Sequence[int] | None = None,
    values: Mapping[str, float] | None = None,
) -> Preview:
    """Like `read_ratings`, but bad content gives a `Preview` with an error, so that the options can be corrected."""
    found: dict[str, Any] = {}
    grid, marks, ratings = None, Marks(), None
    try:
        if layout not in (None, *LAYOUTS):
            raise RatingsError(say("layout must be “users”, “items” or “long”, not “{layout}”.", layout=layout))
        file = unpack(_contents(source), sheet)
        grid = _grid(file, sheet, encoding, layout, found)
        stated = take_scale(grid)
        scale = stated if scale is None else scale
        given = checked_corrections(grid.cells.shape, header, names, cells, drop_rows, keep_rows)
        table = find_table(grid, given, with_meanings(grid.cells, values, missing))
        marks.header, marks.rows = table.header_number, table.row_numbers
        found.update(labels=table.labels, layout=layout, header=table.header_number)
        if layout == "long" or (layout is None and given.names is None and is_long(table, columns)):
            found.update(layout="long")
            line = long_columns(table, columns, may_be_matrix=layout is None)
            found.update(columns=line.labels(table))
            marks.names = table.column_numbers[line.names].tolist()
            marks.ratings = table.column_numbers[line.ratings].tolist()
            ratings = read_long(table, line, missing, scale)
        else:
            matrix = MatrixTable(table, given)
            found.update(layout=layout or matrix.layout())
            chosen = None if columns is None else table.find(columns)
            try:  # a table that states its scale is an export, and holds nothing but ratings
                ratings = matrix.read(found["layout"], chosen, missing, scale, trusted=stated is not None)
            finally:
                found.update(columns=tuple(table.labels[column] for column in matrix.columns))
                marks.rows = table.row_numbers[matrix.rows]
                marks.names = table.column_numbers[matrix.name_columns].tolist()
                marks.ratings = table.column_numbers[matrix.columns].tolist()
    except RatingsError as error:
        found.update(error=str(error))
        if isinstance(error, AmbiguousError):
            found.update(choices=error.choices, mend=error.mend, words=error.words)
            marks.fault = error.fault
    if grid is not None:
        written = grid.cells[: np.flatnonzero(grid.cells.astype(bool).any(axis=1)).max(initial=-1) + 1]
        found.update(view=view_of(written, marks), size=written.shape)
    if "columns" in found:
        found.update(names=next((letters_of(number - 1) for number in marks.names), ""))
    return Preview(ratings=None if ratings is None else _with_source(ratings, file, found), **found)


def _with_source(ratings: Ratings, file: Unpacked, found: dict[str, Any]) -> Ratings:
    """With a note on which of several sheets or files was read, and the titles that another file gives."""
    if (count := len(found.get("sheets", ()))) < 2:
        return ratings
    if len(file.files) > 1:
        note = say("Read the file “{file}”, one of {count} in the zip archive.", file=file.name, count=count)
    else:
        note = say("Read the sheet “{sheet}”, one of {count} in the workbook.", sheet=found["sheet"], count=count)
    ratings = replace(ratings, notes=(note, *ratings.notes))
    return with_titles(ratings, *file.catalog) if file.catalog else ratings


def _contents(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return _contents(file)
    if source.seekable():
        source.seek(0)  # a preview reads one upload again and again
    data = source.read(MAX_BYTES + 1)
    if not isinstance(data, bytes):
        raise RatingsError(say("The file must be opened as binary, with mode “rb”."))
    check_size(len(data))
    return data


def _grid(
    file: Unpacked, sheet: str | int | None, encoding: str | None, layout: str | None, found: dict[str, Any]
) -> Grid:
    if several := len(file.files) > 1:  # an archive's files are chosen as a workbook's sheets are
        found.update(sheets=file.files, sheet=file.name)
    if is_workbook(file.data):
        with open_workbook(file.data) as book:
            found.setdefault("sheets", sheet_names(book))
            name, grid = sheet_grid(book, None if several else sheet)
            found.setdefault("sheet", name)
    else:
        found["encoding"] = encoding or detect_encoding(file.data)
        grid = text_grid(file.data, found["encoding"], as_matrix=layout in ("users", "items"))
    found["head"] = tuple(map(tuple, grid.cells[:HEAD_ROWS, :HEAD_COLUMNS])) if grid.cells.size else ()
    return grid
