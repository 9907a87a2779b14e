"""What the Practice page remembers: across page switches in the session, and across a refresh in the browser."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from cfui.browser.components import browser_storage
from cfui.controls import Write
from cfui.practice.progress import Progress, from_text, to_text
from cfui.practice.worksheets import Worksheets
from cfui.state.lesson import Lesson
from cfui.state.session import Session

NAME = "practice"  # in the session's state, and in the browser's storage


@dataclass
class Order:
    """The worksheet form. It may hold students' names, so it is not kept in the browser."""

    topics: list[str] = field(default_factory=lambda: ["biases", "pearson", "user"])
    names: str = ""
    count: int = 30
    phrase: str = "Week 1"
    made: Worksheets | None = None
    problem: str = ""


@dataclass
class Practice:
    progress: Progress = field(default_factory=Progress)
    order: Order = field(default_factory=Order)
    restored: bool = False  # the browser has said what it kept


def restored(session: Session) -> Practice:
    practice: Practice = st.session_state.setdefault(NAME, Practice())
    text = session.stored.pop(NAME, None)
    if text is not None and not practice.restored:
        kept, fresh = from_text(text), practice.progress
        if fresh == Progress(attempt=fresh.attempt):
            practice.progress = kept
        else:  # the visitor was quicker than the browser's answer
            fresh.add_record(kept)
        practice.restored = True
    return practice


def keep(session: Session, practice: Practice) -> None:
    browser_storage(session, NAME, to_text(practice.progress) if practice.restored else None)


def beside_lesson(write: Callable[[Any], None]) -> Write:
    """Lets a shared control write to this page's state, and leave the lesson as it is."""

    def written(lesson: Lesson, value: Any) -> Lesson:
        write(value)
        return lesson

    return written


def field_of(holder: object, name: str) -> Write:
    return beside_lesson(lambda value: setattr(holder, name, value))
