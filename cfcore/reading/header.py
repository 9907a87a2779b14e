"""Where the table starts, and whether its first row names the columns."""

import numpy as np

from cfcore.reading.cells import (
    BLANK,
    MISSING,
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


def is_remark(text: str) -> bool:
    """Whether a row that starts so is about the table: "# Exported today", "Scale:"."""
    return text.endswith(":") or text.startswith("# ")


def _is_header_of_numbers(top: Cells) -> bool:
    """Whether the first row holds the items' numbers, not ratings."""
    if len(top) < 2:
        return False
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
