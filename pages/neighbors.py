"""k nearest neighbors."""

import streamlit as st

from cfui import controls
from cfui.page import open_page
from cfui.state.models import knn_model
from cfui.views import answer, conventions, knn_controls, matrices, neighbors, reveal, source

session = open_page("Neighbors", "Who is most alike, and what do their ratings suggest?")
lesson = session.lesson
model = knn_model(lesson.knn, lesson.visible)
why = model.explain(*lesson.names)

with controls.row("controls"):
    knn_controls.main(session)
    reveal.buttons(session)
matrix, graph, heatmap = st.columns([11, 7, 8], gap="medium")
with matrix:
    matrices.ratings_grid(session, neighbors.lit_cells(session, model, why))
    if reveal.shown(session, "the prediction"):
        answer.card(session, model, why, lambda earlier: knn_model(earlier.knn, earlier.visible))
    answer.hide_toggle(session)
with graph:
    if reveal.shown(session, "the peer group"):
        neighbors.graph(session, model, why)
with heatmap:
    if reveal.shown(session, "the similarities"):
        neighbors.heatmap(session, model, why)
with st.container():
    conventions.source_note(session, model)

if reveal.all_revealed(session):
    controls.tabs(
        session,
        {
            "Worked solution": lambda: answer.worked_solution(lesson, model, why),
            neighbors.PAIR_TAB: lambda: neighbors.one_pair(session, model, why),
            "Vary k and β": lambda: neighbors.sensitivity(lesson, model, why),
            "Conventions": lambda: conventions.table(lesson),
            "Show the code": lambda: source.show_code(lesson, model.spec),
        }
        | ({"Switches": lambda: knn_controls.switches(session)} if controls.shows(session, "switches") else {}),
    )
