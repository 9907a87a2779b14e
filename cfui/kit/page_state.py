"""State that belongs to one page, and not to the lesson. It survives a page switch, but is in no link."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from cfui.kit import controls
from cfui.kit.session import Session
from cfui.lesson.lesson import Lesson

State = TypeVar("State")


def state_of(key: str, make: Callable[[], State]) -> State:
    if key not in st.session_state:
        st.session_state[key] = make()
    state: State = st.session_state[key]
    return state


def calling(act: Callable[[Any], object]) -> controls.Write:
    """For a control whose value goes to `act`, and leaves the lesson as it is."""

    def write(lesson: Lesson, value: Any) -> Lesson:
        act(value)
        return lesson

    return write


def setting(state: object, name: str) -> controls.Write:
    return calling(lambda value: setattr(state, name, value))


def bound(session: Session, state: object, name: str, keyword: str = "value") -> dict[str, Any]:
    """The arguments for a widget that shows and sets one field of the state. Its key is such as "compare_seed"."""
    return controls.bound(session, f"{session.page}_{name}", getattr(state, name), setting(state, name), keyword)


def select(session: Session, state: object, name: str, label: str, options: dict[Any, str], **look: Any) -> None:
    """A select box for one field. A value that is no longer on offer gives way to the first option."""
    if getattr(state, name) not in options:
        setattr(state, name, next(iter(options)))
    key, look = f"{session.page}_{name}", {"filter_mode": None, **look}
    controls.choose(session, st.selectbox, label, key, options, getattr(state, name), setting(state, name), **look)
