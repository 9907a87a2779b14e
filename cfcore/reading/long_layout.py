"""Whether a table has one rating a line, or is a matrix."""

import re
from collections.abc import Sequence

from cfcore.messages import say
from cfcore.reading.cells import (
    WORD,
    Cells,
    counts_up,
    holds_numbers,
    kinds_of,
    numbers_in,
    too_large_for_ratings,
)
from cfcore.reading.one_person import title_and_rating
from cfcore.reading.shape import MOSTLY, WIDEST, Column, Shape
from cfcore.reading.table import Table
from cfcore.reading.values import AmbiguousError

SAMPLE_ROWS = 1_000
NEARLY_ALL = 0.95
SURPRISING = 4  # if chance would repeat this many pairs, it seldom repeats none
_NUMBERED_COLUMN = re.compile(r"(V|X|Column ?)?\d?")  # no header, or that of R or pandas
_TIMESTAMP = re.compile(r"\d{8}|\d+[-/.]\d+[-/.]\d")  # seconds since 1970, or a date


def is_long(table: Table, labels: Sequence[str] | None) -> bool:
    """Also where that is only likely: `long_columns` then asks. `labels` are the columns that were chosen."""
    if len(table.header) > WIDEST and not (table.having("user", "name") and table.having("item")):
        return False
    shape = Shape(table)
    if is_named_long(shape) or is_plain_list(shape):
        return True
    if labels is not None:  # these may as well be a matrix's columns of ratings
        chosen = [shape.columns[column] for column in table.find([label for label in labels if label])]
        if len(labels) not in (2, 3) or not any(column.holds_words or column.is_large for column in chosen[:2]):
            return False
    return bool(title_and_rating(shape)) or _names_come_back(shape)


def named(shape: Shape) -> tuple[list[Column], list[Column], list[Column]]:
    """The columns with a usual name for the user, for the item, and for the rating."""
    ratings = shape.having("rating")
    numeric = [column for column in ratings if column.holds_numbers]
    return shape.having("user") or shape.having("name", "last name"), shape.having("item"), numeric or ratings


def is_named_long(shape: Shape) -> bool:
    """Whether the header says so, and the cells agree. A matrix may rate films called "Stars" and "Song"."""
    users, items, ratings = named(shape)
    usable = usable_columns(shape.table)
    if len(usable) == 2 and ratings and not title_and_rating(shape):  # lacking a column is an error, not a matrix
        return any(column.repeats for column in users + items)
    if not (users and items):
        return False
    is_item = any(item.holds_words or item.is_large or item.is_called_id for item in items)
    others = [column for column in shape.columns if column.position in usable and not column.role]
    stars = [column for column in others if column.may_be_ratings and not column.is_large]
    if len(stars) > 1 and not users[0].repeats and not (ratings and is_item):
        return False
    if ratings:
        return is_item or users[0].repeats or not stars
    if users[0].repeats:
        return users[0].keeps_repeating or not any(column.may_be_ratings for column in others)
    return is_item and not others


def in_usual_order(shape: Shape) -> list[Column] | None:
    """The user, item and rating of a table that has just these, and perhaps a timestamp."""
    usable = usable_columns(shape.table)
    if len(usable) not in ((3,) if any(shape.table.header) else (3, 4)):
        return None
    if (
        len(usable) == 4
        and shape.columns[3].may_be_ratings
        and any(each.numbers_the_rows or each.holds_times_or_links for each in shape.columns[:3])
    ):
        return None
    known = named(shape)
    spare = [shape.columns[n] for n in usable if [shape.columns[n]] not in [columns[:1] for columns in known]]
    return [columns[0] if columns else spare.pop(0) for columns in known]


def is_plain_list(shape: Shape) -> bool:
    """Whether the columns look like a user, an item and a rating when they are taken in the usual order."""
    if not (usual := in_usual_order(shape)):
        return False
    table, (user, item, rating), (users, items, ratings) = shape.table, usual, named(shape)
    top, usable = table.body[:SAMPLE_ROWS], usable_columns(table)
    if not rating.holds_numbers or (top[:, [user.position, item.position]] == "").any(axis=1).mean() > 0.25:
        return False
    if all(_NUMBERED_COLUMN.fullmatch(table.header[column]) for column in usable):
        return table.separator == "::" or _look_like_ids(top[:, usable])
    if items and not (users or item.repeats or user.holds_words or user.is_large or user.is_called_id):
        return False  # a film a row, with its rating on some site and one person's stars
    # Under an unusual header, it takes two of three signs.
    names = top[:, item.position]
    ids = too_large_for_ratings(numbers_in(names), rating.numbers) | (kinds_of(names) == WORD)
    signs = [ids.mean() > 0.5, user.repeats, bool(ratings or (users and items))]
    return sum(signs) >= 2


def _names_come_back(shape: Shape) -> bool:
    """A matrix names each row once. One rating a line names each user, or each item, again and again."""
    titled = [column for column in shape.having("user", "name", "first name", "last name") if column.is_filled]
    titled = titled or [column for column in shape.having("item") if column.holds_words]
    if any(column.keeps_repeating for column in titled if column.role in ("user", "name", "item")):
        # A class has many a Kim, but then another column tells them apart.
        return all(column.repeats for column in titled) and len(shape.names) > 1
    names = [column for column in shape.names if _stands_out(column, shape)]
    stars = [column for column in shape.columns if column.may_be_ratings and column not in names]
    if any(not column.keeps_repeating and column.role != "item" for column in titled):
        only_rating = [column.role for column in stars] == ["rating"]
        return only_rating and len(names) > 1 and any(column.repeats for column in titled)
    if len(shape.columns) == len(names) == 2:
        return any(column.keeps_repeating for column in names)
    if names and not names[0].keeps_repeating:  # it may name a matrix's rows, with their details beside it
        strict = [(a, b) for a, b in shape.pairs if a in names and b in names and shape.is_key(a, b, NEARLY_ALL)]
        come_back = [(a, b) for a, b in strict if shape.height - max(a.different, b.different) >= 3]
        return not titled and len(stars) <= len(names) and bool(come_back)
    if any(_never_meet_twice(a, b, shape.height) for a, b in shape.pairs):
        return True
    return any(
        (a in names and b in names) or any(column in names and column.keeps_repeating for column in (a, b))
        for a, b in shape.pairs
        if len(stars) <= len(shape.columns) / 2 + 2 or (a in names and b in names)
    )


def _never_meet_twice(a: Column, b: Column, height: int) -> bool:
    """Two columns of ratings would give the same pair of numbers now and then, by chance. Ids avoid that."""
    by_chance = height * (height - 1) / 2 / (a.different * b.different)
    return a.keeps_repeating and b.keeps_repeating and by_chance >= SURPRISING and a.pairs_with(b) == height


def _stands_out(column: Column, shape: Shape) -> bool:
    """Whether a column is unlike the ratings beside it."""
    if column.holds_words or column.is_called_id or column.role in ("user", "item"):
        return True
    if column is shape.names[0] and column.is_grouped:
        return True
    others = (other for other in shape.columns if other.may_be_ratings and other is not column)
    return column.is_large and any(
        too_large_for_ratings(column.numbers, other.numbers).mean() > MOSTLY for other in others
    )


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


def usable_columns(table: Table) -> list[int]:
    """The columns that could be a user, an item or a rating."""
    usable = [column for column, role in enumerate(table.roles) if role not in ("aside", "summary")]
    if any(table.header) and len(usable) > 3:
        first = usable[0]
        if table.roles[first] == "index" or (not table.header[first] and counts_up(table.body[:2, first])):
            return usable[1:]  # the row numbers that pandas and R write
    return usable
