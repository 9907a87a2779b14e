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
from cfui.kit.pages import CHAPTER_OF, GROUPS, HOME, LESSON_PAGES, NEAR_GROUPS, PAGES, script_of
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
        mount("sight", "sight", {"message": session.problem or " ".join(session.news)})
    with st.container(horizontal=True, vertical_alignment="center", key="navigation", gap="xxsmall"):
        _navigation(session, query)
        if not session.transport.restoring:
            share.buttons(session, can_export=is_lesson_page)
    if session.transport.restoring:
        st.html(markup.caption(say("Opening the lesson that this browser kept…")))
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        title = markup.tag("h1", PAGES[page]), " ", question, " ", _chapter_link(session)
        st.html(markup.tag("div", *title, css="cf-title"))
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


def _navigation(session: Session, query: dict[str, str]) -> None:
    groups = {"lab": GROUPS["lab"]} if session.lesson.projector.on else GROUPS
    pages = [page for _, members in groups.values() for page in members]
    data = {
        "ids": pages,
        "labels": [translated(PAGES[page]) for page in pages],
        "links": [address.link_to(page, query) for page in pages],
        "current": session.page,
        "groups": [
            {"label": translated(label), "pages": list(members), "near": group in NEAR_GROUPS}
            for group, (label, members) in groups.items()
        ],
        "words": translated({"all": say("Pages"), "more": say("More pages")}),
    }
    mount("navigation", "pages", data)


def _chapter_link(session: Session) -> str:
    if session.page not in CHAPTER_OF or session.lesson.projector.on:
        return ""
    return address.page_link(say("Read the chapter"), "learn", CHAPTER_OF[session.page], css="cf-quiet")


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
    guide.note_outcome(session)
    if session.next_page in PAGES and session.next_page != page:
        st.switch_page(script_of(session.next_page), query_params=address.place_of(session) | address.query_of(session))
    session.next_page = None
    return session
