"""What the Practice page remembers: across page switches in the session, and across a refresh in the browser."""

from dataclasses import dataclass, field
from gettext import NullTranslations

import streamlit as st

from cfui.kit.browser import storage
from cfui.kit.browser.components import mount
from cfui.kit.page_state import state_of
from cfui.kit.session import Session
from cfui.practice.desk import Desk
from cfui.practice.form import Form, Order
from cfui.practice.progress import Record, furthest
from cfui.practice.worksheets import Worksheets

RECORD, DESK, FORM = "practice", "practice_desk", "practice_form"  # in the browser's storage


@dataclass
class Practice:
    record: Record = field(default_factory=Record)
    desk: Desk = field(default_factory=Desk)
    form: Form = field(default_factory=Form)
    ordered: Order | None = None  # the worksheet form when its button was last pressed
    made: tuple[Order, NullTranslations, Worksheets | str] | None = None  # the worksheets, or why there are none

    def clear(self) -> None:
        self.record.outcomes, self.desk.attempts = {}, {}


def restored(session: Session, container: str = "tab_") -> Practice:
    """Until the browser has answered, whatever has a key that starts with `container` is out of reach."""
    practice = state_of("practice", Practice)
    record, desk = practice.record, practice.desk
    has_record = storage.restore(session, RECORD, record, settle=furthest)
    has_desk = storage.restore(session, DESK, desk, shared=False)
    has_form = storage.restore(session, FORM, practice.form, private=True)
    if not (has_record and has_desk and has_form):
        st.html(f"<style>[class*=st-key-{container}]{{visibility:hidden}}</style>")
    elif record.left_open:
        if not session.transport.keepers[DESK].heard:
            desk.take_up(record.left_open)
        record.left_open = {}
    return practice


def keep(session: Session) -> None:
    with st.container(key="practice_machinery", gap=None):
        storage.keep(session, DESK)
        storage.keep(session, RECORD)
        storage.keep(session, FORM)
        mount("practice", "practice_keys", {})
