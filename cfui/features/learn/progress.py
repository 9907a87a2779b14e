"""What a reader has done in the course. Their browser keeps it."""

from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
import numpy as np

from cfui.features.learn.board import Board, Dial, Value
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters import CHAPTERS
from cfui.kit.browser import storage
from cfui.kit.keeping import Document
from cfui.kit.page_state import state_of
from cfui.kit.session import Event, Session

STORAGE = "course"
MOST_VALUES = 1_000
EXERCISES = {f"exercise_{n}": Dial(1, 1, 1_000) for n in range(1, 10)}  # each one's number in Practice


@dataclass
class Progress:
    # By "chapter.name": a dial's value, the position of an answer, or 1 under "done".
    values: dict[str, Value] = field(default_factory=dict)
    last: str = ""  # the chapter that was opened last
    opened: str = ""  # in this tab

    def board(self, chapter: Chapter) -> Board:
        return Board(chapter.id, {**EXERCISES, **chapter.dials}, self.values)

    def is_done(self, chapter: Chapter) -> bool:
        return f"{chapter.id}.done" in self.values

    def finish(self, chapter: Chapter) -> None:
        self.values[f"{chapter.id}.done"] = 1

    def open(self, chapter: Chapter) -> None:
        if self.opened != chapter.id:  # only once, or two tabs would each claim it for ever
            self.opened = self.last = chapter.id

    @property
    def to_go_on_with(self) -> Chapter | None:
        """The first unfinished chapter from the last one on, or else before it."""
        order = list(CHAPTERS.values())
        first = list(CHAPTERS).index(self.last) if self.last else 0
        return next((chapter for chapter in order[first:] + order[:first] if not self.is_done(chapter)), None)

    def apply(self, event: Event) -> None:
        for name, value in event.get("set", {}).items():
            self.values.pop(name, None)
            self._set(name, value)
        for name, amount in event.get("add", {}).items():
            chapter, _, dial = name.partition(".")
            board = self.board(CHAPTERS[chapter])
            self._set(name, board.dials[dial].fitted(board.number(dial) + amount))

    def _set(self, name: str, value: object) -> None:
        with suppress(msgspec.ValidationError):
            # Bounds in this type would crash msgspec 0.23, so a Dial applies its own when the value is read.
            number = msgspec.convert(value, float | tuple[float, float])
            if np.isfinite(number).all() and len(self.values) < MOST_VALUES:
                self.values[name] = number

    def to_document(self) -> Document:
        return {"values": self.values, "last": self.last}

    def take_up(self, document: Document) -> None:
        with suppress(msgspec.ValidationError):
            values, self.values = msgspec.convert(document.get("values"), dict[str, object]), {}
            for name, value in values.items():
                self._set(name, value)
        self.last = document["last"] if document.get("last") in list(CHAPTERS) else ""


def restored(session: Session) -> Progress:
    progress = state_of("course", Progress)
    storage.restore(session, STORAGE, progress)
    while session.values:
        progress.apply(session.values.pop(0))
    return progress


def keep(session: Session) -> None:
    storage.keep(session, STORAGE)
