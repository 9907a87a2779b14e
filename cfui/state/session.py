"""One visitor's lesson over time: undo, messages, and what is waiting to be applied."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from threading import Thread
from typing import Any

from cfui.state.examples import default_lesson
from cfui.state.keeping import Keeper
from cfui.state.lesson import Cell, Key, Lesson, put, tidy

UNDO_DEPTH = 100
Change = Callable[[Lesson], Lesson]
Event = dict[str, Any]
Place = tuple[str, Key | None, Key | None]  # grid, row and column. None is a heading

# What refers to positions in the matrix, and so is undone together with it.
_MATRIX_FIELDS = ("ratings", "keys", "origin", "cell", "hide_cell", "example", "recipe", "pair", "start", "held_out")
# What can move a prediction.
_CAUSES = ("visible", "factorized", "knn", "sgd", "als", "solver", "start", "rotation", "left", "right")


@dataclass
class Session:
    lesson: Lesson = field(default_factory=default_lesson)
    earlier: Lesson | None = None  # before the last change that can move a prediction
    earlier_cell: Cell | None = None
    undo_stack: deque[dict[str, Any]] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    redo_stack: deque[dict[str, Any]] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    imported: dict[str, str] = field(default_factory=dict)  # page → the kind of data to show when it is next opened

    problem: str | None = None  # why the last change was refused
    news: tuple[str, ...] = ()  # what the last change has to report
    refusals: dict[Place, str] = field(default_factory=dict)  # why an entry in the grid was refused

    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    page: str = ""
    next_page: str | None = None
    acknowledged: int = 0  # the number of the last browser event that was received
    waiting: list[Event] = field(default_factory=list)  # received, but not applied yet
    actions: list[Callable[[], None]] = field(default_factory=list)  # buttons that were pressed
    buttons: dict[str, Callable[[], None]] = field(default_factory=dict)  # the enabled ones, for the keyboard
    bindings: dict[str, tuple[Any, Callable[[Any], None]]] = field(default_factory=dict)  # widget → shown, write
    widget_keys: dict[str, str] = field(default_factory=dict)
    keepers: dict[str, Keeper] = field(default_factory=dict)
    stored: dict[str, list[tuple[str, str | None]]] = field(default_factory=dict)  # the browser's answers: text, base
    heard: dict[str, int] = field(default_factory=dict)  # the event that brought each name's latest answer
    storage_key: str = ""  # under which the browser keeps a lesson that is too large for a link
    restoring: bool = False
    threads: list[Thread] = field(default_factory=list)  # that run this visitor's page, oldest first
    published: tuple[Lesson, str] | None = None  # the lesson in the address bar, and its token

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
        old = self.lesson
        changed = {each.name for each in fields(Lesson) if getattr(old, each.name) != getattr(new, each.name)}
        if changed & {"upload", "dataset"}:
            changed |= {"upload", "dataset"}
        if old.dataset is not None and "dataset" in changed:  # each takes much memory, so undo holds only the last
            for values in self.undo_stack:
                values.update({"dataset": None} if "dataset" in values else {})
        if changed & {"ratings", "start", "held_out", "guide", "dataset"}:
            self.undo_stack.append(_snapshot(old, {*changed, *_MATRIX_FIELDS}))
            self.redo_stack.clear()
        self._move_to(new)

    def undo(self) -> None:
        self._travel(self.undo_stack, self.redo_stack)

    def redo(self) -> None:
        self._travel(self.redo_stack, self.undo_stack)

    def _travel(self, source: deque[dict[str, Any]], target: deque[dict[str, Any]]) -> None:
        """Only what the change touched goes back: a switch flipped since then stays as it is."""
        if source:
            values = source.pop()
            target.append(_snapshot(self.lesson, set(values)))
            if values["start"]:  # P and Q by hand need their own K back
                self.lesson = put(self.lesson, "sgd.factors", len(values["start"][0][0]))
            self.clear_messages()
            self._move_to(tidy(replace(self.lesson, **values)))

    def _move_to(self, new: Lesson) -> None:
        old = self.lesson
        if (new.ratings.users, new.ratings.items) != (old.ratings.users, old.ratings.items):
            self.earlier_cell = None
        if new.names != old.names and new.projector == old.projector:  # a new question: hide its answer
            new = put(new, "projector.revealed", 0)
        if new.origin is not old.origin:
            self.earlier, self.earlier_cell, self.refusals = None, None, {}
        elif any(getattr(old, name) != getattr(new, name) for name in _CAUSES):
            self.earlier = old
        self.lesson = new


def _snapshot(lesson: Lesson, names: set[str]) -> dict[str, Any]:
    values = {name: getattr(lesson, name) for name in names}
    return values | {"ratings": replace(lesson.ratings)}  # a copy without its cached tables
