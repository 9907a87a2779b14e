"""Beside a lesson page's title: the examples, the guided lessons, and undo. Under it: messages."""

from functools import cache, partial
from pathlib import Path

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.features.guides import GUIDES
from cfui.frame.guide import begin
from cfui.kit import controls
from cfui.kit.pages import HOME
from cfui.kit.session import Session
from cfui.lesson.examples import TITLES, example_ratings, load_example


@cache
def _style() -> str:
    return f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"


def examples(session: Session) -> None:
    st.html(_style())
    if not controls.shows(session, "examples"):
        return
    lesson = session.lesson
    untouched = lesson.example and lesson.ratings == example_ratings(lesson.example)
    headlines = {name: guide.headline for name, guide in GUIDES.items() if session.page in (guide.page, HOME)}
    menu = partial(controls.choose, session, st.selectbox, label_visibility="collapsed", filter_mode=None)
    with st.container(horizontal=True, key="menus", width="content"):
        current = lesson.example if untouched else None
        menu(say("Example"), "example", TITLES, current, load_example, placeholder=say("Examples"))
        if headlines:  # it never shows a choice, so that the same lesson can be picked again
            key, start = f"guide_{session.page}", partial(begin, session)
            menu(say("Guided lesson"), key, headlines, None, start, placeholder=say("Guided lessons"))
        if session.undo_stack:
            controls.action(session, say("Undo"), session.undo, key="undo")
        if session.redo_stack:
            controls.action(session, say("Redo"), session.redo, key="redo")


def messages(session: Session) -> None:
    if session.problem:
        st.html(markup.notice(session.problem, kind="problem"))
    if session.news:
        st.html(markup.notice(*(markup.tag("p", sentence) for sentence in session.news), kind="good"))
