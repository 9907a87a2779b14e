"""Mounts the scripts in this folder as Streamlit components."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from cfcore.messages import say
from cfui.kit.events import apply_events
from cfui.kit.session import Session
from cfui.locale import translated

_WORDS = {  # that the scripts may have to show on their own
    "waiting": say("Waiting for the server. What you type in the matrix is kept."),
    "storage": say("This browser's storage is blocked or full, so a refresh will lose this work."),
}


@cache
def _script(name: str) -> str:
    return "\n".join((Path(__file__).parent / f"{part}.js").read_text(encoding="utf-8") for part in ("queue", name))


def mount(name: str, key: str, data: dict[str, Any], **callbacks: Any) -> None:
    # Registered at each use, since the registry belongs to the running server and not to this module.
    component = st.components.v2.component(f"cflab_{name}", js=_script(name), isolate_styles=False)
    component(key=key, data=data, **callbacks)


def receive_events(session: Session) -> None:
    apply_events(session, st.session_state.get("bridge", {}).get("queue"))


def mount_bridge(session: Session) -> None:
    data = {
        "session": session.transport.id,
        "page": session.page,
        "acknowledged": session.transport.acknowledged,
        "projector": session.lesson.projector.on,
        "words": translated(_WORDS),
    }
    mount("bridge", "bridge", data, on_queue_change=lambda: None)
