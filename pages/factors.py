"""Matrix factorization, step by step."""

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.features.factors import experiments, views
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.lab import answer, factor_controls, matrices, reveal, source
from cfui.methods.factors.runs import model_on_show, moment_of, replay_of

session = open_page("factors", say("Can a few numbers for each user and item explain the ratings?"))
lesson = session.lesson
replay = replay_of(lesson)
moment = moment_of(lesson, replay)
model, update = replay.model_at(moment), replay.last_update(moment)
why = model.explain(*lesson.names)
playing = lesson.view != "step" and reveal.all_revealed(session)

with controls.row("controls"):
    controls.setting(session, "solver", radio=True)
    factor_controls.main(session, lesson.solver)
    reveal.buttons(session)
with st.container(horizontal=True, vertical_alignment="center", key="transport"):
    if controls.shows(session, "stepping"):
        factor_controls.transport(session, replay, moment)
with st.container():
    views.remarks(lesson, replay)
    if reveal.all_revealed(session) and not playing:
        st.html(markup.heading(views.status(lesson, replay, moment, model)))

if playing:
    views.play(lesson, replay)
else:
    matrix, tables, charts = st.columns([10, 8, 9])
    with matrix:
        if reveal.all_revealed(session):
            matrices.model_grid(
                session, "ratings", say("The reconstructed matrix"), model, lit=views.lit_cells(model, update)
            )
        else:
            matrices.ratings_grid(session)
        if reveal.shown(session, "prediction"):
            # After stepping, the difference would be that of the steps, and not that of the last change.
            answer.card(
                session, lesson.mf, model, why, lambda old: model_on_show(old) if old.moment == lesson.moment else None
            )
        answer.hide_toggle(session)
    with tables:
        if reveal.shown(session, "factors"):
            views.factor_tables(session, model, update)
            views.loss_curve(replay, moment, model, height=210)
    with charts:
        if reveal.is_revealed(session, "factors"):
            views.factor_map(lesson, replay, model, height=470)

if reveal.all_revealed(session):
    controls.tabs(
        session,
        {
            "step": (say("This step"), lambda: views.this_step(replay, moment, update)),
            "prediction": (say("The prediction"), lambda: answer.worked_solution(lesson, lesson.mf, model, why)),
            "race": (say("Race"), lambda: experiments.race(lesson)),
            "overfitting": (say("Overfitting"), lambda: experiments.overfitting(session)),
            "svdpp": (say("SVD++"), lambda: experiments.svd_plus_plus(session)),
            "code": (say("Show the code"), lambda: source.show_code(lesson, lesson.mf, moment)),
        }
        | (
            {"switches": (say("Switches"), lambda: factor_controls.switches(session))}
            if controls.shows(session, "switches")
            else {}
        ),
    )
