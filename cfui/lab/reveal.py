"""In the projector view, answers stay on the server until they are revealed, a step at a time."""

from dataclasses import replace

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.kit import controls
from cfui.kit.session import Session
from cfui.lesson.lesson import Lesson

STAGES = {  # by page
    "baseline": ("mean", "user_bias", "item_bias", "prediction"),
    "neighbors": ("similarities", "peers", "prediction"),
    "factors": ("factors", "prediction"),
    "predictions": ("left", "right"),
}
_TEXTS = {  # in its place, and on the button
    "mean": (say("Hidden: μ"), say("Reveal μ")),
    "user_bias": (say("Hidden: βᵤ"), say("Reveal βᵤ")),
    "item_bias": (say("Hidden: βᵢ"), say("Reveal βᵢ")),
    "prediction": (say("Hidden: the prediction"), say("Reveal the prediction")),
    "similarities": (say("Hidden: the similarities"), say("Reveal the similarities")),
    "peers": (say("Hidden: the peer group"), say("Reveal the peer group")),
    "factors": (say("Hidden: the factors"), say("Reveal the factors")),
    "left": (say("Hidden: the first method"), say("Reveal the first method")),
    "right": (say("Hidden: the second method"), say("Reveal the second method")),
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
        st.html(markup.tag("div", _TEXTS[stage][0], css="cf-hidden"))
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

    label = _TEXTS[stages[count]][1] if count < len(stages) else say("All revealed")
    controls.button(session, say("Hide"), lambda lesson: move(lesson, -1), key="conceal", disabled=not count)
    controls.button(
        session, label, lambda lesson: move(lesson, 1), key="reveal", type="primary", disabled=count == len(stages)
    )
