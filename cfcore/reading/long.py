"""One rating a line: a user, an item and a rating."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from cfcore.arrays import Positions
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.names import encode
from cfcore.ratings import Ratings
from cfcore.reading.cells import (
    NUMBER,
    WORD,
    Cells,
    counts_up,
    holds_numbers,
    kind_of,
    kinds_of,
    numbers_in,
    too_large_for_ratings,
)
from cfcore.reading.table import Table, listed, note_skipped
from cfcore.reading.values import AmbiguousError, Marker, Place, read_values
from cfcore.words import name_in, role_of

SAMPLE_ROWS = 1_000
_NUMBERED_COLUMN = re.compile(r"(V|X|Column ?)?\d?")  # no header, or that of R or pandas
_TIMESTAMP = re.compile(r"\d{8}|\d+[-/.]\d+[-/.]\d")  # seconds since 1970, or a date


def is_long(table: Table) -> bool:
    users, items, ratings = _named(table)
    if users and items and ratings:
        return True
    top, usable, has_header = table.body[:SAMPLE_ROWS], _usable(table), any(table.header)
    if len(usable) == 2 and ratings:  # a list of ratings that lacks a column is an error, not a matrix
        return any(_repeats(top[:, column]) for column in users + items)
    if len(usable) not in ((3,) if has_header else (3, 4)):
        return False
    user, item, rating = long_columns(table)
    kinds = kinds_of(top)
    if not holds_numbers(kinds)[rating] or (top[:, [user, item]] == "").any(axis=1).mean() > 0.25:
        return False
    if all(_NUMBERED_COLUMN.fullmatch(table.header[column]) for column in usable):
        return table.separator == "::" or _look_like_ids(top[:, usable])
    # Under an unusual header, it takes two of three signs.
    ids = too_large_for_ratings(numbers_in(top[:, item]), numbers_in(top[:, rating])) | (kinds[:, item] == WORD)
    signs = [ids.mean() > 0.5, _repeats(top[:, user]), bool(ratings or (users and items))]
    return sum(signs) >= 2


def _repeats(cells: Cells) -> bool:
    return len(set(cells)) < len(cells)


def _look_like_ids(top: Cells) -> bool:
    """Whether the first two columns of a table with no header are users and items, not ratings."""
    words = ~holds_numbers(kinds_of(top[:, :2])) & (kinds_of(top[:, :2]) == WORD).any(axis=0)
    if words[1] or all(len(text) >= 8 and text.isalnum() for text in top[:, 1]):  # titles, or codes such as ISBNs
        return True
    ids = top[:, 1:2] if words[0] else top[:, :2]
    if not all(text.isdecimal() for text in ids.ravel()):
        return False
    numbers = numbers_in(ids)
    if top.shape[1] == 4 and all(_TIMESTAMP.match(text) for text in top[:, 3]):
        return True
    # A single large number may be a typo, and 99 may mean "not rated".
    large = [text for text in ids[too_large_for_ratings(numbers, numbers_in(top[:, 2]))] if text.strip("9")]
    if len(large) > 1 or any(len(text) > 1 and text.startswith("0") for text in ids.ravel()):
        return True
    # Small numbers could be either. Ids give themselves away by naming no pair twice while each user comes back.
    pairs = [tuple(pair) for pair in (top[:, :2] if words[0] else numbers)]
    if top.shape[1] == 4 or len(set(pairs)) < len(pairs) or not _repeats(top[:, 0]):
        return False
    in_order = pairs == sorted(pairs) and pairs[0][0] in (0, 1)
    if len(pairs) >= 4 and (in_order or (words[0] and 2 * len(set(top[:, 0])) <= len(top) + 1)):
        return True
    if in_order or len(pairs) >= 12:
        raise AmbiguousError(
            say("The first two columns could be the numbers of users and items, or ratings. Set the layout."),
            (say("Each line is a user, an item and a rating"), {"layout": "long"}),
            (say("Each line is one user's ratings"), {"layout": "users"}),
        )
    return False


def _usable(table: Table) -> list[int]:
    """The columns that could be a user, an item or a rating."""
    usable = [column for column, role in enumerate(table.roles) if role not in ("aside", "summary")]
    if any(table.header) and len(usable) > 3:
        first = usable[0]
        if table.roles[first] == "index" or (not table.header[first] and counts_up(table.body[:2, first])):
            return usable[1:]  # the row numbers that pandas and R write
    return usable


def _named(table: Table) -> tuple[list[int], list[int], list[int]]:
    """The columns with a usual name for the user, for the item, and for the rating."""
    ratings = table.having("rating")
    numeric = [column for column in ratings if NUMBER in kinds_of(table.body[:SAMPLE_ROWS, column])]
    return table.having("user") or table.having("name", "last name"), table.having("item"), numeric or ratings


def long_columns(table: Table) -> list[int]:
    """The user, item and rating columns: by their usual names, and otherwise in that order."""
    users, items, ratings = named = _named(table)
    labels = table.labels
    if users and items and len(ratings) > 1:
        rivals = [labels[column] for column in ratings]
        raise AmbiguousError(
            say("The ratings could be in any of {columns}. Choose the columns.", columns=listed(rivals)),
            *(
                (
                    say("The ratings are in “{column}”", column=x),
                    {"layout": "long", "columns": (labels[users[0]], labels[items[0]], x)},
                )
                for x in rivals
            ),
        )
    spare = [column for column in _usable(table) if column not in users[:1] + items[:1] + ratings[:1]]
    if len(spare) < named.count([]):
        raise RatingsError(
            say(
                "One rating a line needs a user, an item and a rating column, but the columns are {columns}.",
                columns=listed(labels),
            )
        )
    return [columns[0] if columns else spare.pop(0) for columns in named]


def read_long(table: Table, columns: list[int], missing: Marker, scale: Sequence[float] | None) -> Ratings:
    if len(columns) != 3:
        raise RatingsError(
            say("One rating a line needs 3 columns (user, item and rating), not {count}.", count=len(columns))
        )
    users, items, cells = (table.body[:, column] for column in columns)
    used = list(columns)
    if table.roles[columns[0]] == "last name":
        for column in table.having("first name")[:1]:
            users = np.frompyfunc(str.strip, 1, 1)(table.body[:, column] + " " + users)
            used.append(column)

    complete = users.astype(bool) & items.astype(bool)
    skipped = []
    for row in np.flatnonzero(~complete):
        label = next(text for text in table.body[row] if text)
        if kind_of(cells[row]) == NUMBER and role_of(label) != "summary":
            lacking = columns[1] if users[row] else columns[0]
            raise RatingsError(
                say(
                    "Row {row} has a rating, but column “{column}” is blank.",
                    row=table.row_numbers[row],
                    column=table.labels[lacking],
                )
            )
        skipped.append(label)
    users, items, cells, row_numbers = users[complete], items[complete], cells[complete], table.row_numbers[complete]

    def place(row: int) -> Place:
        return Place(row=row_numbers[row], names=listed([users[row], items[row]]), column=table.labels[columns[2]])

    values, value_notes = read_values(cells, place, missing, scale, is_matrix=False)
    notes = [*table.notes, *table.note_unused(used), *note_skipped(skipped), *value_notes]
    if not any(table.header):
        notes.append(say("There is no header, so each line was read as a user, an item and a rating."))
    (rows, user_names), (item_columns, item_names) = _number(users), _number(items)
    notes += [*_lookalikes(user_names), *_lookalikes(item_names)]
    rated = ~np.isnan(values)
    return Ratings.from_cells(user_names, item_names, rows[rated], item_columns[rated], values[rated], scale, notes)


def _lookalikes(names: list[str]) -> list[str]:
    """A name that is typed on every line is easily typed in two ways. Only the file's owner knows if it was."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), []).append(name)
    alike = [name for group in spellings.values() if len(group) > 1 for name in group]
    if not alike:
        return []
    return [say("Kept apart names that look alike: {names}. Spell them one way to merge them.", names=listed(alike))]


def _number(cells: Cells) -> tuple[Positions, list[str]]:
    codes, texts = encode(cells)
    merged, names = encode(map(name_in, texts))
    return merged[codes], names
