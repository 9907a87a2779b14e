"""What the Practice page remembers: across page switches in the session, and across a refresh in the browser."""

from dataclasses import dataclass, field

import streamlit as st

from cfui.browser.components import browser_storage
from cfui.practice.progress import Progress, from_text, to_text
from cfui.practice.worksheets import Worksheets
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
