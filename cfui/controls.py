"""Widgets that show a value of the lesson and write it back.

Streamlit may cut a callback short when clicks come quickly. So changes are collected at the top of the next run,
by comparing each widget with what it last showed, which can safely be done again.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from cfui.glossary import tooltip
from cfui.state.lesson import Lesson, get
from cfui.state.session import Change, Session
from cfui.state.settings import SETTINGS, assign

Value = TypeVar("Value")
Write = Callable[[Lesson, Any], Lesson]


def collect_changes(session: Session) -> None:
    for key, (shown, write) in list(session.bindings.items()):
        value = st.session_state.get(key, shown)
        if value != shown:
            session.bindings[key] = value, write
            write(value)
    session.bindings.clear()
    while session.actions:
        session.actions.pop(0)()


def bind(session: Session, key: str, value: Any, write: Write) -> str:
    """Make the widget with this key show `value`, and call write(lesson, new value) when the visitor changes it."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    session.bindings[key] = value, lambda new: session.change(lambda lesson: write(lesson, new))
    return key


def shows(session: Session, group: str) -> bool:
    """The projector view has only the controls that the lecturer chose."""
    projector = session.lesson.projector
    return not projector.on or group in projector.controls


def row(key: str | None = None, **layout: Any) -> Any:
    """A line of controls that wraps on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom", key=key, **layout)


def action(session: Session, label: str, act: Callable[[], None], **look: Any) -> None:
    """A button. It acts after the edits that were made before it was pressed."""
    st.button(label, on_click=session.actions.append, args=(act,), **look)


def button(session: Session, label: str, change: Change, **look: Any) -> None:
    action(session, label, lambda: session.change(change), **look)


def choose(
    session: Session,
    widget: Callable[..., Any],
    label: str,
    key: str,
    options: Mapping[Value, str],
    value: object,
    write: Write,
    **look: Any,
) -> None:
    """A radio or select box over value → label. Only a select box shows its labels as plain text, so names go there."""
    values = {text: option for option, text in options.items()}
    shown = next((text for text, option in values.items() if option == value), None)
    bind(session, key, shown, lambda lesson, text: write(lesson, values[text]) if text in values else lesson)
    widget(label, list(values), key=key, **look)


def setting(session: Session, path: str, radio: bool = False, explained: bool = False, **look: Any) -> None:
    """The control for one entry of SETTINGS. With `explained`, a line under it says what the choice means."""
    entry, value = SETTINGS[path], get(session.lesson, path)
    if not shows(session, entry.group) and not explained:
        return

    def write(lesson: Lesson, new: Any) -> Lesson:
        return assign(lesson, path, new)

    look = {"help": tooltip(entry.term), **look}
    if entry.options:
        labels = {option: label for option, (label, _) in entry.options.items()}
        widget: Callable[..., Any] = st.radio if radio else st.selectbox
        look |= {"horizontal": True} if radio else {"filter_mode": None}
        choose(session, widget, entry.label, path, labels, value, write, **look)
        if explained:
            st.caption(entry.options[value][1])
    else:
        kind = type(entry.bounds[2])
        least, most, step = (kind(bound) for bound in entry.bounds)
        bind(session, path, None if value is None else kind(value), write)
        look |= {} if kind is int else {"format": "%g"}
        st.number_input(entry.label, least, most, step=step, key=path, **look)


def toggle(session: Session, label: str, key: str, value: bool, write: Write, **look: Any) -> None:
    st.toggle(label, key=bind(session, key, value, write), **look)


def tabs(session: Session, views: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is computed. Which one that is belongs to the lesson."""
    labels: Sequence[str] = list(views)
    current = session.lesson.tab if session.lesson.tab in views else labels[0]
    key = bind(session, f"tabs {' '.join(labels)}", current, lambda lesson, tab: assign(lesson, "tab", tab))
    with st.tabs(labels, key=key, on_change="rerun")[labels.index(current)]:
        views[current]()


def folded(label: str, key: str, view: Callable[[], None], **look: Any) -> None:
    """A popover whose content is computed only while it is open."""
    popover = st.popover(label, key=key, on_change="rerun", **look)
    if popover.open:
        with popover:
            view()
