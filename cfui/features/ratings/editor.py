"""The Ratings page's tools: the shape and scale of the matrix, the generator, and opening a saved lesson."""

from functools import partial
from typing import Any

import streamlit as st

from cfcore.messages import joined, say
from cfcore.scale import LARGEST_RATING
from cfcore.settings import Range
from cfcore.synthetic import Recipe
from cfui import markup
from cfui.kit import address, controls
from cfui.kit.pages import PAGES
from cfui.kit.session import Session
from cfui.lesson import edits, examples
from cfui.lesson.lesson import MAX_SIDE, Lesson
from cfui.lesson.movielens import CREDIT
from cfui.locale import translated
from cfui.methods.saving import from_file
from cfui.numbers import exact

_RECIPE: dict[str, tuple[str, Any, Any, Any]] = {  # label, least, most, step
    "users": (say("Users"), 1, MAX_SIDE, 1),
    "items": (say("Items"), 1, MAX_SIDE, 1),
    "groups": (say("Taste groups"), 1, 10, 1),
    "density": (say("Density"), 0.0, 1.0, 0.1),
    "noise": (say("Noise"), 0.0, 3.0, 0.1),
    "seed": (say("Seed"), 0, 99_999, 1),
}


def _link(page: str) -> markup.Html:
    return address.page_link(PAGES[page], page, css="cf-quiet")


def introduction() -> None:
    stops = (
        say("{page} starts from averages: some people are generous, and some films are liked.", page=_link("baseline")),
        say("{page} asks the people who rate most like you.", page=_link("neighbors")),
        say("{page} learns a few numbers for each person and film.", page=_link("factors")),
        say("{page} fills in every blank, and lists what to recommend.", page=_link("predictions")),
    )
    tour = (markup.tag("li", stop) for stop in stops)
    chapter = address.page_link(say("New to this? Take the course first."), "learn", "blank", css="cf-quiet")
    st.html(
        markup.join(
            markup.tag(
                "p",
                say("Each row is a user and each column an item, such as a film. The task is to guess the blanks."),
                " ",
                chapter,
            ),
            markup.tag("p", say("Change any rating. Then follow the lab's pages, which all use this matrix:")),
            markup.tag("ol", *tour),
            markup.tag(
                "p", say("Click a cell on any of them to see where its number comes from, or take a guided lesson.")
            ),
        )
    )


def toolbar(session: Session) -> None:
    lesson, (low, high) = session.lesson, session.lesson.ratings.scale
    with controls.row(gap="xsmall"):
        controls.button(session, say("Add a user"), partial(edits.add, axis=0), key="add_user")
        controls.button(session, say("Add an item"), partial(edits.add, axis=1), key="add_item")
        controls.folded(say("New matrix"), "new_matrix", partial(_new_matrix, session))
        controls.folded(say("Scale"), "scale_menu", partial(_scale, session))
        controls.button(
            session,
            say("Reset"),
            examples.reset,
            key="reset",
            help=say("The example as it came, with the default settings."),
        )
    (users, items), count = lesson.ratings.shape, len(lesson.ratings)
    book = examples.textbooks().get(lesson.example or "")
    source = say("From {source}.", source=book.source) if book else CREDIT if lesson.example == "movielens" else ""
    sizes = say(
        "Users: {users}. Items: {items}. Ratings: {count:,}. Blanks to predict: {blanks:,}.",
        users=users,
        items=items,
        count=count,
        blanks=users * items - count,
    )
    scale = say("The scale is {low} to {high}.", low=exact(low), high=exact(high))
    controls.caption(joined([sizes, scale, source]))


def _scale(session: Session) -> None:
    labels = say("Lowest rating"), say("Highest rating")
    with controls.row():
        for end, (label, value) in enumerate(zip(labels, session.lesson.ratings.scale, strict=True)):
            shown = controls.bound(session, f"scale_{end}", value, partial(_set_end, end))
            controls.number(label, Range(-LARGEST_RATING, LARGEST_RATING, 1.0), width=130, **shown)


def _new_matrix(session: Session) -> None:
    def create() -> None:  # reads the inputs when pressed: one may have changed with the same click
        users, items = st.session_state["new_users"], st.session_state["new_items"]
        st.session_state["new_matrix"] = False
        session.change(partial(edits.blank_matrix, users=users, items=items))

    controls.caption(say("An empty matrix, to type or paste into. Undo brings this one back."))
    with controls.row():
        controls.number(say("Users"), Range(1, MAX_SIDE, 1), value=5, key="new_users", width=130)
        controls.number(say("Items"), Range(1, MAX_SIDE, 1), value=5, key="new_items", width=130)
        controls.action(session, say("Create"), create, type="primary", key="create_matrix")


def _set_end(end: int, lesson: Lesson, value: float) -> Lesson:
    low, high = lesson.ratings.scale
    return edits.set_scale(lesson, (low, value) if end else (value, high))


def generator(session: Session) -> None:
    last = session.lesson.recipe or Recipe()
    controls.caption(
        say("Users in a taste group like the same items. The Factors page can check a model against the true values.")
    )
    with controls.row():
        for name, (label, least, most, step) in _RECIPE.items():
            kind = type(step)
            value = min(max(kind(getattr(last, name)), least), most)
            controls.number(label, Range(least, most, step), value=value, key=f"recipe_{name}", width=130)

    def generate(lesson: Lesson) -> Lesson:  # reads the inputs when pressed: one may have changed with the same click
        return examples.generate(lesson, Recipe(**{name: st.session_state[f"recipe_{name}"] for name in _RECIPE}))

    controls.button(session, say("Generate"), generate, type="primary", key="generate")


def lesson_opener(session: Session) -> None:
    controls.caption(say("“Share”, at the top right, saves the lesson as a file. Opening one can be undone."))
    key = f"lesson_file_{st.session_state.setdefault('lessons_opened', 0)}"

    def open_file() -> None:
        if file := st.session_state.get(key):
            session.change(lambda _: from_file(file.getvalue()))
            session.news = () if session.problem else (say("Opened the lesson."),)
            st.session_state["lessons_opened"] += 1  # a new, empty uploader

    st.file_uploader(
        translated(say("A lesson file")),
        key=key,
        on_change=session.widgets.actions.append,
        args=(open_file,),
        max_upload_size=2,
    )
