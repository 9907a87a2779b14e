"""Which column of a matrix names its rows."""

import re

import numpy as np

from cfcore.reading.cells import BLANK, WORD, Cells, Kinds, counts_up, holds_numbers, numbers_in, too_large_for_ratings
from cfcore.reading.table import Table
from cfcore.words import role_of

SAMPLE_ROWS, MOST_CANDIDATES = 1_000, 30
_ADDRESS_OR_TIME = re.compile(r"\w@[\w-]+\.\w|\d:\d\d|\d[-/.] ?\d\d?[-/.] ?\d|^https?://")


def name_columns(table: Table, kinds: Kinds, grid: list[int]) -> tuple[list[int], list[int]]:
    """The column of names (two for a first and a last name, or none), and the others that would do as well.

    `grid` is the columns that are known to hold ratings.
    """
    answered = (kinds != BLANK).any(axis=0)
    first, last, whole = (
        [column for column in table.having(role) if answered[column]] for role in ("first name", "last name", "name")
    )
    if first and (last or whole):  # "Vorname, Name" and "Prénom, Nom" are first and last names
        return [first[0], (last or whole)[0]], []
    if last and whole:  # as are "Nombre, Apellido"
        return [whole[0], last[0]], []

    words = (kinds == WORD).any(axis=0) & ~holds_numbers(kinds)
    ordinary = np.array([role is None and text != "" for role, text in zip(table.roles, table.header, strict=True)])
    leading = np.cumsum(ordinary & ~words) == 0  # to the left of all ratings
    if grid:
        leading, words[grid] = np.arange(len(words)) < grid[0], False
    titled = [
        column
        for column in table.having("name", "first name", "last name", "user", "item")
        if answered[column] and (words[column] or leading[column] or table.roles[column] != "item")
    ][:MOST_CANDIDATES]
    plain = [
        column
        for column in np.flatnonzero(words)[:MOST_CANDIDATES].tolist()
        if table.roles[column] in (None, "index")
        and not is_address_or_time(table.body[:, column])
        and (leading[column] or not table.header[column] or _asks_for_name(table.header[column]))
    ]
    variety = {column: _variety(table.body[:SAMPLE_ROWS, column]) for column in titled + plain}
    best = max(variety.values(), default=0)
    # A section or a consent question has the same few answers again and again, whatever it is called.
    if titled := [column for column in titled if variety[column] > best / 2]:
        # Names beat ids and addresses. A "Title" after the "Name" is something about that person.
        titled = [n for n in titled if (table.roles[n] == "item") == (table.roles[titled[0]] == "item")]
        return [max(titled, key=lambda n: (words[n], "@" not in table.body[0, n], table.roles[n] == "name"))], []
    if not plain:
        return [0] if _starts_with_ids(table) else [], []
    asked = [column for column in plain if _asks_for_name(table.header[column]) and variety[column] > best / 2]
    likely = [column for column in plain if variety[column] >= 0.8 * best]
    if asked and not (likely[0] == 0 and variety[0] == 1):
        return asked[:1], []
    if best <= 0.5 and 0 not in plain and _starts_with_ids(table):
        return [0], []
    return likely[:1], likely[1:] if is_address_or_time(table.body[:, 0]) else []


def _variety(cells: Cells) -> float:
    """1 if every row has a text of its own."""
    return len(set(cells) - {""}) / len(cells)


def _asks_for_name(label: str) -> bool:
    return any(role_of(word) == "name" for word in re.findall(r"\w+", label[:200]))


def _starts_with_ids(table: Table) -> bool:
    cells = table.body[:, 0]
    if table.roles[0] == "index" or (any(table.header) and not table.header[0]):
        return True
    if table.roles[0] or len(set(cells)) < len(cells) or len(cells) < 2 or len(table.header) < 2:
        return False
    large = too_large_for_ratings(numbers_in(cells), numbers_in(table.body[:, 1:]))
    return bool(large.all()) or (len(cells) > 5 and counts_up(cells))


def is_address_or_time(cells: Cells) -> bool:
    """Whether a column holds addresses or timestamps, whatever the language of its header."""
    return all(_ADDRESS_OR_TIME.search(text) for text in cells[:10] if text) and any(cells[:10])
