"""Matrix factorization: r̂_ui = [biases] + p_u · q_i."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cfcore.arrays import UNKNOWN, Matrix, Positions, Vector, lookup
from cfcore.methods.baseline import Baseline, BaselineExplanation
from cfcore.methods.factors.newcomer import Newcomer, solve_newcomer
from cfcore.methods.factors.parameters import INTERACTIONS, Factors, pulls_on
from cfcore.methods.factors.settings import MFSettings
from cfcore.methods.factors.training import Training
from cfcore.model import Estimates, Explanation, Model
from cfcore.ratings import Ratings
from cfcore.recommending.fold_in import Profile


@dataclass(frozen=True)
class MF(MFSettings):
    """Minimizes J = Σ(r − r̂)² + λ(Σ‖p_u‖² + Σ‖q_i‖²) over the known ratings."""

    def fit(self, ratings: Ratings, start: tuple[Any, Any] | None = None) -> MFModel:
        """Train from `start=(P, Q)`, or from small random numbers drawn from the seed."""
        training = Training(self, ratings, start)
        return MFModel(training, training.finish())


@dataclass(frozen=True, kw_only=True)
class FactorExplanation(Explanation):
    """what = Σ_k z_k q_k, where z = p + the sum of `pulls`."""

    spec: MFSettings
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
        """r̂ = μ + β_u + β_i + what. Where the user or the item has no ratings, μ and the biases are all there is."""
        factors, fallback = self.factors, self.has_no_ratings(rows, columns)
        biases = lookup(factors.user_bias, rows) + lookup(factors.item_bias, columns)
        what = INTERACTIONS[self.spec.implicit](self.ratings, factors, rows, columns)
        return Estimates(biases + np.where(fallback, self.ratings.mean, factors.offset + what), fallback)

    def fold_in(self, columns: Positions, values: Vector) -> Newcomer:
        """One more user, who gave `values` to the items at `columns`. The model is only read."""
        return solve_newcomer(self.spec, self.ratings, self.factors, *Profile.checked(self.ratings, columns, values))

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
