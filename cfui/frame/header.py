"""Beside a lesson page's title: the examples, the guided lessons, and undo. Under it: messages."""

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.features.guides import GUIDES
from cfui.kit import controls
from cfui.kit.pages import HOME
from cfui.kit.session import Session
from cfui.lesson.examples import TITLES, example_ratings, load_example
from cfui.lesson.lesson import Lesson


def examples(session: Session) -> None:
    if not controls.shows(session, "examples"):
        return
    lesson = session.lesson
    untouched = lesson.example and lesson.ratings == example_ratings(lesson.example)
    look = {"label_visibility": "collapsed", "filter_mode": None}
    current = lesson.example if untouched else None
    controls.choose(
        session,
        st.selectbox,
        say("Example"),
        "example",
        TITLES,
        current,
        load_example,
        placeholder=say("Load an example"),
        width=175,
        **look,
    )

    def begin_guide(lesson: Lesson, name: str) -> Lesson:
        session.next_page = GUIDES[name].page
        return GUIDES[name].begin(lesson, name)

    titles = {name: guide.title for name, guide in GUIDES.items() if session.page in (guide.page, HOME)}
    if titles:
        controls.choose(
            session,
            st.selectbox,
            say("Guided lesson"),
            f"guide_{session.page}",
            titles,
            lesson.guide,
            begin_guide,
            placeholder=say("Take a guided lesson"),
            width=290,
            **look,
        )
    controls.action(session, say("Undo"), session.undo, disabled=not session.undo_stack, key="undo")
    controls.action(session, say("Redo"), session.redo, disabled=not session.redo_stack, key="redo")


def messages(session: Session) -> None:
    if session.problem:
        st.html(markup.notice(session.problem, kind="problem"))
    if session.news:
        st.html(markup.notice(*(markup.tag("p", sentence) for sentence in session.news), kind="good"))
