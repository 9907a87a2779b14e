"""Chapter 2: people differ in generosity and films in appeal, and `what` is the part that averages leave."""

from typing import Any

from cfcore import Baseline
from cfcore.messages import say
from cfui import palette
from cfui.features.learn.board import Board, Dial, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import CLUB, COLUMN, QUESTION, ROW, matrix, scene
from cfui.features.learn.picture import Picture
from cfui.markup import Html, join
from cfui.numbers import exact, fixed, signed

MODEL = Baseline().fit(CLUB)


def facts() -> dict[str, Any]:
    why, dune = MODEL.explain(*QUESTION), MODEL.explain("Ana", "Dune")
    rated = CLUB.to_matrix()[ROW, CLUB.item_index["Dune"]]
    return {
        "count": len(CLUB),
        "total": int(CLUB.values.sum()),
        "mean": CLUB.mean,
        "ana_mean": CLUB.user_means[ROW],
        "ana_bias": why.terms["β_u"],
        "film_mean": CLUB.item_means[COLUMN],
        "film_bias": why.terms["β_i"],
        "baseline": why.prediction,
        "dune_baseline": dune.prediction,
        "dune_rating": int(rated),
        "dune_what": rated - dune.prediction,
    }


def _cell(board: Board) -> tuple[int, int]:
    return board.whole("user"), board.whole("item")


def arrows(board: Board) -> Html:
    row, column = _cell(board)
    why, position = MODEL.explain_cell(row, column), CLUB.find(row, column)
    mean, user_bias, item_bias = why.terms.values()
    steps = [
        (say("the overall average"), mean, palette.MEAN),
        (CLUB.users[row], user_bias, palette.USER),
        (CLUB.items[column], item_bias, palette.ITEM),
    ]
    picture = Picture(
        say("Three arrows, end to end on the rating scale"), (0, 5.3), (2.6, -0.7), 220, margins=(4, 12, 40, 12)
    )
    picture.x_axis(range(6), say("Stars"))
    end = 0.0
    for n, (label, length, color) in enumerate(steps):
        picture.line((end, n - 1 if n else n), (end, n), color, 1, dashed=True)
        picture.arrow((end, n), (end + length, n), color, 5)
        text = join(label, " ", signed(length, 3) if n else fixed(length, 3))
        at, dx, dy, anchor = (min(end, end + length), -10, 0, "end") if n else (length / 2, 0, -16, "middle")
        picture.text((at, n), text, dx, dy, anchor, color, "bold")
        end += length
    picture.line((end, len(steps) - 1), (end, 2.6), dashed=True)
    picture.dot((end, 2.6), size=5)
    names = {"user": CLUB.users[row], "item": CLUB.items[column], "baseline": strong(fixed(why.prediction))}
    words = say("For {user} and {item}, averages say {baseline}.", **names)
    real = "" if position is None else say("The real rating is {rating}.", rating=strong(exact(CLUB.values[position])))
    table = matrix(
        looks=lambda r, c: "asked" if (r, c) == (row, column) else "" if r == row or c == column else "dim",
        clicks=lambda r, c: board.change({"user": r, "item": c}),
    )
    return join(side_by_side(table, picture.html), readout(words, " ", real))


def leftovers(board: Board) -> Html:
    columns, (estimates, _) = CLUB.columns[CLUB.span(ROW)], MODEL.estimate_all()
    picture = Picture(
        say("Ana's ratings against her baselines"), (0.6, 5.4), (len(columns) - 0.5, -0.5), 220, margins=(4, 12, 40, 74)
    )
    picture.x_axis(range(1, 6), say("Stars"))
    for n, (column, rating) in enumerate(zip(columns, CLUB.values[CLUB.span(ROW)], strict=True)):
        baseline = estimates[ROW, column]
        picture.text((0.6, n), CLUB.items[column], dx=-4, anchor="end")
        picture.arrow((baseline, n), (rating, n), palette.WHAT, 4)
        picture.dot((baseline, n), palette.MEAN, hollow=True)
        side = 1 if rating < baseline else -1
        picture.text(
            (baseline, n),
            signed(rating - baseline),
            dx=10 * side,
            anchor="start" if side > 0 else "end",
            color=palette.WHAT,
            css="bold",
        )
    return picture.html


CHAPTER = Chapter(
    "averages",
    2,
    facts,
    {"arrows": arrows, "leftovers": leftovers},
    lambda board: scene("baseline", cell=_cell(board)),
    {"user": Dial(ROW, 0, CLUB.shape[0] - 1), "item": Dial(COLUMN, 0, CLUB.shape[1] - 1)},
    lambda: (say("Averages"), MODEL.explain(*QUESTION).prediction),
)
