"""Matrix factorization: r̂_ui = [biases] + p_u · q_i."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cfcore import checks
from cfcore.arrays import UNKNOWN, Matrix, Positions, Vector, lookup
from cfcore.baseline import Baseline, BaselineExplanation
from cfcore.errors import SettingError
from cfcore.factors import Factors, interactions, pulls_on
from cfcore.model import Estimates, Explanation, Model
from cfcore.ratings import Ratings
from cfcore.training import Training

SOLVERS = ("als", "sgd")
BIASES = (None, "fixed", "learned")
PENALTIES = ("plain", "per_rating")
IMPLICITS = (None, "shared", "separate")
ORDERS = ("rows", "shuffled")


@dataclass(frozen=True)
class MF:
    """Minimizes J = Σ(r − r̂)² + λ(Σ‖p_u‖² + Σ‖q_i‖²) over the known ratings."""

    solver: str = "als"
    factors: int = 2  # K
    reg: float = 1  # λ
    steps: int = 20  # ALS iterations or SGD epochs
    learning_rate: float = 0.05  # η
    seed: int = 0
    biases: str | None = None
    reg_bias: float | None = None  # None: the same as reg
    penalty: str = "plain"
    implicit: str | None = None  # SVD++
    order: str = "rows"

    def __post_init__(self) -> None:
        checks.one_of(self, "solver", SOLVERS)
        checks.whole_number("factors", self.factors, least=1, most=10_000)
        checks.number("reg", self.reg)
        checks.whole_number("steps", self.steps, least=0)
        checks.number("learning_rate", self.learning_rate, zero_allowed=False)
        checks.whole_number("seed", self.seed, least=0)
        checks.one_of(self, "biases", BIASES)
        checks.number("reg_bias", self.bias_reg)
        checks.one_of(self, "penalty", PENALTIES)
        checks.one_of(self, "implicit", IMPLICITS)
        checks.one_of(self, "order", ORDERS)
        if self.implicit and self.solver == "als":
            raise SettingError("implicit (SVD++) needs solver='sgd': ALS has no closed form for it, and accepts None.")

    @property
    def bias_reg(self) -> float:
        return self.reg if self.reg_bias is None else self.reg_bias

    def fit(self, ratings: Ratings, start: tuple[Any, Any] | None = None) -> MFModel:
        """Train from `start=(P, Q)`, or from small random numbers drawn from the seed."""
        training = Training(self, ratings, start)
        return MFModel(training, training.finish())


@dataclass(frozen=True, kw_only=True)
class FactorExplanation(Explanation):
    """what = Σ_k z_k q_k, where z = p + the sum of `pulls`."""

    spec: MF
    p: Vector
    q: Vector
    z: Vector
    products: Vector
    pulling_items: Positions  # R; empty without SVD++
    pulls: Matrix  # q_j/√|R| or y_j/√|R|, a row for each item of R
    pull_effects: Vector  # each of those rows · q_i
    baseline: BaselineExplanation | None  # where the biases come from, if they are fixed


class MFModel(Model[FactorExplanation]):
    def __init__(self, training: Training, factors: Factors) -> None:
        super().__init__(training.ratings)
        self.training, self.spec, self.factors = training, training.spec, factors
        self.P, self.Q = factors.P, factors.Q

    @cached_property
    def history(self) -> pd.DataFrame:
        """J and the training RMSE, from the start (row 0) on. The run is replayed, so `fit` pays nothing for this."""
        losses = [self.training.loss(factors.copy()) for factors in self.training.steps()]
        rmse = [np.sqrt(each.error / len(self.ratings)) for each in losses]
        return pd.DataFrame({"objective": [each.objective for each in losses], "rmse": rmse})

    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        factors, fallback = self.factors, self.has_no_ratings(rows, columns)
        biases = lookup(factors.user_bias, rows) + lookup(factors.item_bias, columns)
        what = interactions(self.spec, self.ratings, factors, rows, columns)  # meaningless where it is a fallback
        return Estimates(biases + np.where(fallback, self.ratings.mean, factors.offset + what), fallback)

    def explain_cell(self, row: int, column: int) -> FactorExplanation:
        spec, factors, fallback = self.spec, self.factors, self.no_ratings_reason(row, column)
        p = np.zeros(spec.factors) if row == UNKNOWN else factors.P[row]
        q = np.zeros(spec.factors) if column == UNKNOWN else factors.Q[column]
        pulling, pulls = pulls_on(spec, self.ratings, factors, row, column)
        z = p + pulls.sum(axis=0)

        terms = {"μ": self.ratings.mean} if spec.biases or fallback else {}
        if spec.biases:
            terms["β_u"] = 0.0 if row == UNKNOWN else float(factors.user_bias[row])
            terms["β_i"] = 0.0 if column == UNKNOWN else float(factors.item_bias[column])
        return FactorExplanation(
            terms={**terms, "what": float(z @ q)},
            fallback=fallback,
            spec=spec,
            p=p,
            q=q,
            z=z,
            products=z * q,
            pulling_items=pulling,
            pulls=pulls,
            pull_effects=pulls @ q,
            baseline=Baseline().fit(self.ratings).explain_cell(row, column) if spec.biases == "fixed" else None,
        )
