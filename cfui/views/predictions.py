"""Two methods side by side."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from cfcore import MF
from cfcore.arrays import Mask, Matrix
from cfcore.model import Explanation, Model, best_first
from cfui import controls, markup
from cfui.browser.grid import Cells, grid
from cfui.numbers import fixed
from cfui.state.lesson import Lesson
from cfui.state.models import model_of, replay_of, spec_of
from cfui.state.session import Session
from cfui.state.settings import METHODS
from cfui.views import answer, baseline, factor_controls, knn_controls, matrices
from cfui.worked import verdicts

TOP = 3


@dataclass(frozen=True)
class Filled:
    label: str
    model: Model[Explanation]
    why: Explanation  # of the selected cell
    values: Matrix  # unclipped
    fallback: Mask


def settings(session: Session) -> None:
    """The same settings as on the other pages."""

    def neighbors() -> None:
        with controls.row():
            knn_controls.convention(session)
            knn_controls.measure(session)
            controls.setting(session, "knn.k", width=120)
            knn_controls.discounts(session)
            baseline.settings(session)

    def factors() -> None:
        with controls.row():
            factor_controls.main(session, None)
            controls.setting(session, "iterations", width=125)

    if controls.shows(session, "switches"):
        controls.folded("k-NN and baseline settings", "knn_menu", neighbors)
        controls.folded("Factor settings", "factor_menu", factors)


def filled_matrix(session: Session, side: str) -> Filled | None:
    """One method's matrix and its answer for the selected cell. None if its training diverged."""
    lesson, method = session.lesson, getattr(session.lesson, side)
    label, spec = METHODS[method][0], spec_of(lesson, method)
    st.html(markup.heading(label))
    if (model := _model_on(side, lesson)) is None:
        assert isinstance(spec, MF)
        st.html(markup.notice(verdicts.divergence(lesson, replay_of(lesson, spec)), kind="problem"))
        return None
    estimates = matrices.model_grid(session, side, f"Filled in by {label}", model, fill=True)
    why = model.explain(*lesson.names)
    answer.card(session, model, why, partial(_model_on, side))
    if isinstance(spec, MF) and (carried := _set_on_factors(lesson)):
        st.html(markup.notice(" ".join(carried)))
    return Filled(label, model, why, *estimates)


def _model_on(side: str, lesson: Lesson) -> Model[Explanation] | None:
    """The model that one side of the page shows. None if its training diverged."""
    spec = spec_of(lesson, getattr(lesson, side))
    return None if isinstance(spec, MF) and replay_of(lesson, spec).divergence else model_of(lesson, spec)


def _set_on_factors(lesson: Lesson) -> list[str]:
    """What changes a factor method's numbers here, though this page has no control for it."""
    notes = {
        "Blanks are being treated as ratings of 0, as set on the Factors page.": lesson.blanks_as_zeros,
        "Training starts from the P and Q that were typed on the Factors page.": lesson.start,
        f"Ratings hidden from this method on the Factors page: {len(lesson.held_out)}.": lesson.held_out,
    }
    return [note for note, applies in notes.items() if applies]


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
        f"First less second. They differ by {fixed(sizes.mean())} on average, and by {fixed(sizes.max())} at most."
        if len(sizes)
        else "There is no blank to fill."
    )
    st.html(markup.heading("Where they disagree"))
    grid(
        session,
        "difference",
        "The first method less the second",
        cells,
        selected=lesson.cell,
        footer=markup.caption(summary),
    )


def top_items(session: Session, first: Filled, second: Filled) -> None:
    ratings, blank = session.lesson.ratings, np.isnan(session.lesson.ratings.to_matrix())

    def best(filled: Filled, row: int) -> list[int]:
        columns = np.flatnonzero(blank[row])
        return columns[best_first(filled.values[row, columns])[:TOP]].tolist()

    def listed(filled: Filled, row: int) -> str:
        entries = [
            f"{ratings.items[column]} "
            f"({fixed(filled.values[row, column])}{', fallback' * bool(filled.fallback[row, column])})"
            for column in best(filled, row)
        ]
        return " › ".join(entries) or "has rated everything"

    same = [best(first, row)[:1] == best(second, row)[:1] for row in range(len(ratings.users))]
    rows = [
        (user, listed(first, row), listed(second, row), "–" if not blank[row].any() else "yes" if same[row] else "no")
        for row, user in enumerate(ratings.users)
    ]
    table = markup.table(
        ("User", first.label, second.label, "Same first choice"), rows, ["" if agree else "lit" for agree in same]
    )
    st.html(
        markup.tag(
            "div",
            markup.caption(f"Each user's best unrated items, up to {TOP}, ranked by the unclipped prediction."),
            table,
            css="cf-prose",
        )
    )
