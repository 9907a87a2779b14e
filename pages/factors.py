"""Matrix factorization, step by step."""

import streamlit as st

from cfui import controls, markup
from cfui.page import open_page
from cfui.state.models import model_on_show, moment_of, replay_of
from cfui.views import answer, experiments, factor_controls, factors, matrices, reveal, source

session = open_page("Factors", "Can a few numbers for each user and item explain the ratings?")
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
    factors.remarks(lesson, replay)
    if reveal.all_revealed(session) and not playing:
        st.html(markup.heading(factors.status(lesson, replay, moment, model)))

if playing:
    factors.play(lesson, replay)
else:
    matrix, tables, charts = st.columns([10, 8, 9])
    with matrix:
        if reveal.all_revealed(session):
            matrices.model_grid(
                session, "ratings", "The reconstructed matrix", model, lit=factors.lit_cells(model, update)
            )
        else:
            matrices.ratings_grid(session)
        if reveal.shown(session, "the prediction"):
            # After stepping, the difference would be that of the steps, and not that of the last change.
            answer.card(session, model, why, lambda old: model_on_show(old) if old.moment == lesson.moment else None)
        answer.hide_toggle(session)
    with tables:
        if reveal.shown(session, "the factors"):
            factors.factor_tables(session, model, update)
            factors.loss_curve(replay, moment, model, height=210)
    with charts:
        if reveal.is_revealed(session, "the factors"):
            factors.factor_map(lesson, replay, model, height=470)

if reveal.all_revealed(session):
    controls.tabs(
        session,
        {
            "This step": lambda: factors.this_step(replay, moment, update),
            "The prediction": lambda: answer.worked_solution(lesson, model, why),
            "Race": lambda: experiments.race(lesson),
            "Overfitting": lambda: experiments.overfitting(session),
            "SVD++": lambda: experiments.svd_plus_plus(session),
            "Show the code": lambda: source.show_code(lesson, lesson.mf, moment),
        }
        | ({"Switches": lambda: factor_controls.switches(session)} if controls.shows(session, "switches") else {}),
    )
