"""Two methods side by side."""

from collections.abc import Callable, Sequence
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
from cfui.lab import answer, knn_controls, matrices
from cfui.lesson.lesson import Lesson
from cfui.methods.registry import METHODS, family_of, model_of, spec_of
from cfui.numbers import fixed, signed

TOP = 3


@dataclass(frozen=True)
class Filled:
    label: str
    spec: MethodSpec
    model: Model[Explanation]
    why: Explanation  # of the selected cell
    values: Matrix  # unclipped


def settings(session: Session) -> None:
    """A fold for the settings of each family on show. They are the same as on the other pages."""
    lesson = session.lesson
    shown = (family_of(spec_of(lesson, method)) for method in (lesson.left, lesson.right))
    families = {each.id: each for each in shown}
    baseline = ("knn.baseline.method", *knn_controls.shrinkage_in_use(lesson))

    def neighbors() -> None:
        with controls.row():
            knn_controls.convention(session)
            knn_controls.measure(session)
            controls.setting(session, "knn.k", width=120)
        knn_controls.discounts(session)
        controls.settings(session, baseline)

    def fold(paths: Sequence[str], label: str, key: str, view: Callable[[], None] | None = None) -> None:
        view = view or partial(controls.settings, session, paths)
        controls.more(session, paths, view, label, f"{key}_menu", groups=("switches",))

    if "knn" in families:
        paths = ("knn.k", *knn_controls.DISCOUNTS, *knn_controls.SWITCHES, *baseline[1:])
        fold(paths, say("k-NN settings"), "knn", neighbors)
    elif "baseline" in families:
        fold(baseline, say("Baseline settings"), "baseline")
    if "sgd" in families:
        fold(_factor_settings(lesson), say("Factor settings"), "factor")
    for family in families.values():
        if family.settings and family.id not in ("knn", "baseline", "sgd"):  # it has no page of its own
            own = [f"{family.id}.{path}" for path in family.settings]
            fold(own, say("Settings of {method}", method=family.label), family.id)


def _factor_settings(lesson: Lesson) -> list[str]:
    """Those that bear on the methods on show."""
    solvers = {getattr(spec_of(lesson, method), "solver", None) for method in (lesson.left, lesson.right)}
    applies = {
        **dict.fromkeys(("sgd.factors", "sgd.reg", "sgd.seed", "sgd.biases", "sgd.penalty"), True),
        "sgd.reg_bias": lesson.sgd.biases == "learned" and lesson.sgd.reg_bias is not None,
        "iterations": "als" in solvers,
        **dict.fromkeys(("sgd.learning_rate", "sgd.steps", "sgd.order"), "sgd" in solvers),
    }
    return [path for path, in_use in applies.items() if in_use]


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
    texts = matrices.texts(gaps, signed)
    cells = Cells(lesson.ratings.users, lesson.ratings.items, texts, shades=np.clip(3 * gaps / (high - low), -1, 1))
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
