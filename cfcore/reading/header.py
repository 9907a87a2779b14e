"""Where the table starts, and whether its first row names the columns."""

import re

import numpy as np

from cfcore.reading.cells import (
    BLANK,
    MISSING,
    NUMBER,
    WORD,
    Cells,
    Kinds,
    counts_up,
    holds_numbers,
    kinds_of,
    numbers_in,
    too_large_for_ratings,
)
from cfcore.words import role_of

TOP_ROWS = 50  # titles and the header are among this many rows
LARGEST_USUAL_RATING = 100
_CODE = re.compile(r"Q(ID)?\d[\w.]*|\{.*\}")  # a survey's own name for a question


def find_start(top: Cells) -> tuple[int, bool]:
    """Given the first rows that are not empty: how many are titles, and whether the next one is a header."""
    kinds = kinds_of(top)
    filled = kinds != BLANK
    left = int(filled[len(top) // 2 :].any(axis=0).argmax())  # the table's first column
    if (row := _header_of_words(top, kinds, left)) is not None:
        return row, True
    for row, cells in enumerate(top):
        texts = cells[filled[row]]
        if len(texts) == 1 and WORD in kinds[row, left + 1 :] and filled.any(axis=0).sum() == 2:
            return row, True  # a blank corner, and one item
        if not (is_remark(texts[0]) or (len(texts) == 1 and WORD in kinds[row])):
            return row, _is_header_of_numbers(top[row:, filled[row:].any(axis=0)])
    return 0, False


def _header_of_words(top: Cells, kinds: Kinds, left: int) -> int | None:
    """A header has a usual name in its corner, or words above the numbers. So may a title: take the likeliest."""
    filled = kinds != BLANK
    rated = np.abs(numbers_in(top)) <= LARGEST_USUAL_RATING
    widest = filled.sum(axis=1).max()
    ranks: dict[int, tuple[bool, int]] = {}
    for row, cells in enumerate(top):
        texts, below = cells[filled[row]], kinds[row + 1 :]
        corner = texts[0]
        wide = 2 * len(texts) > widest
        if len(texts) == 1 or (is_remark(corner) and len(texts) < widest):
            continue
        numeric = holds_numbers(below)
        words = (numeric & (kinds[row] == WORD)).sum()
        answers = (numeric & (rated[row] | (kinds[row] == MISSING))).sum()
        worded = words >= max(answers, 1) if numeric.any() else not rated[row].any()
        reach = len(set(cells[left + 1 :]) - {""})
        if worded:
            ranks[row] = (wide and reach > 1 and any(map(role_of, texts)), reach)
        elif role_of(corner) in ("user", "name", "item", "index") and not any(usual for usual, _ in ranks.values()):
            ranks[row] = (wide and reach > 1, reach)
        elif rated[row].any() and (wide or ranks) and not is_remark(corner):
            break  # the ratings have begun
    return max(ranks, key=ranks.__getitem__, default=None)


def header_rows(top: Cells, row: int) -> tuple[range, int]:
    """All the rows of a header that has `row` in it, and the one of them that names the columns of numbers best.

    A workbook may have genres above the titles, and a survey's export has codes above and below its questions.
    """
    kinds = kinds_of(top)
    left = int((kinds[row:] != BLANK).any(axis=0).argmax())
    numeric = holds_numbers(kinds[row + 1 :]) | (kinds[-1] == NUMBER)
    numeric[left] = False  # ids, perhaps
    worded, rated = (kinds[:, numeric] == WORD).sum(axis=1), np.isin(kinds[:, numeric], (NUMBER, MISSING)).sum(axis=1)
    start, end = row, row + 1
    while end < len(top) - 1 and 2 * worded[end] > numeric.sum() and not rated[end]:
        corner, codes = top[end, left], all(map(_CODE.fullmatch, top[end, numeric]))
        if NUMBER in kinds[end] or (corner and not codes and not role_of(corner)):  # a person who answered in words
            break
        end += 1
    while start and worded[start - 1] and not rated[start - 1] and np.count_nonzero(kinds[start - 1]) > 1:
        if is_remark(next(filter(None, top[start - 1]))):
            break
        start -= 1

    def telling(n: int) -> tuple[int, bool]:
        return len({text for text in top[n, numeric] if text and not _CODE.fullmatch(text)}), n == row

    return range(start, end), max(range(start, end), key=telling)


def merged_header(rows: Cells, best: int, below: Cells) -> Cells:
    """The best row, with the usual names that only the others have, such as "Student" in a cell merged downwards."""
    header = rows[best].copy()
    if len(rows) > 1:
        is_rating = holds_numbers(kinds_of(below))
        for column, label in enumerate(header):
            if not label or (not is_rating[column] and not role_of(label)):
                header[column] = next((text for text in rows[::-1, column] if role_of(text)), label)
    return header


def is_remark(text: str) -> bool:
    """Whether a row that starts so is about the table: "# Exported today", "Scale:"."""
    return text.endswith(":") or text.startswith("# ")


def _is_header_of_numbers(top: Cells) -> bool:
    """Whether the first row holds the items' numbers, not ratings."""
    if len(top) < 2:
        return False
    top = top[:, : np.flatnonzero(top[0].astype(bool)).max() + 1] if WORD in kinds_of(top[1:, 0]) else top  # no scratch
    corner, labels, names = top[0, 0], top[0, 1:], top[1:, 0]
    if not len(labels) or "" in labels or len(set(labels)) < len(labels):
        return False
    if too_large_for_ratings(numbers_in(labels), numbers_in(top[1:, 1:])).sum() >= max(1, len(labels) / 2 + 0.5):
        return len(labels) > 1 or not corner
    if not corner:
        in_order = (np.diff(numbers_in(labels)) > 0).all() and "" not in names and len(set(names)) == len(names)
        numbers = numbers_in(names)
        ids = counts_up(names) or too_large_for_ratings(numbers, numbers_in(top[1:, 1:])).any()
        return bool(WORD in kinds_of(names) or (in_order and ids))
    run = labels if WORD in kinds_of(top[0, :1]) else top[0]
    return counts_up(run) and len(run) >= (3 if run[0] == "0" else 5)  # a shorter run could well be ratings
