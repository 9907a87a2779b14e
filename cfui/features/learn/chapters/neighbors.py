"""Chapter 4: `what` is the weighted average of the peers' deviations, the point at which they balance."""

from typing import Any

from cfcore import KNN
from cfcore.messages import say
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters._peers import (
    balance,
    facts_of,
    for_ana,
    lean,
    pivot_dial,
    ranking,
    tipping,
)
from cfui.features.learn.club import CLUB, scene
from cfui.markup import Html, join
from cfui.numbers import fixed, signed
from cfui.runtime.fitting import fitted

FIRST_K = 2  # the two whose taste is like Ana's
OTHERS = len(CLUB.users) - 1


def facts() -> dict[str, Any]:
    model = fitted(KNN(k=FIRST_K), CLUB)
    return facts_of(for_ana()) | {
        "without_eunji": for_ana(OTHERS - 1).prediction,
        "what_without_eunji": for_ana(OTHERS - 1).terms["what"],
        "with_eunji": for_ana(OTHERS).prediction,
        "first_k": FIRST_K,
        "fallback": model.explain("Dev", "Up").prediction,
        "too_low": model.explain("Ben", "Titanic").prediction,
        "clipped": model.predict(["Ben"], ["Titanic"])[0],
    }


def two_friends(board: Board) -> Html:
    why = for_ana(FIRST_K)
    level = say("Level! They balance at {what}.", what=strong(signed(why.terms["what"], 3), palette.WHAT))
    distance = lean(board, why)
    return join(balance(board, why), readout(tipping(distance) if distance else level))


def more_neighbors(board: Board) -> Html:
    why = for_ana(board.whole("k"))
    answer = say(
        "With k = {k} the balance point is {what}, and the prediction is {prediction}.",
        k=why.spec.k,
        what=strong(signed(why.terms["what"], 3), palette.WHAT),
        prediction=strong(fixed(why.prediction)),
    )
    return join(
        controls(board.choice("k", "k", range(1, OTHERS + 1))),
        side_by_side(ranking(why), balance(board, why, by_itself=True)),
        readout(answer),
    )


CHAPTER = Chapter(
    "neighbors",
    4,
    facts,
    {"two_friends": two_friends, "more_neighbors": more_neighbors},
    lambda board: scene("neighbors", knn__k=board.whole("k")),
    {"pivot": pivot_dial(-2, 2), "k": Dial(FIRST_K, 1, OTHERS)},
    lambda: (say("Similar people"), for_ana().prediction),
)
