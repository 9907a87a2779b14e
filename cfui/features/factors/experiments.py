"""Experiments on the Factors page: the race, overfitting, and what SVD++ adds."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from cfcore import Moment, Replay
from cfcore.messages import joined, say
from cfcore.methods.factors.experiments import valley_floor
from cfui import markup, palette
from cfui.features.guides import vote_is_open
from cfui.kit import controls
from cfui.kit.charts.lines import lines
from cfui.kit.charts.plane import Kind, Plane
from cfui.kit.session import Session
from cfui.lesson.edits import hold_out_at_random
from cfui.lesson.lesson import Lesson, put
from cfui.methods.factors import verdicts
from cfui.methods.factors.runs import error_sweeps, moment_of, replay_of
from cfui.methods.factors.stepping import losses_of, pace_of
from cfui.methods.registry import METHODS, spec_of
from cfui.numbers import fixed

ERRORS = {"training": say("training"), "held out": say("held out"), "truth": say("truth")}
OWN, PULL = Kind("pᵤ", palette.USER), Kind(say("the items' pull"), palette.ACCENT, "triangle")
SUM, TARGET = Kind(say("their sum zᵤ"), palette.WHAT, "diamond"), Kind("qᵢ", palette.ITEM, "square")


def race_lines(runs: dict[str, Replay]) -> dict[str, tuple[list[float], list[float]]]:
    """A run that blows up is cut off at twice the others' highest J, or it would press their curves flat."""
    sound = [loss.objective for run in runs.values() for loss in (run.losses[:1] if run.divergence else run.losses)]
    ceiling, series = 2 * max(sound), {}
    for name, run in runs.items():
        times, losses = losses_of(run)
        heights = [loss.objective for loss in losses]
        if above := next((n for n, height in enumerate(heights) if height > ceiling), 0):
            crossing = float(np.interp(ceiling, heights[above - 1 : above + 1], times[above - 1 : above + 1]))
            times, heights = [*times[:above], crossing], [*heights[:above], ceiling]
        if run.divergence and len(times) == 1:  # its very first update blew up
            times, heights = [0, 0], [heights[0], ceiling]
        series[say("{solver}, diverged", solver=name) if run.divergence else name] = times, heights
    return series


def race(lesson: Lesson) -> None:
    """The same start and the same objective, so SVD++ is off."""
    runs = {"ALS": replay_of(lesson, lesson.als), "SGD": replay_of(lesson, replace(lesson.sgd, implicit=None))}
    chart, text = st.columns([3, 2])
    with chart:
        lines(say("The same start, the same objective"), say("Iteration or epoch"), "J", race_lines(runs), height=320)
    floors = {name: None if run.divergence else valley_floor(run) for name, run in runs.items()}
    rows = [
        (
            name,
            run.end.step,
            say("diverged") if run.divergence else fixed(run.losses[-1].objective),
            "–" if (floor := floors[name]) is None else fixed(floor),
        )
        for name, run in runs.items()
    ]
    method = markup.caption(
        say(
            "ALS takes exact steps; SGD takes many small, cheap ones. The bottom of a valley is found by letting ALS "
            "go on from where the run ended; a dash means that none was found. SVD++ is off here."
        )
    )
    text.html(
        markup.join(
            markup.table((say("Solver"), say("Steps"), say("J at the end"), say("Bottom of its valley")), rows),
            markup.notice(verdicts.race(lesson, runs, floors)),
            method,
        )
    )


def overfitting(session: Session) -> None:
    lesson = session.lesson
    if vote_is_open(lesson):
        st.html(markup.notice(say("These charts would give the answer away, so they wait for the vote.")))
        return
    with controls.row("hiding"):
        # Each press draws anew, and a link keeps the draw.
        seed = sum(row + 7 * column for row, column in lesson.held_out)
        if len(lesson.ratings) > 1:
            controls.button(session, say("Hide 20% at random"), partial(hold_out_at_random, share=0.2, seed=seed))
        hidden = lesson.cell in lesson.held_out
        chosen = (
            tuple(cell for cell in lesson.held_out if cell != lesson.cell)
            if hidden
            else (*lesson.held_out, lesson.cell)
        )
        if lesson.rating is not None and len(chosen) + lesson.hide_cell < len(lesson.ratings):
            label = say("Show the selected rating") if hidden else say("Hide the selected rating")
            controls.button(session, label, partial(replace, held_out=chosen))
        if lesson.held_out:
            controls.button(session, say("Show all again"), partial(replace, held_out=()))
    if not lesson.held_out and not lesson.recipe:
        st.html(
            markup.notice(
                say(
                    "A model can only be judged on ratings that it has not seen. Hide some, and see how well it "
                    "predicts them."
                )
            )
        )
        return
    sweeps = error_sweeps(lesson)
    charts = {
        "steps": (say("Error against steps"), pace_of(lesson).unit, "count"),
        "factors": (say("Error against K"), "K", "count"),
        "reg": (say("Error against λ"), "λ", "sqrt"),
    }
    for place, (swept, (title, axis, scale)) in zip(st.columns(3), charts.items(), strict=True):
        values, errors = sweeps[swept]
        with place:
            lines(
                title,
                axis,
                "RMSE",
                {ERRORS[kind]: (values, each) for kind, each in errors.items()},
                x_scale=scale,
                height=280,
            )
    hidden_count = len({*lesson.held_out, *[lesson.cell] * lesson.hide_cell})
    notes = [
        say("Hidden from the factor methods: {count}.", count=hidden_count),
        say("Predictions are clipped; a gap is a run that diverged."),
    ]
    if "truth" in sweeps["steps"].errors:
        notes.append(say("“Truth” compares every unseen cell with the noise-free value that generated it."))
    if lesson.start:
        notes.append(say("Your P and Q fit only one K, so the runs against K begin at the random start."))
    controls.caption(joined(notes))


def svd_plus_plus(session: Session) -> None:
    """Both forms side by side: p_u, the pull of the rated items, and their sum."""
    lesson = session.lesson
    st.html(
        markup.tag(
            "p", say("SVD++ adds to a user's own vector a pull from each item that the user rated. It needs SGD.")
        )
    )
    for place, form in zip(st.columns(2), ("shared", "separate"), strict=True):
        replay = replay_of(lesson, spec_of(lesson, form))
        moment = moment_of(lesson, replay) if lesson.solver == "sgd" else replay.end
        why, view, plane, origin = (
            replay.model_at(moment).explain(*lesson.names),
            replay.projection(),
            Plane(),
            np.zeros(2),
        )
        plane.point(OWN, "pᵤ", why.p @ view, origin)
        tips = (why.p + np.cumsum(why.pulls, axis=0)) @ view
        for item, tip, tail in zip(why.pulling_items, tips, [why.p @ view, *tips], strict=False):
            plane.point(PULL, lesson.ratings.items[item], tip, tail, labeled=False)
        plane.point(SUM, "zᵤ", why.z @ view, origin)
        plane.point(TARGET, lesson.names[1], why.q @ view, origin)
        with place:
            plane.show(METHODS[form].label, (OWN, PULL, SUM, TARGET), lesson.sgd.factors)
            sums = say(
                "pᵤ · qᵢ = {own}, the pull adds {pull}, and zᵤ · qᵢ = {total}.",
                own=fixed(float(why.p @ why.q)),
                pull=fixed(why.pull_effects.sum()),
                total=fixed(why.terms["what"]),
            )
            st.html(markup.caption(METHODS[form].meaning, " ", _when(moment), ": ", sums))
            if replay.divergence:
                st.html(markup.notice(verdicts.divergence(lesson, replay), kind="problem"))
            if lesson.solver != "sgd" or lesson.sgd.implicit != form:
                controls.button(session, say("Step through this form"), partial(_use, form=form), key=f"use_{form}")


def _when(moment: Moment) -> str:
    if moment.update:
        return say("After rating {rating} of epoch {epoch}", rating=moment.update, epoch=moment.step + 1)
    return say("After epoch {epoch}", epoch=moment.step) if moment.step else say("At the start")


def _use(lesson: Lesson, form: str) -> Lesson:
    return replace(put(lesson, "sgd.implicit", form), solver="sgd", moment=None)
