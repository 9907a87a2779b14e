"""What every page does first: catch up with the visitor, and draw the top of the page."""

import threading
from functools import cache
from itertools import takewhile
from pathlib import Path

import streamlit as st

from cfui import address, controls, markup, palette
from cfui.browser import storage
from cfui.browser.components import mount, mount_bridge, receive_events
from cfui.state.session import Session
from cfui.views import guide, header, share
from cfui.warm_up import warm_up_soon
from cfui.worked import typesetting

LESSON_PAGES = ("Ratings", "Baseline", "Neighbors", "Factors", "Predictions")
PAGES = (*LESSON_PAGES, "Compare", "Recommend", "Practice", "Glossary")


def _script_of(page: str) -> str:
    return "app.py" if page == "Ratings" else f"pages/{page.lower()}.py"


@cache
def _style(projector: bool) -> str:
    colors = "".join(
        f"--cf-{name}:{getattr(palette, name.upper())};"
        for name in ("mean", "user", "item", "what", "warning", "accent")
    )
    files = ["style.css", *["projector.css"] * projector]
    sheets = ((Path(__file__).parent / "browser" / name).read_text(encoding="utf-8") for name in files)
    return f"<style>:root{{{colors}}}{typesetting.STYLE}{''.join(sheets)}</style>"


def open_page(title: str, question: str) -> Session:
    """`question` is the one sentence on what the page answers."""
    st.set_page_config(page_title=f"{title} · CF Lab", page_icon="🎬", layout="wide")
    session = _catch_up(title)
    lesson, is_lesson_page = session.lesson, title in LESSON_PAGES
    st.html(_style(lesson.projector.on))
    with st.container(key="machinery"):
        mount_bridge(session)
        query = address.publish(session)
        guide.keep_own_lesson(session)
        storage.keep_the_rest(session)
    with st.container(horizontal=True, vertical_alignment="center", key="navigation", gap="xxsmall"):
        pages = LESSON_PAGES if lesson.projector.on else PAGES
        links = [address.link_to(page, query) for page in pages]
        mount("strip", "pages", {"labels": pages, "current": title, "links": links})
        if not session.restoring:
            share.buttons(session, can_export=is_lesson_page)
    if session.restoring:
        st.html(markup.caption("Opening the lesson that this browser kept…"))
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        st.html(markup.tag("div", markup.tag("h1", title), " ", question, css="cf-title"))
        if is_lesson_page:
            header.examples(session)
    with st.container(key="messages"):  # always there, so that the grid below keeps its place and its focus
        header.messages(session)
        if is_lesson_page:
            guide.panel(session)
    warm_up_soon()
    if is_lesson_page and title != "Ratings" and not len(lesson.ratings):
        st.html(markup.notice("There is nothing to learn from yet. Enter at least one rating on the Ratings page."))
        st.stop()
    return session


def _wait_for_earlier_runs(session: Session) -> None:
    """With `runner.fastReruns`, which Community Cloud forces, a run starts while the one before is still stopping."""
    if (this := threading.current_thread()) not in session.threads:
        session.threads.append(this)
        for earlier in list(takewhile(lambda thread: thread is not this, session.threads[:])):
            earlier.join()
        del session.threads[: session.threads.index(this)]


def _catch_up(title: str) -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = address.session_from_address()
    session: Session = st.session_state["session"]
    _wait_for_earlier_runs(session)
    if session.page not in ("", title):
        session.clear_messages()
    session.page = title
    receive_events(session)
    if session.restoring:
        address.restore(session)
    controls.collect_changes(session)
    if session.next_page in PAGES and session.next_page != title:
        st.switch_page(_script_of(session.next_page), query_params=address.query_of(session))
    session.next_page = None
    return session
