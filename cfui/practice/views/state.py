"""What the Practice page remembers: across page switches in the session, and across a refresh in the browser."""

import json
from dataclasses import asdict, dataclass, field, replace

import streamlit as st

from cfui.browser import storage
from cfui.practice.progress import Attempt, Progress, from_text
from cfui.practice.worksheets import Worksheets
from cfui.state.keeping import Document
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

    def to_document(self) -> Document:
        attempt = self.progress.attempt
        untouched = attempt == Attempt(attempt.exercise)  # it must not win over the work that the browser kept
        return asdict(replace(self.progress, attempt=Attempt()) if untouched else self.progress)

    def take_up(self, document: Document) -> None:
        self.progress = from_text(json.dumps(document))


def restored(session: Session) -> Practice:
    practice: Practice = st.session_state.setdefault(NAME, Practice())
    storage.restore(session, NAME, practice, shared=False)
    return practice


def keep(session: Session, practice: Practice) -> None:
    storage.keep(session, NAME)
