"""What given factors predict: the dot product, and SVD++'s user vector."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.random import RandomState

from cfcore import MF, Ratings
from cfcore.arrays import UNKNOWN
from cfcore.messages import joined, say
from cfcore.methods.factors.model import FactorExplanation
from cfui.lesson.lesson import Cell
from cfui.methods.factors.steps import P_U, Z_U
from cfui.practice.exercise import Answers, Ask, Exercise, Unsuitable
from cfui.practice.givens import factor_label, factors_table, ratings_table
from cfui.practice.matrices import stars, with_target
from cfui.practice.pencil import Pencil
from cfui.practice.slips import Slip, filled, misread
from cfui.practice.topics.biases import BASELINE, UNCLIPPED, Biases, baseline_by_hand, on_scale, prediction_steps
from cfui.worked.steps import Step, Table, brief, columns_table, equation, fraction, vector

FACTORS = 2
TENTHS = np.array([n for n in range(-12, 19) if abs(n) > 2])  # easy to multiply, and none too small to matter


class FactorExercise(Exercise):
    """The factors are made up, in tenths: trained ones would be tedious to multiply."""

    spec: MF

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.P, self.Q = (random.choice(TENTHS, (count, FACTORS)) / 10 for count in ratings.shape)

    @classmethod
    def cells(cls, ratings: Ratings) -> list[Cell]:
        return list(zip(ratings.rows.tolist(), ratings.columns.tolist(), strict=True))

    def explain(self, ratings: Ratings | None = None, P: Any = None, Q: Any = None) -> FactorExplanation:
        start = self.P if P is None else P, self.Q if Q is None else Q
        return self.spec.fit(self.ratings if ratings is None else ratings, start).explain_cell(*self.cell)

    def user_factors(self) -> Table:
        return factors_table("P", self.names[:1], self.P[[self.cell[0]]])

    def item_factors(self) -> Table:
        return factors_table("Q", self.ratings.items, self.Q)


def two(symbol: str) -> tuple[str, str]:
    return f"{symbol}₁", f"{symbol}₂"


class FactorPrediction(FactorExercise):
    title = say("Factor prediction")
    term = "latent factor model"
    convention = joined([say("r̂ = μ + βᵤ + βᵢ + pᵤ · qᵢ, where each bias is a plain mean minus μ."), UNCLIPPED])
    needs: ClassVar[str] = Biases.needs
    spec = MF(factors=FACTORS, biases="fixed", steps=0)

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.why = self.explain()
        if self.why.fallback:
            raise Unsuitable(self.why.fallback)
        self.answers = _prediction(self.why)

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        return with_target(random, stars(random, 3, 4), [(0, 0), (1, 1), (2, 2)])

    @classmethod
    def cells(cls, ratings: Ratings) -> list[Cell]:
        return Biases.cells(ratings)

    def is_tidy(self) -> bool:
        return on_scale(self.why.prediction)

    def question(self) -> str:
        return say("Predict how {user} would rate {item}, from the biases and these factors.", **self.who)

    def givens(self) -> list[Table]:
        users = factors_table("P", self.ratings.users, self.P)
        return [ratings_table(self.ratings, target=self.cell), users, self.item_factors()]

    def asks(self) -> list[Ask]:
        hint = say("Take the row of {user} in P and the row of {item} in Q. Then p · q = p₁q₁ + p₂q₂.", **self.who)
        return [
            BASELINE,
            Ask("what", say("The dot product"), ("p · q",), hint),
            Ask("prediction", say("The prediction"), ("r̂",), "r̂ = b + p · q."),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        misreadings = {slip: _prediction(self.explain(data)) for slip, data in misread(self.ratings).items()}
        return {
            **{slip: {key: wrong[key] for key in ("baseline", "prediction")} for slip, wrong in misreadings.items()},
            Slip.CROSSED: _prediction(self.explain(Q=self.Q[:, ::-1])),
            Slip.NO_MEAN: {"prediction": self.why.terms["what"]},
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        assert self.why.baseline  # the biases are fixed
        baseline = baseline_by_hand(self.why.baseline, pencil)["baseline"]
        what = pencil.answer("what", pencil.total(self.why.products))
        return {"baseline": baseline, "prediction": pencil.answer("baseline", baseline) + what}

    def solution(self) -> list[Step]:
        *biases, product, total = prediction_steps(self.why, self.ratings, self.names)
        return [*biases, replace(product, text=""), total]  # its text says that the factors were learned


def _prediction(why: FactorExplanation) -> Answers:
    return {"baseline": why.prediction - why.terms["what"], "what": why.terms["what"], "prediction": why.prediction}


class UserVector(FactorExercise):
    title = say("SVD++'s user vector")
    term = "SVD++"
    convention = say("zᵤ = pᵤ + Σ qⱼ / √|R|, summed over R: the items that the user rated, except the target item.")
    needs = say("It needs a user with at least two ratings.")
    spec = MF("sgd", factors=FACTORS, implicit="shared", steps=0)

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.why = self.explain()
        if not len(self.why.pulling_items):
            raise Unsuitable(self.needs)
        self.answers = self._steps(self.why)

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        blanks = [(1, 3), (0, 1), (0, 2)][: random.randint(2, 4)]
        return with_target(random, stars(random, 2, 5), blanks)

    def _steps(self, why: FactorExplanation) -> Answers:
        return {"size": len(why.pulling_items), "sum": self.Q[why.pulling_items].sum(axis=0), "z": why.z}

    def question(self) -> str:
        return say("Find the vector z that SVD++ uses for {user} when it trains on the rating of {item}.", **self.who)

    def givens(self) -> list[Table]:
        return [ratings_table(self.ratings, target=self.cell), self.user_factors(), self.item_factors()]

    def asks(self) -> list[Ask]:
        return [
            Ask("size", say("The size of R"), ("|R|",), say("Count what {user} rated, other than {item}.", **self.who)),
            Ask(
                "sum",
                say("The sum of their vectors"),
                two("Σq"),
                say("Add their rows of Q. The ratings' values play no part."),
            ),
            Ask("z", say("The user vector"), two("z"), say("Divide that sum by √|R|, then add pᵤ.")),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        root = np.sqrt(len(self.why.pulling_items))
        no_target = self.spec.fit(self.ratings, (self.P, self.Q)).explain_cell(self.cell[0], UNKNOWN)
        return {
            Slip.MINUS_ONE: self._steps(self.explain(filled(self.ratings, -1))),
            Slip.TARGET_IN_R: self._steps(no_target),
            Slip.NO_ROOT: {"z": self.explain(Q=self.Q / root).z},
            Slip.NO_DIVISION: {"z": self.explain(Q=self.Q * root).z},
            Slip.NO_P: {"z": self.explain(P=0 * self.P).z},
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        vectors = self.Q[self.why.pulling_items]
        root = pencil(np.sqrt(pencil.answer("size", len(vectors))))
        scale, total = pencil(1 / root), pencil.answer("sum", vectors.sum(axis=0))
        one_by_one = np.hstack([pencil.total(factor * scale) for factor in vectors.T])
        pull = pencil.detour(
            pencil.either(one_by_one, total * scale),
            lambda: total / root,
            lambda: np.hstack([pencil.total(factor / root) for factor in vectors.T]),
        )
        return {"z": self.why.p + pull}

    def solution(self) -> list[Step]:
        why, vectors = self.why, self.Q[self.why.pulling_items]
        size, total, symbol = len(vectors), vectors.sum(axis=0), r"\sum_{j \in R} q_j"
        columns: dict[str, list[str]] = {say("Item in R"): [self.ratings.items[item] for item in why.pulling_items]}
        columns |= {factor_label(k): [brief(value) for value in factor] for k, factor in enumerate(vectors.T)}
        z = equation(
            Z_U,
            f"{P_U} + " + fraction(symbol, r"\sqrt{|R|}"),
            f"{vector(why.p)} + " + fraction(vector(total), rf"\sqrt{{{size}}}"),
            f"{vector(why.p)} + {vector(why.pulls.sum(axis=0))}",
            vector(why.z),
        )
        return [
            Step(
                say("Add up the vectors of R"),
                say("R holds what {user} rated, other than {item}.", **self.who),
                columns_table(dict(columns), [brief(value) for value in total]),
                [equation("|R|", str(size)), equation(symbol, vector(total))],
            ),
            Step(say("The user vector"), formulas=[z]),
        ]
