"""Widgets that show a value of the lesson and write it back.

Streamlit may cut a callback short when clicks come quickly. So changes are collected at the top of the next run,
by comparing each widget with what it last showed, which can safely be done again.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import RerunException, StopException

from cfcore.messages import joined, say
from cfcore.settings import Range
from cfui import markup
from cfui.kit.browser.components import mount
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.lesson.history import Change
from cfui.lesson.lesson import Lesson
from cfui.locale import translated
from cfui.methods.settings import SETTINGS, assign, departures, group_of, value_of

Value = TypeVar("Value")
Write = Callable[[Lesson, Any], Lesson]

KEYBOARD_BUTTONS = ("reveal", "conceal", "step_forward", "step_back")  # see browser/bridge.js
MORE = say("More settings")


def collect_changes(session: Session) -> None:
    for key, (shown, write) in list(session.widgets.bindings.items()):
        if key not in st.session_state:  # the widget has left the page
            del session.widgets.bindings[key]
        elif (value := st.session_state[key]) != shown:
            session.widgets.bindings[key] = value, write
            write(value)
    while session.widgets.actions:
        action = session.widgets.actions.pop(0)
        try:
            action()
        except (
            StopException,
            RerunException,
        ):  # it read a widget just as this run was stopped, so the next one takes it up
            session.widgets.actions.insert(0, action)
            raise


def bound(session: Session, name: str, value: Any, write: Write, keyword: str = "value") -> dict[str, Any]:
    """The arguments for a widget that shows `value`, and calls write(lesson, new value) when the visitor changes it.

    The value goes in as the widget's default, under `keyword`. One set through st.session_state is sent only once, and
    a widget that was still loading then would show its own default, and report that as a change.
    """
    return {"key": _key(session, name, value, write), keyword: value}


def _key(session: Session, name: str, value: Any, write: Write) -> str:
    """When something else changed the value, the widget gets a new key.

    A quick second click still carries the old value under the old key, and must not pass for the visitor's choice.
    """
    key = session.widgets.keys.get(name, name)
    if key in st.session_state and st.session_state[key] != value:
        key = session.widgets.keys[name] = f"{name}-{secrets.token_hex(4)}"
    session.widgets.bindings[key] = value, lambda new: session.change(lambda lesson: write(lesson, new))
    return key


def clearable(session: Session, name: str, value: Any, write: Write) -> str:
    """The key for a widget that can be emptied. Its default must stay None, so its value is sent with every run."""
    key = _key(session, name, value, write)
    if value is not None:
        st.session_state[key] = value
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
    if look.get("key") in KEYBOARD_BUTTONS:
        session.widgets.buttons.pop(look["key"], None)
        session.widgets.buttons |= {} if look.get("disabled") else {look["key"]: act}
    st.button(translated(label), on_click=session.widgets.actions.append, args=(act,), **translated(look))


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
    values = {translated(text): option for option, text in options.items()}
    shown = next((text for text, option in values.items() if option == value), None)
    key = _key(session, key, shown, lambda lesson, text: write(lesson, values[text]) if text in values else lesson)
    index = None if shown is None else list(values).index(shown)
    widget(
        translated(label),
        list(values),
        key=key,
        **translated(look) | ({"default": shown} if widget == st.segmented_control else {"index": index}),
    )


def setting(session: Session, path: str, radio: bool = False, explained: bool = False, **look: Any) -> None:
    """The control for one entry of SETTINGS. With `explained`, a line under it says what the choice means."""
    entry, value = SETTINGS[path], value_of(session.lesson, path)
    if not shows(session, group_of(path)) and not explained:
        return

    def write(lesson: Lesson, new: Any) -> Lesson:
        return assign(lesson, path, new)

    look = {"help": tooltip(entry.term), **look}
    if entry.options:
        labels = {option: label for option, (label, _) in entry.options.items()}
        widget: Any = st.radio if radio else st.selectbox
        look |= {"horizontal": True} if radio else {"filter_mode": None}
        choose(session, widget, entry.label, path, labels, value, write, **look)
        if explained:
            caption(entry.options[value][1])
    elif entry.kind is bool:
        toggle(session, entry.label, path, value, write, **look)
    else:
        bounds = entry.small or Range(entry.least, entry.most, 1 if entry.kind is int else 0.1)
        number(entry.label, bounds, **look | bound(session, path, type(bounds.step)(value), write))


def settings(session: Session, paths: Sequence[str]) -> None:
    with row():
        for path in paths:
            setting(session, path, width=190 if SETTINGS[path].options else 130)


def number(label: str, bounds: Range, **look: Any) -> None:
    kind = type(bounds.step)
    look |= {} if kind is int else {"format": "%g"}
    st.number_input(translated(label), kind(bounds.least), kind(bounds.most), step=bounds.step, **translated(look))


def caption(*parts: object) -> None:
    st.html(markup.caption(*parts))


def toggle(session: Session, label: str, key: str, value: bool, write: Write, **look: Any) -> None:
    st.toggle(translated(label), **bound(session, key, value, write), **translated(look))


def tabs(session: Session, views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """`views` are id → label, view. Only the open tab is computed. Which one that is belongs to the lesson."""
    current = session.lesson.tab if session.lesson.tab in views else next(iter(views))
    labels = [translated(label) for label, _ in views.values()]
    mount("strip", "tabs", {"ids": list(views), "labels": labels, "current": current})
    with st.container(key=f"tab_{list(views).index(current)}"):
        views[current][1]()


def folded(label: str, key: str, view: Callable[[], None], **look: Any) -> None:
    """A popover whose content is computed only while it is open."""
    popover = st.popover(translated(label), key=key, on_change="rerun", **translated(look))
    if popover.open:
        with popover:
            view()


def more(
    session: Session,
    paths: Sequence[str],
    view: Callable[[], None],
    label: str = MORE,
    key: str = "more",
    groups: Sequence[str] = (),
) -> None:
    """A fold for the settings at `paths`, whose controls `view` draws. Beside it are those not at their default.

    The projector view has the fold if it shows one of `groups`, which are these settings' own unless given.
    """
    if any(shows(session, group) for group in groups or map(group_of, paths)):
        folded(label, key, view)
    if changed := departures(session.lesson, paths):
        note = say("Not at the default: {settings}", settings=joined(changed, " · "))
        st.html(markup.tag("p", note, css="cf-changed"), width="content")
