"""The control that a guided lesson asks for. It is in the lesson's panel, since the page may fold its own away."""

from typing import Any

import streamlit as st

from cfcore.messages import say
from cfui.features.guides.change import Change
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.lesson.lesson import Lesson
from cfui.methods.settings import SETTINGS, assign, value_of

_DISCOUNTS = {  # its switch, and the setting that it takes when that is on
    "knn.similarity.significance": (say("Discount similarity"), "beta"),
    "knn.similarity.importance": (say("Discount importance"), "importance_form"),
}
_CHOICES = {"knn.similarity.measure": ("pearson", "cosine"), "knn.by": ("user", "item")}


def draw(session: Session, change: Change) -> None:
    """A rating needs none, for it is typed into the matrix. Nor does the end of a run, which is “Do it for me”."""
    path = change.place
    if not isinstance(path, str) or path not in SETTINGS:
        return
    if path not in _DISCOUNTS:
        _setting(session, path)
        return
    (label, amount), is_on = _DISCOUNTS[path], change.value_in(session.lesson) is not None

    def switch(lesson: Lesson, on: bool) -> Lesson:
        return change.made(lesson, value_of(lesson, amount) if on else None)

    controls.toggle(session, label, f"asked_{path}", is_on, switch)
    if amount == "beta":
        _setting(session, amount)


def _setting(session: Session, path: str) -> None:
    entry, value, key = SETTINGS[path], value_of(session.lesson, path), f"asked_{path}"

    def write(lesson: Lesson, new: Any) -> Lesson:
        return assign(lesson, path, new)

    if path in _CHOICES:
        options = {name: entry.options[name][0] for name in _CHOICES[path]}
        controls.choose(session, st.radio, entry.label, key, options, value, write, horizontal=True)
    elif entry.small:
        shown = controls.bound(session, key, type(entry.small.step)(value), write)
        controls.number(entry.label, entry.small, width=130 if len(entry.label) == 1 else 185, **shown)
    else:
        controls.toggle(session, entry.label, key, value, write)
