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


def first(session: Session) -> None:
    """What a first visit needs, and a fold for the rest."""
    lesson = session.lesson
    controls.setting(session, "solver", radio=True)
    controls.setting(session, "sgd.factors", width=115)
    controls.setting(session, "sgd.reg", width=115)
    if lesson.solver == "sgd" or lesson.tab in SGD_TABS:
        controls.setting(session, "sgd.learning_rate", width=140)
    paths = ["sgd.biases", *["sgd.implicit"] * (lesson.solver == "sgd"), "sgd.seed", stepping.length_path(lesson)]
    controls.more(session, paths, partial(controls.settings, session, paths))


def switches(session: Session) -> None:
    lesson, (objective, experiments) = session.lesson, st.columns(2)
    with objective:
        controls.setting(session, "sgd.penalty", explained=True)
        if lesson.sgd.biases == "learned":
            own = lesson.sgd.reg_bias is not None
            controls.toggle(session, say("The biases have a λ of their own"), "own_reg", own, _own_bias_reg)
            if own:
                controls.setting(session, "sgd.reg_bias", explained=True)
        if lesson.solver == "sgd":
            controls.setting(session, "sgd.order", explained=True)
    with experiments:
        if lesson.sgd.factors == 2:
            controls.setting(session, "rotation", explained=True)
            controls.caption(say("Turns the start, and with it the whole run."))
        controls.setting(session, "blanks_as_zeros")
        controls.caption(say("A classic mistake, to see what it does."))


def _own_bias_reg(lesson: Lesson, own: bool) -> Lesson:
    return put(lesson, "sgd.reg_bias", lesson.sgd.reg if own else None)


def transport(session: Session, replay: Replay, moment: Moment) -> None:
    """Back and forward, a scrubber, and a fold for the size of a step and for running to convergence."""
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
    finished = lesson.moment is None and not at_start  # what leads on from here is to replay the run
    controls.button(
        session,
        say("Start"),
        partial(replace, moment=Moment(0)),
        key="step_start",
        type="primary" if finished else "secondary",
        disabled=at_start,
    )
    controls.button(session, say("← Back"), partial(stepping.step, direction=-1), key="step_back", disabled=at_start)
    controls.button(
        session,
        say("Forward →"),
        partial(stepping.step, direction=1),
        key="step_forward",
        type="secondary" if finished else "primary",
        disabled=stuck,
    )
    controls.button(session, say("End"), partial(replace, moment=None), key="step_end", disabled=moment == replay.end)
    pace = stepping.pace_of(lesson)
    mount("scrubber", "scrubber", {"label": translated(pace.unit), "last": replay.end.step, "step": moment.step})
    stride = say("Step by: {stride}", stride=pace.strides[stepping.stride_of(lesson)])
    controls.folded(stride, "strides", partial(_strides, session), type="tertiary")


def _strides(session: Session) -> None:
    lesson = session.lesson
    controls.choose(
        session,
        st.segmented_control,
        say("Step by"),
        f"stride_{lesson.solver}",
        stepping.pace_of(lesson).strides,
        stepping.stride_of(lesson),
        lambda lesson, new: put(lesson, "stride", new),
        required=True,
    )
    controls.button(session, say("Run to convergence"), partial(_converge, session), key="converge")


def _converge(session: Session, lesson: Lesson) -> Lesson:
    longest, pace = stepping.longest_replay(lesson), stepping.pace_of(lesson)
    if longest.divergence:
        news = pace.diverges(longest.end.step + 1)
    else:
        news = pace.converged(longest.converged_at) if longest.converged_at else pace.unsettled(longest.end.step)
    session.news = (news,)
    return stepping.to_convergence(lesson)
