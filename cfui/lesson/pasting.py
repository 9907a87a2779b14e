"""A block pasted into the grid: which of its cells are names, and where each goes."""

import csv
from collections.abc import Sequence

from cfcore.messages import say
from cfcore.reading.cells import MISSING, WORD, kind_of, number_in
from cfui.lesson import edits
from cfui.lesson.lesson import Cell, Lesson

Block = list[list[str]]
HEADING = -1  # the row of the items' names, and the column of the users'


def cells_in(lines: Sequence[Sequence[str]]) -> Block:
    """The browser splits at tabs, as a spreadsheet copies. Other text is split only where that breaks no name."""
    texts = ["\t".join(line) for line in lines]
    if any(len(line) > 1 for line in lines):
        return _split(texts, "\t")
    for delimiter in ";,":
        widths = set(map(len, block := _split(texts, delimiter)))
        if len(texts) > 1 and len(widths) == 1 and min(widths) > 2:  # "2,5" and "Matrix, The" are one cell each
            return block
    spaced = [text.split() or [""] for text in texts]
    return [[text] for text in texts] if any(_is_name(word) for line in spaced for word in line) else spaced


def _split(texts: Sequence[str], delimiter: str) -> Block:
    try:
        return [line or [""] for line in csv.reader(texts, delimiter=delimiter)]
    except csv.Error as error:
        raise ValueError(say("That cannot be pasted: {cause}.", cause=error)) from None


def _is_name(text: str) -> bool:
    return kind_of(text.strip()) == WORD


def _are_names(texts: Sequence[str]) -> bool:
    """A film may be called 1917, so most of them will do."""
    return 2 * sum(map(_is_name, texts)) > len(texts)


def paste(lesson: Lesson, corner: Cell, block: Block) -> tuple[Lesson, dict[Cell, str | None]]:
    """Enter the block at `corner`, which may be a heading. Also returns each cell's refusal, or None."""
    cells = [text for line in block for text in line]
    low, high = lesson.ratings.scale
    has_rating = any(low <= number_in(text.strip()) <= high for text in cells)
    are_names = _are_names(cells) or corner[len(block) > 1] == HEADING or (HEADING in corner and not has_rating)
    if len(block) in (1, len(cells)) and are_names:
        # Only names. They name what the cursor is on, whichever way they ran in the sheet.
        axis = int(corner[0] == HEADING or (corner[1] != HEADING and len(block) == 1))
        return _named(lesson, axis, corner[axis], cells), {}
    users, items, body = _headings(corner, block)
    if users and items and max(corner) <= 0 and not (_known(lesson, 0, users) and _known(lesson, 1, items)):
        lesson = edits.blank_matrix(lesson, 1, 1)  # a whole table: the old ratings must not pass for these people's
    sizes, places = (len(body), max([len(items), *map(len, body)])), []
    for axis, names in enumerate((users, items)):
        first = max(corner[axis], 0)
        if names and _known(lesson, axis, names):
            places.append([lesson.names_along(axis).index(name) for name in names])
        else:
            lesson = _named(edits.grow(lesson, axis, first + sizes[axis]), axis, first, names)
            places.append(list(range(first, first + sizes[axis])))
    texts = {
        (row, column): "" if kind_of(text.strip()) == MISSING else text
        for row, line in zip(places[0], body, strict=True)
        for column, text in zip(places[1], line, strict=False)
    }
    return edits.type_ratings(lesson, texts)


def _headings(corner: Cell, block: Block) -> tuple[list[str], list[str], Block]:
    """The users' names and the items', where the block has them, and the rest of it."""
    top, below = block[0], block[1:]
    has_users = corner[1] == HEADING or _are_names([line[0] for line in below or block])
    is_cornered = has_users and (not below or len(top) >= max(map(len, below)))  # R leaves the corner out
    has_items = corner[0] == HEADING or _are_names(top[is_cornered:]) or (has_users and not top[0].strip())
    items, body = (top[is_cornered:], below) if has_items else ([], block)
    users = [line[0] for line in body] if has_users else []
    body = [line[has_users:] for line in body]
    if items and max(map(len, body), default=0) > len(items):
        raise ValueError(say("That block has more columns of ratings than headings."))
    return [name.strip() for name in users], [name.strip() for name in items], body


def _known(lesson: Lesson, axis: int, names: Sequence[str]) -> bool:
    return len(set(names) & set(lesson.names_along(axis))) == len(names)


def _named(lesson: Lesson, axis: int, first: int, names: Sequence[str]) -> Lesson:
    return edits.rename(edits.grow(lesson, axis, first + len(names)), axis, first, names)
