"""A matrix: a column of names, and a column of ratings for each item (or, the other way round, each user)."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cfcore.arrays import Mask, Matrix
from cfcore.errors import RatingsError
from cfcore.messages import joined, say
from cfcore.ratings import Ratings
from cfcore.reading import doubts
from cfcore.reading.cells import NUMBER, WORD, Cells, is_date, kinds_of, number_in, numbers_in
from cfcore.reading.corrections import Corrections
from cfcore.reading.naming import is_address_or_time, name_columns
from cfcore.reading.table import Table, listed, note_skipped
from cfcore.reading.values import (
    MOST_WORDS,
    NO_RATINGS,
    STARS,
    AmbiguousError,
    Choice,
    Fault,
    Marker,
    Place,
    markers_in,
    read_values,
)
from cfcore.scale import LARGEST_RATING, checked_scale
from cfcore.words import QUESTION, name_in, role_of

# Max and Min are people too, so these summaries are known by their values.
SUMMARIES_BY_VALUE = {"max": np.fmax.reduce, "min": np.fmin.reduce}
_NO_HEADER = {
    "users": say("There is no header, so the items are numbered."),
    "items": say("There is no header, so the users are numbered."),
}
_SURVEY_QUESTION = re.compile(r"(.+?) - (.+)", re.DOTALL)  # "Rate each film - Alien"


class MatrixTable:
    """Which columns of a table hold names and which hold ratings."""

    def __init__(self, table: Table, given: Corrections) -> None:
        self.table, self.given = table, given
        self.kinds = kinds_of(table.body)
        self.numbers = numbers_in(table.body)
        if given.names is None:
            grid = list(self.questions) if len(self.questions) > 1 else []
            self.name_columns, self.rival_names = name_columns(table, self.kinds, grid)
        else:
            self.name_columns, self.rival_names = np.flatnonzero(table.column_numbers == given.names + 1).tolist(), []
        # What is taken for ratings so far, which a preview shows even if a question stops the reading.
        self.rows, self.columns = list(range(len(table.body))), list[int]()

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
        table = self.table
        is_form = is_address_or_time(table.body[:, 0])
        asked = {n: match for n, text in enumerate(table.header) if (match := QUESTION.fullmatch(text))}
        if not asked and table.header_height > 1:
            asked = {n: match for n, text in enumerate(table.header) if (match := _SURVEY_QUESTION.fullmatch(text))}
            stems = Counter(match[1] for match in asked.values())
            asked = {n: match for n, match in asked.items() if stems[match[1]] > 1 and self.is_survey}
        shared = len({match[1] for match in asked.values()}) < len(asked)
        return {n: match[2].strip() for n, match in asked.items()} if shared or is_form else {}

    @cached_property
    def is_survey(self) -> bool:
        return self.table.header_height > 2 or is_address_or_time(self.table.body[:, 0])

    def rating_columns(self) -> list[int]:
        table, has_header = self.table, any(self.table.header)
        columns = [
            column
            for column, (text, role) in enumerate(zip(table.header, table.roles, strict=True))
            if column not in self.name_columns
            and (text or not has_header)
            and (role in (None, "rating") or (role == "item" and not text.lower().endswith("id")))
        ]
        holds_ratings = self._hold_ratings(columns)
        columns = [column for column in columns if holds_ratings[column]]
        in_grid = [column for column in columns if column in self.questions]
        if len(in_grid) > 1:  # the form's other questions are about something else
            return in_grid
        if plain := [column for column in columns if table.roles[column] != "rating"]:
            # "Rating" beside the items is about the row, but "Stars" in their midst is one of them.
            columns = [column for column in columns if plain[0] <= column <= plain[-1]]
        if table.having("summary"):
            extremes = _extremes([table.header[column] for column in columns], table.body[:, columns].T)
            columns = [column for position, column in enumerate(columns) if position not in extremes]
        return columns

    def _hold_ratings(self, columns: list[int]) -> Mask:
        """For each column, whether it is neither free text, with more different words than numbers, nor times."""
        body, numbers = self.table.body, (self.kinds == NUMBER).sum(axis=0)
        seconds = (self.numbers > LARGEST_RATING) & np.isfinite(self.numbers)
        holds = ~((numbers > 0) & (seconds.sum(axis=0) == numbers))
        worded = (self.kinds == WORD).any(axis=0)
        words = {n: set(body[self.kinds[:, n] == WORD, n]) for n in columns if worded[n]}
        for column, texts in words.items():
            # Among numbers, a letter or two is a typo, and a date is what a spreadsheet made of a rating.
            holds[column] = (
                sum(not numbers[column] or (len(text) > 2 and not is_date(text)) for text in texts) <= numbers[column]
            )
        numeric = [column for column in columns if holds[column] and numbers[column]]

        # Ratings in words come from one short list, which several columns share.
        uses = Counter(text for texts in words.values() for text in texts)
        shared = {text for text, count in uses.items() if count > 1 or STARS.fullmatch(text)}
        few = [column for column, texts in words.items() if len(texts) <= MOST_WORDS]
        alike = [column for column in few if 2 * len(words[column] & shared) >= len(words[column])]
        if any(holds[alike]) or len(alike) > len(numeric):
            holds[alike] = True
        if self.table.sheet is not None:  # a column with a word that has its value is one of ratings
            written = self.table.as_written(few).body
            holds[[column for column in few if (written[:, column] != body[:, column]).any()]] = True
        stems = {n: self.table.header[n].removesuffix("]").removesuffix(x) for n, x in self.questions.items()}
        rated_stems = {stem for column, stem in stems.items() if holds[column]}
        inside = range(numeric[0], numeric[-1]) if numeric else range(0)
        for column in few:
            in_grid = column in stems and (stems[column] in rated_stems or not rated_stems)
            dates = self.table.roles[column] is None and column in inside and all(map(is_date, words[column]))
            holds[column] |= in_grid or dates
        return holds

    def read(
        self, layout: str, chosen: list[int] | None, missing: Marker, scale: Sequence[float] | None, *, trusted: bool
    ) -> Ratings:
        """`chosen` is the columns of ratings, if a person named them. A `trusted` table is not checked."""
        table = self.table
        self.columns = self.rating_columns() if chosen is None else chosen
        if not self.columns:
            searched = say("There are none in the column(s) {columns}.", columns=listed(table.labels))
            raise RatingsError(joined([NO_RATINGS, searched]))
        self.name_columns = named = [column for column in self.name_columns if column not in self.columns]
        texts = [" ".join(filter(None, parts)) for parts in table.as_written(named).body[:, named]]
        # A row without a name may have its label in another column, as "Total" has under the timestamps.
        labels = [name or next(filter(None, row)) for name, row in zip(texts, table.body, strict=True)]
        roles = list(map(role_of, labels))
        skipped = self._other_rows(texts, roles, table.body[:, self.columns], layout)
        self.rows = [n for n in self.rows if n not in skipped or table.row_numbers[n] - 1 in self.given.keep_rows]
        if not self.rows:
            raise RatingsError(NO_RATINGS)
        if not trusted:
            labels = [label if text or role else "" for text, label, role in zip(texts, labels, roles, strict=True)]
            self._check(labels, roles, missing, scale, columns_too=chosen is None)
        kept, columns = self.rows, self.columns

        row_kind, column_kind = ("User", "Item") if layout == "users" else ("Item", "User")
        row_names = [name_in(texts[row]) or f"{row_kind} {n}" for n, row in enumerate(kept, 1)]
        column_names = [
            name_in(self.questions.get(column, table.header[column])) or f"{column_kind} {n}"
            for n, column in enumerate(columns, 1)
        ]

        def place(row: int, column: int) -> Place:
            return Place(row=table.row_numbers[kept[row]], names=listed([row_names[row]]), column=column_names[column])

        try:
            values, value_notes = read_values(table.body[np.ix_(kept, columns)], place, missing, scale, is_matrix=True)
        except AmbiguousError as error:
            if error.words:
                error.choices = self._ways_around(error.fault) or error.choices
            raise
        notes = [*table.notes, *table.note_unused(named + columns)]
        left_out = sorted(set(range(len(texts))) - set(kept))
        notes += note_skipped([texts[row] or say("Row {row}", row=table.row_numbers[row]) for row in left_out])
        notes += value_notes
        if not any(table.header):
            notes.append(_NO_HEADER[layout])
        if layout == "items":
            values, row_names, column_names = values.T, column_names, row_names
        rows, positions = np.nonzero(~np.isnan(values))
        return Ratings.from_cells(row_names, column_names, rows, positions, values[rows, positions], scale, notes)

    def _ways_around(self, fault: Fault) -> tuple[Choice, ...]:
        """If the text that is no rating fills a row or a column among numbers, that line can be left out."""
        table, number = self.table, fault.rows[0]
        row = int(np.searchsorted(table.row_numbers, number))
        column = next(column for column in self.columns if table.body[row, column] == fault.text)
        rated = self.kinds[np.ix_(self.rows, self.columns)] == NUMBER
        if not rated.any():
            return ()
        if not rated[self.rows.index(row)].any():
            dropped = tuple(sorted([number, *(n + 1 for n in self.given.drop_rows)]))
            return ((say("Leave out row {row}", row=number), {"drop_rows": dropped}),)
        if not rated[:, self.columns.index(column)].any():
            rest = tuple(table.labels[n] for n in self.columns if n != column)
            return ((say("Leave out {names}", names=listed([table.labels[column]])), {"columns": rest}),)
        return ()

    def _check(
        self,
        labels: list[str],
        roles: list[str | None],
        missing: Marker,
        scale: Sequence[float] | None,
        *,
        columns_too: bool,
    ) -> None:
        """Narrow the rows and columns to those that are not working, and ask about whatever is still in doubt."""
        bounds = None if scale is None else checked_scale(scale)
        blanks = [number_in(text) for text in markers_in(missing)] + [-1] * (bounds is None or bounds[0] > -1)
        numbers = np.where(np.isin(self.numbers, blanks) | np.isinf(self.numbers), np.nan, self.numbers)
        reading = doubts.Reading(
            self.table, self.given, self.kinds, numbers, labels, roles, self.rows, self.columns, bounds
        )
        set_apart = doubts.leave_out_working(reading, columns_too=columns_too)
        self.rows, self.columns = reading.rows, reading.columns
        doubts.ask_about_second_table(reading)
        if self.given.names is None and len(self.name_columns) == 1:
            doubts.ask_about_names(reading, self.name_columns[0], self.rival_names)
        doubts.ask_about_rows(reading, set_apart)
        if columns_too:
            is_grid = sum(column in self.questions for column in self.columns) > 1
            left_out = set(range(len(self.table.header))) - {*self.columns, *self.name_columns}
            doubts.ask_about_columns(reading, [] if is_grid and self.is_survey else sorted(left_out), is_grid=is_grid)

    def _other_rows(self, names: list[str], roles: list[str | None], cells: Cells, layout: str) -> set[int]:
        """The rows that are not a user's or an item's."""
        rows = {row for row, role in enumerate(roles) if role in ("summary", "rule")}
        # "Time" with ratings is a film, but with times of day it is not. Nor is "Year" above the ratings a user.
        asides = (row for row, role in enumerate(roles) if role == "aside")
        rows |= {
            row
            for row in asides
            if not (numbers_in(cells[row]) <= 10).any() and (layout == "items" or (row < 3 and cells[row].any()))
        }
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
