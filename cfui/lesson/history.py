"""One visitor's lesson over time: changes, undo, and what the last change has to say."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import (
    Cell,
    Data,
    Experiment,
    Key,
    Lesson,
    Selection,
    Settings,
    put,
    tidy,
    values_of,
    with_values,
)

UNDO_DEPTH = 100

Change = Callable[[Lesson], Lesson]
Place = tuple[str, Key | None, Key | None]  # grid, row and column. None is a heading
Values = dict[str, Any]


@dataclass
class History:
    lesson: Lesson = field(default_factory=default_lesson)
    earlier: Lesson | None = None  # before the last change that can move a prediction
    earlier_cell: Cell | None = None
    undo_stack: deque[Values] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    redo_stack: deque[Values] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))

    problem: str | None = None  # why the last change was refused
    news: tuple[str, ...] = ()  # what the last change has to report
    refusals: dict[Place, str] = field(default_factory=dict)  # why an entry in the grid was refused

    def clear_messages(self) -> None:
        self.problem, self.news, self.refusals = None, (), {}

    def change(self, change: Change, in_grid: bool = False) -> None:
        """Apply a change, or else keep the lesson and note why. Refusals stay while one works on in the grid."""
        self.problem, self.news, self.refusals = None, (), self.refusals if in_grid else {}
        try:
            new = tidy(change(self.lesson))
        except ValueError as error:
            self.problem = str(error)
            return
        old, now = self.lesson, values_of(new, Lesson)
        changed = {name for name, value in values_of(old, Lesson).items() if value != now.get(name)}
        if changed & {"upload", "dataset"}:
            changed |= {"upload", "dataset"}
        if old.dataset is not None and "dataset" in changed:  # each takes much memory, so undo holds only the last
            for values in self.undo_stack:
                values.update({"dataset": None} if "dataset" in values else {})
        if "guide" in changed:  # what is then tried in that lesson must not come back with this one
            changed |= values_of(old, Settings, Experiment).keys()
        if "dataset" in changed or _differ(old, new, Data):
            self.undo_stack.append(_snapshot(old, {*changed, *values_of(old, Data, Selection)}))
            self.redo_stack.clear()
        self._move_to(new)

    def undo(self) -> None:
        self._travel(self.undo_stack, self.redo_stack)

    def redo(self) -> None:
        self._travel(self.redo_stack, self.undo_stack)

    def _travel(self, source: deque[Values], target: deque[Values]) -> None:
        """Only what the change touched goes back: a switch flipped since then stays as it is."""
        if source:
            values = source.pop()
            target.append(_snapshot(self.lesson, set(values)))
            if values["start"]:  # P and Q by hand need their own K back
                self.lesson = put(self.lesson, "sgd.factors", len(values["start"][0][0]))
            self.clear_messages()
            self._move_to(tidy(with_values(self.lesson, **values)))

    def _move_to(self, new: Lesson) -> None:
        old = self.lesson
        if (new.ratings.users, new.ratings.items) != (old.ratings.users, old.ratings.items):
            self.earlier_cell = None
        if new.names != old.names and new.projector == old.projector:  # a new question: hide its answer
            new = put(new, "projector.revealed", 0)
        if new.origin is not old.origin:
            self.earlier, self.earlier_cell, self.refusals = None, None, {}
        elif _differ(old, new, Data, Settings) or _given(old) != _given(new):
            self.earlier = old
        self.lesson = new


def _differ(old: Lesson, new: Lesson, *parts: Any) -> bool:
    names = (each.name for part in parts for each in fields(part) if each.compare)
    return any(getattr(old, name) != getattr(new, name) for name in names)


def _given(lesson: Lesson) -> tuple[object, ...]:
    """What the selection and an experiment make of the data."""
    return lesson.visible, lesson.factorized, lesson.rotation


def _snapshot(lesson: Lesson, names: set[str]) -> Values:
    values = {name: value for name, value in values_of(lesson, Lesson).items() if name in names}
    return values | {"ratings": replace(lesson.ratings)}  # a copy without its cached tables
