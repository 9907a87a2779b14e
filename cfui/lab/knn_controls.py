"""The controls of k-NN."""

import streamlit as st

from cfcore import CONVENTIONS
from cfcore.messages import say
from cfcore.methods.knn.conventions import convention_of
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.lesson.lesson import Lesson, put, with_values
from cfui.methods.settings import SETTINGS, assign

CONVENTION_LABELS = {"Lecture": say("Lecture")}  # the others are named after their authors
MEASURE = "knn.similarity.measure"
SWITCHES = (MEASURE, "knn.similarity.norms", "knn.formula", "knn.peers", "knn.negatives", "knn.baseline.method")


def main(session: Session) -> None:
    if controls.shows(session, "convention"):
        convention(session)
    controls.setting(session, "knn.by", radio=True)
    if controls.shows(session, "measure"):
        measure(session)
    controls.setting(session, "knn.k", width=115)
    if controls.shows(session, "discounts"):
        discounts(session)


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
    similarity = session.lesson.knn.similarity
    controls.toggle(
        session,
        say("Discount similarity"),
        "significance",
        similarity.significance is not None,
        lambda lesson, on: put(lesson, "knn.similarity.significance", lesson.beta if on else None),
    )
    controls.setting(session, "beta", width=115, disabled=similarity.significance is None)
    controls.toggle(
        session,
        say("Discount importance"),
        "importance",
        similarity.importance is not None,
        lambda lesson, on: put(lesson, "knn.similarity.importance", lesson.importance_form if on else None),
    )
    controls.setting(session, "importance_form", width=125, disabled=similarity.importance is None)


def switches(session: Session) -> None:
    """Each switch that a convention sets, alone."""
    for paths in SWITCHES[:3], SWITCHES[3:]:
        for column, path in zip(st.columns(3), paths, strict=True):
            with column:
                locked = path.endswith("norms") and session.lesson.knn.similarity.measure == "pearson_shared"
                controls.setting(session, path, explained=True, disabled=locked)


def baseline(session: Session) -> None:
    controls.setting(session, "knn.baseline.method", radio=True)
    if session.lesson.knn.baseline.method == "least_squares":
        for name in ("reg_user", "reg_item", "rounds"):
            controls.setting(session, f"knn.baseline.{name}", width=140)
