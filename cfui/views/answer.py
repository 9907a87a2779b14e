"""The selected cell's prediction, how it changed, and its worked solution."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from cfcore.knn_explanation import NeighborExplanation
from cfcore.model import Explanation, Model
from cfcore.scale import clipped
from cfui import controls, markup, palette
from cfui.charts.terms import waterfall
from cfui.numbers import exact, fixed
from cfui.state.lesson import Lesson
from cfui.state.session import Session
from cfui.worked.solution import solution
from cfui.worked.steps import LABELS, Step
from cfui.worked.typesetting import formula_html

Fit = Callable[[Lesson], Model[Explanation]]


def card(session: Session, model: Model[Explanation], why: Explanation, refit: Fit | None = None) -> None:
    """`refit` gives the same page's model for another lesson, to show what the last change did."""
    lesson, shown = session.lesson, clipped(why.prediction, model.ratings.scale)
    parts: list[object] = [markup.tag("span", fixed(shown), css="cf-prediction")]
    parts.append("=" if fixed(shown) == fixed(why.prediction) else f"clipped from {fixed(why.prediction)} =")
    for n, (term, value) in enumerate(why.terms.items()):
        size = fixed(abs(value) if n else value, 3)
        parts.append(markup.tag("span", "−" if fixed(value, 3).startswith("−") else "+") if n else "")
        parts.append(
            markup.tag(
                "span", size, markup.tag("small", LABELS[term]), css="cf-term", style=f"color:{palette.TERMS[term]}"
            )
        )
    remarks = [f"A fallback. {why.fallback}"] if why.fallback else []
    if lesson.rating is not None:
        seen = model.ratings.find(*lesson.cell) is not None and not (lesson.hide_cell and lesson.blanks_as_zeros)
        remarks.append(
            f"The real rating is {exact(lesson.rating)}, which the method {'has' if seen else 'has not'} seen."
        )
    remarks += _what_changed(session, why, refit) if refit else []
    user, item = (
        markup.tag("b", name, style=f"color:{color}")
        for name, color in zip(lesson.names, (palette.USER, palette.ITEM), strict=True)
    )
    question = markup.tag("div", "How would ", user, " rate ", item, "?")
    st.html(
        markup.tag(
            "div",
            question,
            markup.tag("div", *parts, css="cf-sum"),
            *map(markup.caption, remarks),
            css="cf-answer",
            role="status",
        )
    )


def _what_changed(session: Session, why: Explanation, refit: Fit) -> list[str]:
    earlier = session.earlier
    if earlier is None or earlier.names != session.lesson.names or not len(earlier.ratings):
        return []
    old = refit(earlier).explain(*earlier.names)
    shown = clipped(old.prediction, earlier.ratings.scale)
    was = fixed(shown) + ("" if fixed(shown) == fixed(old.prediction) else f" (unclipped {fixed(old.prediction)})")
    text = (
        "Your last change did not move it."
        if fixed(old.prediction) == fixed(why.prediction)
        else f"Before your last change: {was}."
    )
    if isinstance(old, NeighborExplanation) and isinstance(why, NeighborExplanation) and old.spec.by == why.spec.by:
        for verb, first, second in ("joined", why.peer_names, old.peer_names), ("left", old.peer_names, why.peer_names):
            if names := [name for name in first if name not in second]:
                text += f" {markup.listing(names, 4)} {verb} the peer group."
    return [text]


def hide_toggle(session: Session) -> None:
    lesson = session.lesson
    if lesson.rating is not None and len(lesson.ratings) > 1:
        controls.toggle(
            session,
            "Hide it and predict it",
            "hide_cell",
            lesson.hide_cell,
            lambda lesson, on: replace(lesson, hide_cell=on),
        )


def steps(worked: Sequence[Step]) -> None:
    """All in one element, since every element costs time in the browser."""
    parts: list[str] = []
    for step in worked:
        parts += [markup.heading(step.title), step.text and markup.tag("p", step.text)]
        if step.table:
            parts.append(markup.table(step.table.header, step.table.rows, step.table.marks))
        parts += map(formula_html, step.formulas)
    st.html(markup.tag("div", *parts, tabindex="0", role="group"))


def worked_solution(lesson: Lesson, model: Model[Explanation], why: Explanation) -> None:
    text, chart = st.columns([7, 3])
    with text:
        steps(solution(why, model.ratings, lesson.names))
    with chart:
        waterfall(why)
