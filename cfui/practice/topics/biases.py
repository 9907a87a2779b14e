"""μ, β_u, β_i and the baseline, which the prediction topics start from too."""

from dataclasses import replace

import numpy as np
from numpy.random import RandomState

from cfcore import Baseline, Ratings
from cfcore.arrays import Matrix
from cfcore.messages import joined, say
from cfcore.methods.baseline import BaselineExplanation
from cfcore.model import Explanation
from cfui.lesson.lesson import Cell
from cfui.methods.registry import solution
from cfui.numbers import fixed
from cfui.practice.exercise import Answers, Ask, Exercise, Unsuitable
from cfui.practice.givens import ratings_table
from cfui.practice.matrices import SCALE, stars, with_target
from cfui.practice.pencil import Pencil
from cfui.practice.slips import Slip, misread
from cfui.worked.solution import adding_up
from cfui.worked.steps import BETA_I, BETA_U, MU, Step, Table, equation, num, summed

UNCLIPPED = say("Do not clip: leave the result as it is, even if it is off the scale.")
BASELINE = Ask(
    "baseline",
    say("The baseline"),
    ("b",),
    say("b = μ + βᵤ + βᵢ. μ is the mean of all ratings, βᵤ the user's mean minus μ, and βᵢ the item's mean minus μ."),
)


def baseline_by_hand(why: BaselineExplanation, pencil: Pencil) -> dict[str, Matrix]:
    mean, means = pencil.answer("mean", pencil(why.terms["μ"])), pencil([why.user.mean, why.item.mean])
    biases = pencil.answer("biases", pencil(means - pencil.detour(mean, lambda: np.array(why.terms["μ"]))))
    return {"mean": mean, "biases": biases, "baseline": pencil(mean + biases.sum(axis=1, keepdims=True))}


def prediction_steps(why: Explanation, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
    """The lesson's solution, with a step for the baseline b, and with no clipping or closing aside."""
    steps, terms = solution(why, ratings, names), [why.terms[term] for term in ("μ", "β_u", "β_i")]
    formula = equation("b", f"{MU} + {BETA_U} + {BETA_I}", summed(terms), num(sum(terms)))
    result = say("To two decimals, that is {prediction}.", prediction=fixed(why.prediction))
    if "what" not in why.terms:
        return [*steps[: len(terms)], Step(say("The baseline"), result, formulas=[formula])]
    last = steps.index(adding_up(why, ratings))
    steps = [*steps[:last], replace(steps[last], text=result)]
    return [*steps[: len(terms)], Step(say("The baseline"), formulas=[formula]), *steps[len(terms) :]]


def misread_baselines(ratings: Ratings, cell: Cell) -> dict[Slip, BaselineExplanation]:
    return {slip: Baseline().fit(data).explain_cell(*cell) for slip, data in misread(ratings).items()}


def on_scale(prediction: float) -> bool:
    """Drawn exercises stay inside the scale, so that clipping never comes into question."""
    return SCALE[0] + 1e-6 < prediction < SCALE[1] - 1e-6


class Biases(Exercise):
    title = say("Biases")
    term = "baseline"
    convention = joined([say("Each bias is a plain mean minus μ."), UNCLIPPED])
    needs = say("It needs a blank cell whose user and item both have a rating.")

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.why = Baseline().fit(ratings).explain_cell(*cell)
        if self.why.fallback:
            raise Unsuitable(self.why.fallback)
        self.answers = _answers(self.why)

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        return with_target(random, stars(random, 4, 4), [(0, 0), (1, 1), (2, 2), (3, random.randint(1, 4))])

    def is_tidy(self) -> bool:
        return on_scale(self.why.prediction)

    def question(self) -> str:
        return say("Predict how {user} would rate {item}, from the biases alone.", **self.who)

    def givens(self) -> list[Table]:
        return [ratings_table(self.ratings, target=self.cell)]

    def asks(self) -> list[Ask]:
        return [
            Ask(
                "mean",
                say("The mean of all ratings"),
                ("μ",),
                say("Add up the known ratings, and divide by their number."),
            ),
            Ask(
                "biases",
                say("The biases of {user} (u) and of {item} (i)", **self.who),
                ("βᵤ", "βᵢ"),
                say("βᵤ is the mean of the user's row minus μ. βᵢ is the mean of the item's column minus μ."),
            ),
            Ask("baseline", say("The baseline"), ("b",), "b = μ + βᵤ + βᵢ."),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        why, means = self.why, np.array([self.why.user.mean, self.why.item.mean])
        return {
            **{slip: _answers(wrong) for slip, wrong in misread_baselines(self.ratings, self.cell).items()},
            Slip.MEANS_AS_BIASES: {"biases": means, "baseline": why.terms["μ"] + means.sum()},
            Slip.NO_MEAN: {"baseline": why.prediction - why.terms["μ"]},
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        return baseline_by_hand(self.why, pencil)

    def solution(self) -> list[Step]:
        return prediction_steps(self.why, self.ratings, self.names)


def _answers(why: BaselineExplanation) -> Answers:
    return {"mean": why.terms["μ"], "biases": [why.user.bias, why.item.bias], "baseline": why.prediction}
