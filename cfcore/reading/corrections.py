"""What a person says about a sheet, in the sheet's own terms: row numbers, column letters, and what words mean."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from cfcore.arrays import Positions
from cfcore.messages import say
from cfcore.reading.cells import Cells, number_in
from cfcore.reading.values import AmbiguousError, Marker, markers_in

_LETTERS = re.compile(r"[A-Z]{1,5}")
_RANGE = re.compile(r"([A-Z]{0,5})([1-9]\d{0,8})?:([A-Z]{0,5})([1-9]\d{0,8})?")


def letters_of(column: int) -> str:
    """0 is A, 25 is Z, 26 is AA."""
    before, last = divmod(int(column), 26)
    return (letters_of(before - 1) if before else "") + chr(ord("A") + last)


def column_of(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


@dataclass(frozen=True)
class Corrections:
    """Rows and columns count from 0 here. None leaves a matter to the reader, and −1 says that there is none."""

    header: int | None
    names: int | None
    rows: slice
    columns: slice
    drop_rows: tuple[int, ...]
    keep_rows: frozenset[int]

    def after_gaps(self, rows: Positions) -> Positions:
        """The positions of those rows that follow an empty one. A dropped row is no gap."""
        return np.flatnonzero(np.diff(rows - np.searchsorted(self.drop_rows, rows)) > 1) + 1

    def range_of(self, first: int, last: int) -> str:
        """These rows of the chosen columns, as `cells` takes them."""
        left = "" if self.columns.start is None else letters_of(self.columns.start)
        right = "" if self.columns.stop is None else letters_of(self.columns.stop - 1)
        return f"{left}{first + 1}:{right}{last + 1}"


def checked_corrections(
    size: tuple[int, ...],
    header: int | None,
    names: str | None,
    cells: str | None,
    drop_rows: Iterable[int] | None,
    keep_rows: Iterable[int] | None,
) -> Corrections:
    height, width = size
    if header not in (None, 0):
        _rows([header], height, "header")
    column = None
    if names is not None:
        letters = str(names).strip().upper()
        if letters and not (_LETTERS.fullmatch(letters) and column_of(letters) < width):
            cause = say(
                "There is no column “{letters}”. The columns run from A to {last}.",
                letters=str(names),
                last=letters_of(max(width - 1, 0)),
            )
            raise AmbiguousError(cause, mend="names")
        column = column_of(letters)
    return Corrections(
        None if header is None else int(header) - 1,
        column,
        *_range(cells),
        _rows(drop_rows, height, "drop_rows"),
        frozenset(_rows(keep_rows, height, "keep_rows")),
    )


def _rows(numbers: Any, height: int, argument: str) -> tuple[int, ...]:
    given = [] if numbers is None else list(numbers) if isinstance(numbers, Iterable) else [numbers]
    for number in given:
        if not isinstance(number, Integral) or not 1 <= int(number) <= height:
            cause = say("There is no row “{row}”. The rows run from 1 to {last}.", row=str(number), last=height)
            raise AmbiguousError(cause, mend=argument)
    return tuple(sorted({int(number) - 1 for number in given}))


def _range(text: str | None) -> tuple[slice, slice]:
    if text is None or not str(text).strip():
        return slice(None), slice(None)
    if found := _RANGE.fullmatch(re.sub(r"[\s$]", "", str(text)).upper()):
        left, top, right, bottom = found.groups()
        rows = slice(int(top) - 1 if top else None, int(bottom) if bottom else None)
        columns = slice(column_of(left) if left else None, column_of(right) + 1 if right else None)
        if all(part.stop is None or (part.start or 0) < part.stop for part in (rows, columns)):
            return rows, columns
    cause = say("“{text}” is not a range. Write it from top left to bottom right: B3:H40, B:H or 3:40.", text=str(text))
    raise AmbiguousError(cause, mend="cells")


def with_meanings(cells: Cells, values: Mapping[str, float] | None, missing: Marker) -> Cells:
    """The cells, with a number for each word that has a value, and NA for each that means "not rated"."""
    meanings = {word.casefold(): "NA" for word in markers_in(missing) if math.isnan(number_in(word))}
    if values is not None and not isinstance(values, Mapping):
        cause = say("values must give each word its rating, not {value}.", value=repr(values))
        raise AmbiguousError(cause, mend="values")
    for word, value in (values or {}).items():
        if not math.isfinite(number := number_in(str(value).strip())):
            cause = say("The value of “{word}” must be a number, not “{value}”.", word=str(word), value=str(value))
            raise AmbiguousError(cause, mend="values")
        meanings[str(word).strip().casefold()] = repr(number).removesuffix(".0")
    meanings.pop("", None)
    if not meanings:
        return cells
    codes, texts = pd.factorize(cells.ravel())
    meant = [meanings.get(text.casefold(), text) for text in texts]
    return np.array(meant, dtype=object)[codes].reshape(cells.shape)
