"""The address bar always holds the lesson, or else the key under which this browser keeps it."""

import re
import secrets
from urllib.parse import urlencode

import streamlit as st

from cfcore.messages import joined, say
from cfui import markup
from cfui.kit.browser.storage import exchange
from cfui.kit.events import apply_waiting
from cfui.kit.pages import path_of
from cfui.kit.session import Session
from cfui.lesson.links.packing import MAX_LINK, LessonError
from cfui.methods.saving import from_token, to_token


def session_from_address() -> Session:
    """Read only once: later runs may carry an address that lags behind the visitor's clicks."""
    session, kept = Session(), st.query_params.get("kept", "")
    if "lesson" in st.query_params:
        _open(session, st.query_params["lesson"])
    session.transport.restoring = "lesson" not in st.query_params and bool(re.fullmatch(r"[\w-]{1,40}", kept))
    session.transport.storage_key = kept if session.transport.restoring else secrets.token_urlsafe(9)
    return session


def _open(session: Session, token: str) -> None:
    try:
        session.lesson = from_token(token)
    except LessonError as error:
        session.problem = joined([str(error), say("The default example is shown instead.")])


def restore(session: Session) -> None:
    """Take up the lesson that the browser kept, once the browser has answered."""
    token, _ = session.transport.stored.pop(f"lesson:{session.transport.storage_key}", [(None, None)])[-1]
    if token:
        _open(session, token)
    elif token is not None:
        session.problem = say(
            "That lesson was too large for a link, so only the browser that made it has it. Ask for it as a file, "
            "and open that on the Ratings page. The default example is shown instead."
        )
    session.transport.restoring = token is None
    if session.problem:
        session.transport.waiting.clear()  # they were edits to that lesson, and not to the default
    apply_waiting(session)


def token_of(session: Session) -> str:
    if session.transport.published is None or session.transport.published[0] is not session.lesson:
        session.transport.published = session.lesson, to_token(session.lesson)
    return session.transport.published[1]


def query_of(session: Session) -> dict[str, str]:
    fits = not session.transport.restoring and len(token_of(session)) <= MAX_LINK
    return {"lesson": token_of(session)} if fits else {"kept": session.transport.storage_key}


def place_of(session: Session) -> dict[str, str]:
    return {"chapter": session.chapter} if session.chapter else {}


def page_link(label: object, page: str, chapter: str = "", css: str = "", **attributes: str) -> markup.Html:
    """A link within the app, which keeps the visitor's lesson."""
    href, data = link_to(page, {"chapter": chapter} if chapter else {}), {"data-page": page, "data-chapter": chapter}
    return markup.tag("a", label, href=href, css=css, **data, **attributes)


def link_to(page: str, query: dict[str, str]) -> str:
    """Relative, so that it works wherever the app is served."""
    return f"./{path_of(page)}?{urlencode(query)}"


def publish(session: Session) -> dict[str, str]:
    """Write the lesson to the address bar, and to the browser's storage if it is too large. Returns the query."""
    query = query_of(session)
    if "kept" in query:
        exchange(
            session,
            f"lesson:{session.transport.storage_key}",
            None if session.transport.restoring else token_of(session),
            False,
        )
    # Sent even if this run's address looks right: the browser may have moved on since it asked for the run.
    st.query_params.from_dict(place_of(session) | query)
    return query
