"""Changes to the matrix. Each takes a lesson and returns a new one, or raises a ValueError that says why not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np

from cfcore import Moment, Ratings
from cfcore.arrays import Matrix
from cfcore.messages import say
from cfcore.scale import Scale, checked_scale
from cfui.lesson.lesson import MAX_SIDE, Cell, Key, Lesson, Rows, Settings, View, Visit, values_of, with_values
from cfui.numbers import exact, parse_number

KINDS = ("user", "item")  # by axis
MAX_NAME = 200
MAX_FACTOR = 1_000

_new_keys = count()


def with_matrix(lesson: Lesson, ratings: Ratings, cell: Cell | None = None) -> Lesson:
    """Another matrix under the visitor's own settings, with its first blank selected."""
    blanks = np.argwhere(np.isnan(ratings.to_matrix())).tolist() or [[0, 0]]
    fresh = Lesson(ratings, cell or (blanks[0][0], blanks[0][1]))
    return with_values(fresh, **values_of(without_guide(lesson), Settings, View, Visit))


def without_guide(lesson: Lesson, default: Lesson | None = None) -> Lesson:
    """What the visitor had before the guided lesson. One who came by its link had the default."""
    if lesson.guide is None:
        return lesson
    own = lesson.own or default or Lesson(lesson.ratings)
    return replace(own, **values_of(lesson, Visit))


def blank_matrix(lesson: Lesson, users: int, items: int) -> Lesson:
    return with_matrix(lesson, Ratings.from_matrix(np.full((users, items), np.nan), scale=lesson.ratings.scale))


def read_rating(text: str, scale: Scale) -> float:
    """What someone typed in a cell, or NaN for "not rated"."""
    if not text.strip():
        return np.nan
    value, (low, high) = parse_number(text), scale
    if low <= value <= high:
        return value + 0.0  # −0 is 0
    if value == -1:
        return np.nan
    raise ValueError(
        say("{value} is outside the scale, {low} to {high}.", value=exact(value), low=exact(low), high=exact(high))
    )


def type_ratings(lesson: Lesson, texts: Mapping[Cell, str]) -> tuple[Lesson, dict[Cell, str | None]]:
    """Also returns each cell's refusal, or None."""
    matrix, refusals = lesson.ratings.to_matrix(), dict[Cell, str | None]()
    for cell, text in texts.items():
        try:
            matrix[cell], refusals[cell] = read_rating(text, lesson.ratings.scale), None
        except ValueError as error:
            refusals[cell] = str(error)
    return _rebuilt(lesson, matrix), refusals


def rate(lesson: Lesson, cell: Cell, value: float) -> Lesson:
    return type_ratings(lesson, {cell: str(value)})[0]


def rename(lesson: Lesson, axis: int, first: int, texts: Sequence[str]) -> Lesson:
    """Name the rows or columns from `first` on, all at once, so that two can swap their names."""
    names, new = list(lesson.names_along(axis)), [" ".join(_whole(text).split()) for text in texts]
    names[first : first + len(new)] = new
    for name in new:
        if not 0 < len(name) <= MAX_NAME:
            raise ValueError(say("A name needs 1 to {most} characters.", most=MAX_NAME))
        if names.count(name) > 1:
            raise ValueError(
                say("Another item is already named “{name}”.", name=name)
                if axis
                else say("Another user is already named “{name}”.", name=name)
            )
    return _rebuilt(lesson, lesson.ratings.to_matrix(), axis, names, lesson.keys_along(axis))


def grow(lesson: Lesson, axis: int, size: int) -> Lesson:
    """Add blank rows or columns until there are `size`."""
    names = lesson.names_along(axis)
    if (lacking := size - len(names)) <= 0:
        return lesson
    if size > MAX_SIDE:
        raise ValueError(
            say("That would make {count} items, and the limit here is {most}. Use Import.", count=size, most=MAX_SIDE)
            if axis
            else say(
                "That would make {count} users, and the limit here is {most}. Use Import.", count=size, most=MAX_SIDE
            )
        )
    unused = (name for n in count(len(names) + 1) if (name := f"{KINDS[axis].title()} {n}") not in names)
    matrix = np.insert(lesson.ratings.to_matrix(), [len(names)] * lacking, np.nan, axis)
    if lesson.start:
        lesson = _with_start(lesson, axis, lesson.start[axis] + ((0.1,) * lesson.sgd.factors,) * lacking)
    keys = (*lesson.keys_along(axis), *islice(_new_keys, lacking))
    return replace(_rebuilt(lesson, matrix, axis, [*names, *islice(unused, lacking)], keys), recipe=None)


def add(lesson: Lesson, axis: int) -> Lesson:
    return grow(lesson, axis, lesson.ratings.shape[axis] + 1)


def remove(lesson: Lesson, axis: int, position: int) -> Lesson:
    names, keys = list(lesson.names_along(axis)), list(lesson.keys_along(axis))
    if len(names) == 1:
        raise ValueError(
            say("The matrix needs at least one item.") if axis else say("The matrix needs at least one user.")
        )

    def moved(cell: Cell) -> Cell:
        shift = cell[axis] > position
        return (cell[0], cell[1] - shift) if axis else (cell[0] - shift, cell[1])

    if lesson.start:
        lesson = _with_start(lesson, axis, lesson.start[axis][:position] + lesson.start[axis][position + 1 :])
    del names[position], keys[position]
    return replace(
        _rebuilt(lesson, np.delete(lesson.ratings.to_matrix(), position, axis), axis, names, keys),
        cell=moved(lesson.cell),
        hide_cell=lesson.hide_cell and lesson.cell[axis] != position,
        held_out=tuple(moved(cell) for cell in lesson.held_out if cell[axis] != position),
        pair=None,
        recipe=None,
    )


def set_scale(lesson: Lesson, scale: Scale) -> Lesson:
    ratings = lesson.ratings
    matrix = ratings.to_matrix()
    return replace(
        lesson, ratings=Ratings.from_matrix(matrix, ratings.users, ratings.items, checked_scale(scale), None)
    )


def type_factors(
    lesson: Lesson, shown: Sequence[Matrix], axis: int, corner: Cell, block: Sequence[Sequence[str]]
) -> Lesson:
    """Type over P (axis 0) or Q. The numbers on show, as rounded there, become the start of a new run."""
    by_hand = lesson.start and lesson.moment == Moment(0) and not lesson.rotation
    start = [np.array(rows) for rows in lesson.start or ()] if by_hand else [matrix.round(2) for matrix in shown]
    for row, texts in enumerate(block, corner[0]):
        for column, text in enumerate(texts, corner[1]):
            if row >= len(start[axis]) or column >= lesson.sgd.factors:
                raise ValueError(
                    say(
                        "That does not fit: {matrix} is {rows} × {columns}.",
                        matrix="PQ"[axis],
                        rows=len(start[axis]),
                        columns=lesson.sgd.factors,
                    )
                )
            if abs(value := parse_number(text.strip() or "0")) > MAX_FACTOR:
                raise ValueError(say("A factor must be within ±{most:,}.", most=MAX_FACTOR))
            start[axis][row, column] = value
    P, Q = (tuple(map(tuple, matrix.clip(-MAX_FACTOR, MAX_FACTOR).tolist())) for matrix in start)
    return replace(lesson, start=(P, Q), moment=Moment(0), rotation=0)


def hold_out_at_random(lesson: Lesson, share: float, seed: int) -> Lesson:
    ratings = lesson.ratings
    chosen = np.sort(np.random.RandomState(seed).permutation(len(ratings))[: max(round(share * len(ratings)), 1)])
    return replace(lesson, held_out=tuple((int(ratings.rows[n]), int(ratings.columns[n])) for n in chosen))


def _whole(text: str) -> str:
    """A browser can send half of a character, which no link could hold."""
    return text.encode(errors="replace").decode()


def _with_start(lesson: Lesson, axis: int, rows: Rows) -> Lesson:
    P, Q = lesson.start or ((), ())
    return replace(lesson, start=(P, rows) if axis else (rows, Q))


def _rebuilt(
    lesson: Lesson, matrix: Matrix, axis: int = 0, names: Sequence[str] = (), keys: Sequence[Key] = ()
) -> Lesson:
    """`names` and `keys` are the new ones along `axis`."""
    users, items = (names if names and side == axis else lesson.names_along(side) for side in (0, 1))
    return replace(
        lesson,
        ratings=Ratings.from_matrix(matrix, users, items, lesson.ratings.scale, missing=None),
        keys=tuple(tuple(keys) if keys and side == axis else lesson.keys_along(side) for side in (0, 1)),
    )
