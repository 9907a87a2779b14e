"""Finds the settings in cfcore.TUNED: one setting at a time is moved along its ladder while the error falls.

The error is the mean over the bundled MovieLens data and its dense part, so that the settings suit both kinds of data.
The split has its own seed, so the folds on which accuracy is reported are other folds.
"""

import argparse
from functools import cache
from typing import Any

import numpy as np

from cfcore import KNN, MF, Baseline, Ratings, Similarity, evaluate
from cfcore.evaluation.top_n import most_rated
from cfui.lesson.lesson import get, put
from cfui.lesson.movielens import movielens

DENSE_FILMS = 1_682  # as many as MovieLens 100K has
SEED = 1
WORTHWHILE = 0.0004  # a smaller gain is noise, and often costs time

Ladders = dict[str, tuple[Any, ...]]
_LEAST_SQUARES = Baseline("least_squares")
_SIMILARITY = Similarity("residual", "shared", significance=100)
_NEIGHBORS = KNN(k=40, similarity=_SIMILARITY, formula="residual", peers="raters", baseline=_LEAST_SQUARES)
_NEIGHBOR_LADDERS: Ladders = {
    "similarity.norms": ("all", "shared"),
    "similarity.significance": (None, 10, 25, 50, 100, 200),
    "negatives": ("drop", "keep", "magnitude"),
    "k": (20, 30, 40, 60, 80),
    "baseline.reg_user": (2, 5, 10, 15, 25),
    "baseline.reg_item": (1, 2, 3, 5, 10, 25),
}
_DESCENT = MF("sgd", 50, 0.08, 40, 0.01, biases="learned", reg_bias=0.02, penalty="per_rating", order="shuffled")
_DESCENT_LADDERS: Ladders = {
    "reg": (0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15),
    "learning_rate": (0.005, 0.007, 0.01, 0.015, 0.02),
    "steps": (20, 30, 40, 60),
    "reg_bias": (0.005, 0.02, 0.05, 0.1),
    "factors": (20, 50, 100),
}
SEARCHES: dict[str, tuple[Any, Ladders]] = {
    "Least-squares baseline": (_LEAST_SQUARES, {"reg_user": (2, 5, 10, 15, 25), "reg_item": (1, 2, 3, 5, 10, 25)}),
    "User k-NN": (_NEIGHBORS, _NEIGHBOR_LADDERS),
    "Item k-NN": (put(_NEIGHBORS, "by", "item"), _NEIGHBOR_LADDERS),
    "ALS": (
        MF("als", factors=20, reg=14, steps=15, biases="learned", reg_bias=5),
        # Noisier ratings need a larger λ, and MovieLens 100K's need about 14. So the search may not go below that.
        {"factors": (10, 20, 40), "reg": (14, 16, 18), "reg_bias": (2, 3, 5, 10), "steps": (10, 15, 20)},
    ),
    "SGD": (_DESCENT, _DESCENT_LADDERS),
    "SVD++": (put(_DESCENT, "implicit", "separate"), _DESCENT_LADDERS),
}


@cache
def dense_part(ratings: Ratings) -> Ratings:
    frame = ratings.subset(np.isin(ratings.columns, most_rated(ratings, DENSE_FILMS))).to_frame()
    return Ratings.from_frame(frame, ratings.scale)


@cache
def error(spec: Any) -> float:
    data = movielens(), dense_part(movielens())
    return float(np.mean([evaluate(spec, ratings, seed=SEED, holdout=0.2)["rmse"] for ratings in data]))


def descend(spec: Any, ladders: Ladders) -> Any:
    """Take the best single step up or down any ladder, until none is worthwhile."""
    while True:
        steps = []
        for path, ladder in ladders.items():
            rung = ladder.index(get(spec, path))
            steps += [put(spec, path, value) for value in ladder[max(rung - 1, 0) : rung + 2]]
        best = min(steps, key=error)
        if error(best) > error(spec) - WORTHWHILE:
            return spec
        spec = best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="tune only the methods whose name contains this")
    only = parser.parse_args().only
    for name, (start, ladders) in SEARCHES.items():
        if only in name:
            best = descend(start, ladders)
            print(f"{name}: RMSE {error(start):.4f} → {error(best):.4f}\n    {best}", flush=True)


if __name__ == "__main__":
    main()
