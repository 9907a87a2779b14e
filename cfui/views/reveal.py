"""In the projector view, answers stay on the server until they are revealed, a step at a time."""

from dataclasses import replace

import streamlit as st

from cfui import controls, markup
from cfui.state.lesson import Lesson
from cfui.state.session import Session

STAGES = {
    "Baseline": ("μ", "βᵤ", "βᵢ", "the prediction"),
    "Neighbors": ("the similarities", "the peer group", "the prediction"),
    "Factors": ("the factors", "the prediction"),
    "Predictions": ("the first method", "the second method"),
}


def _count(session: Session) -> int:
    projector, stages = session.lesson.projector, len(STAGES.get(session.page, ()))
    if not projector.on:
        return stages
    return min(projector.revealed, stages) if projector.page == session.page else 0


def is_revealed(session: Session, stage: str) -> bool:
    return STAGES[session.page].index(stage) < _count(session)


def all_revealed(session: Session) -> bool:
    return _count(session) == len(STAGES.get(session.page, ()))


def shown(session: Session, stage: str) -> bool:
    """May this stage be drawn? If not, this draws a box in its place."""
    if not is_revealed(session, stage):
        st.html(markup.tag("div", f"Hidden: {stage}", css="cf-hidden"))
    return is_revealed(session, stage)


def buttons(session: Session) -> None:
    if not session.lesson.projector.on:
        return
    page, count, stages = session.page, _count(session), STAGES[session.page]

    def move(lesson: Lesson, by: int) -> Lesson:
        return replace(
            lesson,
            projector=replace(lesson.projector, page=page, revealed=min(max(_count(session) + by, 0), len(stages))),
        )

    label = f"Reveal {stages[count]}" if count < len(stages) else "All revealed"
    controls.button(session, "Hide", lambda lesson: move(lesson, -1), key="conceal", disabled=not count)
    controls.button(
        session, label, lambda lesson: move(lesson, 1), key="reveal", type="primary", disabled=count == len(stages)
    )
