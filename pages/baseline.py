"""μ, β_u and β_i."""

import streamlit as st

from cfui import controls
from cfui.page import open_page
from cfui.state.models import baseline_model
from cfui.views import answer, baseline, matrices, reveal, source

session = open_page("Baseline", "How far do averages alone get us, before anyone's taste comes in?")
lesson = session.lesson
model = baseline_model(lesson.knn.baseline, lesson.visible)
why = model.explain(*lesson.names)

with controls.row("controls"):
    baseline.settings(session)
    reveal.buttons(session)
matrix, charts = st.columns([5, 7], gap="medium")
with matrix:
    if reveal.all_revealed(session):
        matrices.model_grid(session, "ratings", "μ + βᵤ + βᵢ for every cell", model)
    else:
        matrices.ratings_grid(session)
    if reveal.shown(session, "the prediction"):
        answer.card(session, model, why, lambda earlier: baseline_model(earlier.knn.baseline, earlier.visible))
    answer.hide_toggle(session)
with charts:
    baseline.biases(session, model)

if reveal.all_revealed(session):
    controls.tabs(
        session,
        {
            "Worked solution": lambda: answer.worked_solution(lesson, model, why),
            "Show the code": lambda: source.show_code(lesson, model.spec),
        },
    )
