"""One value holds all that a visitor has set up. Controls, links, saved files and undo read and write it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, cast

import numpy as np

from cfcore import KNN, MF, Moment, Ratings
from cfcore.messages import say
from cfcore.methods.factors.settings import SOLVER_TEXTS, Solver
from cfcore.methods.knn.similarity import IMPORTANCE_TEXTS, Importance
from cfcore.settings import Range, setting
from cfcore.synthetic import Recipe

MAX_SIDE = 100  # the lesson pages take this many users, and this many items

Cell = tuple[int, int]
Rows = tuple[tuple[float, ...], ...]
Key = str | int  # what the browser calls a row or column. It outlasts renaming, and the removal of others


@dataclass(frozen=True)
class Projector:
    on: bool = False
    controls: tuple[str, ...] = ("measure", "k", "solver", "stepping")
    page: str = ""  # the id of the page on which `revealed` counts
    revealed: int = 0


@dataclass(frozen=True, kw_only=True)
class Data:
    """The matrix, and what belongs to it. Any change to it is a step for undo."""

    ratings: Ratings = field(kw_only=False)
    keys: tuple[tuple[Key, ...], ...] = field(default=(), compare=False)  # by axis, once they differ from the names
    origin: object = field(default_factory=object, compare=False)  # edits keep it, and another matrix has another
    example: str | None = None  # what the matrix was loaded as
    recipe: Recipe | None = None  # what generated it, and so knows the truth behind it
    held_out: tuple[Cell, ...] = ()  # hidden from the factor methods, to test them on
    start: tuple[Rows, Rows] | None = None  # P and Q set by hand
    guide: str | None = None  # the guided lesson that brought it
    own: Lesson | None = field(default=None, compare=False)  # what the visitor had before that


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Positions in the matrix. They are undone together with it."""

    cell: Cell = field(default=(0, 0), kw_only=False)
    hide_cell: bool = False  # predict the selected cell as if its rating were unknown
    pair: int | None = None  # whose similarity to the selected user is opened; None for the nearest


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to predict. They stay when another matrix is loaded."""

    # A spec for each family of methods, by its id. A family that has none here is at its default.
    methods: Mapping[str, Any] = field(default_factory=lambda: {"knn": KNN(), "sgd": MF("sgd", steps=50)}, hash=False)
    # What the two discounts take when they are switched on.
    beta: int = setting(5, "β", term="discounted similarity", small=Range(1, 100, 1))
    importance_form: Importance = setting("ratings", say("Weigh"), term="discounted importance", texts=IMPORTANCE_TEXTS)
    # ALS shares SGD's settings, but for its length.
    solver: Solver = setting("als", say("Solver"), texts=SOLVER_TEXTS)
    iterations: int = setting(20, say("Iterations"), term="ALS", small=Range(1, 200, 1))
    left: str = setting("user", say("First method"))  # on the Predictions page
    right: str = setting("als", say("Second method"))


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """What is being tried on this matrix, and ends with it."""

    rotation: int = setting(0, say("Rotate the map (degrees)"), small=Range(0, 360, 15))  # turns the start
    blanks_as_zeros: bool = setting(False, say("Treat blanks as zeros"))
    moment: Moment | None = None  # None is the end of the run
    guess: int | None = None  # the vote in a guided lesson
    outcome: str = setting("", say("Guided lesson"), in_old_links="")  # its name and the value tried in it, as JSON


@dataclass(frozen=True, kw_only=True)
class View:
    """What is open. It moves no number, and stays when another matrix is loaded."""

    stride: Literal["update", "half", "step", "ten"] = setting("step", say("Step by"))
    view: Literal["step", "play", "3d"] = setting("step", say("View"))
    tab: str = ""


@dataclass(frozen=True, kw_only=True)
class Visit:
    """What outlasts even Reset and a guided lesson."""

    upload: str | None = None  # the name of a large imported file; its ratings are never stored
    dataset: Ratings | None = field(default=None, compare=False)  # those ratings, while this visit has them
    projector: Projector = field(default_factory=Projector)


@dataclass(frozen=True, kw_only=True)
class Lesson(Visit, View, Experiment, Settings, Selection, Data):
    @property
    def knn(self) -> KNN:
        return cast(KNN, self.methods["knn"])

    @property
    def sgd(self) -> MF:
        return cast(MF, self.methods["sgd"])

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


def values_of(lesson: Lesson, *parts: Any) -> dict[str, Any]:
    """The values in those parts of a lesson, by name. Each family's spec is one, under the family's id."""
    values = {each.name: getattr(lesson, each.name) for part in parts for each in fields(part)}
    return {**values.pop("methods", {}), **values}


def with_values(lesson: Lesson, **values: Any) -> Lesson:
    """Like `replace`, but it also takes a family's id."""
    specs = {name: values.pop(name) for name in values.keys() - Lesson.__dataclass_fields__}
    if specs:
        values["methods"] = {**lesson.methods, **specs}
    return replace(lesson, **values)


def get(holder: Any, path: str) -> Any:
    """A setting by its path, such as "knn.similarity.measure"."""
    name, _, rest = path.partition(".")
    value = holder.methods[name] if isinstance(holder, Lesson) and name in holder.methods else getattr(holder, name)
    return get(value, rest) if rest else value


def put(holder: Any, path: str, value: Any) -> Any:
    """A copy with one setting changed."""
    name, _, rest = path.partition(".")
    change = {name: put(get(holder, name), rest, value) if rest else value}
    return with_values(holder, **change) if isinstance(holder, Lesson) else replace(holder, **change)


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
