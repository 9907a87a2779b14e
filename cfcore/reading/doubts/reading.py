"""A reading that is on trial, and the options that would change or accept it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cfcore.arrays import Mask, Matrix, Vector
from cfcore.plausibility import (
    far_off,
    is_fraction,
    off_scale_columns,
)
from cfcore.reading.cells import Kinds
from cfcore.reading.corrections import Corrections
from cfcore.reading.table import Table
from cfcore.scale import LARGEST_RATING, Scale, guess_scale

MOST_DETAILS = 4  # columns about a person that stand together, before or after the ratings


@dataclass
class Reading:
    """The rows and columns of a table's body that are taken for ratings."""

    table: Table
    given: Corrections
    kinds: Kinds
    numbers: Matrix  # the whole body, with NaN for what is no rating
    labels: list[str]  # what each row is called
    roles: list[str | None]  # and what that says about it
    rows: list[int]
    columns: list[int]
    scale: Scale | None

    @property
    def matrix(self) -> Matrix:
        return self.numbers[np.ix_(self.rows, self.columns)]

    def is_kept(self, row: int) -> bool:
        return self.table.row_numbers[row] - 1 in self.given.keep_rows

    def row_numbers(self, rows: Iterable[int]) -> list[int]:
        return [int(self.table.row_numbers[row]) for row in sorted(rows)]

    def leave_out(self, rows: Iterable[int]) -> None:
        gone = {row for row in rows if not self.is_kept(row)}
        self.rows = [row for row in self.rows if row not in gone]

    def dropping(self, rows: Iterable[int]) -> dict[str, Any]:
        return {"drop_rows": tuple(sorted([*(row + 1 for row in self.given.drop_rows), *self.row_numbers(rows)]))}

    def keeping(self, rows: Iterable[int]) -> dict[str, Any]:
        return {"keep_rows": tuple(sorted([*(row + 1 for row in self.given.keep_rows), *self.row_numbers(rows)]))}

    def choosing(self, columns: Iterable[int]) -> dict[str, Any]:
        return {"columns": tuple(self.table.labels[column] for column in sorted(columns))}

    def accepting(self, options: dict[str, Any]) -> dict[str, Any] | None:
        """The options, with a scale if the ratings need one to be read as they stand. None if no scale would do."""
        ratings = rated_in(self.matrix)
        if np.abs(ratings).max(initial=0) > LARGEST_RATING:
            return None
        fits = far_off(ratings) is None if self.scale is None else not _outside(ratings, self.scale).any()
        return options if fits else options | {"scale": guess_scale(ratings)}

    @property
    def block_starts(self) -> list[int]:
        """The rows that follow a gap."""
        starts = self.given.after_gaps(self.table.row_numbers - 1).tolist()
        return [] if len(starts) == len(self.labels) - 1 > 1 else starts  # double spacing

    def off_scale(self, matrix: Matrix) -> Mask:
        """Which columns are. A scale that the person has given settles what is on it."""
        odd = off_scale_columns(matrix)
        return odd if self.scale is None else odd & _outside(matrix, self.scale).any(axis=0)


class Signs:
    """Gathers the rows or columns that are in doubt, so that each is named under its first sign only."""

    def __init__(self, free: Mask, called: Callable[[Mask], str]) -> None:
        self.free, self.called, self.found = free, called, np.zeros(len(free), dtype=bool)

    def new(self, showing: Mask) -> str:
        """The names of those that show this sign and no earlier one."""
        new = showing & self.free & ~self.found
        self.found |= new
        return self.called(new) if new.any() else ""


class UsualRatings:
    """What the ratings that are beyond doubt are like."""

    def __init__(self, matrix: Matrix) -> None:
        values = rated_in(matrix)
        self.low, self.high = guess_scale(values)
        self.has_fractions = is_fraction(values).any()

    def could_include(self, line: Vector) -> bool:
        values = rated_in(line)
        in_steps = self.has_fractions or not is_fraction(values).any()
        return bool(len(values) and in_steps and not _outside(values, (self.low, self.high)).any())


def rated_in(numbers: Matrix) -> Vector:
    return numbers[~np.isnan(numbers)]


def _outside(numbers: Matrix, scale: Scale) -> Mask:
    return (numbers < scale[0]) | (numbers > scale[1])
