"""Matrix factorization, step by step."""

import streamlit as st

from cfcore.messages import say
from cfui.features.factors import experiments, views
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.lab import answer, factor_controls, matrices, reveal, source
from cfui.methods.factors.runs import model_on_show, moment_of, replay_of

session = open_page("factors", say("Can a few numbers for each user and item explain the ratings?"))
st.html(views.style(session.lesson.projector.on))
lesson = session.lesson
replay = replay_of(lesson)
moment = moment_of(lesson, replay)
model, update = replay.model_at(moment), replay.last_update(moment)
why = model.explain(*lesson.names)
projector, revealed = lesson.projector.on, reveal.all_revealed(session)
playing = lesson.view != "step" and revealed


def settings() -> None:
    factor_controls.first(session)
    if not projector:
        controls.caption(views.SETTINGS_MEAN)


def prediction() -> None:
    if reveal.shown(session, "prediction"):
        # After stepping, the difference would be that of the steps, and not that of the last change.
        answer.card(
            session, lesson.mf, model, why, lambda old: model_on_show(old) if old.moment == lesson.moment else None
        )
    answer.hide_toggle(session)


with st.container(horizontal=True, vertical_alignment="center", key="transport"):
    reveal.buttons(session)
    if controls.shows(session, "stepping"):
        factor_controls.transport(session, replay, moment)
with st.container():
    views.remarks(lesson, replay)
    if revealed and not playing:
        views.whereabouts(lesson, replay, moment, model)

if playing:
    views.play(lesson, replay)
    with controls.row("controls"):
        settings()
else:
    # A phone stacks these, so the matrix and the answer come straight after Forward.
    matrix, beside = st.columns([10, 15.5 if projector else 17])
    with matrix:
        if revealed:
            matrices.model_grid(
                session, "ratings", say("The reconstructed matrix"), model, lit=views.lit_cells(model, update)
            )
        else:
            matrices.ratings_grid(session)
    # Large type leaves no room for the answer under the matrix, so the settings go there.
    with matrix if projector else beside, controls.row("controls"):
        settings()
    tables, chart = beside.columns([9, 7] if projector else [8, 9])
    with tables if projector else matrix:
        prediction()
    with tables:
        if reveal.shown(session, "factors"):
            views.factor_tables(session, model, update)
            views.loss_curve(lesson, replay, moment, model, height=260 if projector else 210)
    with chart:
        if reveal.is_revealed(session, "factors"):
            views.factor_map(lesson, replay, model, height=470 if projector else 420)

if revealed:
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
