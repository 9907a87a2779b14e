"""The state of a training run at one moment: P and Q, the map, the loss, and the update that led here."""

from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from cfcore import Moment, Replay
from cfcore.arrays import Mask
from cfcore.messages import joined, say
from cfcore.methods.factors.als import Solve
from cfcore.methods.factors.experiments import landscape
from cfcore.methods.factors.model import MFModel
from cfcore.methods.factors.sgd import Update
from cfui import markup, palette
from cfui.kit import controls
from cfui.kit.browser.components import mount
from cfui.kit.browser.grid import Cells, grid
from cfui.kit.charts.lines import lines
from cfui.kit.charts.plane import ITEMS, USERS, Kind, Plane
from cfui.kit.session import Session
from cfui.lab import answer, matrices
from cfui.lesson.lesson import Lesson
from cfui.locale import LANGUAGE, translated
from cfui.methods.factors import verdicts
from cfui.methods.factors.stepping import PACES, losses_of, pace_of
from cfui.methods.factors.updates import solve_steps, update_steps
from cfui.numbers import fixed

LABELED_POINTS = 26
BEFORE, JUMP, NUDGE = (
    Kind(say("before"), palette.MEAN),
    Kind("ALS", palette.WHAT, "diamond"),
    Kind("SGD", palette.ACCENT, "triangle"),
)
SETTINGS_MEAN = say(
    "K is how many numbers, or factors, each user and item gets. A larger λ keeps them smaller. ALS and SGD are two "
    "ways to find them."
)


@cache
def style(projector: bool) -> str:
    names = ["factors.css", *["projector.css"] * projector]
    return f"<style>{''.join((Path(__file__).parent / name).read_text(encoding='utf-8') for name in names)}</style>"


def whereabouts(lesson: Lesson, replay: Replay, moment: Moment, model: MFModel) -> None:
    """The status, and under it what a newcomer needs to read it. A lecturer says that aloud."""
    parts = [markup.heading(status(lesson, replay, moment, model))]
    if not lesson.projector.on:
        onward = (
            say("This is the end of a training run. Start replays it.")
            if moment == replay.end != Moment(0)
            else say("This is a training run, replayed one step at a time.")
        )
        parts.append(markup.caption(onward, " ", say("Training tries to lower J, its score of misfit.")))
    st.html(markup.tag("div", *parts, css="cf-whereabouts"))


def status(lesson: Lesson, replay: Replay, moment: Moment, model: MFModel) -> str:
    """Where in the run this is, and J there."""
    pace, loss = pace_of(lesson), replay.training.loss(model.factors)
    if lesson.solver == "als" and moment.update == len(lesson.ratings.users):
        place: str = say("In iteration {step}, all users solved", step=moment.step + 1)
    elif moment.update:
        place = pace.within(moment.step + 1, moment.update, replay.updates_per_step)
    else:
        place = pace.after(moment.step, lesson.mf.steps) if moment.step else say("At the start")
    parts = {"objective": fixed(loss.objective), "error": fixed(loss.error), "penalty": fixed(loss.penalty)}
    return joined([place, say("J = {objective} = error {error} + penalty {penalty}", **parts)], ": ")


def remarks(lesson: Lesson, replay: Replay) -> None:
    if replay.divergence:
        st.html(
            markup.notice(
                verdicts.divergence(lesson, replay),
                " ",
                say("The run shown stops just before it blew up."),
                kind="problem",
            )
        )
    if lesson.blanks_as_zeros:
        st.html(markup.notice(say("Blanks are being treated as ratings of 0. Switch that off under “Switches”.")))


def lit_cells(model: MFModel, update: Solve | Update | None) -> Mask:
    lit = np.zeros(model.ratings.shape, dtype=bool)
    if isinstance(update, Update):
        lit[update.row, update.column] = True
    elif update:
        (lit if update.side == "user" else lit.T)[update.row, update.partners] = True
    return lit


def factor_tables(session: Session, model: MFModel, update: Solve | Update | None) -> None:
    """Typing over a number sets the start by hand."""
    lesson, lit = session.lesson, lit_cells(model, update)
    columns = [str(k + 1) for k in range(model.spec.factors)]
    places = st.columns(2) if len(columns) <= 3 else [st.container(), st.container()]
    largest = max(np.abs(model.P).max(), np.abs(model.Q).max(), 1)
    sides = ("P", model.ratings.users, model.P, lit.any(axis=1)), ("Q", model.ratings.items, model.Q, lit.any(axis=0))
    for (name, names, values, used), place in zip(sides, places, strict=True):
        frozen = isinstance(update, Solve) and update.side == {"P": "item", "Q": "user"}[name]
        marks = matrices.marks({"lit": np.outer(used, np.ones(len(columns), dtype=bool))})
        cells = Cells(
            names, columns, matrices.texts(values, fixed), marks, values / largest, corner=f"{name}{' ❄' * frozen}"
        )
        with place:
            grid(
                session,
                name,
                say("The factors {matrix}", matrix=name),
                cells,
                name if controls.shows(session, "editing") else None,
            )
    hints: list[str] = [] if lesson.projector.on else [say("P holds each user's factors, and Q each item's.")]
    hints += [say("❄ was held still in this step.")] if isinstance(update, Solve) else []
    if lesson.start:
        hints.append(verdicts.typed_start(lesson))
    elif controls.shows(session, "editing"):
        hints.append(say("Type over a number to set your own start."))
    if hints:
        controls.caption(joined(hints))
    if lesson.start:
        controls.button(session, say("Back to the random start"), partial(replace, start=None), key="random_start")


def _keep_names_apart(replay: Replay) -> None:
    mount("names", "names", {"inRows": replay.spec.factors == 1})


def factor_map(lesson: Lesson, replay: Replay, model: MFModel, height: int) -> None:
    plane, view, few = Plane(), replay.projection(), sum(model.ratings.shape) <= LABELED_POINTS
    plane.reach(np.vstack([np.vstack([factors.P, factors.Q]) for factors in replay.checkpoints.values()]) @ view)
    sides = (USERS, model.ratings.users, model.P, lesson.cell[0]), (ITEMS, model.ratings.items, model.Q, lesson.cell[1])
    for kind, names, vectors, selected in sides:
        for n, (name, point) in enumerate(zip(names, vectors @ view, strict=True)):
            plane.point(kind, name, point, np.zeros(2) if n == selected else None, few or n == selected)
    title = say("Users and items, projected") if model.spec.factors > 2 else say("Users and items")
    with st.container(key="named"):
        plane.show(title, (USERS, ITEMS), model.spec.factors, height)
        _keep_names_apart(replay)


def loss_curve(lesson: Lesson, replay: Replay, moment: Moment, model: MFModel, height: int) -> None:
    times, losses = losses_of(replay)
    parts = {"J": "objective", say("error"): "error", say("penalty"): "penalty"}
    series = {name: (times, [getattr(loss, part) for loss in losses]) for name, part in parts.items()}
    now = replay.time_of(moment), replay.training.loss(model.factors).objective
    lines(say("The loss J"), pace_of(lesson).unit, "J", series, now, height=height)
    if not lesson.projector.on:
        controls.caption(
            say("The error adds up the squared misses on known ratings. The penalty, set by λ, is for large factors.")
        )


def this_step(replay: Replay, moment: Moment, update: Solve | Update | None) -> None:
    if update is None:
        st.html(
            markup.notice(say("This is the start, before any step. Press Forward, and each step is worked out here."))
        )
        return
    spec, ratings, (text, picture) = replay.spec, replay.training.ratings, st.columns([7, 4])
    with text:
        st.html(
            markup.caption(say("The last single update. To see every one, choose the smallest step under “Step by”."))
        )
        answer.steps(
            solve_steps(update, spec, ratings) if isinstance(update, Solve) else update_steps(update, spec, ratings)
        )
    if spec.factors != 2 or (isinstance(update, Solve) and not len(update.partners)):
        return
    with picture:
        bowl, plane = landscape(replay, moment, update), Plane()
        for contour in bowl.contours:
            plane.curve(contour)
        plane.point(BEFORE, BEFORE.name, bowl.start)
        plane.point(JUMP, say("ALS jumps here"), bowl.minimum, bowl.start)
        plane.point(NUDGE, say("one SGD step"), bowl.sgd_step, bowl.start)
        plane.show(say("J for this row, with all else frozen"), (BEFORE, JUMP, NUDGE))
        controls.caption(
            say("Each ring is one height of J. ALS jumps to the bottom. SGD follows one rating, so it may even climb.")
            if bowl.contours
            else say(
                "Here J is a trough with no single bottom. ALS jumps to the lowest point that is nearest the origin."
            )
        )


@lru_cache(4)
def _animation(replay: Replay, dimensions: int, language: object) -> Any:
    from cfui.features.factors.animation import animation  # Plotly is slow to import, and only this view needs it

    return animation(replay, dimensions, PACES[replay.spec.solver].unit)


def play(lesson: Lesson, replay: Replay) -> None:
    dimensions = 3 if lesson.view == "3d" and lesson.sgd.factors == 3 else 2
    figure = _animation(replay, dimensions, LANGUAGE.get())
    with st.container(key="named"):
        st.container(key="player").plotly_chart(
            figure,
            height=540 if lesson.projector.on else 490,
            key=f"play_{id(figure)}",
            config={"displaylogo": False, "modeBarButtons": [["toImage"]]},
            alt=translated(say("The run, animated")),
        )
        _keep_names_apart(replay)
