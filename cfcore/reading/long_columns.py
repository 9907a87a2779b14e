"""Which columns of one rating a line hold the user, the item and the rating. Where several could, a person says."""

from collections.abc import Sequence
from typing import NamedTuple

from cfcore.messages import joined, say
from cfcore.reading.long_layout import in_usual_order, is_named_long, is_plain_list, named, usable_columns
from cfcore.reading.one_person import title_and_rating
from cfcore.reading.shape import Column, Shape
from cfcore.reading.table import Table, listed
from cfcore.reading.values import MOST_WORDS, AmbiguousError, Choice
from cfcore.words import is_own

MOST_CHOICES = 8
Pair = tuple[Column, Column]


class Line(NamedTuple):
    user: int | None  # None in one person's list
    item: int
    rating: int | None  # None in a log of clicks

    @property
    def names(self) -> list[int]:
        return [self.item] if self.user is None else [self.user, self.item]

    @property
    def ratings(self) -> list[int]:
        return [] if self.rating is None else [self.rating]

    @property
    def used(self) -> list[int]:
        return self.names + self.ratings

    def labels(self, table: Table) -> tuple[str, ...]:
        """As `columns` takes them."""
        return ("",) * (self.user is None) + tuple(table.labels[column] for column in self.used)


def long_columns(table: Table, labels: Sequence[str] | None, may_be_matrix: bool) -> Line:
    if labels is not None:
        return _chosen(table, labels)
    shape = Shape(table)
    if found := title_and_rating(shape):
        return _one_person(shape, *found)
    pairs, is_sure = _pairs(shape, may_be_matrix)
    lines: list[tuple[int, Line]] = []
    for rank, (user, item) in enumerate(pairs):
        ratings, is_clear = _ratings(shape, user, item)
        is_sure &= is_clear
        for place, rating in enumerate(ratings):
            lines.append((rank + place, Line(user.position, item.position, rating.position if rating else None)))
    if not lines:
        cause = say(
            "One rating a line needs a user, an item and a rating column, but the columns are {columns}.",
            columns=listed(table.labels),
        )
        raise AmbiguousError(cause, mend="layout")
    if is_sure:
        return lines[0][1]
    likeliest = [line for _, line in sorted(lines, key=lambda each: each[0])]
    likeliest = ([line for line in likeliest if _is_complete(shape, line)] or likeliest)[:MOST_CHOICES]
    raise _question(shape, likeliest, may_be_matrix and not is_named_long(shape))


def _is_complete(shape: Shape, line: Line) -> bool:
    """Whether each rating would have its user and its item."""
    rated = shape.columns[line.used[-1]].cells != ""
    return all(shape.columns[column].cells[rated].all() for column in line.names)


def _chosen(table: Table, labels: Sequence[str]) -> Line:
    if len(labels) not in (2, 3) or not labels[1] or sum(map(bool, labels)) < 2:
        cause = say(
            "One rating a line needs 3 columns (user, item and rating), or 2 for clicks, not {count}.",
            count=sum(map(bool, labels)),
        )
        raise AmbiguousError(cause, mend="columns")
    found = table.find([label for label in labels if label])
    if not labels[0]:
        return Line(None, found[0], found[1])
    return Line(found[0], found[1], found[2] if found[2:] else None)


def _one_person(shape: Shape, title: Column, rating: Column) -> Line:
    """Unless the header says whose the list is, names that come back may be those of its authors, or of users."""
    line = Line(None, title.position, rating.position)
    users = [column for column in shape.names if column.repeats and not column.role and not column.holds_years]
    if not users or is_own(rating.header) or title.role == "name":
        return line
    others = [Line(user.position, title.position, rating.position) for user in users]
    raise _question(shape, [line, *others][:MOST_CHOICES], may_be_matrix=False)


def _pairs(shape: Shape, may_be_matrix: bool) -> tuple[list[Pair], bool]:
    """The columns that could be the user and the item, the likeliest first, and whether that one is certain."""
    users, items, ratings = named(shape)
    if users and items:
        # Of "Artist" and "Song", it is the song that tells a person's lines apart.
        user = users[0]
        item = max(items, key=lambda column: user.pairs_with(column) if column.is_filled else 0)
        finer = [
            (user, other)
            for other in shape.names
            if not other.role and other.holds_words and other.repeats and shape.is_key(user, other)
        ]
        return ([(user, item)], True) if shape.is_key(user, item) or not finer else ([*finer, (user, item)], False)

    found = [(b, a) if b in users or a in items else (a, b) for a, b in shape.pairs]
    found = [(a, b) for a, b in found if a in (users or [a]) and b in (items or [b])] or found
    found.sort(key=lambda pair: _likelihood(shape, pair), reverse=True)
    if (usual := in_usual_order(shape)) and (not may_be_matrix or is_plain_list(shape)):
        pair = usual[0], usual[1]
        if not any(shape.table.header) and any(each.may_be_ratings and not each.is_large for each in shape.columns[3:]):
            return list(dict.fromkeys([pair, *found])), False
        if not found or all(a.pairs_with(b) <= usual[0].pairs_with(usual[1]) for a, b in found):
            return [pair], True
        if shape.is_key(*pair) and not usual[2].is_large:
            return [pair], True
        return list(dict.fromkeys([*found, pair])), False
    if not found:  # in a log, pairs come back too
        spare = [column for column in shape.columns if column not in users[:1] + items[:1] + ratings[:1]]
        spare = [column for column in spare if column in shape.names] if may_be_matrix else spare
        spare = [column for column in spare if column.role not in ("aside", "summary")]
        if len(spare) < (not users) + (not items):
            return [], False
        found = [(users[0] if users else spare.pop(0), items[0] if items else spare.pop(0))]
        if may_be_matrix:
            return found, False
    if not may_be_matrix and len(shape.columns) == 2:  # the layout was given, so these are clicks or nothing
        return found if found[0][1].holds_words or found[0][0].repeats else [], True
    if users or items:
        user, item = found[0]
        is_clear = all(column.holds_words or column.is_large or column.is_called_id for column in (user, item))
        return found, len(found) == 1 and (is_clear or not may_be_matrix) and bool(ratings)
    return [pair for a, b in found for pair in ((a, b), (b, a))], False


def _likelihood(shape: Shape, pair: Pair) -> tuple[int, ...]:
    user, item = pair
    return (
        sum(column.repeats for column in pair),
        user.pairs_with(item) == shape.height,
        sum(column.is_called_id or column.holds_words or column.is_large for column in pair),
        sum(column.is_called_id or column.holds_words for column in pair),
        -user.different * item.different,  # the pair that fills its matrix best
    )


def _ratings(shape: Shape, user: Column, item: Column) -> tuple[Sequence[Column | None], bool]:
    """The columns that could be the rating, with None for clicks, the likeliest first, and whether that is certain."""

    def is_detail(column: Column) -> bool:
        return column.describes(user) or column.describes(item)

    rest = [column for column in shape.columns if column not in (user, item)]
    numeric = [column for column in rest if column.may_be_ratings and column.role not in ("user", "item", "name")]
    numeric.sort(key=lambda column: (is_detail(column), not column.mentions_rating, column.is_large))
    plain = [column for column in numeric if column.role != "aside"]
    titled = [column for column in rest if column.role == "rating"]
    if called := [column for column in titled if column.holds_numbers]:
        # A column called "Rating" may be the film's own: its average on some site, or its age certificate.
        rating = called[0]
        rivals = [column for column in plain if column not in called and not is_detail(column)]
        if len(called) == 1 and not (rivals and (is_detail(rating) or rating.has_words)):
            return called, True
        return [*called, *rivals] if len(called) > 1 else [*rivals, rating], False

    worded = [column for column in titled if column.holds_words and not column.describes(item)]
    if titled and not plain:
        return titled[:1], True  # its words need values, which the error will say
    plain = [column for column in plain if column.role != "summary"] or plain
    if (usual := in_usual_order(shape)) and usual[:2] == [user, item] and usual[2].holds_numbers and not titled:
        rivals = [column for column in plain if column is not usual[2] and not column.is_large]
        rivals = [column for column in rivals if column.position in usable_columns(shape.table)]
        if not rivals and (len(shape.columns) == 3 or usual[2] in plain):
            return usual[2:], True
    if len(plain) == 1 and not worded and (plain[0].mentions_rating or not (is_detail(plain[0]) or plain[0].is_large)):
        return plain, True
    if numeric:
        doubtful = all(column.role == "aside" or is_detail(column) or column.is_large for column in numeric)
        return [*numeric, None] if doubtful else numeric, False
    return [None], not _verdicts(shape, user, item)


def _verdicts(shape: Shape, user: Column, item: Column) -> list[Column]:
    """The columns whose words could be ratings."""
    rest = [column for column in shape.columns if not column.role and column.holds_words and column not in (user, item)]
    return [each for each in rest if not (each.holds_times_or_links or each.describes(user) or each.describes(item))]


def _question(shape: Shape, lines: list[Line], may_be_matrix: bool) -> AmbiguousError:
    table = shape.table
    only_rating = len({line[:2] for line in lines}) == 1
    choices = [_choice(table, line, only_rating and not may_be_matrix) for line in lines]
    if _header_may_be_a_line(shape):
        choices = [
            (say("Each line is a click, the first line too"), {"layout": "long", "header": 0}),
            *choices,
        ]
    if may_be_matrix:
        cause = say(
            "Names keep repeating in the column “{column}”, so this may be one rating a line and not a matrix.",
            column=table.labels[min(lines[0].names, key=lambda column: shape.columns[column].different)],
        )
        if any(column.holds_numbers for column in shape.columns):
            choices.append((say("It is a matrix, with a row for each user"), {"layout": "users"}))
    elif only_rating and (rivals := [table.labels[column] for line in lines for column in line.ratings]):
        cause = say("The ratings could be in any of {columns}.", columns=listed(rivals))
    elif only_rating and (verdicts := _verdicts(shape, *(shape.columns[column] for column in lines[0].names))):
        cause = say("No column holds numbers, so these may be clicks. If words are the ratings, give them values.")
        words = [word for word in dict.fromkeys(verdicts[0].cells) if word]
        return AmbiguousError(cause, *choices, mend="values", words=words[:MOST_WORDS])
    else:
        cause = say("It is not clear which columns hold the users and the items.")
    return AmbiguousError(joined([cause, say("Choose the columns.")]), *choices, mend="columns")


def _header_may_be_a_line(shape: Shape) -> bool:
    """Two columns of words have no numbers to show where they begin."""
    return len(shape.columns) == 2 and all(each.header and not each.role and each.holds_words for each in shape.columns)


def _choice(table: Table, line: Line, only_rating: bool) -> Choice:
    labels = line.labels(table)
    if line.user is None:
        answer = say("One person rated the items in “{item}”", item=labels[1])
    elif line.rating is None:
        answer = say("Clicks: users in “{user}”, items in “{item}”", user=labels[0], item=labels[1])
    elif only_rating:
        answer = say("The ratings are in “{column}”", column=labels[2])
    else:
        answer = say(
            "Users in “{user}”, items in “{item}”, ratings in “{rating}”",
            user=labels[0],
            item=labels[1],
            rating=labels[2],
        )
    return answer, {"layout": "long", "columns": labels}
