"""The steps of reading a file, in order, and a record of what each one understood."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.ratings import Ratings
from cfcore.reading.grid import Grid
from cfcore.reading.limits import MAX_BYTES, check_size
from cfcore.reading.long import is_long, long_columns, read_long
from cfcore.reading.matrix import MatrixTable
from cfcore.reading.stated_scale import take_scale
from cfcore.reading.table import find_table
from cfcore.reading.text import detect_encoding, text_grid
from cfcore.reading.values import AmbiguousError, Choice, Marker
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


def read_ratings(
    source: Source,
    *,
    layout: str | None = None,
    missing: Marker = None,
    scale: Sequence[float] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
) -> Ratings:
    """Read a text file or workbook, given as a path or a binary file. What is not given is worked out.

    layout: "users" or "items" for a matrix with these as its rows, or "long" for one rating a line.
    missing: the number or word that means "not rated".
    columns: the labels of the user, item and rating columns, or of a matrix's columns of ratings.
    """
    seen = preview(source, layout=layout, missing=missing, scale=scale, sheet=sheet, encoding=encoding, columns=columns)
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
) -> Preview:
    """Like `read_ratings`, but bad content gives a `Preview` with an error, so that the options can be corrected."""
    found: dict[str, Any] = {}
    try:
        if layout not in (None, *LAYOUTS):
            raise RatingsError(say("layout must be “users”, “items” or “long”, not “{layout}”.", layout=layout))
        grid = _grid(_contents(source), sheet, encoding, found)
        stated = take_scale(grid)
        table, scale = find_table(grid), stated if scale is None else scale
        del grid  # the table has its own copy of a large file's cells
        found.update(labels=table.labels, layout=layout)
        if layout == "long" or (layout is None and is_long(table)):
            found.update(layout="long")
            used = long_columns(table) if columns is None else table.find(columns)
            found.update(columns=tuple(table.labels[column] for column in used))
            ratings = read_long(table, used, missing, scale)
        else:
            matrix = MatrixTable(table, missing)
            found.update(layout=layout or matrix.layout())
            used = matrix.rating_columns() if columns is None else table.find(columns)
            found.update(columns=tuple(table.labels[column] for column in used))
            ratings = matrix.read(found["layout"], used, missing, scale)
    except RatingsError as error:
        return Preview(error=str(error), choices=error.choices if isinstance(error, AmbiguousError) else (), **found)
    if len(found.get("sheets", ())) > 1:
        note = say(
            "Read the sheet “{sheet}”, one of {count} in the workbook.",
            sheet=found["sheet"],
            count=len(found["sheets"]),
        )
        ratings = replace(ratings, notes=(note, *ratings.notes))
    return Preview(ratings=ratings, **found)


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


def _grid(data: bytes, sheet: str | int | None, encoding: str | None, found: dict[str, Any]) -> Grid:
    if is_workbook(data):
        with open_workbook(data) as book:
            found["sheets"] = sheet_names(book)
            found["sheet"], grid = sheet_grid(book, sheet)
    else:
        found["encoding"] = encoding or detect_encoding(data)
        grid = text_grid(data, found["encoding"])
    found["head"] = tuple(map(tuple, grid.cells[:HEAD_ROWS, :HEAD_COLUMNS])) if grid.cells.size else ()
    return grid
