"""The table within a grid: without its titles, its empty rows, and the scratch cells around it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cfcore.arrays import Mask, Positions
from cfcore.errors import RatingsError
from cfcore.messages import joined, say
from cfcore.names import distinct
from cfcore.reading.cells import BLANK, MISSING, NUMBER, TYPO, WORD, Cells, holds_numbers, kinds_of
from cfcore.reading.corrections import Corrections
from cfcore.reading.grid import Grid
from cfcore.reading.header import TOP_ROWS, find_start, header_rows, is_remark, merged_header
from cfcore.reading.values import NO_RATINGS, AmbiguousError, Fault
from cfcore.words import name_in, role_of


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]  # all blank if the table has none
    body: Cells
    row_numbers: Positions  # where each row of the body stands in the file, from 1
    column_numbers: Positions
    separator: str | None
    notes: tuple[str, ...]
    header_number: int = 0  # the header's row in the file, from 1, or 0 for none
    sheet: Cells | None = None  # the file's own cells, if words in the body were replaced by what they mean
    header_height: int = 1

    def as_written(self, columns: Sequence[int]) -> "Table":
        """With the file's own text in these columns: a film may be called "Good", whatever that means as a rating."""
        if self.sheet is None:
            return self
        body, chosen = self.body.copy(), list(columns)
        body[:, chosen] = self.sheet[np.ix_(self.row_numbers - 1, self.column_numbers[chosen] - 1)]
        return replace(self, body=body)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """A different name for every column, to choose it by."""
        pairs = zip(self.header, self.column_numbers, strict=True)
        return distinct(name_in(text) or f"Column {number}" for text, number in pairs)[0]

    @cached_property
    def roles(self) -> tuple[str | None, ...]:
        return tuple(map(role_of, self.header))

    def having(self, *roles: str) -> list[int]:
        """The columns with one of these roles."""
        return [column for column, role in enumerate(self.roles) if role in roles]

    def find(self, labels: Sequence[str]) -> list[int]:
        positions = {label: column for column, label in enumerate(self.labels)}
        for label in labels:
            if label not in positions:
                raise AmbiguousError(
                    say(
                        "There is no column “{label}”. The columns are {columns}.",
                        label=label,
                        columns=listed(self.labels),
                    ),
                    mend="columns",
                )
        if len(set(labels)) < len(labels):
            raise AmbiguousError(
                say("Choose each column only once, not {columns}.", columns=listed(labels)), mend="columns"
            )
        return [positions[label] for label in labels]

    def note_unused(self, used: Iterable[int]) -> list[str]:
        unused = sorted(set(range(len(self.labels))) - set(used))
        labels = [self.labels[column] for column in unused]
        return [say("Left out the column(s) {columns}.", columns=listed(labels))] if labels else []


def listed(texts: Sequence[str], most: int = 12) -> str:
    """Quoted, and cut short where they are long or many."""
    cut = (text if len(text) <= 60 else text[:60] for text in texts[:most])  # a slice of a message is no message
    shown = joined((say("“{name}”", name=text) for text in cut), ", ")
    return shown if len(texts) <= most else say("{names} and {count:,} more", names=shown, count=len(texts) - most)


def note_skipped(rows: Sequence[str]) -> list[str]:
    """A note on these rows, if there are any."""
    return [say("Left out the row(s) {rows}.", rows=listed(rows))] if rows else []


def find_table(grid: Grid, given: Corrections, meant: Cells) -> Table:
    """`meant` is the grid's cells, with words replaced by the ratings that they stand for."""
    cells = meant
    if not cells.any():
        raise RatingsError(say("The file is empty: it holds no ratings."))
    filled = np.zeros(cells.shape, dtype=bool)
    filled[given.rows, given.columns] = cells[given.rows, given.columns].astype(bool)
    if given.header is not None and given.header >= 0:  # it may stand above the range
        filled[given.header, given.columns] = cells[given.header, given.columns].astype(bool)
    if given.names is not None and given.names >= 0:  # and they beside it
        filled[:, given.names] = cells[:, given.names].astype(bool) & filled.any(axis=1)
    if given.columns != slice(None):
        cells = np.where(filled, cells, "")
    filled[list(given.drop_rows)] = False
    rows = np.flatnonzero(filled.any(axis=1))
    if not len(rows):
        raise AmbiguousError(say("The chosen rows and columns are empty."), mend="cells")

    if given.header is None:
        start, has_header = find_start(cells[rows[:TOP_ROWS]])
    elif has_header := given.header >= 0:
        if given.header not in rows:
            cause = say("Row {row} is empty or left out, so it cannot be the header.", row=given.header + 1)
            raise AmbiguousError(cause, mend="header")
        start = int(np.searchsorted(rows, given.header))
    else:
        start = 0
    header = np.full(cells.shape[1], "", dtype=object)
    stack, best = range(start, start), start
    if has_header:
        first = start if given.header is not None else 0
        stack, best = header_rows(cells[rows[first : first + TOP_ROWS]], start - first)
        stack, best = range(first + stack.start, first + stack.stop), best if given.header is None else start
        heading = rows[stack.start : stack.stop]
        texts = np.where(filled[heading], grid.cells[heading], "")
        header = merged_header(texts, best - stack.start, cells[rows[stack.stop :][:TOP_ROWS]])
    header_row = rows[best]
    titles, rows = np.setdiff1d(rows[: stack.stop], [header_row]), rows[stack.stop :]
    if not len(rows):
        raise AmbiguousError(NO_RATINGS, mend="header")
    if has_header and given.columns == slice(None):
        header = _aligned_header(grid, header, header_row, rows)

    if given.columns == slice(None):
        columns = _table_columns(header, cells[rows[:TOP_ROWS]], filled[rows])
    else:
        columns = np.flatnonzero(filled[rows].any(axis=0) | header.astype(bool))
    if given.names is not None and given.names >= 0:
        columns = np.union1d(columns, [given.names])
    rows = rows[filled[np.ix_(rows, columns)].any(axis=1)]
    if given.rows.stop is None:
        rows = rows[: _table_end(cells[:, columns[0] : columns[-1] + 1], rows, given)]
    if not len(rows):
        raise RatingsError(NO_RATINGS)
    if given.columns.stop is None or grid.separator == " ":
        _check_widths(grid, rows, header_row, header)

    notes: list[str] = []
    if above := cells[titles][filled[titles]].tolist():
        notes.append(say("Left out the text above the table: {texts}.", texts=listed(above)))
    filled[titles] = False
    in_header = set(header[columns])
    filled[header_row] &= np.array([text not in in_header for text in grid.cells[header_row]])
    filled[np.ix_(rows, columns)] = False
    if apart := cells[filled].tolist():
        notes.append(say("Left out the cells apart from the table: {texts}.", texts=listed(apart)))
    notes += note_skipped([next(filter(None, grid.cells[row])) for row in given.drop_rows if grid.cells[row].any()])
    return Table(
        tuple(header[columns]),
        cells[np.ix_(rows, columns)],
        rows + 1,
        columns + 1,
        grid.separator,
        tuple(notes),
        int(header_row) + 1 if has_header else 0,
        None if meant is grid.cells else grid.cells,
        len(stack),
    )


def _aligned_header(grid: Grid, header: Cells, row: int, rows: Positions) -> Cells:
    """R's write.table, and tables lined up with spaces, have no corner cell: their header is one cell short."""
    width, body = grid.widths[row], grid.cells[rows[:TOP_ROWS]]
    if not header[0] or not len(rows) or np.median(grid.widths[rows]) != width + 1 or not body[:, width].any():
        return header
    if role_of(header[0]) and WORD in kinds_of(body[:, 0]):  # the corner is there, so the last column lacks a name
        return header
    return np.roll(header, 1)


def _table_columns(header: Cells, top: Cells, filled: Mask) -> Positions:
    """Empty columns cut a sheet into blocks. The fullest is the table, with any others that run alongside it."""
    used = np.flatnonzero(filled.any(axis=0) | header.astype(bool))
    blocks = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)
    main = max(blocks, key=lambda block: np.count_nonzero(header[block]) + filled[:, block].sum())
    height = filled[:, main].any(axis=1).sum()
    has_header, worded = any(header), (kinds_of(top) == WORD).any(axis=0)
    is_spaced = sum(all(header[block]) and not worded[block].any() for block in blocks) > 3  # spacers between items

    def belongs(block: Positions) -> bool:
        reach = filled[:, block].any(axis=1).sum()
        alongside = 2 * reach > height
        if has_header:
            more_items = header[block].all() and not worded[block].any()
            scratch = len(block) == 1 and reach < height
            if is_spaced and more_items:
                return True
            return bool(alongside and (block[0] < main[0] or (more_items and not scratch)))
        return bool(not worded[block].any() or (alongside and block[0] < main[0]))

    kept = np.concatenate([block for block in blocks if block is main or belongs(block)])
    # Among bare numbers, an empty column is an item that nobody rated.
    return kept if header.any() else np.arange(kept[0], kept[-1] + 1)


def _table_end(cells: Cells, rows: Positions, given: Corrections) -> int:
    """How many rows belong to the table. Those after a gap do not, unless there are ratings among them."""
    after_gap = given.after_gaps(rows)
    if not len(after_gap) or len(after_gap) == len(rows) - 1 > 1:  # no gaps, or double spacing
        return len(rows)
    above = kinds_of(cells[rows[: min(after_gap[0], TOP_ROWS)]])
    named = (above == WORD).all(axis=0)
    rating = holds_numbers(above) | (above != WORD).all(axis=0)

    def is_data(row: Cells) -> bool:
        kinds, label = kinds_of(row), row[row.astype(bool)][0]
        if is_remark(label) or role_of(label) == "summary" or (named.any() and not row[named].any()):
            return False
        if np.isin(kinds[rating], (NUMBER, TYPO, MISSING)).any():
            return True
        return bool((kinds[~rating] != BLANK).sum() > 1 and WORD not in kinds[rating])  # a form's unrated answer

    first = max(after_gap[0], len(rows) - TOP_ROWS)  # scratch cells take only a few rows
    last = max((n for n in range(first, len(rows)) if is_data(cells[rows[n]])), default=first - 1)
    return int(after_gap[after_gap > last].min(initial=len(rows)))


def _check_widths(grid: Grid, rows: Positions, header_row: int, header: Cells) -> None:
    """In a row with a cell too many or too few, ratings would slide under the wrong item."""
    widths = grid.widths[rows]
    if header.any():
        expected = max(grid.widths[header_row], np.flatnonzero(header)[-1] + 1)
    else:
        expected = np.bincount(widths).argmax()
    if grid.separator == " ":
        advice = say("Write ? for a missing rating, and put quotation marks around a name with spaces.")
        wrong = rows[widths != expected]
    elif header.any() and (widths > expected).any():
        advice = say(
            "Put quotation marks around a name or number that contains “{separator}”.", separator=grid.separator
        )
        longer = rows[widths > expected]
        wrong = longer[kinds_of(grid.cells[longer, expected]) == NUMBER]
    else:
        return
    for row in wrong[:1]:
        cause = say(
            "Row {row} (“{name}”) has {cells} cells, but the table has {columns} columns.",
            row=row + 1,
            name=grid.cells[row, 0][:60],
            cells=grid.widths[row],
            columns=expected,
        )
        raise AmbiguousError(joined([cause, advice]), mend="drop_rows", fault=Fault([row + 1]))
