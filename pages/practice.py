"""Exercises, progress by topic, and worksheets."""

from cfcore.messages import say
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.practice.views import choosing, record, state, worksheets

session = open_page("practice", say("Can you work it out yourself, with a pencil and a calculator?"))
practice = state.restored(session)

controls.tabs(
    session,
    {
        "exercises": (say("Exercises"), lambda: choosing.show(session, practice)),
        "progress": (say("Progress"), lambda: record.show(session, practice)),
        "worksheets": (say("Worksheets"), lambda: worksheets.show(session, practice)),
    },
)
state.keep(session)
