"""Where the ratings end, and a sheet's working or a second table begins."""

import numpy as np

from cfcore.messages import say
from cfcore.reading.cells import NUMBER, WORD
from cfcore.reading.computed import computed_rows
from cfcore.reading.doubts.reading import MOST_DETAILS, Reading, UsualRatings
from cfcore.reading.values import AmbiguousError, Choice, Fault

MOST_BLOCKS = 50


def leave_out_working(reading: Reading, *, columns_too: bool) -> list[int]:
    """Leave out what is surely computed. Returns the rows left out after a gap that look like ratings all the same."""
    doubtful = _end_at_summary(reading)
    reading.leave_out(reading.rows[n] for n in computed_rows(reading.matrix)[0])
    if columns_too:
        sure = computed_rows(reading.matrix.T)[0]
        reading.columns = [column for n, column in enumerate(reading.columns) if n not in sure]
        if sure:  # a computed column's fractions may have hidden a computed row
            reading.leave_out(reading.rows[n] for n in computed_rows(reading.matrix)[0])
    return doubtful


def _end_at_summary(reading: Reading) -> list[int]:
    """A block after a gap that opens with a summary is working, and so is all below it."""
    starts, numbers = reading.block_starts[:MOST_BLOCKS], reading.numbers[:, reading.columns]
    for start in starts:
        above = [row for row in reading.rows if row < start]
        if len(above) < 2 or reading.is_kept(start):
            continue
        opener = next((row for row in range(start, len(numbers)) if np.isfinite(numbers[row]).any()), start)
        is_computed = len(above) in computed_rows(numbers[[*above, opener]])[0]
        if is_computed or "summary" in (reading.roles[start], reading.roles[opener]):
            later = next((row for row in starts if row > opener), len(numbers))
            ratings = UsualRatings(numbers[above])
            below = [row for row in reading.rows if row >= start and not reading.is_kept(row)]
            reading.leave_out(below)
            return [row for row in below if row >= later and ratings.could_include(numbers[row])]
    return []


def ask_about_second_table(reading: Reading) -> None:
    """Another header, or the same names again after a gap."""
    table, columns, labels = reading.table, reading.columns, reading.labels
    kinds, starts = reading.kinds[:, columns], reading.block_starts
    rated = (kinds == NUMBER).any(axis=1)
    if not rated.any():
        return
    first, last = np.flatnonzero(rated)[[0, -1]].tolist()
    header = np.array(table.header, dtype=object)[columns]
    same = (table.body[:, columns] == header).all(axis=1) & any(header)
    worded = ~rated & (kinds == WORD).any(axis=1)
    titles = ~(table.body[:, columns] != "").any(axis=1)
    opens = np.zeros(len(labels) + 1, dtype=bool)
    opens[starts] = True
    opens[1:] |= opens[:-1] & titles
    corner = np.array([label in table.header[:MOST_DETAILS] and label != "" for label in labels])
    headers = [n for n in np.flatnonzero(same | (worded & (opens[:-1] | corner))).tolist() if first < n < last]
    headers = [row for row in headers if not reading.is_kept(row)]
    found = [(row, True) for row in headers[:1]]
    seen: set[str] = set()
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(labels)], strict=False):
        seen.update(labels[before:start])
        again = [row for row in range(start, end) if labels[row] and labels[row] in seen and rated[row]]
        if len(again) > 1 and 2 * len(again) > end - start and not reading.is_kept(again[0]):
            found.append((headers[0], True) if headers and headers[0] < again[0] else (again[0], False))
            break
    if not found:
        return
    row, has_header = min(found)
    end = row  # of the first table, which the second one's title is no part of
    while end > 1 and titles[end - 1] and opens[end - 1]:
        end -= 1
    number, given = int(table.row_numbers[row]), reading.given
    first_only = given.range_of(given.rows.start or 0, table.row_numbers[end - 1] - 1)
    second_only = {"cells": given.range_of(number - 1, table.row_numbers[-1] - 1)}
    choices: list[Choice] = [
        (say("Read only the first table"), {"cells": first_only}),
        (
            say("Read from row {row} on", row=number),
            second_only | {"header": number if has_header else table.header_number},
        ),
    ]
    if not has_header or same[headers].all():
        above = np.intersect1d(starts, np.array(headers, dtype=int) - 1).astype(int)
        between = [*headers, *above[titles[above]], *range(end, row)]
        kept = [n for n in reading.rows if n >= row and rated[n]]
        options = (reading.dropping(set(between)) if between else {}) | ({} if has_header else reading.keeping(kept))
        choices.append((say("It is all one table"), options))
    raise AmbiguousError(
        say("A second table seems to start in row {row}.", row=number), *choices, fault=Fault([number])
    )
