"""Which ratings a page works on: the bundled films, a large import, or the lesson's matrix."""

from dataclasses import dataclass
from typing import NoReturn, Protocol

import streamlit as st

from cfcore import Ratings
from cfcore.messages import joined, say, say_count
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
        films = self.kind == "movielens"
        size = say(
            "{ratings} of {items} by {users}, from {lowest} to {highest}.",
            ratings=say_count("{count} rating", "{count:,} ratings", len(self.ratings)),
            items=say_count("{count} film", "{count:,} films", items)
            if films
            else say_count("{count} item", "{count:,} items", items),
            users=say_count("{count} user", "{count:,} users", users),
            lowest=exact(low),
            highest=exact(high),
        )
        return markup.caption(joined([size, CREDIT if films else ""]))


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
        "movielens": say("MovieLens films"),
        "import": say("Import: {file}", file=lesson.upload) if lesson.upload else say("Import: no file"),
        "lesson": say("Your matrix (Ratings page)"),
    }
    if lesson.upload is None and kind != "import":
        del options["import"]
    key, look = f"{session.page}_source", {"filter_mode": None, "width": 235}
    controls.choose(session, st.selectbox, say("Data"), key, options, kind, setting(state, "source"), **look)
    if source is None:
        if kind == "lesson" or lesson.dataset is not None:
            stop_with(say("There are no ratings yet. Enter or import some on the Ratings page, or choose other data."))
        if lesson.upload is None:
            stop_with(
                say("The imported file is no longer here. Import it again on the Ratings page, or choose other data.")
            )
        stop_with(
            say(
                "Uploads are not stored. Import {file} again on the Ratings page, or choose other data.",
                file=lesson.upload,
            )
        )
    return source


def stop_with(reason: str) -> NoReturn:
    st.html(markup.notice(reason), width="content")
    st.stop()
