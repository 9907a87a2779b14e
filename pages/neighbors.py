"""k nearest neighbors."""

import streamlit as st

from cfcore.messages import say
from cfui.features.neighbors import conventions, views
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.lab import answer, knn_controls, matrices, reveal, source
from cfui.runtime.fitting import fitted

session = open_page("neighbors", say("Who is most alike, and what do their ratings suggest?"))
lesson = session.lesson
model = fitted(lesson.knn, lesson.visible)
why = model.explain(*lesson.names)

with controls.row("controls"):
    knn_controls.main(session)
    reveal.buttons(session)
    views.definitions(lesson)
matrix, graph, heatmap = st.columns([11, 7, 8], gap="medium")
with matrix:
    matrices.ratings_grid(session, views.lit_cells(session, model, why))
    if reveal.shown(session, "prediction"):
        answer.card(session, model.spec, model, why, lambda earlier: fitted(earlier.knn, earlier.visible))
    answer.hide_toggle(session)
with graph:
    if reveal.shown(session, "peers"):
        views.graph(session, model, why)
with heatmap:
    if reveal.shown(session, "similarities"):
        views.heatmap(session, model, why)
with st.container():
    conventions.source_note(session, model)

if reveal.all_revealed(session):
    controls.tabs(
        session,
        {
            "solution": (say("Worked solution"), lambda: answer.worked_solution(lesson, model.spec, model, why)),
            views.PAIR_TAB: (say("One pair"), lambda: views.one_pair(session, model, why)),
            "vary": (say("Vary k and β"), lambda: views.sensitivity(lesson, model, why)),
            "conventions": (say("Conventions"), lambda: conventions.table(lesson)),
            "code": (say("Show the code"), lambda: source.show_code(lesson, model.spec)),
        }
        | (
            {"switches": (say("Switches"), lambda: knn_controls.switches(session))}
            if controls.shows(session, "switches")
            else {}
        ),
    )
