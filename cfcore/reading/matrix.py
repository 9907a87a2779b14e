"""A matrix: a column of names, and a column of ratings for each item (or, the other way round, each user)."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cfcore.arrays import Matrix
from cfcore.errors import RatingsError
from cfcore.messages import joined, say
from cfcore.ratings import Ratings
from cfcore.reading.cells import (
    BLANK,
    NUMBER,
    WORD,
    Cells,
    counts_up,
    holds_numbers,
    kinds_of,
    number_in,
    numbers_in,
    too_large_for_ratings,
)
from cfcore.reading.corrections import Corrections
from cfcore.reading.table import Table, listed, note_skipped
from cfcore.reading.values import NO_RATINGS, Marker, Place, read_values
from cfcore.scale import LARGEST_RATING
from cfcore.words import QUESTION, name_in, role_of

# Max and Min are people too, so these summaries are known by their values.
SUMMARIES_BY_VALUE = {"max": np.fmax.reduce, "min": np.fmin.reduce}
_NO_HEADER = {
    "users": say("There is no header, so the items are numbered."),
    "items": say("There is no header, so the users are numbered."),
}
_ADDRESS_OR_TIME = re.compile(r"\w@[\w-]+\.\w|\d:\d\d|\d[-/.] ?\d\d?[-/.] ?\d")


class MatrixTable:
    """Which columns of a table hold names and which hold ratings."""

    def __init__(self, table: Table, given: Corrections) -> None:
        self.table, self.given = table, given
        self.kinds = kinds_of(table.body)
        self.row_numbers = table.row_numbers  # those that hold ratings, once they are known

    @cached_property
    def name_columns(self) -> list[int]:
        """The column that names the rows. Two for a first and a last name, and none if the rows have no names."""
        if self.given.names is not None:
            return np.flatnonzero(self.table.column_numbers == self.given.names + 1).tolist()
        table, answered = self.table, (self.kinds != BLANK).any(axis=0)
        first, last, whole = (
            [column for column in table.having(role) if answered[column]]
            for role in ("first name", "last name", "name")
        )
        if first and (last or whole):  # "Vorname, Name" and "Prénom, Nom" are first and last names
            return [first[0], (last or whole)[0]]
        if last and whole:  # as are "Nombre, Apellido"
            return [whole[0], last[0]]

        words = (self.kinds == WORD).any(axis=0) & ~holds_numbers(self.kinds)
        ordinary = np.array([role is None and text != "" for role, text in zip(table.roles, table.header, strict=True)])
        leading = np.cumsum(ordinary & ~words) == 0  # to the left of all ratings
        titled = [
            column
            for column in table.having("name", "first name", "last name", "user", "item")
            if answered[column] and (words[column] or leading[column] or table.roles[column] != "item")
        ]
        if titled:
            # Names beat ids and addresses. A "Title" after the "Name" is something about that person.
            titled = [n for n in titled if (table.roles[n] == "item") == (table.roles[titled[0]] == "item")]
            return [max(titled, key=lambda n: (words[n], "@" not in table.body[0, n], table.roles[n] == "name"))]
        for column in np.flatnonzero(words).tolist():
            plain = table.roles[column] in (None, "index") and not _is_address_or_time(table.body[:, column])
            if plain and (leading[column] or not table.header[column]):
                return [column]
        return [0] if self._starts_with_ids() else []

    def _starts_with_ids(self) -> bool:
        table, cells = self.table, self.table.body[:, 0]
        if table.roles[0] == "index" or (any(table.header) and not table.header[0]):
            return True
        if table.roles[0] or len(set(cells)) < len(cells) or len(cells) < 2 or len(table.header) < 2:
            return False
        large = too_large_for_ratings(numbers_in(cells), numbers_in(table.body[:, 1:]))
        return bool(large.all()) or (len(cells) > 5 and counts_up(cells))

    @cached_property
    def is_pivot(self) -> bool:
        """pandas may title both axes: the columns in the corner, and the rows just below it."""
        row = self.table.body[0]
        return self.table.roles[0] == "item" and role_of(row[0]) == "user" and not row[1:].any()

    def layout(self) -> str:
        items_are_rows = any(self.table.roles[column] == "item" for column in self.name_columns)
        return "items" if items_are_rows and not self.is_pivot else "users"

    @cached_property
    def questions(self) -> dict[int, str]:
        """The columns of a form's grid, with the X of each "Question [X]". A lone "Alien [1979]" is a title."""
        asked = {n: match for n, text in enumerate(self.table.header) if (match := QUESTION.fullmatch(text))}
        shared = len({match[1] for match in asked.values()}) < len(asked)
        is_form = _is_address_or_time(self.table.body[:, 0])
        return {n: match[2].strip() for n, match in asked.items()} if shared or is_form else {}

    def rating_columns(self) -> list[int]:
        table, has_header = self.table, any(self.table.header)
        columns = [
            column
            for column, (text, role) in enumerate(zip(table.header, table.roles, strict=True))
            if column not in self.name_columns
            and not self._is_about_something_else(column)
            and (text or not has_header)
            and (role in (None, "rating") or (role == "item" and not text.lower().endswith("id")))
        ]
        in_grid = [column for column in columns if column in self.questions]
        if len(in_grid) > 1:  # the form's other questions are about something else
            return in_grid
        columns = [column for column in columns if table.roles[column] != "rating"] or columns
        if table.having("summary"):
            extremes = _extremes([table.header[column] for column in columns], table.body[:, columns].T)
            columns = [column for position, column in enumerate(columns) if position not in extremes]
        return columns

    def _is_about_something_else(self, column: int) -> bool:
        """Whether a column holds free text, which has more different words than numbers, or times in seconds."""
        cells, kinds = self.table.body[:, column], self.kinds[:, column]
        numbers = cells[kinds == NUMBER]
        if len(numbers) and all(number_in(text) > LARGEST_RATING and text.isdecimal() for text in numbers):
            return True
        # Among numbers, a letter or two is a typo.
        return len({text for text in cells[kinds == WORD] if len(text) > 2 or not len(numbers)}) > len(numbers)

    def read(self, layout: str, columns: list[int], missing: Marker, scale: Sequence[float] | None) -> Ratings:
        table = self.table
        if not columns:
            searched = say("There are none in the column(s) {columns}.", columns=listed(table.labels))
            raise RatingsError(joined([NO_RATINGS, searched]))
        name_columns = [column for column in self.name_columns if column not in columns]
        texts = [" ".join(filter(None, parts)) for parts in table.as_written(name_columns).body[:, name_columns]]
        cells = table.body[:, columns]
        skipped = self._other_rows(texts, cells, layout)
        skipped -= set(np.flatnonzero(np.isin(table.row_numbers - 1, self.given.keep_rows)).tolist())
        kept = [row for row in range(len(texts)) if row not in skipped]
        if not kept:
            raise RatingsError(NO_RATINGS)
        cells, self.row_numbers = cells[kept], table.row_numbers[kept]

        row_kind, column_kind = ("User", "Item") if layout == "users" else ("Item", "User")
        row_names = [name_in(texts[row]) or f"{row_kind} {n}" for n, row in enumerate(kept, 1)]
        column_names = [
            name_in(self.questions.get(column, table.header[column])) or f"{column_kind} {n}"
            for n, column in enumerate(columns, 1)
        ]

        def place(row: int, column: int) -> Place:
            return Place(row=table.row_numbers[kept[row]], names=listed([row_names[row]]), column=column_names[column])

        values, value_notes = read_values(cells, place, missing, scale, is_matrix=True)
        notes = [*table.notes, *table.note_unused(name_columns + columns)]
        notes += note_skipped([texts[row] or say("Row {row}", row=table.row_numbers[row]) for row in sorted(skipped)])
        notes += value_notes
        if not any(table.header):
            notes.append(_NO_HEADER[layout])
        if layout == "items":
            values, row_names, column_names = values.T, column_names, row_names
        rows, positions = np.nonzero(~np.isnan(values))
        return Ratings.from_cells(row_names, column_names, rows, positions, values[rows, positions], scale, notes)

    def _other_rows(self, names: list[str], cells: Cells, layout: str) -> set[int]:
        """The rows that are not a user's or an item's."""
        # A row without a name may have its label in another column, as "Total" has under the timestamps.
        labels = [name or next(filter(None, row)) for name, row in zip(names, self.table.body, strict=True)]
        rows = {row for row, label in enumerate(labels) if role_of(label) in ("summary", "rule")}
        if layout == "items":  # "Time" with ratings is a film, but with times of day it is not
            asides = (row for row, label in enumerate(labels) if role_of(label) == "aside")
            rows |= {row for row in asides if not (numbers_in(cells[row]) <= 10).any()}
        if rows:
            rest = [row for row in range(len(names)) if row not in rows]
            rows |= {rest[n] for n in _extremes([names[row] for row in rest], cells[rest])}
        elif len(names) > 2 and all(names[:-1]) and not names[-1] and _is_mean(numbers_in(cells)):
            rows.add(len(names) - 1)
        has_units = any(names) and not self.table.body[0, 0] and not names[0] and NUMBER not in self.kinds[0]
        return rows | ({0} if self.is_pivot or has_units else set())


def _extremes(labels: list[str], lines: Cells) -> set[int]:
    """Which of the last lines, labeled Min or Max, hold just that of the lines before them."""
    end = len(labels)
    while end > 1 and labels[end - 1].lower() in SUMMARIES_BY_VALUE:
        end -= 1
    if end == len(labels):
        return set()
    values = numbers_in(lines)
    # Most cells must agree, not all: where two summaries cross, anything may stand.
    return {
        n
        for n in range(end, len(labels))
        if 2 * (SUMMARIES_BY_VALUE[labels[n].lower()](values[:end]) == values[n]).sum() > np.isfinite(values[n]).sum()
    }


def _is_mean(values: Matrix) -> bool:
    """Whether the last row holds the means of the rows above it, to one decimal."""
    means = np.ma.masked_invalid(values[:-1]).mean(axis=0).filled(np.nan)
    return bool(np.allclose(means, values[-1], atol=0.051, equal_nan=True) and (values[-1] % 1 > 0).any())


def _is_address_or_time(cells: Cells) -> bool:
    """Whether a column holds e-mail addresses or timestamps, whatever the language of its header."""
    return all(_ADDRESS_OR_TIME.search(text) for text in cells[:10] if text) and bool(cells[:10].any())
