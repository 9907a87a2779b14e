"""The controls of k-NN."""

import streamlit as st

from cfcore import CONVENTIONS
from cfcore.messages import say
from cfcore.methods.knn.conventions import convention_of
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.lesson.lesson import Lesson, get, put, with_values
from cfui.methods.settings import SETTINGS, assign

CONVENTION_LABELS = {"Lecture": say("Lecture")}  # the others are named after their authors
MEASURE = "knn.similarity.measure"
SWITCHES = (MEASURE, "knn.similarity.norms", "knn.formula", "knn.peers", "knn.negatives", "knn.baseline.method")
DISCOUNTS = ("knn.similarity.significance", "knn.similarity.importance")
SHRINKAGE = ("knn.baseline.reg_user", "knn.baseline.reg_item", "knn.baseline.rounds")


def main(session: Session) -> None:
    """What a first visit needs, and a fold with the rest."""

    def rest() -> None:
        if controls.shows(session, "discounts"):
            discounts(session)
        if controls.shows(session, "convention"):
            convention(session)
            controls.caption(
                say("A convention is one book's choice of the details. The tab “Switches” sets each alone.")
            )

    if controls.shows(session, "measure"):
        measure(session)
    controls.setting(session, "knn.k", width=115)
    controls.setting(session, "knn.by", radio=True)
    paths = (*DISCOUNTS, *SWITCHES[1:], *shrinkage_in_use(session.lesson))
    controls.more(session, paths, rest, groups=("discounts", "convention"))


def shrinkage_in_use(lesson: Lesson) -> tuple[str, ...]:
    return SHRINKAGE if lesson.knn.baseline.method == "least_squares" else ()


def convention(session: Session) -> None:
    def write(lesson: Lesson, name: str) -> Lesson:
        return with_values(lesson, knn=CONVENTIONS[name], pair=None)

    options, current = (
        {name: CONVENTION_LABELS.get(name, name) for name in CONVENTIONS},
        convention_of(session.lesson.knn),
    )
    look = {"placeholder": say("Custom"), "filter_mode": None, "width": 152, "help": tooltip("convention")}
    controls.choose(session, st.selectbox, say("Convention"), "convention", options, current, write, **look)


def measure(session: Session) -> None:
    """Pearson or cosine. Another measure joins them while it is in use."""
    current = session.lesson.knn.similarity.measure
    options = {name: SETTINGS[MEASURE].options[name][0] for name in ("pearson", "cosine", current)}
    key, look = f"measure_{len(options)}", {"horizontal": True, "help": tooltip("similarity")}
    controls.choose(
        session,
        st.radio,
        say("Similarity"),
        key,
        options,
        current,
        lambda lesson, name: assign(lesson, MEASURE, name),
        **look,
    )


def discounts(session: Session) -> None:
    """Each has a setting of its own, which is there while the discount is on."""

    def discount(name: str, label: str, own: str, about: str) -> None:
        path = f"knn.similarity.{name}"
        is_on = get(session.lesson, path) is not None
        with st.container(horizontal=True):  # aligned at the top, so that the switch stays under the pointer
            controls.toggle(
                session,
                label,
                name,
                is_on,
                lambda lesson, on: put(lesson, path, get(lesson, own) if on else None),
                help=tooltip(about),
            )
            if is_on:
                controls.setting(session, own, width=125)

    discount("significance", say("Discount similarity"), "beta", "discounted similarity")
    discount("importance", say("Discount importance"), "importance_form", "discounted importance")


def switches(session: Session) -> None:
    """Each switch that a convention sets, alone."""
    for paths in SWITCHES[:3], SWITCHES[3:]:
        for column, path in zip(st.columns(3), paths, strict=True):
            with column:
                if not (path.endswith("norms") and session.lesson.knn.similarity.measure == "pearson_shared"):
                    controls.setting(session, path, explained=True)


def baseline(session: Session) -> None:
    controls.setting(session, "knn.baseline.method", radio=True)
    if paths := shrinkage_in_use(session.lesson):
        controls.more(session, paths, lambda: controls.settings(session, paths))
