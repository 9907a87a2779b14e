"""Two methods side by side."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from cfcore.arrays import Matrix, Positions
from cfcore.messages import joined, say
from cfcore.model import Estimates, Explanation, MethodSpec, Model
from cfui import markup
from cfui.kit import controls
from cfui.kit.browser.grid import Cells, grid
from cfui.kit.session import Session
from cfui.lab import answer, factor_controls, knn_controls, matrices
from cfui.lesson.lesson import Lesson
from cfui.methods.family import Family
from cfui.methods.registry import METHODS, family_of, model_of, spec_of
from cfui.numbers import fixed

TOP = 3


@dataclass(frozen=True)
class Filled:
    label: str
    spec: MethodSpec
    model: Model[Explanation]
    why: Explanation  # of the selected cell
    values: Matrix  # unclipped


def settings(session: Session) -> None:
    """The same settings as on the other pages."""

    def neighbors() -> None:
        with controls.row():
            knn_controls.convention(session)
            knn_controls.measure(session)
            controls.setting(session, "knn.k", width=120)
            knn_controls.discounts(session)
            knn_controls.baseline(session)

    def factors() -> None:
        with controls.row():
            factor_controls.main(session, None)
            controls.setting(session, "iterations", width=125)

    if controls.shows(session, "switches"):
        controls.folded(say("k-NN and baseline settings"), "knn_menu", neighbors)
        controls.folded(say("Factor settings"), "factor_menu", factors)
        lesson = session.lesson
        shown = (family_of(spec_of(lesson, method)) for method in (lesson.left, lesson.right))
        for family in {each.id: each for each in shown if each.settings and each.id not in ("knn", "sgd")}.values():
            label = say("Settings of {method}", method=family.label)
            controls.folded(label, f"{family.id}_menu", partial(_settings_of, session, family))


def _settings_of(session: Session, family: Family) -> None:
    """For a family that has no page of its own."""
    with controls.row():
        for path in family.settings:
            controls.setting(session, f"{family.id}.{path}", width=170)


def filled_matrix(session: Session, side: str) -> Filled | None:
    """One method's matrix and its answer for the selected cell. None if its training diverged."""
    lesson, method = session.lesson, getattr(session.lesson, side)
    label, spec = METHODS[method].label, spec_of(lesson, method)
    st.html(markup.heading(label))
    family = family_of(spec)
    if problem := family.problem(lesson, spec):
        st.html(markup.notice(problem, kind="problem"))
        return None
    model = family.model(lesson, spec)
    estimates = matrices.model_grid(session, side, say("Filled in by {method}", method=label), model, fill=True)
    why = model.explain(*lesson.names)
    answer.card(session, spec, model, why, partial(_model_on, side))
    if remarks := family.remarks(lesson):
        st.html(markup.notice(joined(remarks)))
    return Filled(label, spec, model, why, estimates.values)


def _model_on(side: str, lesson: Lesson) -> Model[Explanation] | None:
    """The model that one side of the page shows, if it shows one."""
    spec = spec_of(lesson, getattr(lesson, side))
    return None if family_of(spec).problem(lesson, spec) else model_of(lesson, spec)


def _gaps(session: Session, first: Filled, second: Filled) -> Matrix:
    """First less second, in the blanks."""
    gaps = first.model.clip(first.values) - second.model.clip(second.values)
    return np.where(np.isnan(session.lesson.visible.to_matrix()), gaps, np.nan)


def difference(session: Session, first: Filled, second: Filled) -> None:
    lesson, gaps = session.lesson, _gaps(session, first, second)
    low, high = lesson.ratings.scale
    signed = matrices.texts(gaps, lambda gap: f"{'+' * (gap >= 0.005)}{fixed(gap)}")
    cells = Cells(lesson.ratings.users, lesson.ratings.items, signed, shades=np.clip(3 * gaps / (high - low), -1, 1))
    sizes = np.abs(gaps[~np.isnan(gaps)])
    summary = (
        say(
            "First less second. They differ by {mean} on average, and by {most} at most.",
            mean=fixed(sizes.mean()),
            most=fixed(sizes.max()),
        )
        if len(sizes)
        else say("There is no blank to fill.")
    )
    st.html(markup.heading(say("Where they disagree")))
    grid(
        session,
        "difference",
        say("The first method less the second"),
        cells,
        selected=lesson.cell,
        footer=markup.caption(summary),
    )


def top_items(session: Session, first: Filled, second: Filled) -> None:
    ratings, rows, marks = session.lesson.ratings, [], []
    lists = (each.model.best_unrated(np.arange(len(ratings.users)), TOP, known=ratings) for each in (first, second))

    def listed(columns: Positions, estimates: Estimates) -> str:
        entries = [
            say("{item} ({score}, fallback)", item=ratings.items[column], score=fixed(score))
            if fallback
            else f"{ratings.items[column]} ({fixed(score)})"
            for column, score, fallback in zip(columns, *estimates, strict=True)
        ]
        return joined(entries, " › ") or say("has rated everything")

    for user, one, other in zip(ratings.users, *lists, strict=True):
        agree = one[0][:1].tolist() == other[0][:1].tolist()
        rows.append(
            (user, listed(*one), listed(*other), "–" if not len(one[0]) else say("yes") if agree else say("no"))
        )
        marks.append("" if agree else "lit")
    table = markup.table((say("User"), first.label, second.label, say("Same first choice")), rows, marks)
    about = say("Each user's best unrated items, up to {count}, ranked by the unclipped prediction.", count=TOP)
    st.html(markup.tag("div", markup.caption(about), table, css="cf-prose"))
