"""Exercises, progress by topic, and worksheets."""

from cfui import controls
from cfui.page import open_page
from cfui.practice.views import exercise, record, state, worksheets

session = open_page("Practice", "Can you work it out yourself, with a pencil and a calculator?")
practice = state.restored(session)

controls.tabs(
    session,
    {
        "Exercises": lambda: exercise.show(session, practice),
        "Progress": lambda: record.show(session, practice),
        "Worksheets": lambda: worksheets.show(session, practice),
    },
)
state.keep(session)
