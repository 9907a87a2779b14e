"""Honest error: fit on one part of the ratings, and predict a part that the model has never seen."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from cfcore import checks
from cfcore.arrays import Mask, Vector
from cfcore.errors import SettingError
from cfcore.evaluation.guests import aligned, fitted
from cfcore.evaluation.metrics import Banded, banded, mae, rmse
from cfcore.evaluation.splits import Split
from cfcore.evaluation.top_n import MOST_CANDIDATES, judge_lists
from cfcore.messages import say
from cfcore.model import Explanation, Learner, Model
from cfcore.ratings import Ratings

TRAINING_SAMPLE = 20_000  # the training error is taken on about this many ratings at most


class FoldResult(NamedTuple):
    scores: dict[str, float]
    bands: dict[str, Banded]  # the errors by how many training ratings the "user" and the "item" have


def errors_on(model: Model[Explanation], part: Ratings) -> tuple[Vector, Mask]:
    """r − r̂ with r̂ clipped to the scale, and which of those are fallbacks. The model is told only the cells."""
    predicted, fallback = model.estimate(part.rows, part.columns)
    return part.values - model.clip(predicted), fallback


@dataclass(frozen=True)
class Trial:
    """A method, how the ratings are split, and what is measured beyond the error."""

    spec: Learner
    split: Split
    top_n: int | None = None
    training_error: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.spec, type) or not callable(getattr(self.spec, "fit", None)):
            raise SettingError(
                say(
                    "spec must be a method with its settings, such as cfcore.KNN(), not {value}.", value=repr(self.spec)
                )
            )
        if self.top_n is not None:
            checks.whole_number("top_n", self.top_n, least=1, most=MOST_CANDIDATES)

    @property
    def rates(self) -> bool:
        """False if the method only ranks. A caller's own spec, which need have nothing but `fit`, predicts ratings."""
        return getattr(self.spec, "rates", True)

    def run(self, ratings: Ratings, fold: int) -> FoldResult:
        training, test = self.split.parts(ratings, fold)
        return self._judge(training, training, test)

    def run_on(self, ratings: Ratings, test: Ratings | pd.DataFrame) -> FoldResult:
        """Learn from all the ratings, and test on a set that may have users and items of its own."""
        return self._judge(ratings, *aligned(ratings, test))

    def _judge(self, given: Ratings, training: Ratings, test: Ratings) -> FoldResult:
        """`training` is `given`, with the same users and items as `test`."""
        start = time.perf_counter()
        model = fitted(self.spec, given, training)  # so every mean, bias and weight comes from the training part
        errors, fallback = errors_on(model, test)
        seconds = time.perf_counter() - start

        scores = {"rmse": rmse(errors), "mae": mae(errors), "coverage": float(np.mean(~fallback))}
        bands = {
            "user": banded(errors, training.user_counts[test.rows]),
            "item": banded(errors, training.item_counts[test.columns]),
        }
        if self.training_error:
            draws = np.random.RandomState(self.split.seed).random_sample(len(training))
            scores["training_rmse"] = rmse(
                errors_on(model, training.subset(draws * len(training) < TRAINING_SAMPLE))[0]
            )
        if not self.rates:  # it predicts no ratings, so it has no error
            scores, bands = dict.fromkeys(scores, np.nan), {}
        if self.top_n is not None:
            quality, user_count = judge_lists(model, test, self.top_n, self.split.seed)
            scores |= {**quality._asdict(), "ranked_users": user_count}
        return FoldResult(scores | {"tested": len(test), "seconds": seconds}, bands)


def evaluate(
    spec: Learner,
    ratings: Ratings,
    folds: int | str = 5,
    seed: int = 0,
    *,
    test: Ratings | pd.DataFrame | None = None,
    holdout: float | None = None,
    share: float = 1,
    top_n: int | None = None,
    training_error: bool = False,
) -> pd.DataFrame:
    """A row a fold: rmse, mae, coverage, tested and seconds. Fallbacks count in the error.

    `spec` needs only `fit(ratings)`, returning something with `predict(users, items)`. `test` replaces the folds.
    `folds` may be "leave_one_out". `holdout=0.2` tests once, on a fifth. `share` trains on less than is available.
    `top_n=10` adds precision, recall, ndcg and ranked_users, and `training_error` adds training_rmse.
    """
    if isinstance(folds, Ratings | pd.DataFrame):
        raise SettingError(say("The third argument is the number of folds. Give a test set as test=…"))
    trial = Trial(spec, Split(folds, seed, holdout, share), top_n, training_error)
    if test is None:
        rows = [trial.run(ratings, fold).scores for fold in range(trial.split.fold_count(ratings))]
    elif trial.split == Split(seed=seed):
        rows = [trial.run_on(ratings, test).scores]
    else:
        raise SettingError(say("With a test set, nothing is split: leave out folds, holdout and share."))
    return pd.DataFrame(rows).rename_axis("fold")
