"""The controls of matrix factorization, and those that step through a run."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cfcore import Moment, Replay
from cfcore.messages import say
from cfui.kit import controls
from cfui.kit.browser.components import mount
from cfui.kit.session import Session
from cfui.lesson.lesson import Lesson, put
from cfui.locale import translated
from cfui.methods.factors import stepping

SGD_TABS = ("race", "svdpp")  # these run SGD whichever solver is chosen, and may advise another η


def main(session: Session, solver: str | None) -> None:
    """`solver` is None on a page that picks its methods by name, and so has no use for the SVD++ switch."""
    controls.setting(session, "sgd.factors", width=115)
    controls.setting(session, "sgd.reg", width=125)
    unused = solver == "als" and session.lesson.tab not in SGD_TABS
    controls.setting(session, "sgd.learning_rate", width=140, disabled=unused)
    controls.setting(session, "sgd.biases", width=115)
    if solver == "sgd":
        controls.setting(session, "sgd.implicit", width=115)
    elif solver == "als" and controls.shows(session, "factors"):
        st.selectbox("SVD++", [translated(say("Needs SGD"))], disabled=True, width=125)
    controls.setting(session, "sgd.seed", width=125)
    controls.setting(session, "iterations" if solver == "als" else "sgd.steps", width=125)


def switches(session: Session) -> None:
    lesson, (objective, sgd, experiments) = session.lesson, st.columns(3)
    with objective:
        controls.setting(session, "sgd.penalty", explained=True)
        if lesson.sgd.biases == "learned":
            own = lesson.sgd.reg_bias is not None
            controls.toggle(session, say("The biases have a λ of their own"), "own_reg", own, _own_bias_reg)
            if own:
                controls.setting(session, "sgd.reg_bias", explained=True)
    with sgd:
        controls.setting(session, "sgd.order", explained=True)
    with experiments:
        controls.setting(session, "rotation", explained=True, disabled=lesson.sgd.factors != 2)
        controls.caption(say("For K = 2. Turns the start, and with it the whole run."))
        controls.setting(session, "blanks_as_zeros")
        controls.caption(say("A classic mistake, to see what it does."))


def _own_bias_reg(lesson: Lesson, own: bool) -> Lesson:
    return put(lesson, "sgd.reg_bias", lesson.sgd.reg if own else None)


def transport(session: Session, replay: Replay, moment: Moment) -> None:
    """Back and forward at three sizes of step, a scrubber, and running to convergence."""
    lesson = session.lesson
    views = {"step": say("Step"), "play": say("Play")} | ({"3d": "3-D"} if lesson.sgd.factors == 3 else {})
    look = {"required": True, "label_visibility": "collapsed"}
    view = lesson.view if lesson.view in views else "play"
    controls.choose(
        session,
        st.segmented_control,
        say("View"),
        f"view_{len(views)}",
        views,
        view,
        lambda lesson, new: put(lesson, "view", new),
        **look,
    )
    if view != "step":
        return
    at_start = moment == Moment(0)
    stuck = moment == replay.end and (bool(replay.divergence) or moment.step == stepping.longest_run(lesson))
    controls.button(session, say("Start"), partial(replace, moment=Moment(0)), key="step_start", disabled=at_start)
    controls.button(session, say("← Back"), partial(stepping.step, direction=-1), key="step_back", disabled=at_start)
    controls.button(
        session,
        say("Forward →"),
        partial(stepping.step, direction=1),
        key="step_forward",
        type="primary",
        disabled=stuck,
    )
    controls.button(session, say("End"), partial(replace, moment=None), key="step_end", disabled=moment == replay.end)
    strides, stride = stepping.pace_of(lesson).strides, stepping.stride_of(lesson)
    key = f"stride_{lesson.solver}"
    controls.choose(
        session,
        st.segmented_control,
        say("Step by"),
        key,
        strides,
        stride,
        lambda lesson, new: put(lesson, "stride", new),
        **look,
    )
    scrubber = {"label": translated(stepping.pace_of(lesson).unit), "last": replay.end.step, "step": moment.step}
    mount("scrubber", "scrubber", scrubber)
    if not lesson.projector.on:
        controls.button(session, say("Run to convergence"), partial(_converge, session), key="converge")


def _converge(session: Session, lesson: Lesson) -> Lesson:
    longest, pace = stepping.longest_replay(lesson), stepping.pace_of(lesson)
    if longest.divergence:
        news = pace.diverges(longest.end.step + 1)
    else:
        news = pace.converged(longest.converged_at) if longest.converged_at else pace.unsettled(longest.end.step)
    session.news = (news,)
    return stepping.to_convergence(lesson)
