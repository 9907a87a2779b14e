"""Chapter 9: one rating, one small step; and the learning rate, which sets how small."""

from itertools import pairwise
from typing import Any

import numpy as np

from cfcore.arrays import Matrix, Vector
from cfcore.messages import say
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters import _hill as hill
from cfui.features.learn.club import ANA, CLUB, QUESTION, scene
from cfui.features.learn.picture import INK, Picture
from cfui.markup import Html, join, tag
from cfui.numbers import exact, fixed

LOW, HIGH = -1, 4  # the map's edges
DUNE = CLUB.item_index["Dune"]
STEP_RATE = 0.1  # of the first figure
RATES = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.5, 0.7)
TOO_FAST = 0.3  # for the whole club
LEVELS = range(60, 261, 20)
NEAR = 3  # a J within this of the lowest is at the bottom
START = (-0.5, 0.3)


def _prediction() -> float:
    return hill.run().model_at(hill.run().end).explain(*QUESTION).prediction


def facts() -> dict[str, Any]:
    update, run = hill.step(START, DUNE, STEP_RATE), hill.run()
    return {
        "count": len(CLUB),
        "rated": len(hill.FILMS),
        "walk_epochs": hill.EPOCHS,
        "step_rate": STEP_RATE,
        "reg": hill.SPEC.reg,
        "rating": int(update.rating),
        "predicted": update.predicted,
        "error": update.error,
        "p": update.before.P[0].tolist(),
        "q": update.before.Q[0].tolist(),
        "new_p": update.after.P[0].tolist(),
        "rate": hill.SPEC.learning_rate,
        "epochs": run.end.step,
        "first_loss": run.losses[0].objective,
        "last_loss": run.losses[-1].objective,
        "prediction": _prediction(),
        "too_fast": TOO_FAST,
        "diverges_in": hill.run(TOO_FAST).end.step + 1,
    }


def _on_the_map(start: Vector, end: Vector) -> tuple[Vector, Vector] | None:
    """The part of a straight stretch that lies within the map's edges."""
    with np.errstate(all="ignore"):
        crossings = (np.array([[LOW], [HIGH]]) - start) / (end - start)
    enters, leaves = max(0, *crossings.min(axis=0)), min(1, *crossings.max(axis=0))
    return (start + enters * (end - start), start + leaves * (end - start)) if enters < leaves else None


def _map(board: Board, dial: str, description: str) -> Picture:
    picture = Picture(description, (LOW, HIGH), (LOW, HIGH), 338)
    for level in LEVELS:  # their tints add up toward the bottom
        tint = f"color-mix(in srgb, {palette.USER} 2.5%, transparent)"
        picture.path(hill.contour(level).clip(LOW, HIGH), palette.MEAN, 0.6, fill=tint)
    for tick in range(LOW, HIGH + 1):  # no grid: it would be taken for contours
        picture.text((tick, LOW), exact(tick), dy=12, css="soft")
        picture.text((LOW, tick), exact(tick), dx=-8, anchor="end", css="soft")
    picture.text(((LOW + HIGH) / 2, LOW), say("Ana's first factor"), dy=30, css="soft")
    picture.text((LOW, (LOW + HIGH) / 2), say("Ana's second factor"), dx=-31, css="soft", turn=-90)
    for level in LEVELS[1:7:2]:
        picture.text(max(hill.contour(level), key=min), level, css="soft")
    picture.handle(board, dial, say("Where Ana starts"), palette.USER, label=ANA, label_at=(0, 22))
    return picture


def _mark_the_bottom(picture: Picture) -> None:
    picture.text(hill.bottom().after, "×", css="large")


def _close_up(moves: dict[int, Vector], chosen: int) -> Picture:
    """Near the bottom the steps are so short that Ana's dot hides them."""
    times = 1.7 / np.linalg.norm(list(moves.values()), axis=1).max()
    title = say("The same steps, zoomed to fit")
    picture = Picture(title, (-3, 3), (-2, 2), 240, margins=(14, 0, 0, 0))
    picture.text((0, 2), title, dy=-8, css="soft")
    for move in moves.values():
        picture.arrow((0, 0), times * move, palette.MEAN, 1.5)
    tip = times * moves[chosen]
    picture.arrow((0, 0), tip, palette.ITEM, 4)
    picture.dot((0, 0), palette.USER)
    anchor, dx = ("start", 8) if tip[0] > 0 else ("end", -8)
    picture.text(tip, CLUB.items[chosen], dx, -6 * np.sign(tip[1]), anchor, palette.ITEM, "bold")
    return picture


def one_step(board: Board) -> Html:
    place, chosen = board.point("place"), hill.FILMS[board.whole("film")]
    picture = _map(board, "place", say("The contours of the loss, and the step that one of Ana's ratings asks for"))
    updates = {column: hill.step(place, column, STEP_RATE) for column in hill.FILMS}
    update, moves = updates[chosen], {column: each.after.P[0] - place for column, each in updates.items()}
    after, shows_all = update.after.P[0], board.whole("all_steps")
    _mark_the_bottom(picture)
    for move in moves.values() if shows_all else ():
        picture.arrow(place, move + place, palette.MEAN, 1.5)
    picture.arrow(place, after, palette.ITEM, 4)

    error = say(
        "Ana gave {item} {rating}. From here the prediction is {predicted}, so the error is {error}.",
        item=CLUB.items[chosen],
        rating=exact(update.rating),
        predicted=fixed(update.predicted),
        error=strong(fixed(update.error)),
    )
    old, new = hill.height(place), hill.height(tuple(after))
    heights = {"before": fixed(old), "after": fixed(new)}
    if heights["before"] == heights["after"]:
        effect = say("This step leaves J at about {loss}.", loss=heights["after"])
    elif new < old:
        effect = say("This step goes downhill: J falls from {before} to {after}.", **heights)
    else:
        effect = say("This step goes uphill: J rises from {before} to {after}.", **heights)
    films = board.choice("film", say("Step for"), [CLUB.items[column] for column in hill.FILMS])
    switch = board.switch("all_steps", say("Show every film's step"))
    close_up = _close_up(moves, chosen).html if shows_all else ""
    return side_by_side(
        tag("div", picture.html, readout(error, " ", effect)), tag("div", controls(films, switch), close_up)
    )


def _verdict(places: Matrix, heights: list[float]) -> str:
    """On the last epoch of a walk."""
    last, lowest = slice(-len(hill.FILMS) - 1, None), hill.lowest()
    stride = np.linalg.norm(np.diff(places[last], axis=0), axis=1).max()
    still_to_go = np.linalg.norm(places[-1] - hill.bottom().after)
    ending = say(
        "J ends at {loss}. The lowest possible, at the ×, is {lowest}.",
        loss=strong(fixed(heights[-1], 1)),
        lowest=fixed(lowest, 1),
    )
    if max(heights[last]) < lowest + NEAR:
        return join(say("Ana settles near the bottom."), " ", ending)
    if stride < still_to_go / 3:
        return join(say("Ana crawls, and is still on her way."), " ", ending)
    if max(heights[last]) > 2 * max(heights[: last.start]):
        return say("Ana overshoots by more and more, and flies off the map. J grows without end.")
    return join(say("Ana overshoots, and bounces about."), " ", ending)


def _descent(heights: list[float]) -> Picture:
    top, epochs = 300, np.arange(len(heights)) / len(hill.FILMS)
    picture = Picture(say("The loss after each step"), (0, hill.EPOCHS), (0, top), 200, margins=(14, 16, 40, 48))
    picture.x_axis(range(hill.EPOCHS + 1), say("Epochs"))
    picture.y_axis(range(0, top + 1, 100), say("The loss, J"))
    picture.line((0, hill.lowest()), (hill.EPOCHS, hill.lowest()), palette.MEAN, dashed=True)
    picture.text((hill.EPOCHS, hill.lowest()), say("the bottom"), dy=12, anchor="end", css="soft")
    for start, end in pairwise(zip(epochs, np.minimum(heights, top), strict=True)):
        if min(start[1], end[1]) < top:
            picture.line(start, end, palette.ITEM, 2)
    if max(heights[1:]) > top:
        picture.text((hill.EPOCHS, top), say("off the chart ↑"), dy=-9, anchor="end", color=palette.WARNING)
    return picture


def _rate(board: Board) -> float:
    return RATES[board.whole("rate")]


def many_steps(board: Board) -> Html:
    places, heights = hill.walk(board.point("start"), _rate(board))
    picture = _map(board, "start", say("Ana's path over the contours of the loss"))
    for stretch in filter(None, (_on_the_map(*ends) for ends in pairwise(places))):
        picture.line(*stretch, palette.ITEM)
    for n, place in enumerate(places[1:], 2):
        if place.min() >= LOW and place.max() <= HIGH:
            is_last = n == len(places)
            picture.dot(place, INK if is_last else palette.ITEM, size=5 if is_last else 1.3, hollow=is_last)
    _mark_the_bottom(picture)
    slider = board.slider("rate", say("Learning rate {rate}", rate=strong(fixed(_rate(board), 3))))
    return join(
        controls(slider), side_by_side(picture.html, _descent(heights).html), readout(_verdict(places, heights))
    )


CHAPTER = Chapter(
    "downhill",
    9,
    facts,
    {"step": one_step, "walk": many_steps},
    lambda board: scene("factors", solver="sgd", rotation=hill.ROTATION, stride="update"),
    {
        "place": Dial(START, LOW, HIGH, 0.1),
        "film": Dial(hill.FILMS.index(DUNE), 0, len(hill.FILMS) - 1),
        "all_steps": Dial(0, 0, 1),
        "start": Dial(START, LOW, HIGH, 0.1),
        "rate": Dial(1, 0, len(RATES) - 1),
    },
    lambda: ("SGD", _prediction()),
)
