"""One value holds all that a visitor has set up. Controls, links, saved files and undo read and write it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from cfcore import KNN, MF, Moment, Ratings
from cfcore.synthetic import Recipe

MAX_SIDE = 100  # the lesson pages take this many users, and this many items

Cell = tuple[int, int]
Rows = tuple[tuple[float, ...], ...]
Key = str | int  # what the browser calls a row or column. It outlasts renaming, and the removal of others


@dataclass(frozen=True)
class Projector:
    on: bool = False
    controls: tuple[str, ...] = ("measure", "k", "solver", "stepping")
    page: str = ""  # the page on which `revealed` counts
    revealed: int = 0


@dataclass(frozen=True)
class Lesson:
    ratings: Ratings
    cell: Cell = (0, 0)
    hide_cell: bool = False  # predict the selected cell as if its rating were unknown
    example: str | None = None  # what the matrix was loaded as
    recipe: Recipe | None = None  # what generated it, and so knows the truth behind it
    upload: str | None = None  # the name of a large imported file; its ratings are never stored
    dataset: Ratings | None = field(default=None, compare=False)  # those ratings, while this visit has them
    keys: tuple[tuple[Key, ...], ...] = field(default=(), compare=False)  # by axis, once they differ from the names
    origin: object = field(default_factory=object, compare=False)  # edits keep it, and another matrix has another

    knn: KNN = field(default_factory=KNN)
    beta: float = 5  # the settings that the two discounts take when they are switched on
    importance_form: str = "ratings"
    pair: int | None = None  # whose similarity to the selected user is opened; None for the nearest

    solver: str = "als"
    sgd: MF = field(default_factory=lambda: MF("sgd", steps=50))  # ALS shares these settings, but for its length
    iterations: int = 20
    start: tuple[Rows, Rows] | None = None  # P and Q set by hand
    rotation: int = 0  # degrees by which the start, and so the whole run, is turned
    blanks_as_zeros: bool = False
    held_out: tuple[Cell, ...] = ()  # hidden from the factor methods, to test them on
    moment: Moment | None = None  # None is the end of the run
    stride: str = "step"
    view: str = "step"

    left: str = "user"  # the two methods on the Predictions page
    right: str = "als"

    tab: str = ""
    guide: str | None = None
    guess: int | None = None
    own: Lesson | None = field(default=None, compare=False)  # what the visitor had before the guided lesson
    projector: Projector = field(default_factory=Projector)

    @property
    def als(self) -> MF:
        return replace(self.sgd, solver="als", steps=self.iterations, implicit=None)

    @property
    def mf(self) -> MF:
        return self.als if self.solver == "als" else self.sgd

    @property
    def names(self) -> tuple[str, str]:
        """The selected user and item."""
        return self.ratings.users[self.cell[0]], self.ratings.items[self.cell[1]]

    def names_along(self, axis: int) -> tuple[str, ...]:
        return self.ratings.items if axis else self.ratings.users

    def keys_along(self, axis: int) -> tuple[Key, ...]:
        return self.keys[axis] if self.keys else self.names_along(axis)

    @property
    def rating(self) -> float | None:
        """The selected cell's rating, if it has one."""
        position = self.ratings.find(*self.cell)
        return None if position is None else float(self.ratings.values[position])

    @cached_property
    def visible(self) -> Ratings:
        """The ratings that the methods may see."""
        return self.ratings.without([self.cell]) if self.hide_cell else self.ratings

    @cached_property
    def factorized(self) -> Ratings:
        """The ratings that the factor methods train on."""
        ratings = self.visible.without(self.held_out)
        if not self.blanks_as_zeros:
            return ratings
        scale = min(ratings.scale[0], 0), max(ratings.scale[1], 0)
        return Ratings.from_matrix(np.nan_to_num(ratings.to_matrix()), ratings.users, ratings.items, scale, None)


def get(lesson: Lesson, path: str) -> Any:
    """A setting by its path, such as "knn.similarity.measure"."""
    return reduce(getattr, path.split("."), lesson)


def put(holder: Any, path: str, value: Any) -> Any:
    """A copy with one setting changed."""
    name, _, rest = path.partition(".")
    return replace(holder, **{name: put(getattr(holder, name), rest, value) if rest else value})


def tidy(lesson: Lesson) -> Lesson:
    """Drop whatever no longer fits the matrix or the settings."""
    ratings, (users, items) = lesson.ratings, lesson.ratings.shape
    cell = min(lesson.cell[0], users - 1), min(lesson.cell[1], items - 1)
    hide_cell = lesson.hide_cell and len(ratings) > 1 and ratings.find(*cell) is not None
    held_out = tuple((u, i) for u, i in lesson.held_out if u < users and ratings.find(u, i) is not None)
    shapes = [(users, lesson.sgd.factors), (items, lesson.sgd.factors)]
    similarity = lesson.knn.similarity
    fitting = {
        "cell": cell,
        "keys": lesson.keys if tuple(map(len, lesson.keys)) == (users, items) else (),
        "hide_cell": hide_cell,
        "held_out": held_out if len({*held_out, *[cell] * hide_cell}) < len(ratings) else (),  # leave one to train on
        "start": lesson.start if lesson.start and [np.shape(rows) for rows in lesson.start] == shapes else None,
        "rotation": lesson.rotation if lesson.sgd.factors == 2 else 0,
        "recipe": lesson.recipe
        if lesson.recipe and (lesson.recipe.users, lesson.recipe.items) == (users, items)
        else None,
        "beta": similarity.significance or lesson.beta,
        "importance_form": similarity.importance or lesson.importance_form,
    }
    changes: dict[str, Any] = {name: value for name, value in fitting.items() if getattr(lesson, name) != value}
    return replace(lesson, **changes) if changes else lesson
