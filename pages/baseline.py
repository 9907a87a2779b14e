"""μ, β_u and β_i."""

import streamlit as st

from cfcore.messages import say
from cfui.features.baseline.biases import biases
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.lab import answer, knn_controls, matrices, reveal, source
from cfui.runtime.fitting import fitted

session = open_page("baseline", say("How far do averages alone get us, before anyone's taste comes in?"))
lesson = session.lesson
model = fitted(lesson.knn.baseline, lesson.visible)
why = model.explain(*lesson.names)

with controls.row("controls"):
    knn_controls.baseline(session)
    reveal.buttons(session)
matrix, charts = st.columns([5, 7], gap="medium")
with matrix:
    if reveal.all_revealed(session):
        matrices.model_grid(session, "ratings", say("μ + βᵤ + βᵢ for every cell"), model)
    else:
        matrices.ratings_grid(session)
    if reveal.shown(session, "prediction"):
        answer.card(session, model.spec, model, why, lambda earlier: fitted(earlier.knn.baseline, earlier.visible))
    answer.hide_toggle(session)
with charts:
    biases(session, model)

if reveal.all_revealed(session):
    controls.tabs(
        session,
        {
            "solution": (say("Worked solution"), lambda: answer.worked_solution(lesson, model.spec, model, why)),
            "code": (say("Show the code"), lambda: source.show_code(lesson, model.spec)),
        },
    )
