"""What a table's columns look like, whatever their headers say: names that come back, ratings, or details of either."""

import re
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from cfcore.arrays import Vector
from cfcore.reading.cells import BLANK, MISSING, NUMBER, WORD, Cells, counts_up, kinds_of, numbers_in
from cfcore.reading.table import Table
from cfcore.scale import LARGEST_RATING
from cfcore.words import QUESTION, role_of, words_in

SAMPLE_ROWS = 2_000  # from the top, and as many again from all over: a sorted file starts with few users
WIDEST = 100  # one rating a line has fewer columns
MOSTLY = 0.75
USUAL_TOP = 10  # of stars and points
_TIME_OR_LINK = re.compile(
    r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{2}|\d\d?:\d\d( ?[ap]m|:\d\d)?$|1\d{9}(\d{3})?$|https?://", re.I
)


class Column:
    def __init__(self, position: int, header: str, cells: Cells) -> None:
        self.position, self.header, self.cells, self.role = position, header, cells, role_of(header)

    @cached_property
    def codes(self) -> np.ndarray:
        return pd.factorize(self.cells)[0]

    @cached_property
    def different(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.bincount(kinds_of(self.cells), minlength=WORD + 1)

    @cached_property
    def numbers(self) -> Vector:
        numbers = numbers_in(self.cells)
        return numbers[~np.isnan(numbers)]

    @property
    def repeats(self) -> bool:
        return self.different < len(self.cells)

    @cached_property
    def keeps_repeating(self) -> bool:
        """More than two people called Sam would explain."""
        written = self.cells[self.cells != ""]
        return len(written) - len(set(written)) >= max(2, (1 - MOSTLY) * len(written))

    @property
    def is_filled(self) -> bool:
        return bool(self._kinds[BLANK] + self._kinds[MISSING] <= (1 - MOSTLY) * len(self.cells))

    @property
    def holds_numbers(self) -> bool:
        return bool(self._kinds[NUMBER] >= max(1, self._kinds[WORD]))

    @property
    def holds_words(self) -> bool:
        return bool(self._kinds[WORD] > self._kinds[NUMBER])

    @property
    def has_words(self) -> bool:
        return bool(self._kinds[WORD])

    @cached_property
    def holds_times_or_links(self) -> bool:
        top = [text for text in self.cells[:20] if text]
        return bool(top) and all(map(_TIME_OR_LINK.match, top))

    @property
    def holds_years(self) -> bool:
        return self.holds_numbers and bool(((self.numbers > 1850) & (self.numbers < 2100)).mean() > MOSTLY)

    @property
    def is_large(self) -> bool:
        """Whether its numbers are beyond stars and points."""
        return self.holds_numbers and bool(np.median(self.numbers) > USUAL_TOP)

    @property
    def is_grouped(self) -> bool:
        """Whether equal cells stand together, as they do where a file is sorted by them."""
        return len(self.cells) >= max(8, 2 * self.different) and bool((np.diff(self.codes) >= 0).all())

    @cached_property
    def numbers_the_rows(self) -> bool:
        return len(self.cells) > 5 and not self.repeats and counts_up(self.cells[:SAMPLE_ROWS])

    @property
    def is_called_id(self) -> bool:
        return self.role == "index" or words_in(self.header)[-1:] == ["id"]

    @property
    def mentions_rating(self) -> bool:
        return "rating" in map(role_of, words_in(self.header))

    @cached_property
    def may_be_names(self) -> bool:
        if self.role in ("aside", "summary") or QUESTION.fullmatch(self.header) or self.holds_times_or_links:
            return False
        if not self.is_filled or self.different < 2 or (self.numbers_the_rows and self.role in (None, "index")):
            return False
        if self.holds_numbers and not (self.role or self.is_large or len(self.numbers) == len(self.cells)):
            return False  # small numbers with gaps are ratings
        whole = bool(((self.numbers >= 0) & (self.numbers == np.round(self.numbers))).all())
        return self.holds_words or (whole and not self.mentions_rating)

    @cached_property
    def may_be_ratings(self) -> bool:
        if not self.holds_numbers or self.is_called_id or self.numbers_the_rows or self.holds_times_or_links:
            return False
        return bool(np.median(self.numbers) <= LARGEST_RATING) and not (self.role == "aside" and self.holds_years)

    def pairs_with(self, other: "Column") -> int:
        return len(np.unique(self.codes * other.different + other.codes))

    def describes(self, other: "Column") -> bool:
        """Whether it is the same wherever the other is, as a film's year or a person's age would be."""
        return other.repeats and self.pairs_with(other) == other.different


class Shape:
    def __init__(self, table: Table) -> None:
        height = len(table.body)
        spread = np.linspace(0, height - 1, min(height, SAMPLE_ROWS)).astype(int)
        sample = table.body[np.union1d(np.arange(min(height, SAMPLE_ROWS)), spread)]
        self.table, self.height = table, len(sample)
        self.columns = [Column(n, header, sample[:, n]) for n, header in enumerate(table.header)]

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def is_key(self, user: Column, item: Column, share: float = MOSTLY) -> bool:
        """Whether the two tell the lines apart, save for a few pairs that were rated again."""
        return user.pairs_with(item) >= share * self.height

    @cached_property
    def names(self) -> list[Column]:
        """The columns that could name users or items."""
        return [column for column in self.columns[:WIDEST] if column.may_be_names]

    @cached_property
    def pairs(self) -> list[tuple[Column, Column]]:
        """The columns that could be the user and the item, in the file's order."""
        return [(a, b) for a, b in combinations(self.names, 2) if (a.repeats or b.repeats) and self.is_key(a, b)]
