"""The peer group, and the user- and item-based predictions. The similarities are given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.random import RandomState

from cfcore import KNN, Ratings
from cfcore.arrays import Mask
from cfcore.messages import joined, listing, say
from cfcore.methods.knn.explanation import NeighborExplanation
from cfui.lesson.lesson import Cell
from cfui.methods.knn.steps import neighbor_steps, status_text
from cfui.numbers import fixed
from cfui.practice.exercise import Answers, Ask, Exercise, Unsuitable
from cfui.practice.givens import ratings_table
from cfui.practice.matrices import named, tastes, with_target
from cfui.practice.pencil import Pencil
from cfui.practice.slips import Slip
from cfui.practice.topics.biases import (
    BASELINE,
    UNCLIPPED,
    baseline_by_hand,
    misread_baselines,
    on_scale,
    prediction_steps,
)
from cfui.worked.steps import DECIMALS, Step, Table, columns_table

# Just off round numbers, like the limits in generate.py.
TIE = 0.0020003  # similarities this close may look the same in the table
APART = 0.0200003
WEIGHTY = 0.2000003

RANKING = {
    "user": say(
        "Take the k nearest by signed similarity (never an undefined one), "
        "then keep those with a rating in the target's column."
    ),
    "item": say(
        "Take the k nearest by signed similarity (never an undefined one), "
        "then keep those with a rating in the target's row."
    ),
}


class NeighborExercise(Exercise):
    by: ClassVar[Literal["user", "item"]] = "user"
    needs = say("It needs a blank cell that has a peer, and no tie for the last place among the nearest.")

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        others = len(ratings.users if self.by == "user" else ratings.items) - 1
        self.spec = KNN(by=self.by, k=min(3, max(others - 1, 1)))
        self.why = self.explain()
        self.found = self.why.candidates
        if self.why.fallback or (-np.diff(self.found.similarity)[self.spec.k - 1 : self.spec.k] < TIE).any():
            raise Unsuitable(self.needs)
        self.answers = _answers(self.why)
        self.choices = tuple(self.found.names[n] for n in np.argsort(self.found.positions))
        self.own, self.target = self.names if self.by == "user" else self.names[::-1]

    def explain(self, **switches: Any) -> NeighborExplanation:
        return replace(self.spec, **switches).fit(self.ratings).explain_cell(*self.cell)

    def is_tidy(self) -> bool:
        """No tie and nothing undefined, and one of the nearest has a blank."""
        return bool((-np.diff(self.found.similarity) > APART).all()) and self.found.peer.sum() == self.spec.k - 1

    def givens(self) -> list[Table]:
        rows = [
            (self.found.names[n], fixed(self.found.similarity[n], DECIMALS)) for n in self.found.positions.argsort()
        ]
        header = say("User") if self.by == "user" else say("Item"), say("Pearson with {name}", name=self.own)
        return [ratings_table(self.ratings, target=self.cell), Table(header, rows)]

    def ask_peers(self) -> Ask:
        if self.by == "user":
            keep = say(
                "Of the {k} with the highest similarity, keep those who rated {item}.", k=self.spec.k, item=self.target
            )
        else:
            keep = say(
                "Of the {k} with the highest similarity, keep those that {user} rated.", k=self.spec.k, user=self.target
            )
        hint = joined([keep, say("Nothing takes an empty place.")])
        return Ask("peers", say("The peer group"), (say("Peer group"),), hint, self.choices)

    def peers_text(self) -> str:
        nearest = [name for name, is_near in zip(self.found.names, self.found.nearest, strict=True) if is_near]
        return say(
            "The nearest: {nearest}. Without those that have a blank: {peers}.",
            nearest=listing(nearest),
            peers=listing(self.why.peer_names),
        )


def _chosen(why: NeighborExplanation, marks: Mask) -> Mask:
    """From the order of the ranking to the order of the matrix."""
    return marks[why.candidates.positions.argsort()]


def _answers(why: NeighborExplanation) -> Answers:
    return {
        "nearest": _chosen(why, why.candidates.nearest),
        "peers": _chosen(why, why.candidates.peer),
        "baseline": why.baseline.prediction,
        "what": why.terms["what"],
        "prediction": why.prediction,
    }


class PeerGroup(NeighborExercise):
    title = say("The peer group")
    term = "peer group"
    convention = RANKING["user"]

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        blanks = [(0, 0), (1, 0), (random.randint(2, 6), 1), (random.randint(2, 6), 2)]
        return with_target(random, tastes(random, [1, 1, 1, 0, -1, -1], 5), blanks)

    def question(self) -> str:
        return say("With k = {k}, whose ratings predict how {user} would rate {item}?", k=self.spec.k, **self.who)

    def asks(self) -> list[Ask]:
        hint = say("Sort by similarity, from +1 down to −1. The ratings play no part yet.")
        return [
            Ask("nearest", say("The nearest to {user}", user=self.own), (say("Nearest"),), hint, self.choices),
            self.ask_peers(),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        return {
            Slip.RATERS_FIRST: _answers(self.explain(peers="raters")),
            Slip.BY_MAGNITUDE: _answers(self.explain(negatives="magnitude")),
            Slip.MINUS_ONE_VOTE: {"peers": self.answers["nearest"]},
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        nearest = pencil.chosen("nearest", _chosen(self.why, self.found.nearest))
        return {"peers": nearest & _chosen(self.why, ~np.isnan(self.found.rating))}

    def solution(self) -> list[Step]:
        columns: dict[str, Sequence[str]] = {
            say("User"): self.found.names,
            say("Similarity"): [fixed(value, DECIMALS) for value in self.found.similarity],
            say("Status"): [status_text(self.why, status) for status in self.found.status],
        }
        marks = ["lit" if peer else "dim" for peer in self.found.peer]
        return [Step(say("Rank, then drop the blanks"), self.peers_text(), columns_table(dict(columns), marks=marks))]


class UserBased(NeighborExercise):
    title = say("User-based prediction")
    term = "user-based"
    formula = say(
        "r̂ = μ + βᵤ + βᵢ + what, where the term “what” is the peers' weighted average deviation from their own means."
    )
    convention = joined([formula, RANKING["user"], UNCLIPPED])

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        """Of the three nearest, one is alike, one is opposite and one has a blank: every slip then matters."""
        blanks = [(0, 0), (1, 0), (random.randint(2, 5), 1)]
        ratings, cell = with_target(random, tastes(random, [1, 1, 1, -1, -1], 5), blanks)
        return (ratings, cell) if cls.by == "user" else (named(ratings.to_matrix().T), (cell[1], cell[0]))

    def is_tidy(self) -> bool:
        similarity = self.found.similarity[self.found.peer]
        weighty = min(-similarity.min(), similarity.max(), abs(similarity.sum())) > WEIGHTY
        return super().is_tidy() and weighty and on_scale(self.why.prediction)

    def question(self) -> str:
        return say("Predict how {user} would rate {item}, from the k = {k} nearest users.", k=self.spec.k, **self.who)

    def asks(self) -> list[Ask]:
        rating, mean = ("rᵥᵢ", "r̄ᵥ") if self.by == "user" else ("rᵤⱼ", "r̄ⱼ")
        hint = say(
            "what = Σ sim · ({rating} − {mean}) / Σ|sim| over the peers, "
            "where {mean} is the mean of all of a peer's ratings.",
            rating=rating,
            mean=mean,
        )
        return [
            BASELINE,
            self.ask_peers(),
            Ask("what", say("The peers' weighted average deviation"), ("what",), hint),
            Ask("prediction", say("The prediction"), ("r̂",), "r̂ = b + what."),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        why, found = self.why, self.found
        means = (self.ratings.user_means if self.by == "user" else self.ratings.item_means)[found.positions]

        def with_what(what: float) -> Answers:
            return {"what": what, "prediction": why.baseline.prediction + what}

        def blank_votes(value: float) -> Answers:  # the similarities are given, so only the vote changes
            votes = np.nan_to_num(found.rating, nan=value) - means
            similarity = found.similarity[found.nearest]
            return with_what(similarity @ votes[found.nearest] / np.abs(similarity).sum())

        return {
            **{slip: {"baseline": b.prediction} for slip, b in misread_baselines(self.ratings, self.cell).items()},
            Slip.MINUS_ONE_VOTE: {**blank_votes(-1), "peers": self.answers["nearest"]},
            Slip.ZERO_VOTE: {**blank_votes(0), "peers": self.answers["nearest"]},
            Slip.RATERS_FIRST: _answers(self.explain(peers="raters")),
            Slip.NO_ABSOLUTE: with_what(why.weighted_sum / found.similarity[found.peer].sum()),
            Slip.NO_MEAN: {"prediction": why.terms["what"]},
            Slip.ONE_BIAS: {"prediction": self.explain(formula="mean").prediction},
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        found, baseline = self.found, baseline_by_hand(self.why.baseline, pencil)["baseline"]
        peer = pencil.chosen("peers", _chosen(self.why, found.peer))[found.positions.argsort().argsort()]
        means = (self.ratings.user_means if self.by == "user" else self.ratings.item_means)[found.positions]
        printed = np.array([[float(f"{value + 1e-11:.{DECIMALS}f}") for value in found.similarity[peer]]])
        similarity = pencil(printed)
        deviation = pencil.maybe(found.rating[peer] - pencil(means[peer]))
        size = pencil.detour(np.abs(similarity).sum(axis=1, keepdims=True), lambda: pencil.total(np.abs(printed)))
        weights = pencil(similarity / size)
        what = pencil.detour(
            pencil.either(pencil.total(similarity * deviation) / size, pencil.total(weights * deviation)),
            lambda: pencil.total(similarity * deviation) / size,
            lambda: pencil.total(pencil(similarity * deviation) / size),
        )
        prediction = pencil.answer("baseline", baseline) + pencil.answer("what", pencil(what))
        return {"baseline": baseline, "what": what, "prediction": prediction}

    def solution(self) -> list[Step]:
        """The lesson's solution, less its pointers to other pages."""
        choosing = neighbor_steps(self.why)[0]
        steps = prediction_steps(self.why, self.ratings, self.names)
        return [replace(step, text=self.peers_text()) if step == choosing else step for step in steps]


class ItemBased(UserBased):
    by = "item"
    title = say("Item-based prediction")
    convention = joined([UserBased.formula, say("The peers are items."), RANKING["item"], UNCLIPPED])

    def question(self) -> str:
        return say("Predict how {user} would rate {item}, from the k = {k} nearest items.", k=self.spec.k, **self.who)
