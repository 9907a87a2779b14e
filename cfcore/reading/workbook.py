"""From the bytes of a workbook (xlsx, xls or ods) to the grid of one sheet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.names import name_of
from cfcore.reading.cells import NUMBER, kinds_of
from cfcore.reading.extent import XLS_SIGNATURE, ZIP_SIGNATURE, check_extent
from cfcore.reading.grid import Grid, grid_of

ENOUGH_NUMBERS = 4  # a sheet of instructions has fewer


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


def open_workbook(data: bytes) -> pd.ExcelFile:
    with _explained():
        check_extent(data)
        return pd.ExcelFile(io.BytesIO(data), engine="calamine")


def sheet_names(book: pd.ExcelFile) -> tuple[str, ...]:
    return tuple(map(str, book.sheet_names))


def sheet_grid(book: pd.ExcelFile, sheet: str | int | None) -> tuple[str, Grid]:
    """The sheet with this name or position, or else the first one with numbers. Hidden sheets come last."""
    from python_calamine import SheetVisibleEnum

    names = sheet_names(book)
    if sheet is None:
        hidden = {each.name for each in book.book.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
        candidates = sorted(names, key=hidden.__contains__)
    else:
        candidates = [name for position, name in enumerate(names) if sheet in (name, position)]
    if not candidates:
        raise RatingsError(
            say("The workbook has no sheet “{sheet}”. Its sheets are: {sheets}.", sheet=sheet, sheets=", ".join(names))
        )
    seen = []
    for name in candidates:
        with _explained():
            frame = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
        grid = grid_of(list(map(name_of, row)) for row in frame.to_numpy())
        numbers = (kinds_of(grid.cells[:100]) == NUMBER).sum()
        if numbers >= ENOUGH_NUMBERS:
            return name, grid
        seen.append((numbers, name, grid))
    return max(seen, key=lambda each: each[0])[1:]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except RatingsError:
        raise
    except BaseException as error:
        # Damage surfaces as a zip, zlib, XML or calamine error, or as a Rust panic, which is not an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise RatingsError(
            say(
                "The file cannot be opened as a workbook: it is damaged, has a password, or is something else "
                "({detail}).",
                detail=str(error),
            )
        ) from None
