"""What every page does first: catch up with the visitor, and draw the top of the page."""

import threading
from functools import cache
from gettext import NullTranslations
from itertools import takewhile
from pathlib import Path

import streamlit as st

from cfcore.messages import ENGLISH, say
from cfui import markup, palette
from cfui.frame import guide, header, share
from cfui.kit import address, browser, controls
from cfui.kit.browser import storage
from cfui.kit.browser.components import mount, mount_bridge, receive_events
from cfui.kit.pages import HOME, LESSON_PAGES, PAGES, script_of
from cfui.kit.session import Session
from cfui.locale import LANGUAGE, translated
from cfui.runtime.warm_up import warm_up_soon
from cfui.worked import typesetting


@cache
def _style(projector: bool) -> str:
    colors = "".join(
        f"--cf-{name}:{getattr(palette, name.upper())};"
        for name in ("mean", "user", "item", "what", "warning", "accent")
    )
    files = ["style.css", *["projector.css"] * projector]
    sheets = ((Path(browser.__file__).parent / name).read_text(encoding="utf-8") for name in files)
    return f"<style>:root{{{colors}}}{typesetting.STYLE}{''.join(sheets)}</style>"


def language_of_visitor() -> NullTranslations:
    return ENGLISH  # the only one so far


def open_page(page: str, question: str) -> Session:
    """`question` is the one sentence on what the page answers."""
    LANGUAGE.set(language_of_visitor())
    st.set_page_config(page_title=f"{translated(PAGES[page])} · CF Lab", page_icon="🎬", layout="wide")
    session = _catch_up(page)
    lesson, is_lesson_page = session.lesson, page in LESSON_PAGES
    st.html(_style(lesson.projector.on))
    with st.container(key="machinery"):
        mount_bridge(session)
        query = address.publish(session)
        guide.keep_own_lesson(session)
        storage.keep_the_rest(session)
    with st.container(horizontal=True, vertical_alignment="center", key="navigation", gap="xxsmall"):
        pages = LESSON_PAGES if lesson.projector.on else PAGES
        links, labels = [address.link_to(each, query) for each in pages], translated(list(pages.values()))
        mount("strip", "pages", {"ids": list(pages), "labels": labels, "current": page, "links": links})
        if not session.transport.restoring:
            share.buttons(session, can_export=is_lesson_page)
    if session.transport.restoring:
        st.html(markup.caption(say("Opening the lesson that this browser kept…")))
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        st.html(markup.tag("div", markup.tag("h1", PAGES[page]), " ", question, css="cf-title"))
        if is_lesson_page:
            header.examples(session)
    with st.container(key="messages"):  # always there, so that the grid below keeps its place and its focus
        header.messages(session)
        if is_lesson_page:
            guide.panel(session)
    warm_up_soon()
    if is_lesson_page and page != HOME and not len(lesson.ratings):
        st.html(
            markup.notice(say("There is nothing to learn from yet. Enter at least one rating on the Ratings page."))
        )
        st.stop()
    return session


def _wait_for_earlier_runs(session: Session) -> None:
    """With `runner.fastReruns`, which Community Cloud forces, a run starts while the one before is still stopping."""
    if (this := threading.current_thread()) not in session.transport.threads:
        session.transport.threads.append(this)
        for earlier in list(takewhile(lambda thread: thread is not this, session.transport.threads[:])):
            earlier.join()
        del session.transport.threads[: session.transport.threads.index(this)]


def _catch_up(page: str) -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = address.session_from_address()
    session: Session = st.session_state["session"]
    _wait_for_earlier_runs(session)
    if session.page not in ("", page):
        session.clear_messages()
    if session.page != page:
        session.chapter = st.query_params.get("chapter", "")
    session.page = page
    receive_events(session)
    if session.transport.restoring:
        address.restore(session)
    controls.collect_changes(session)
    if session.next_page in PAGES and session.next_page != page:
        st.switch_page(script_of(session.next_page), query_params=address.place_of(session) | address.query_of(session))
    session.next_page = None
    return session
