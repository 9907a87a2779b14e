"""Knowing a matrix again after some edits. A link holds a matrix but not where it came from, so its cells must tell."""

from functools import lru_cache
from zlib import crc32

from cfcore import Ratings

SAMPLE = 60
MOST_CHANGED = 1 / 3

# A sample of the ratings, as checksums, taken twice: by name, which survives a removed row, and by position, which
# survives a new name.
Sketch = list[list[int]]


@lru_cache(maxsize=16)
def _checksums(ratings: Ratings) -> tuple[set[int], ...]:
    by_position = list(zip(ratings.rows.tolist(), ratings.columns.tolist(), ratings.values.tolist(), strict=True))
    by_name = [(ratings.users[row], ratings.items[column], value) for row, column, value in by_position]
    return tuple({crc32(ascii(cell).encode()) for cell in cells} for cells in (by_name, by_position))


def sketch_of(ratings: Ratings) -> Sketch:
    return [sorted(checksums)[:SAMPLE] for checksums in _checksums(ratings)]


def likeness(sketch: Sketch, ratings: Ratings) -> float:
    """The share of the sketched ratings that this matrix still has, or 0 if so many differ that it is another one."""
    size = len(sketch[0])
    kept = max(len(now.intersection(then)) for then, now in zip(sketch, _checksums(ratings), strict=True))
    return kept / size if size - kept <= max(1, MOST_CHANGED * size) else 0
