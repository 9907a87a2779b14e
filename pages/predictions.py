"""The filled-in matrix, by two methods side by side."""

import streamlit as st

from cfcore.messages import say
from cfui.features.predictions import views
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.lab import answer, matrices, reveal, source
from cfui.methods.registry import spec_of

session = open_page("predictions", say("What goes in the blanks, and how much does that depend on the method?"))
lesson = session.lesson

with controls.row("controls"):
    controls.setting(session, "left", width=175)
    controls.setting(session, "right", width=175)
    views.settings(session)
    reveal.buttons(session)
left, right, gaps = st.columns(3, gap="medium")
first = second = None
with left:
    if reveal.is_revealed(session, "left"):
        first = views.filled_matrix(session, "left")
    else:
        matrices.ratings_grid(session)
    answer.hide_toggle(session)
with right:
    if reveal.shown(session, "right"):
        second = views.filled_matrix(session, "right")

if first and second:
    with gaps:
        views.difference(session, first, second)
    both = first, second
    controls.tabs(
        session,
        {
            "top": (say("Top items"), lambda: views.top_items(session, *both)),
            "why_left": (
                say("Why the first"),
                lambda: answer.worked_solution(lesson, both[0].spec, both[0].model, both[0].why),
            ),
            "why_right": (
                say("Why the second"),
                lambda: answer.worked_solution(lesson, both[1].spec, both[1].model, both[1].why),
            ),
            "code_left": (say("Code for the first"), lambda: source.show_code(lesson, spec_of(lesson, lesson.left))),
            "code_right": (say("Code for the second"), lambda: source.show_code(lesson, spec_of(lesson, lesson.right))),
        },
    )
