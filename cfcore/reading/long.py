"""One rating a line: a user, an item and a rating. Clicks have no rating, and one person's list has no user."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from cfcore.arrays import Positions
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.names import encode, numbered
from cfcore.ratings import Ratings
from cfcore.reading.cells import NUMBER, Cells, kind_of, numbers_in
from cfcore.reading.limits import check_ratings
from cfcore.reading.long_columns import Line
from cfcore.reading.one_person import told_apart, zero_is_unrated
from cfcore.reading.shape import Shape
from cfcore.reading.table import Table, listed, note_skipped
from cfcore.reading.values import NO_RATINGS, AmbiguousError, Fault, Marker, Place, read_values
from cfcore.words import name_in, role_of


def read_long(table: Table, line: Line, missing: Marker, scale: Sequence[float] | None) -> Ratings:
    table, used = table.as_written(line.names), line.used
    notes: list[str] = []
    items = table.body[:, line.item]
    if line.user is None:
        users, items = np.full(len(items), numbered("User", 1)[0], dtype=object), told_apart(items, Shape(table))
        notes.append(say("There is no column of users, so these were read as one person's ratings."))
    else:
        users = table.body[:, line.user]
        for column in table.having("first name")[:1] if table.roles[line.user] == "last name" else ():
            users = np.frompyfunc(str.strip, 1, 1)(table.body[:, column] + " " + users)
            used.append(column)
    cells = np.full(len(items), "1", dtype=object) if line.rating is None else table.body[:, line.rating]

    complete = users.astype(bool) & items.astype(bool)
    skipped = []
    for row in np.flatnonzero(~complete):
        label = next(text for text in table.body[row] if text)
        if line.rating is not None and kind_of(cells[row]) == NUMBER and role_of(label) != "summary":
            number, lacking = int(table.row_numbers[row]), line.item if users[row] else line.names[0]
            cause = say(
                "Row {row} has a rating, but column “{column}” is blank.", row=number, column=table.labels[lacking]
            )
            raise AmbiguousError(cause, mend="drop_rows", fault=Fault([number]))
        skipped.append(label)
    users, items, cells, row_numbers = users[complete], items[complete], cells[complete], table.row_numbers[complete]
    (rows, user_names), (columns, item_names) = _number(users), _number(items)

    if line.rating is None:
        if not len(rows):
            raise RatingsError(NO_RATINGS)
        rows, columns = np.divmod(np.unique(rows.astype(np.int64) * len(item_names) + columns), len(item_names))
        check_ratings(len(rows))
        values = np.ones(len(rows))
        notes.append(
            say("There is no column of ratings, so each pair of a user and an item is one click, with the value 1.")
        )
    else:
        heading = table.labels[line.rating]

        def place(row: int) -> Place:
            return Place(row=row_numbers[row], names=listed([users[row], items[row]]), column=heading)

        if line.user is None and missing is None and scale is None and zero_is_unrated(numbers_in(cells), heading):
            missing = 0
        values, value_notes = read_values(cells, place, missing, scale, is_matrix=False)
        notes += value_notes
        if not any(table.header) and line == (0, 1, 2):
            notes.append(say("There is no header, so each line was read as a user, an item and a rating."))
    before = [*table.notes, *table.note_unused(used), *note_skipped(skipped)]
    all_notes = [*before, *notes, *_lookalikes(user_names), *_lookalikes(item_names)]
    rated = ~np.isnan(values)
    return Ratings.from_cells(user_names, item_names, rows[rated], columns[rated], values[rated], scale, all_notes)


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
