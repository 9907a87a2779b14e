"""Chapter 5: few shared films say little, and so do hits that everyone saw."""

from dataclasses import replace
from typing import Any

import numpy as np

from cfcore import KNN, Similarity
from cfcore.messages import say, say_count
from cfcore.methods.knn.explanation import Candidates, NeighborExplanation
from cfcore.methods.knn.similarity import importance_weights
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import ANA, CLUB, QUESTION, scene
from cfui.features.learn.picture import INK, Picture
from cfui.markup import Html, join, tag
from cfui.numbers import fixed
from cfui.runtime.fitting import fitted

USUAL_THRESHOLD = 5
DISCOUNTED = Similarity(significance=USUAL_THRESHOLD)
COSINES = Similarity("cosine"), Similarity("cosine", importance="ratings")  # with the weights off, and on
ROW_HEIGHT = 42


def _why(similarity: Similarity) -> NeighborExplanation:
    return fitted(KNN(similarity=similarity), CLUB).explain(*QUESTION)


def _pearson(board: Board) -> Similarity:
    return Similarity(significance=board.whole("threshold"))


def facts() -> dict[str, Any]:
    model, weights = fitted(KNN(similarity=DISCOUNTED), CLUB), importance_weights(CLUB)
    ben, chloe = (model.explain_similarity(ANA, other) for other in ("Ben", "Chloe"))
    up, bens = CLUB.item_index["Up"], CLUB.span(CLUB.user_index["Ben"])
    weighted, seen = fitted(KNN(similarity=COSINES[1]), CLUB).explain_similarity(ANA, "Ben"), CLUB.columns[bens]
    films = [CLUB.items[column] for column in seen]
    return {
        "threshold": USUAL_THRESHOLD,
        "ben": ben.quotient,
        "ben_shared": len(ben.shared),
        "ben_discounted": ben.similarity,
        "chloe": chloe.quotient,
        "chloe_shared": len(chloe.shared),
        "before": _why(Similarity()).prediction,
        "after": _why(DISCOUNTED).prediction,
        "people": len(CLUB.users),
        "up_raters": int(CLUB.item_counts[up]),
        "up_weight": weights[up],
        "bens": list(zip(films, CLUB.values[bens], weights[seen], weighted.other.whole_row, strict=True)),
        "ben_weighted": weighted.similarity,
    }


def _ranking(others: Candidates, lowest: int, title: str) -> Html:
    """The rows keep the club's order in the document, so that each can glide to its new place."""
    count, description = len(others.names), say("The others, from most like Ana to least")
    picture = Picture(description, (lowest, 1), (count - 0.5, -0.5), ROW_HEIGHT * count + 44, margins=(4, 50, 40, 92))
    picture.x_axis(np.arange(lowest, 1.1, 0.5), title)
    picture.line((0, -0.5), (0, count - 0.5), palette.MEAN, 1)
    rows = []
    for place in np.argsort(others.positions).tolist():
        similarity, row = others.similarity[place], replace(picture, marks=[])
        shared = say_count("{count} shared film", "{count:,} shared films", int(others.overlap[place]))
        row.text((lowest, 0), others.names[place], dx=-90, dy=-8, anchor="start", css="bold")
        row.text((lowest, 0), shared, dx=-90, dy=8, anchor="start", css="soft")
        row.box((0, -0.2), (similarity, 0.2), palette.USER)
        row.dot((others.undiscounted[place], 0), INK, size=4, hollow=True)
        row.text((1, 0), fixed(similarity), dx=48, anchor="end", css="bold")
        rows.append(tag("g", *row.marks, css="glide", style=f"transform:translateY({place * ROW_HEIGHT}px)"))
    picture.marks += rows
    return picture.html


def overlap(board: Board) -> Html:
    threshold, why = board.whole("threshold"), _why(_pearson(board))
    others = why.candidates
    short_of_it = int((others.overlap < threshold).sum())
    discounted = say_count(
        "{count} person shares fewer, and is discounted.",
        "{count:,} people share fewer, and are discounted.",
        short_of_it,
    )
    result = say(
        "{user} is nearest, and the prediction for The Matrix is {prediction}.",
        user=strong(others.names[0]),
        prediction=strong(fixed(why.prediction)),
    )
    label = say("Shared films needed: {count}", count=strong(threshold))
    return join(
        _ranking(others, -1, say("Pearson similarity to Ana")),
        controls(board.slider("threshold", label)),
        readout(discounted if short_of_it else say("Everyone shares that many, so nobody is discounted."), " ", result),
    )


def _weights(is_on: bool) -> Html:
    weights, people = importance_weights(CLUB) if is_on else np.ones(len(CLUB.items)), len(CLUB.users)
    picture = Picture(say("Each film's weight"), (0, 1), (len(weights) - 0.5, -0.5), 220, margins=(4, 50, 40, 170))
    picture.x_axis((0, 0.5, 1), say("Weight"))
    for n, column in enumerate(np.argsort(CLUB.item_counts, kind="stable")):
        seen = say("{count} of {people} saw it", count=int(CLUB.item_counts[column]), people=people)
        picture.text((0, n), CLUB.items[column], dx=-168, anchor="start", css="bold")
        picture.text((0, n), seen, dx=-8, anchor="end", css="soft")
        picture.box((0, n - 0.28), (weights[column], n + 0.28), palette.ITEM)
        picture.text((1, n), fixed(weights[column]), dx=48, anchor="end")
    return picture.html


def hits(board: Board) -> Html:
    is_on = bool(board.whole("weights"))
    others = _why(COSINES[is_on]).candidates
    nearest = strong(others.names[0])
    words = say("Every film counts the same, and {user} is nearest.", user=nearest)
    if is_on:
        was_first = int(others.undiscounted_place.argmin())
        words = say(
            "Now {user} is nearest. {former} falls from first place to place {place}.",
            user=nearest,
            former=others.names[was_first],
            place=was_first + 1,
        )
    return join(
        side_by_side(_weights(is_on), _ranking(others, 0, say("Cosine similarity to Ana"))),
        controls(board.switch("weights", say("Popular films count less"))),
        readout(words),
    )


CHAPTER = Chapter(
    "evidence",
    5,
    facts,
    {"overlap": overlap, "hits": hits},
    lambda board: scene("neighbors", knn__similarity=_pearson(board) if board.is_set("threshold") else DISCOUNTED),
    {"threshold": Dial(1, 1, 8), "weights": Dial(0, 0, 1)},
    lambda: (say("Discounted"), _why(DISCOUNTED).prediction),
)
