"""Columns that were taken for ratings but may hold none, and the other way round."""

import re
from collections.abc import Iterable

import numpy as np

from cfcore.arrays import Mask
from cfcore.messages import joined, say
from cfcore.plausibility import (
    coded_columns,
    fraction_columns,
    id_columns,
)
from cfcore.reading.cells import WORD
from cfcore.reading.computed import computed_rows
from cfcore.reading.doubts.reading import MOST_DETAILS, Reading, Signs, UsualRatings, rated_in
from cfcore.reading.table import listed
from cfcore.reading.values import AmbiguousError, Choice, Fault

_LEGEND = re.compile(r"\d ?= ?\w.*\d ?= ?\w|\w ?= ?\d.*\w ?= ?\d")  # "Gender (0=M, 1=F)"


def ask_about_columns(reading: Reading, left_out: list[int], *, is_grid: bool) -> None:
    """An answer names all the columns of ratings, so every doubt about them goes into one question."""
    table, columns, matrix = reading.table, np.array(reading.columns), reading.matrix

    def called(chosen: Iterable[int]) -> str:
        return listed([table.labels[column] for column in chosen])

    off_scale = reading.off_scale(matrix)
    signs, causes = Signs(np.ones(len(columns), dtype=bool), lambda found: called(columns[found])), list[str]()
    if names := signs.new(off_scale):
        causes.append(say("The numbers in the column(s) {columns} are on another scale than the rest.", columns=names))
    if names := signs.new(id_columns(matrix)):
        causes.append(say("The column(s) {columns} look like ids.", columns=names))
    if names := signs.new(fraction_columns(matrix)):
        causes.append(say("The column(s) {columns} have fractions that no other ratings have.", columns=names))
    if names := signs.new(np.isin(np.arange(len(columns)), list(computed_rows(matrix.T)[1]))):
        causes.append(say("The column(s) {columns} seem to be computed from the others.", columns=names))
    if names := signs.new(_set_apart(reading, left_out)):
        causes.append(say("The column(s) {columns} stand apart from the other ratings.", columns=names))
    if not is_grid and (names := signs.new(_details(reading, left_out, signs.found))):
        causes.append(say("The column(s) {columns} look like coded details, not ratings.", columns=names))
    found = signs.found
    if found.all():
        found, causes = ~found, []
    odd, rest = columns[found].tolist(), columns[~found].tolist()
    if missed := _missed(reading, rest, left_out):
        causes.append(say("The column(s) {columns} would be left out, but look like ratings.", columns=called(missed)))
    if not causes:
        return
    choices: list[Choice] = [(say("Leave out {names}", names=called(sorted(odd + missed))), reading.choosing(rest))]
    if odd and missed:
        label = say("Leave out {names}, and read {others}", names=called(odd), others=called(missed))
        choices.append((label, reading.choosing(rest + missed)))
    sure = columns[off_scale].tolist()
    parts = [[column] for column in odd] if len(odd) <= MOST_DETAILS and not sure else [sure]
    for part in parts:
        if 0 < len(part) < len(odd):
            choices.append(
                (say("Leave out only {name}", name=called(part)), reading.choosing(set(rest + odd) - set(part)))
            )
    if accepted := reading.accepting(reading.choosing(rest + odd + missed)):
        choices.append((say("They are ratings"), accepted))
    raise AmbiguousError(joined(causes), *choices, fault=Fault(columns=table.column_numbers[odd + missed].tolist()))


def _set_apart(reading: Reading, left_out: list[int]) -> Mask:
    """The last few columns, if they come after a summary, or after an empty column and do not go on as before."""
    table, columns, matrix = reading.table, np.array(reading.columns), reading.matrix
    position = np.arange(len(columns))
    summaries = [n for n in left_out if table.roles[n] == "summary" and len(columns) > 1 and n > columns[1]]
    after = columns > min(summaries, default=len(table.header))
    apart = after & (2 * after.sum() <= len(columns) + 1)
    empty = ~(table.body[np.ix_(reading.rows, reading.columns)] != "").any(axis=0) & (not any(table.header))
    shifts = table.column_numbers[columns] - columns  # these grow at each empty column, which the table lacks
    skipped = np.diff(shifts, prepend=shifts[0]) > 0
    gaps = np.flatnonzero((skipped | empty) & (position > 1))
    if len(gaps):
        start = gaps[-1]
        while empty[start] and empty[start - 1] and start > 2:
            start -= 1
        beyond = np.isfinite(matrix[:, start:][:, ~empty[start:]])
        labels = [table.header[column] for column in columns]
        again = any(labels) and set(labels[start:]) <= set(labels[:start])
        few = 0 < beyond.shape[1] <= min(2, start - 1) and 3 * skipped.sum() <= len(columns)  # no spacer after each
        if again or (few and (beyond.all() or 2 * beyond.any(axis=1).sum() <= len(beyond))):
            apart |= position >= start
    return apart


def _details(reading: Reading, left_out: list[int], odd: Mask) -> Mask:
    """Gender, school year and the like, coded as small numbers."""
    table, columns, matrix = reading.table, reading.columns, reading.matrix
    labels = [table.header[column] for column in columns]
    legends = np.array([bool(_LEGEND.search(label[:200])) for label in labels])
    found = legends & (2 * legends.sum() <= len(columns))
    found[~odd] |= coded_columns(matrix[:, ~odd])
    complete = np.isnan(matrix).sum(axis=0) == 0
    asked = np.array([label.endswith("?") for label in labels])
    if 2 * asked.sum() < len(columns):
        found[[0, -1]] |= (asked & complete)[[0, -1]]
    # Details stand together, so a few complete columns on the outer side of one are suspects too.
    known = [n for n in left_out if table.roles[n] == "aside" and np.isfinite(reading.numbers[reading.rows, n]).all()]
    known += np.array(columns)[odd | found].tolist()
    for before in set(np.searchsorted(columns, known).tolist()):
        if before <= min(MOST_DETAILS, len(columns) / 2 - 1) and complete[:before].all():
            found[:before] = True
    return found


def _missed(reading: Reading, columns: list[int], left_out: list[int]) -> list[int]:
    """The columns that were left out for their header alone: a film may be called "Time", or have lost its title."""
    table, numbers = reading.table, reading.numbers[reading.rows]
    ratings = UsualRatings(numbers[:, columns])
    missed = []
    for column in left_out:
        line, role = numbers[:, column], table.roles[column]
        is_extreme = table.header[column].lower() in ("min", "max")  # left out for its values
        if (
            role == "index"
            or is_extreme
            or not ratings.could_include(line)
            or WORD in reading.kinds[reading.rows, column]
        ):
            continue
        between = columns[0] < column < columns[-1]
        varied = len(set(rated_in(line))) > 1 and (np.isnan(line).any() or np.nanmax(line) > ratings.high / 2 + 1)
        if between or (varied and role != "summary"):
            missed.append(column)
    return missed
