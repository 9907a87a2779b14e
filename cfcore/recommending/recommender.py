"""Top-N lists with their reasons, for anyone: in the data or not."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cfcore import checks
from cfcore.arrays import Positions
from cfcore.errors import SettingError
from cfcore.evaluation.top_n import most_rated
from cfcore.messages import say
from cfcore.methods.factors.model import MFModel
from cfcore.model import MethodSpec, best_first
from cfcore.ratings import Ratings
from cfcore.recommending.factors import factor_scores
from cfcore.recommending.fold_in import Newcomer, Profile, Scores, Voters, Votes

MOST_CANDIDATES = 10_000
USUAL_SUPPORT = 50


@dataclass(frozen=True)
class Recommendation:
    column: int
    score: float  # unclipped
    shown: float  # clipped to the scale
    baseline: float
    what: float
    fallback: bool
    voters: Voters
    votes: Votes  # those that raise the score most come first


def usual_support(ratings: Ratings) -> int:
    """One rating is no evidence. But a small or sparse table must still have something to recommend."""
    counts = np.sort(ratings.item_counts)[::-1][:100]
    return int(min(USUAL_SUPPORT, max(counts[-1] // 2, 2), max(counts[0], 1)))


class Recommender:
    def __init__(self, ratings: Ratings, specs: Mapping[str, MethodSpec]) -> None:
        for spec in specs.values():
            if not spec.folds_in:
                raise SettingError(
                    say("Folding in needs a method that can take a new user, not {spec}.", spec=repr(spec))
                )
        self.ratings, self.models = ratings, {method: spec.fit(ratings) for method, spec in specs.items()}
        self.popular = most_rated(ratings, MOST_CANDIDATES)

    def supported(self, min_support: int) -> Positions:
        """The most rated first."""
        checks.whole_number("min_support", min_support, least=0)
        return self.popular[self.ratings.item_counts[self.popular] >= min_support]

    def lists(self, profile: Profile, n: int, min_support: int) -> dict[str, list[Recommendation]]:
        """For each method: the n best unrated items with enough ratings."""
        checks.whole_number("n", n, least=0)
        candidates = np.setdiff1d(self.supported(min_support), profile.columns)
        return {method: _best(model, profile, candidates, n) for method, model in self.models.items()}


def scores_of(model: Any, profile: Profile, candidates: Positions) -> Scores:
    if isinstance(model, MFModel):  # its solve gives all items' scores at once
        return factor_scores(model, profile, candidates)
    newcomer: Newcomer = model.fold_in(*profile)
    return newcomer.scores(candidates)


def _best(model: Any, profile: Profile, candidates: Positions, n: int) -> list[Recommendation]:
    scores = scores_of(model, profile, candidates)
    values, best = scores.values, []
    for place in best_first(values)[:n].tolist():
        votes = scores.votes(place)
        order = best_first(votes.contributions)
        best.append(
            Recommendation(
                column=int(candidates[place]),
                score=float(values[place]),
                shown=float(model.clip(values[place])),
                baseline=float(scores.baseline[place]),
                what=float(scores.what[place]),
                fallback=bool(scores.fallback[place]),
                voters=scores.voters,
                votes=Votes(*(part[order] for part in votes)),
            )
        )
    return best
