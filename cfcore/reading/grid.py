"""A file as a rectangle of text, before anything is known about what it means."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cfcore.arrays import Positions
from cfcore.reading.cells import Cells
from cfcore.reading.limits import MAX_CELLS, check_cells


@dataclass(frozen=True)
class Grid:
    cells: Cells
    widths: Positions  # how many cells each row had before it was padded with blanks
    separator: str | None = None  # None for a workbook or JSON


def grid_of(rows: Iterable[list[str]], separator: str | None = None) -> Grid:
    # Through the cache, the many copies of a name or a rating become one string in memory.
    strip = lru_cache(maxsize=1 << 16)(str.strip)
    texts: list[str] = []
    lengths = []
    for row in rows:
        texts += map(strip, row)
        lengths.append(len(row))
        if len(texts) > MAX_CELLS:
            break
    widths = np.array(lengths, dtype=np.int32)
    width = int(widths.max(initial=0))
    check_cells(len(widths) * width, MAX_CELLS)
    flat = np.fromiter(texts, dtype=object, count=len(texts))
    del texts  # or a large file would be in memory three times over
    cells = np.empty((len(widths), width), dtype=object)
    cells.fill("")
    cells[np.arange(width) < widths[:, None]] = flat
    return Grid(cells, widths, separator)
