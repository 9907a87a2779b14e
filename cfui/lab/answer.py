"""The selected cell's prediction, how it changed, and its worked solution."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from cfcore.messages import joined, say
from cfcore.model import Explanation, MethodSpec, Model
from cfcore.scale import clipped
from cfui import markup, palette
from cfui.kit import controls
from cfui.kit.charts.terms import waterfall
from cfui.kit.session import Session
from cfui.lesson.lesson import Lesson
from cfui.methods.family import Family
from cfui.methods.registry import family_of
from cfui.numbers import exact, fixed
from cfui.worked.solution import as_shown
from cfui.worked.steps import Step, term_label
from cfui.worked.typesetting import formula_html

Fit = Callable[[Lesson], Model[Explanation] | None]  # None if there is no earlier answer to compare with


def card(
    session: Session, spec: MethodSpec, model: Model[Explanation], why: Explanation, refit: Fit | None = None
) -> None:
    """`refit` gives the same page's model for another lesson, to show what the last change did."""
    lesson, shown = session.lesson, clipped(why.prediction, model.ratings.scale)
    family = family_of(spec)
    parts: list[object] = [markup.tag("span", fixed(shown), css="cf-prediction")]
    parts.append(
        "=" if fixed(shown) == fixed(why.prediction) else say("clipped from {value} =", value=fixed(why.prediction))
    )
    what = family.what(why) if "what" in why.terms and not why.fallback else None
    remarks: list[str] = []
    if what and what.numbers and len(why.terms) == 1:  # the prediction itself, so its working takes its place
        parts.append(_term("what", what.numbers, f"what = {what.symbols}"))
    else:
        parts += _terms(why)
        if what and what.numbers:
            remarks.append(markup.tag("span", f"what = {what.symbols} = {what.numbers}", css="cf-working"))
    if what:
        remarks.append(what.meaning)
    if why.fallback:
        nothing = say("So “what”, the personal part, is 0.") if why.terms.get("what") == 0 else ""
        remarks.append(joined([say("A fallback."), why.fallback, nothing]))
    remarks += [_real_rating(lesson, lesson.rating, family, model)] if lesson.rating is not None else []
    remarks += _what_changed(session, family, model, why, refit) if refit else []
    user, item = (
        markup.tag("b", name, style=f"color:{color}")
        for name, color in zip(lesson.names, (palette.USER, palette.ITEM), strict=True)
    )
    question = markup.tag("div", say("How would {user} rate {item}?", user=user, item=item))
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


_IN_WORDS = {"μ": say("mean"), "β_u": say("user"), "β_i": say("item")}


def _term(term: str, value: str, label: str) -> markup.Html:
    return markup.tag("span", value, markup.tag("small", label), css="cf-term", style=f"color:{palette.of_term(term)}")


def _terms(why: Explanation) -> list[markup.Html]:
    parts = []
    for n, (term, value) in enumerate(why.terms.items()):
        if n:
            parts.append(markup.tag("span", "−" if fixed(value, 3).startswith("−") else "+"))
        parts.append(
            _term(term, fixed(abs(value) if n else value, 3), joined([term_label(term), _IN_WORDS.get(term, "")]))
        )
    return parts


def _real_rating(lesson: Lesson, rating: float, family: Family, model: Model[Explanation]) -> str:
    if family.known(lesson).find(*lesson.cell) is not None:
        return say("The real rating is {rating}, which the method has seen.", rating=exact(rating))
    if model.ratings.find(*lesson.cell) is not None:
        return say(
            "The real rating is {rating}, which the method has not seen: it was given a 0 instead.",
            rating=exact(rating),
        )
    return say("The real rating is {rating}, which the method has not seen.", rating=exact(rating))


def _what_changed(
    session: Session, family: Family, model: Model[Explanation], why: Explanation, refit: Fit
) -> list[str]:
    earlier = session.earlier
    if earlier is None or earlier.names != session.lesson.names or not len(earlier.ratings):
        return []
    if (old_model := refit(earlier)) is None:
        return []
    old = old_model.explain(*earlier.names)
    was = as_shown(old.prediction, old_model.ratings)
    if was != as_shown(why.prediction, model.ratings):
        text = say("Before your last change: {value}.", value=was)
    elif math.isclose(old.prediction, why.prediction, abs_tol=1e-9):
        text = say("Your last change did not move it.")
    else:
        text = say("Your last change moved it by less than 0.01.")
    return [joined([text, *family.changes(old, why)])]


def hide_toggle(session: Session) -> None:
    lesson = session.lesson
    if lesson.rating is not None and len(lesson.ratings) > 1:
        controls.toggle(
            session,
            say("Hide it and predict it"),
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


def worked_solution(lesson: Lesson, spec: MethodSpec, model: Model[Explanation], why: Explanation) -> None:
    text, chart = st.columns([7, 3])
    with text:
        steps(family_of(spec).solution(why, model.ratings, lesson.names))
    with chart:
        waterfall(why)
