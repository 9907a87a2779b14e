"""The filled-in matrix, by two methods side by side."""

import streamlit as st

from cfui import controls
from cfui.page import open_page
from cfui.state.models import spec_of
from cfui.views import answer, matrices, predictions, reveal, source

session = open_page("Predictions", "What goes in the blanks, and how much does that depend on the method?")
lesson = session.lesson

with controls.row("controls"):
    controls.setting(session, "left", width=200)
    controls.setting(session, "right", width=200)
    predictions.settings(session)
    reveal.buttons(session)
left, right, gaps = st.columns(3, gap="medium")
first = second = None
with left:
    if reveal.is_revealed(session, "the first method"):
        first = predictions.filled_matrix(session, "left")
    else:
        matrices.ratings_grid(session)
    answer.hide_toggle(session)
with right:
    if reveal.shown(session, "the second method"):
        second = predictions.filled_matrix(session, "right")

if first and second:
    with gaps:
        predictions.difference(session, first, second)
    both = first, second
    controls.tabs(
        session,
        {
            "Top items": lambda: predictions.top_items(session, *both),
            "Why the first": lambda: answer.worked_solution(lesson, both[0].model, both[0].why),
            "Why the second": lambda: answer.worked_solution(lesson, both[1].model, both[1].why),
            "Code for the first": lambda: source.show_code(lesson, spec_of(lesson, lesson.left)),
            "Code for the second": lambda: source.show_code(lesson, spec_of(lesson, lesson.right)),
        },
    )
