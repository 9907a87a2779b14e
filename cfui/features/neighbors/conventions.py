"""The selected cell under every convention, and a textbook's figures beside the app's."""

import streamlit as st

from cfcore import CONVENTIONS, KNN
from cfcore.messages import joined, say
from cfcore.methods.knn.model import KNNModel
from cfcore.scale import clipped
from cfui import markup
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.lab.knn_controls import CONVENTION_LABELS
from cfui.lab.reveal import all_revealed
from cfui.lesson.examples import textbooks, with_check
from cfui.lesson.lesson import Lesson
from cfui.lesson.movielens import CREDIT
from cfui.methods.settings import SETTINGS
from cfui.numbers import fixed
from cfui.runtime.fitting import fitted


def _switches(spec: KNN) -> list[str]:
    def label(path: str, value: str) -> str:
        return SETTINGS[f"knn.{path}"].options[value][0]

    norms = label("similarity.norms", "all" if spec.similarity.norms_over_all else "shared")
    measure = label("similarity.measure", spec.similarity.measure)
    return [
        label("by", spec.by),
        measure,
        norms,
        str(spec.k),
        label("peers", spec.peers),
        label("negatives", spec.negatives),
        label("formula", spec.formula),
    ]


def _variant(spec: KNN) -> str:
    side, measure, *_, formula = _switches(spec)
    return say("{side}, {measure}, {formula} formula", side=side, measure=measure, formula=formula)


def table(lesson: Lesson) -> None:
    rows = []
    for name, spec in [
        *((CONVENTION_LABELS.get(name, name), spec) for name, spec in CONVENTIONS.items()),
        *([] if lesson.knn in CONVENTIONS.values() else [(say("Your settings"), lesson.knn)]),
    ]:
        model = fitted(spec, lesson.visible)
        why = model.explain(*lesson.names)
        shown = fixed(clipped(why.prediction, model.ratings.scale))
        remarks = [say("fallback")] if why.fallback else []
        remarks += [say("unclipped {value}", value=fixed(why.prediction))] if shown != fixed(why.prediction) else []
        remarked = say("{value} ({remarks})", value=shown, remarks=joined(remarks, ", ")) if remarks else shown
        rows.append((spec, [name, remarked, *_switches(spec)]))
    header = (
        say("Convention"),
        say("Prediction"),
        say("Based on"),
        say("Measure"),
        say("Norms"),
        "k",
        say("Peer group"),
        say("Negatives"),
        say("Formula"),
    )
    marks = ["lit" if spec == lesson.knn else "" for spec, _ in rows]
    intro = markup.tag(
        "p",
        say(
            "Books disagree on the details, so the same cell can come out differently. Each is only a set of switches."
        ),
    )
    st.html(markup.tag("div", intro, markup.table(header, [row for _, row in rows], marks), css="cf-prose"))


def source_note(session: Session, model: KNNModel) -> None:
    """Credits the example's source. For a textbook, offers its variants and shows its figures."""
    lesson, book = session.lesson, textbooks().get(session.lesson.example or "")
    if lesson.example == "movielens":
        st.html(markup.caption(CREDIT))
    if book is None or (book.ratings.users, book.ratings.items) != (lesson.ratings.users, lesson.ratings.items):
        return
    current = next((n for n, check in enumerate(book.checks) if check.spec == lesson.knn), None)
    with controls.row("textbook", border=True):
        text = say("Its figures apply to its own ratings and settings; choose a variant, or load the example again.")
        if current is not None and book.ratings == lesson.visible:
            check, names, (users, items) = (
                book.checks[current],
                model.compared.users,
                (book.ratings.users, book.ratings.items),
            )
            figures = [f"r̂({users[u]}, {items[i]}) = {fixed(value)}" for u, i, value in check.predictions]
            figures += [f"sim({names[a]}, {names[b]}) = {fixed(value)}" for a, b, value in check.similarities]
            text = say(
                "Its figures, as courses teach them, recomputed and unclipped: {figures}.", figures="; ".join(figures)
            )
        st.html(markup.tag("p", markup.tag("b", f"{book.source}. "), text if all_revealed(session) else ""))
        if controls.shows(session, "convention"):
            variants = {n: _variant(check.spec) for n, check in enumerate(book.checks)}
            look = {"placeholder": say("Choose a variant"), "width": 330, "filter_mode": None}
            key = f"variant_{lesson.example}"
            controls.choose(
                session,
                st.selectbox,
                say("Variant"),
                key,
                variants,
                current,
                lambda lesson, n: with_check(lesson, book.checks[n]),
                **look,
            )
