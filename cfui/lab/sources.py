"""Which ratings a page works on: the bundled films, a large import, or the lesson's matrix."""

from dataclasses import dataclass
from typing import NoReturn, Protocol

import streamlit as st

from cfcore import Ratings
from cfui import markup
from cfui.kit import controls
from cfui.kit.page_state import setting
from cfui.kit.session import Session
from cfui.lesson.movielens import CREDIT, movielens
from cfui.numbers import exact

KINDS = ("movielens", "import", "lesson")


class HasSource(Protocol):
    source: str | None  # None until the visitor chooses


@dataclass(frozen=True)
class Source:
    kind: str
    ratings: Ratings

    @property
    def noun(self) -> str:
        return "film" if self.kind == "movielens" else "item"

    @property
    def caption(self) -> markup.Html:
        (users, items), (low, high) = self.ratings.shape, self.ratings.scale
        size = f"{counted(len(self.ratings), 'rating')} of {counted(items, self.noun)} by {counted(users, 'user')}"
        return markup.caption(f"{size}, from {exact(low)} to {exact(high)}. ", CREDIT * (self.kind == "movielens"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def known_kind(stored: object) -> str | None:
    return next((kind for kind in KINDS if kind == stored), None)


def _kind(session: Session, state: HasSource) -> str:
    """Only a new import changes the visitor's choice: data that are gone stay chosen, and the page says so."""
    upload, imported = session.lesson.upload, session.imported.pop(session.page, None)
    if imported == "lesson" or (imported and upload):
        state.source = imported
    return state.source or ("import" if upload else "movielens")


def find_source(session: Session, state: HasSource) -> Source | None:
    """The chosen data, if they have ratings."""
    lesson, kind = session.lesson, _kind(session, state)
    ratings = movielens() if kind == "movielens" else lesson.ratings if kind == "lesson" else lesson.dataset
    return Source(kind, ratings) if ratings else None


def choose_source(session: Session, state: HasSource) -> Source:
    """The control. If the choice has no ratings, the page says so and ends there."""
    lesson, source, kind = session.lesson, find_source(session, state), _kind(session, state)
    options = {
        "movielens": "MovieLens films",
        "import": f"Import: {lesson.upload or 'no file'}",
        "lesson": "Your matrix (Ratings page)",
    }
    if lesson.upload is None and kind != "import":
        del options["import"]
    key, look = f"{session.page}_source", {"filter_mode": None, "width": 235}
    controls.choose(session, st.selectbox, "Data", key, options, kind, setting(state, "source"), **look)
    if source is None:
        if kind == "lesson" or lesson.dataset is not None:
            stop_with("There are no ratings yet. Enter or import some on the Ratings page, or choose other data.")
        if lesson.upload is None:
            stop_with("The imported file is no longer here. Import it again on the Ratings page, or choose other data.")
        stop_with(f"Uploads are not stored. Import {lesson.upload} again on the Ratings page, or choose other data.")
    return source


def stop_with(reason: str) -> NoReturn:
    st.html(markup.notice(reason), width="content")
    st.stop()
