"""The rating matrix: immutable and sparse. A rating is present or absent; no marker is ever stored."""

from __future__ import annotations

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cfcore import display
from cfcore.arrays import UNKNOWN, Mask, Matrix, Positions, Vector, stable_order
from cfcore.errors import RatingsError
from cfcore.guards import Missing, ratings_among
from cfcore.messages import say
from cfcore.names import distinct
from cfcore.scale import LARGEST_RATING, Scale, checked_scale, guess_scale
from cfcore.tables import Entries, frame_entries, matrix_entries

SHOWN = 10  # users, and items, in a notebook's table


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Rating n is `values[n]`, given by user `rows[n]` to item `columns[n]`, sorted by row and then by column.

    Build one with `from_matrix`, `from_frame` or `from_cells`, which check their input.
    """

    users: tuple[str, ...]
    items: tuple[str, ...]
    rows: Positions
    columns: Positions
    values: Vector
    scale: Scale
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for array in (self.rows, self.columns, self.values):
            array.flags.writeable = False

    @classmethod
    def from_cells(
        cls,
        users: Iterable[str],
        items: Iterable[str],
        rows: Positions,
        columns: Positions,
        values: Vector,
        scale: Sequence[float] | None = None,
        notes: Iterable[str] = (),
    ) -> Ratings:
        """From positions and values in any order. A repeated pair keeps its last rating."""
        (users, user_notes), (items, item_notes) = distinct(users), distinct(items)
        notes = [*notes, *user_notes, *item_notes]
        order = stable_order(columns)
        order = order[stable_order(rows[order])]
        rows, columns = rows[order].astype(np.int32), columns[order].astype(np.int32)
        last = np.ones(len(order), dtype=bool)
        last[:-1] = (rows[1:] != rows[:-1]) | (columns[1:] != columns[:-1])
        if not last.all():
            notes.append(
                say(
                    "Replaced {count:,} earlier rating(s) of a pair rated again: the last one counts.",
                    count=(~last).sum(),
                )
            )
        rows, columns, values = rows[last], columns[last], values[order][last].astype(np.float64)

        low, high = (-LARGEST_RATING, LARGEST_RATING) if scale is None else checked_scale(scale)
        for n in np.flatnonzero(~((low <= values) & (values <= high)))[:1]:
            raise RatingsError(
                say(
                    "The rating {rating:.10g} by “{user}” for “{item}” is outside the scale {low:.10g} to {high:.10g}.",
                    rating=values[n],
                    user=users[rows[n]],
                    item=items[columns[n]],
                    low=low,
                    high=high,
                )
            )
        scale = guess_scale(values) if scale is None else (low, high)
        return cls(users, items, rows, columns, values, scale, tuple(notes))

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        users: Iterable[object] | None = None,
        items: Iterable[object] | None = None,
        scale: Sequence[float] | None = None,
        missing: Missing = "auto",
    ) -> Ratings:
        """From a row of numbers for each user: lists, an array, a sparse matrix or a DataFrame.

        None, NaN and `missing` mean "not rated". By default so does −1, unless the scale or other ratings are negative.
        Numbers that may be no ratings raise an error. With `missing=None`, every number is a rating.
        """
        entries = matrix_entries(matrix, users, items)
        return cls._of(ratings_among(entries, scale, missing, has_labels=isinstance(matrix, pd.DataFrame)), scale)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        scale: Sequence[float] | None = None,
        missing: Missing = "auto",
        *,
        user: Hashable = None,
        item: Hashable = None,
        rating: Hashable = None,
    ) -> Ratings:
        """From a rating a row. Columns with usual names, such as userId and movieId, need not be pointed out."""
        entries = frame_entries(frame, {"user": user, "item": item, "rating": rating})
        return cls._of(ratings_among(entries, scale, missing, has_labels=False), scale)

    @classmethod
    def _of(cls, found: Entries, scale: Sequence[float] | None) -> Ratings:
        return cls.from_cells(found.users, found.items, found.rows, found.columns, found.values, scale, found.notes)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"Ratings({len(self):,} ratings, {len(self.users):,} users, {len(self.items):,} items)"

    def _repr_html_(self) -> str:
        """The matrix, or its busiest part."""
        rows, columns = (np.sort(np.argsort(-n, kind="stable")[:SHOWN]) for n in (self.user_counts, self.item_counts))
        cells = [[np.nan if (n := self.find(u, i)) is None else self.values[n] for i in columns] for u in rows]
        table = pd.DataFrame(cells, [self.users[u] for u in rows], [self.items[i] for i in columns], dtype=float)
        title = say(
            "Ratings: {count:,}. Users: {users:,}. Items: {items:,}. Scale: {low} to {high}.",
            count=len(self),
            users=len(self.users),
            items=len(self.items),
            low=display.number(self.scale[0]),
            high=display.number(self.scale[1]),
        )
        cut = say("The table shows the users and items with the most ratings.") if table.shape != self.shape else ""
        return display.page(title, table, cut, *self.notes[:SHOWN])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratings) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the content, so that equal ratings share their cached results."""
        digest = hashlib.sha256(ascii((self.users, self.items, self.scale)).encode())
        for array in (self.rows, self.columns, self.values):
            digest.update(array.tobytes())
        return digest.hexdigest()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.users), len(self.items)

    @cached_property
    def user_index(self) -> dict[str, int]:
        return dict(zip(self.users, range(len(self.users)), strict=True))

    @cached_property
    def item_index(self) -> dict[str, int]:
        return dict(zip(self.items, range(len(self.items)), strict=True))

    @cached_property
    def starts(self) -> Positions:
        """User u's ratings are those from starts[u] up to starts[u + 1]."""
        return np.searchsorted(self.rows, np.arange(len(self.users) + 1, dtype=np.int32)).astype(np.int64)

    @cached_property
    def user_counts(self) -> Positions:
        """n_u: how many items each user rated."""
        return np.diff(self.starts)

    @cached_property
    def item_counts(self) -> Positions:
        """m_i: how many users rated each item."""
        return np.bincount(self.columns, minlength=len(self.items))

    @cached_property
    def mean(self) -> float:
        """μ: the mean of all ratings, or NaN if there are none."""
        return float(self.values.mean()) if len(self) else float("nan")

    @cached_property
    def user_means(self) -> Vector:
        """r̄_u, which is μ for a user with no rating."""
        return self._means(self.rows, self.user_counts)

    @cached_property
    def item_means(self) -> Vector:
        """r̄_i, which is μ for an item with no rating."""
        return self._means(self.columns, self.item_counts)

    def _means(self, groups: Positions, counts: Positions) -> Vector:
        totals = np.bincount(groups, weights=self.values, minlength=len(counts))
        return np.divide(totals, counts, out=np.full(len(counts), self.mean), where=counts > 0)

    @cached_property
    def column_order(self) -> Positions:
        """The order that reads the ratings column by column: `T.values` is `values[column_order]`."""
        return stable_order(self.columns)

    @cached_property
    def T(self) -> Ratings:
        """The transpose, in which items play the part of users."""
        order = self.column_order
        return Ratings(self.items, self.users, self.columns[order], self.rows[order], self.values[order], self.scale)

    @cached_property
    def pattern(self) -> Any:
        """A sparse matrix with 1 for each rating: `pattern @ x` sums x over each user's items."""
        return self.sparse(np.ones(len(self)))

    def sparse(self, values: Vector) -> Any:
        """A SciPy matrix with these values where the ratings are."""
        from scipy.sparse import csr_array  # slow to import, and the first page of the app does not need it

        return csr_array((values, self.columns, self.starts.astype(np.int32)), shape=self.shape)

    def span(self, row: int) -> slice:
        """Where one user's ratings stand in `columns` and `values`."""
        return slice(0, 0) if row == UNKNOWN else slice(self.starts[row], self.starts[row + 1])

    def is_rated(self, rows: Positions, columns: Positions) -> Mask:
        """For many cells at once: is there a rating?"""
        width = np.int64(len(self.items))
        known, asked = self.rows * width + self.columns, rows * width + columns
        return (np.append(known, -2)[np.searchsorted(known, asked)] == asked) & (columns != UNKNOWN)

    def find(self, row: int, column: int) -> int | None:
        """Where one cell's rating stands in `values`, or None if it is blank."""
        span = self.span(row)
        n = span.start + int(np.searchsorted(self.columns[span], column))
        return int(n) if n < span.stop and self.columns[n] == column else None

    def subset(self, keep: Mask) -> Ratings:
        """Only the ratings marked in `keep`. Every user and item stays, in the same position."""
        return replace(self, rows=self.rows[keep], columns=self.columns[keep], values=self.values[keep])

    def without(self, cells: Iterable[tuple[int, int]]) -> Ratings:
        """The same matrix with these (row, column) cells blank."""
        keep = np.ones(len(self), dtype=bool)
        keep[[n for cell in cells if (n := self.find(*cell)) is not None]] = False
        return self if keep.all() else self.subset(keep)

    def to_matrix(self) -> Matrix:
        """users × items, with NaN in the blanks. For small data: it stores every cell."""
        dense = np.full(self.shape, np.nan)
        dense[self.rows, self.columns] = self.values
        return dense

    def to_frame(self) -> pd.DataFrame:
        """The columns user, item and rating, a row a rating."""
        users, items = pd.array(self.users, dtype="str"), pd.array(self.items, dtype="str")
        return pd.DataFrame({"user": users.take(self.rows), "item": items.take(self.columns), "rating": self.values})
