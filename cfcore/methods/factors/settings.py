"""The settings of matrix factorization."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from cfcore.errors import SettingError
from cfcore.messages import say
from cfcore.model import Cost, MethodSpec
from cfcore.ratings import Ratings
from cfcore.settings import DOUBLING, Range, setting

Solver = Literal["als", "sgd"]
Form = Literal["shared", "separate"] | None  # of SVD++
SOLVER_TEXTS = {
    "als": (say("ALS"), ""),
    "sgd": (say("SGD"), ""),
}


def _reg_range(spec: MFSettings) -> Range:
    """Under "per_rating" λ counts once for every rating, so useful values are about a hundred times smaller."""
    if spec.penalty == "per_rating":
        return Range(0, 10, 0.01, (0.003, 0.01, 0.03, 0.08, 0.15, 0.3, 1))
    return Range(0, 100, 1.0, (0.1, 1, 3, 7, 14, 30, 100))


def _steps_range(spec: MFSettings) -> Range:
    ranges = {"als": Range(1, 40, 1, DOUBLING[:5], say("Iterations"), "ALS"), "sgd": Range(1, 100, 1, DOUBLING)}
    return ranges[spec.solver]


@dataclass(frozen=True)
class MFSettings(MethodSpec):
    solver: Solver = setting("als", say("Solver"), texts=SOLVER_TEXTS)
    factors: int = setting(
        2, "K", term="K", least=1, most=10_000, small=Range(1, 10, 1), large=Range(1, 100, 1, DOUBLING)
    )
    reg: float = setting(1, "λ", term="λ", small=Range(0, 100, 0.1), large=_reg_range)
    steps: int = setting(20, say("Epochs"), term="epoch", small=Range(1, 500, 1), large=_steps_range)  # or iterations
    learning_rate: float = setting(
        0.05,
        say("Learning rate η"),
        term="η",
        above_zero=True,
        small=Range(0.001, 2, 0.01),
        large=lambda spec: Range(0.00001, 1, 0.001) if spec.solver == "sgd" else None,
    )
    seed: int = setting(0, say("Seed"), term="seed", small=Range(0, 99_999, 1))
    biases: Literal["fixed", "learned"] | None = setting(
        None,
        say("Biases"),
        texts={
            None: (say("None"), say("Predict with p · q alone.")),
            "fixed": (say("Fixed"), say("Start from the baseline of means, and fit p · q to what it leaves over.")),
            "learned": (say("Learned"), say("Start from μ, and fit βᵤ and βᵢ along with the factors.")),
        },
    )
    reg_bias: float | None = setting(  # None: the same as reg
        None, say("λ for the biases"), small=Range(0, 100, 0.1), large=lambda spec: replace(_reg_range(spec), ladder=())
    )
    penalty: Literal["plain", "per_rating"] = setting(
        "plain",
        say("Penalty"),
        texts={
            "plain": (say("Plain"), say("Each user and item is penalized once.")),
            "per_rating": (say("Per rating"), say("Each user and item is penalized once for every rating.")),
        },
    )
    implicit: Form = setting(
        None,
        "SVD++",
        term="SVD++",
        texts={
            None: (say("Off"), say("A user is pᵤ alone.")),
            "shared": (say("Lecture"), say("The other items that a user rated add their qⱼ to pᵤ.")),
            "separate": (say("Koren"), say("Each item that a user rated adds a second vector, yⱼ, to pᵤ.")),
        },
    )
    order: Literal["rows", "shuffled"] = setting(
        "rows",
        say("SGD's order"),
        texts={
            "rows": (say("Row by row"), say("Read the matrix row by row, left to right.")),
            "shuffled": (say("Shuffled"), say("Shuffle the users, and each user's ratings, in every epoch.")),
        },
    )

    is_stepped = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.implicit and self.solver == "als":
            raise SettingError(
                say("implicit (SVD++) needs solver='sgd': ALS has no closed form for it, and accepts None.")
            )

    @property
    def folds_in(self) -> bool:  # type: ignore[override]
        """With Q frozen, one solve minimizes a new user's part of J, whichever solver found Q."""
        return self.implicit is None

    @property
    def bias_reg(self) -> float:
        return self.reg if self.reg_bias is None else self.reg_bias

    def cost(self, ratings: Ratings) -> Cost:
        per_rating = {"als": self.factors**2 / 5, "sgd": self.factors}[self.solver]
        return Cost(self.steps * len(ratings) * per_rating, sum(ratings.shape) * self.factors)
