"""Chapter 8: with the films frozen, each person's best place can be solved for. That is ALS."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from cfcore import MF, Moment, Replay
from cfcore.messages import joined, say, say_count
from cfcore.methods.factors.als import ALS, Solve
from cfcore.methods.factors.parameters import Loss, factor_penalty, starting_factors
from cfui import palette
from cfui.features.learn.board import Board, Dial, Point, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters import _plane
from cfui.features.learn.chapters._plane import FIRST, LOOKS, Arrangement, Look, arrangement, name_dots, plane, span_of
from cfui.features.learn.club import ANA, CLUB, COLUMN, QUESTION, ROW, THE_MATRIX, scene
from cfui.features.learn.picture import Picture
from cfui.lesson.examples import default_lesson
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed
from cfui.runtime.fitting import replayed

SPEC = default_lesson().als
PEOPLE, DOTS = len(CLUB.users), len(LOOKS)  # an iteration solves for every dot, the people first
LAST = SPEC.steps * DOTS


def _run(start: Arrangement) -> Replay:
    return replayed(SPEC, CLUB, start, 0)


def _moment(solves: int) -> Moment:
    return Moment(*divmod(solves, DOTS))


@lru_cache(32)
def _objectives(start: Arrangement) -> list[float]:
    """J at the start, and after every solve."""
    run = _run(start)
    return [run.training.loss(run.factors_at(_moment(solves))).objective for solves in range(LAST + 1)]


def _solve_for_ana(start: Arrangement, reg: float) -> Solve:
    spec = MF("als", reg=reg)
    return ALS(spec, CLUB).update_at(starting_factors(spec, CLUB, start), 0, ROW)


def _answer() -> float:
    return _run(FIRST).model_at(_moment(LAST)).explain(*QUESTION).prediction


def facts() -> dict[str, Any]:
    solve = _solve_for_ana(FIRST, SPEC.reg)
    return {
        "reg": exact(SPEC.reg),
        "rated": len(solve.partners),
        "rows": list(zip([CLUB.items[n] for n in solve.partners], solve.fixed, solve.targets, strict=True)),
        "A": solve.gram,
        "c": solve.moment,
        "p": solve.after,
        "people": PEOPLE,
        "films": DOTS - PEOPLE,
        "iterations": SPEC.steps,
        "answer": _answer(),
    }


def _with_ana_at(start: Arrangement, place: Point) -> Arrangement:
    return (*start[0][:ROW], place, *start[0][ROW + 1 :]), start[1]


def _cost_to_ana(start: Arrangement, reg: float) -> Loss:
    """The only part of J that changes when she moves."""
    model = _plane.as_placed(start)
    alone = model.factors._replace(P=model.P * (np.arange(PEOPLE) == ROW)[:, None], Q=0 * model.Q)
    return Loss(float(np.nansum(_plane.errors_of(model)[ROW] ** 2)), factor_penalty(MF(reg=reg), CLUB, alone))


def _written(loss: Loss) -> tuple[str, str, str]:
    """The squared error, the penalty and their total, so that they add up as rounded."""
    error, total = round(loss.error, 2), round(loss.objective, 2)
    return fixed(error), fixed(total - error), fixed(total)


def _costs(costs: dict[str, Loss]) -> Html:
    def row(label: str, cost: Loss) -> Html:
        error, penalty, total = _written(cost)
        cells = error, penalty, strong(total)
        return tag("tr", tag("th", label, scope="row"), *(tag("td", cell) for cell in cells))

    head = (tag("th", text, scope="col") for text in ("", say("Squared error"), say("Penalty"), say("Cost")))
    rows = (row(label, cost) for label, cost in costs.items())
    return tag("table", tag("tr", *head), *rows, style="text-align:right;margin-top:0.8em")


def best_place(board: Board) -> Html:
    start, reg = arrangement(board), board.number("reg")
    solve = _solve_for_ana(start, reg)
    best = float(solve.after[0]), float(solve.after[1])
    span = span_of(np.array([best, _solve_for_ana(start, 0).after]))
    own = board.of(board.chapter, {"ana": Dial(start[0][ROW], *span, 0.05)})  # she begins where the reader left her
    place, picture = own.point("ana"), plane(say("Ana, her best place, and the films that she rated"), span)
    points = [best, *solve.fixed]
    looks = [Look(say("Best place"), palette.WHAT, "diamond"), *(LOOKS[PEOPLE + n] for n in solve.partners)]
    on_ana, *offsets = name_dots(picture, [place, *points], [LOOKS[ROW], *looks])
    picture.line((0, 0), place, palette.USER, 2, follows=own.name("ana"))
    for n, (point, look, offset) in enumerate(zip(points, looks, offsets, strict=True)):
        picture.dot(point, look.color, look.shape, 5 if n else 9, hollow=not n)
        picture.text(point, look.name, *offset, color=look.color, css="" if n else "bold")
    picture.handle(own, "ana", ANA, palette.USER, label=ANA, label_at=on_ana)

    here, there = (_cost_to_ana(_with_ana_at(start, at), reg) for at in (place, best))
    extra = round(here.objective, 2) - round(there.objective, 2)
    words = [
        say("Your place costs {extra} more than the best.", extra=fixed(extra))
        if extra > 0
        else say("✓ You have matched the lowest cost. No place does better."),
        say("The best place is {length} from (0, 0).", length=fixed(math.hypot(*best))),
    ]
    numbers = tag(
        "div",
        _plane.error_table(_plane.as_placed(_with_ana_at(start, place)), rows=[ROW]),
        _costs({say("Yours"): here, say("Best"): there}),
        controls(board.slider("reg", f"λ = {exact(reg)}")),
    )
    return join(side_by_side(picture.html, numbers), readout(joined(words)))


def _map(run: Replay, solves: int) -> Html:
    """The dots whose turn it was last are filled, and those that have moved in that turn show from where."""
    span = span_of(np.vstack([rows for factors in run.checkpoints.values() for rows in (factors.P, factors.Q)]))
    picture = plane(say("The people and the films, as ALS moves them"), span)
    step, latest = divmod(solves - 1, DOTS) if solves else (0, -1)
    before, now = (np.vstack(run.factors_at(at)[:2]) for at in (Moment(step), _moment(solves)))
    turn = range(PEOPLE) if latest < PEOPLE else range(PEOPLE, DOTS)
    for n in range(turn.start, latest + 1):
        picture.arrow(before[n], now[n], palette.ACCENT if n == latest else palette.MEAN, 3 if n == latest else 1)
    offsets = name_dots(picture, now, LOOKS)
    for n, look in enumerate(LOOKS):
        picture.dot(now[n], look.color, look.shape, 5.5, hollow=n not in turn)
    for n, look in enumerate(LOOKS):
        picture.text(now[n], look.name, *offsets[n], color=look.color, css="bold" * (n == latest))
    return picture.html


def _descent(objectives: list[float], solves: int, loss: Loss) -> Html:
    """The axis covers only the fall, or a good map's would look flat."""
    steps, fall = max(math.ceil(solves / DOTS), 2), objectives[0] - objectives[-1]
    stride = next((size for size in (0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 200) if fall < 4 * size), 1000)
    ticks = stride * np.arange(objectives[-1] // stride, objectives[0] // stride + 2)
    picture = Picture(say("J after each solve"), (0, steps), (ticks[0], ticks[-1]), 240, margins=(52, 12, 38, 44))
    picture.x_axis(range(0, steps + 1, math.ceil(steps / 5)), say("Iterations"))
    picture.y_axis(ticks)
    picture.path([(n / DOTS, objectives[n]) for n in range(solves + 1)], palette.WARNING, 2.5)
    picture.dot((solves / DOTS, objectives[solves]), palette.WARNING)
    error, penalty, total = _written(loss)
    parts = say("squared error {error} + penalty {penalty}", error=error, penalty=penalty)
    picture.text((0, ticks[-1]), f"J = {total}", dy=-38, anchor="start", css="large")
    picture.text((0, ticks[-1]), parts, dy=-18, anchor="start")
    return picture.html


def _story(start: Arrangement, solves: int) -> str:
    objectives, converged = _objectives(start), _run(start).converged_at
    if not solves:
        return say("This is the map as you left it. The films are frozen, and the people go first.")
    if solves == LAST:
        values = {"first": fixed(objectives[0]), "last": fixed(objectives[-1])}
        fell = say("In all, J went from {first} to {last}.", **values)
        if converged is None:
            return joined([fell, say("It has not quite converged yet.")])
        settled = say_count(
            "It had converged after {count} iteration.", "It had converged after {count} iterations.", converged
        )
        lower = _objectives(FIRST)[-1]
        stuck = say("But it is stuck: from another map, J gets down to {lower}.", lower=fixed(lower))
        return joined([fell, settled, *[stuck] * (objectives[-1] > lower + 0.1)])
    name, before, after = LOOKS[(solves - 1) % DOTS].name, fixed(objectives[solves - 1]), fixed(objectives[solves])
    if before == after:
        return say("Solving for {name} left J at {after}.", name=name, after=after)
    return say("Solving for {name} took J from {before} to {after}.", name=name, before=before, after=after)


def solves(board: Board) -> Html:
    start, done = arrangement(board), board.whole("solves")
    run, upcoming = _run(start), done % DOTS
    is_people = upcoming < PEOPLE
    rest = say("Finish the people's turn") if is_people else say("Finish the films' turn")
    onward = [
        (say("Next solve"), board.change(by={"solves": 1}), "main"),
        (rest, board.change({"solves": done - upcoming + (PEOPLE if is_people else DOTS)}), ""),
        (say("Run to the end"), board.change({"solves": LAST}), ""),
    ]
    spent = {"aria-disabled": "true", "style": "opacity:0.4;cursor:default"}
    buttons = (tag("button", label, css=css, **(change if done < LAST else spent)) for label, change, css in onward)
    model = run.model_at(_moment(done))
    answer = say(
        "The prediction for {user} and {item} is {prediction}.",
        user=ANA,
        item=THE_MATRIX,
        prediction=strong(fixed(model.explain_cell(ROW, COLUMN).prediction), palette.ACCENT),
    )
    return join(
        side_by_side(_map(run, done), _descent(_objectives(start), done, run.training.loss(model.factors))),
        controls(*buttons, board.reset(say("Back to my map"), "solves")),
        readout(_story(start, done), " ", answer),
    )


CHAPTER = Chapter(
    "turns",
    8,
    facts,
    {"best_place": best_place, "solves": solves},
    lambda board: scene("factors", start=arrangement(board), moment=_moment(board.whole("solves")), stride="update"),
    {"ana": Dial(FIRST[0][ROW], _plane.LEAST, _plane.MOST, 0.05), "reg": Dial(SPEC.reg, 0, 10, 0.5)}
    | {"solves": Dial(0, 0, LAST)},
    lambda: (say("Factors, by ALS"), _answer()),
)
