"""Rows that may be no user or item, and names that may be none."""

import numpy as np

from cfcore.messages import joined, say
from cfcore.plausibility import (
    fraction_columns,
)
from cfcore.reading.cells import BLANK
from cfcore.reading.computed import computed_rows
from cfcore.reading.corrections import letters_of
from cfcore.reading.doubts.reading import MOST_DETAILS, Reading, Signs
from cfcore.reading.header import is_remark
from cfcore.reading.table import listed
from cfcore.reading.values import AmbiguousError, Choice, Fault


def ask_about_names(reading: Reading, column: int, rivals: list[int]) -> None:
    table = reading.table
    names = [name for row in reading.rows if (name := table.body[row, column]) and not reading.is_kept(row)]
    repeats = len(names) - len(set(names))
    if repeats > 1 and 3 * repeats >= len(names):
        cause = say(
            "The names in column “{column}” keep repeating: {rows:,} rows have only {count:,} different one(s).",
            column=table.labels[column],
            rows=len(names),
            count=len(set(names)),
        )
    elif rivals:
        cause = say(
            "The names could be in any of {columns}.", columns=listed([table.labels[n] for n in [column, *rivals]])
        )
    else:
        return
    choices: list[Choice] = [
        (say("The names are in “{column}”", column=table.labels[n]), {"names": letters_of(table.column_numbers[n] - 1)})
        for n in [column, *rivals[:3]]
    ]
    choices.append((say("The rows have no names"), {"names": ""}))
    raise AmbiguousError(cause, *choices, fault=Fault(columns=[int(table.column_numbers[column])]))


def ask_about_rows(reading: Reading, set_apart: list[int]) -> None:
    rows, matrix, labels = np.array(reading.rows), reading.matrix, reading.labels
    summaries = [row for row, role in enumerate(reading.roles) if role == "summary" and not reading.is_kept(row)]
    below = next((row for row in summaries if len(rows) > 1 and row > rows[1]), len(labels))
    opens, unrated = (
        np.isin(rows, reading.block_starts),
        (reading.kinds[np.ix_(reading.rows, reading.columns)] == BLANK).all(axis=1),
    )
    remarks = np.array([is_remark(labels[row]) or ": " in labels[row] or labels[row].count(" ") > 4 for row in rows])
    nameless = np.array([not labels[row] for row in rows])
    free = np.array([not reading.is_kept(row) for row in rows])
    signs, causes = Signs(free, lambda found: _called(reading, rows[found].tolist())), list[str]()
    if names := signs.new(reading.off_scale(matrix.T)):
        causes.append(say("The numbers in the row(s) {rows} are on another scale than the rest.", rows=names))
    if names := signs.new(fraction_columns(matrix.T)):
        causes.append(say("The row(s) {rows} have fractions that no other ratings have.", rows=names))
    if names := signs.new(np.isin(np.arange(len(rows)), list(computed_rows(matrix)[1]))):
        causes.append(say("The row(s) {rows} seem to be computed from the others.", rows=names))
    if names := signs.new((rows > below) & (2 * (rows > below).sum() <= len(rows) + 2)):
        causes.append(say("The row(s) {rows} come after a summary.", rows=names))
    if names := signs.new(unrated & (opens | remarks) & ~nameless):
        causes.append(say("The row(s) {rows} have no ratings, and may be headings or remarks.", rows=names))
    odd = signs.found
    if odd.any() and not odd.all():
        chosen = rows[odd].tolist()
        # What follows such a row in its block after a gap is likely working too.
        block = free & (np.cumsum(odd & opens & ~unrated) > 0)
        whole = rows[odd | block].tolist()
        choices: list[Choice] = [(say("Leave out {names}", names=_called(reading, chosen)), reading.dropping(chosen))]
        if whole != chosen:
            choices.insert(0, (say("Leave out {names}", names=_called(reading, whole)), reading.dropping(whole)))
        for row in chosen if 1 < len(chosen) <= MOST_DETAILS else []:
            only = reading.dropping([row]) | reading.keeping(set(chosen) - {row})
            choices.append((say("Leave out only {name}", name=_called(reading, [row])), only))
        if accepted := reading.accepting(reading.keeping(chosen)):
            choices.append((say("Keep them") if unrated[odd].all() else say("They are ratings"), accepted))
        raise AmbiguousError(joined(causes), *choices, fault=Fault(reading.row_numbers(chosen)))
    if set_apart:
        names = _called(reading, set_apart)
        raise AmbiguousError(
            say("The row(s) {rows} stand below the summaries, but look like ratings.", rows=names),
            (say("Leave out {names}", names=names), reading.dropping(set_apart)),
            (say("They are ratings"), reading.keeping(set_apart)),
            fault=Fault(reading.row_numbers(set_apart)),
        )


def _called(reading: Reading, rows: list[int]) -> str:
    return listed([reading.labels[row] or say("Row {row}", row=reading.table.row_numbers[row]) for row in rows])
