"""The similarity of two users: Pearson, cosine, and the two discounts. Here `cell` is the pair of rows."""

from abc import abstractmethod
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import RandomState

from cfcore import KNN, Ratings, Similarity
from cfcore.arrays import Matrix
from cfcore.messages import joined, say
from cfcore.methods.knn.pair import PairWorking
from cfcore.methods.knn.similarity import importance_weights
from cfui.lesson.lesson import Cell
from cfui.methods.knn.pair import pair_steps
from cfui.practice.exercise import Answers, Ask, Exercise, Unsuitable
from cfui.practice.givens import ratings_table
from cfui.practice.matrices import shuffled, stars
from cfui.practice.pencil import Pencil
from cfui.practice.slips import Slip, filled, misread
from cfui.worked.steps import Step, Table
from cfui.worked.steps import cell as cell_text

PEARSON_RULE = say("Each mean is over all of that user's ratings. The sum and both norms are over the shared items.")
COSINE_RULE = say("The sum is over the shared items. Each norm is over all that the user rated.")
QUOTIENT = Ask("similarity", say("The similarity"), ("sim",), "sim = Σxy / (‖x‖ · ‖y‖).")


class PairExercise(Exercise):
    needs = say("It needs two users who share at least two items, with a similarity that is defined.")

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.similarity = self.choose_similarity(random)
        self.pair = self.work(ratings)
        if self.pair.undefined or len(self.pair.shared) < 2:
            raise Unsuitable(self.needs)
        self.answers = _answers(self.pair)

    @abstractmethod
    def choose_similarity(self, random: RandomState) -> Similarity: ...

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        blanks = [(0, 0), (1, 1), (1, 2)][: random.randint(2, 4)]
        return shuffled(random, stars(random, 2, 6), blanks)[0], (0, 1)

    @classmethod
    def cells(cls, ratings: Ratings) -> list[Cell]:
        return list(combinations(range(len(ratings.users)), 2))

    @property
    def names(self) -> tuple[str, str]:
        return self.ratings.users[self.cell[0]], self.ratings.users[self.cell[1]]

    @property
    def who(self) -> dict[str, str]:
        return {"user": self.names[0], "other_user": self.names[1]}

    def work(self, ratings: Ratings, **switches: Any) -> PairWorking:
        return KNN(similarity=replace(self.similarity, **switches)).fit(ratings).explain_similarity(*self.names)

    def variant(self, ratings: Ratings | None = None, **switches: Any) -> Answers:
        return _answers(self.work(self.ratings if ratings is None else ratings, **switches))

    def is_tidy(self) -> bool:
        """Near 0, every slip gives about the same answer."""
        return abs(self.pair.quotient) > 0.4000003

    def givens(self) -> list[Table]:
        return [ratings_table(self.ratings, lit=self.cell if len(self.ratings.users) > 2 else ())]

    def by_hand(self, pencil: Pencil) -> Answers:
        rows, shared = self.ratings.to_matrix()[list(self.cell)], self.pair.shared
        weights = self.weights_by_hand(pencil)
        means = pencil.answer("means", pencil([self.pair.own.centers[0], self.pair.other.centers[0]]))
        x, y = (np.nan_to_num(row * weights - means[:, [n]]) for n, row in enumerate(rows))
        x, y = np.hsplit(pencil(np.hstack([x, y])), 2)
        over = slice(None) if self.similarity.norms_over_all else shared
        products, squares = x * y, [x**2, y**2]
        if self.similarity.importance:  # or square w once, and multiply the plain ratings by that
            (a, b), squared = np.nan_to_num(rows), pencil.fragile(weights**2)
            terms = pencil.detour(
                np.hstack([products, *squares]), lambda: np.hstack([squared * a * b, squared * a * a, squared * b * b])
            )
            products, *squares = np.hsplit(terms, 3)
        dot = pencil.answer("dot", pencil.total(products[:, shared]))
        sums = np.hstack([pencil.total(each[:, over]) for each in squares])
        norms = pencil.answer("norms", pencil(np.sqrt(sums)))
        first, second = np.hsplit(norms, 2)
        quotient = pencil.detour(
            pencil(dot / pencil(first * second)),
            lambda: dot / pencil(np.sqrt(pencil(sums.prod(axis=1, keepdims=True)))),
            lambda: pencil(dot / first) / second,
            lambda: pencil(dot / second) / first,
            lambda: pencil.total((pencil(x / first) * pencil(y / second))[:, shared]),  # unit vectors first
        )
        return {
            "weight": weights[:, shared[[self.pair.importance.argmax()]]],
            "dot": dot,
            "norms": norms,
            "quotient": quotient,
            "similarity": self.discount_by_hand(pencil, quotient),
        }

    def weights_by_hand(self, pencil: Pencil) -> Matrix:
        return np.ones((1, len(self.ratings.items)))

    def discount_by_hand(self, pencil: Pencil, quotient: Matrix) -> Matrix:
        return quotient

    def solution(self) -> list[Step]:
        return pair_steps(KNN(similarity=self.similarity), self.pair)


def _answers(pair: PairWorking) -> Answers:
    return {
        "overlap": len(pair.shared),
        "weight": pair.importance.max(),
        "means": [pair.own.centers[0], pair.other.centers[0]],
        "dot": pair.dot,
        "norms": [pair.own.norm, pair.other.norm],
        "quotient": pair.quotient,
        "similarity": pair.similarity,
    }


def _norms(hint: str) -> Ask:
    return Ask("norms", say("The two norms"), ("‖x‖", "‖y‖"), hint)


class Pearson(PairExercise):
    title = say("Pearson")
    term = "pearson"
    convention = PEARSON_RULE

    def choose_similarity(self, random: RandomState) -> Similarity:
        return Similarity("pearson")

    def question(self) -> str:
        return say("Find the Pearson correlation of {user} (x) and {other_user} (y).", **self.who)

    def asks(self) -> list[Ask]:
        return [
            Ask(
                "means",
                say("The means of {user} (u) and of {other_user} (v)", **self.who),
                ("r̄ᵤ", "r̄ᵥ"),
                say("Average all of each user's ratings, shared or not."),
            ),
            Ask(
                "dot",
                say("The sum of products"),
                ("Σxy",),
                say(
                    "For each item that both rated, x and y are the ratings minus their user's mean. "
                    "Multiply, and add up."
                ),
            ),
            _norms(say("‖x‖ = √(Σx²), with the same x as in the sum of products.")),
            QUOTIENT,
        ]

    def slipped(self) -> dict[Slip, Answers]:
        return {
            **{slip: self.variant(data) for slip, data in misread(self.ratings).items()},
            Slip.SHARED_MEANS: self.variant(measure="pearson_shared"),
            Slip.WHOLE_NORMS: self.variant(norms="all"),
        }


class Significance(Pearson):
    title = say("Discounted similarity")
    term = "discounted similarity"
    convention = joined([PEARSON_RULE, say("The discount is min(|S|, β)/β, where S is the shared items.")])

    def choose_similarity(self, random: RandomState) -> Similarity:
        return Similarity("pearson", significance=int(random.randint(5, 9)))

    def question(self) -> str:
        find = say("Find the discounted Pearson correlation of {user} (x) and {other_user} (y).", **self.who)
        return joined([find, say("Use β = {beta}.", beta=self.similarity.significance)])

    def asks(self) -> list[Ask]:
        return [
            Ask(
                "overlap",
                say("The number of shared items"),
                ("|S|",),
                say("Count the columns in which both have a rating."),
            ),
            Ask(
                "quotient",
                say("Pearson, before the discount"),
                ("sim",),
                say("Subtract each user's mean to get x and y. Then sim = Σxy / (√Σx² · √Σy²), over the shared items."),
            ),
            Ask("similarity", say("After the discount"), ("sim′",), say("Multiply by min(|S|, β), and divide by β.")),
        ]

    def discount_by_hand(self, pencil: Pencil, quotient: Matrix) -> Matrix:
        beta, quotient = float(self.similarity.significance or 0), pencil.answer("quotient", quotient)
        overlap = np.minimum(pencil.answer("overlap", len(self.pair.shared)), beta)
        return pencil.detour(
            quotient * pencil(overlap / beta),
            lambda: pencil(quotient * overlap) / beta,
            lambda: pencil(quotient / beta) * overlap,
        )

    def slipped(self) -> dict[Slip, Answers]:
        slips = super().slipped()
        del slips[Slip.WHOLE_NORMS]  # the discount leaves too little of its difference to tell it apart
        return {**slips, Slip.NO_DISCOUNT: self.variant(significance=None)}


class Cosine(PairExercise):
    title = say("Cosine")
    term = "cosine"
    convention = joined([say("Nothing is subtracted from the ratings."), COSINE_RULE])

    def choose_similarity(self, random: RandomState) -> Similarity:
        return Similarity("cosine")

    def question(self) -> str:
        return say("Find the cosine similarity of {user} (x) and {other_user} (y).", **self.who)

    def asks(self) -> list[Ask]:
        return [
            Ask(
                "dot",
                say("The sum of products"),
                ("Σxy",),
                say("Multiply the two ratings of each shared item, and add up."),
            ),
            _norms(say("‖x‖ = √(Σx²), over all of that user's ratings, shared or not.")),
            QUOTIENT,
        ]

    def slipped(self) -> dict[Slip, Answers]:
        return {  # 0 for a blank is no slip here: it gives the right answer
            Slip.MINUS_ONE: self.variant(filled(self.ratings, -1)),
            Slip.SHARED_NORMS: self.variant(norms="shared"),
            Slip.CENTERED: self.variant(measure="pearson"),
        }


class Importance(PairExercise):
    title = say("Discounted importance")
    term = "discounted importance"
    convention = joined(
        [
            say("Multiply each column by w = ln(M/m), for M users of whom m rated the item. Then take the cosine."),
            COSINE_RULE,
        ]
    )
    needs = say("It needs two users who share at least two items, one of which somebody has not rated.")
    fragile = Slip.ROUNDED_SQUARE

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        if not self.pair.importance.any():
            raise Unsuitable(self.needs)

    def choose_similarity(self, random: RandomState) -> Similarity:
        return Similarity("cosine", importance="ratings")

    def question(self) -> str:
        return say("Find the importance-weighted cosine similarity of {user} (x) and {other_user} (y).", **self.who)

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        blanks = [(2, 0), (3, 0), (2, 1), (1, 2), *[(3, 2)] * random.randint(2)]
        ratings, rows, _ = shuffled(random, stars(random, 4, 4), blanks)
        return ratings, (rows[0], rows[1])

    def asks(self) -> list[Ask]:
        rarest = self.pair.shared_names[self.pair.importance.argmax()]
        return [
            Ask(
                "weight",
                say("The weight of {item}", item=rarest),
                ("w",),
                say("Divide all users by those who rated it, and take ln."),
            ),
            Ask(
                "dot",
                say("The sum of products, after weighting"),
                ("Σxy",),
                say("x and y are the ratings times their column's w, so each product holds w twice."),
            ),
            _norms(say("‖x‖ = √(Σx²), over all of that user's weighted ratings, shared or not.")),
            QUOTIENT,
        ]

    def weights_by_hand(self, pencil: Pencil) -> Matrix:
        users, counts = len(self.ratings.users), np.maximum(self.ratings.item_counts, 1)
        weights = pencil(np.log(pencil(users / counts)))
        weights = pencil.detour(
            weights, lambda: np.where(counts < users, pencil(np.log(users)) - pencil(np.log(counts)), 0)
        )
        rarest = self.pair.shared[self.pair.importance.argmax()]
        asked = pencil.answer("weight", weights[:, [rarest]])
        alone = np.where(np.arange(len(counts)) == rarest, asked, weights)
        return pencil.detour(alone, lambda: np.where(counts == counts[rarest], asked, weights))

    def slipped(self) -> dict[Slip, Answers]:
        def weighed(ratings: Ratings, scale: float) -> Answers:
            weights = scale * importance_weights(self.ratings)
            data = replace(ratings, values=ratings.values * weights[ratings.columns])
            return {**self.variant(data, importance=None), "weight": scale * self.pair.importance.max()}

        base_10 = weighed(self.ratings, 1 / np.log(10))
        return {
            Slip.NO_DISCOUNT: self.variant(importance=None),
            Slip.MINUS_ONE: weighed(filled(self.ratings, -1), 1),
            Slip.SHARED_NORMS: self.variant(norms="shared"),
            Slip.LOG_10: {key: base_10[key] for key in ("weight", "dot", "norms")},  # the base cancels in the end
        }

    def solution(self) -> list[Step]:
        weighing, *rest = super().solution()
        columns = zip(self.ratings.items, self.ratings.item_counts, importance_weights(self.ratings), strict=True)
        # The norms need the weights of the items that are not shared, too.
        rows = [(item, str(count), cell_text(weight)) for item, count, weight in columns if count]
        return [replace(weighing, table=Table((say("Item"), say("Ratings"), say("Weight w")), rows)), *rest]
