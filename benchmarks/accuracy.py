"""The error of cfcore.TUNED in 5-fold cross-validation, beside Surprise's defaults on the very same folds."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import surprise

from benchmarks.tune import dense_part
from cfcore import TUNED, Ratings, evaluate, read_ratings
from cfcore.evaluation.metrics import rmse
from cfcore.evaluation.splits import Split
from cfui.lesson.movielens import movielens


def _knn_baseline(user_based: bool) -> Any:
    return surprise.KNNBaseline(sim_options={"name": "pearson_baseline", "user_based": user_based}, verbose=False)


PEERS: dict[str, Callable[[], Any]] = {
    "Least-squares baseline": partial(surprise.BaselineOnly, verbose=False),
    "User k-NN": partial(_knn_baseline, True),
    "Item k-NN": partial(_knn_baseline, False),
    "SGD": partial(surprise.SVD, random_state=0),
    "SVD++": partial(surprise.SVDpp, random_state=0, cache_ratings=True),
}


def surprise_trainset(ratings: Ratings) -> Any:
    frame: pd.DataFrame = ratings.to_frame()
    return surprise.Dataset.load_from_df(frame, surprise.Reader(rating_scale=ratings.scale)).build_full_trainset()


def surprise_error(make: Callable[[], Any], ratings: Ratings) -> float:
    split, errors = Split(), []
    for fold in range(split.fold_count(ratings)):
        training, test = split.parts(ratings, fold)
        predictions = make().fit(surprise_trainset(training)).test(test.to_frame().to_numpy(object).tolist())
        errors.append(rmse(test.values - [prediction.est for prediction in predictions]))
    return float(np.mean(errors))


def report(title: str, ratings: Ratings, with_surprise: bool) -> None:
    print(f"\n{title}: {ratings}\n\n| method | RMSE | MAE | coverage | a fold | Surprise's RMSE |\n{'|---' * 6}|")
    for name, spec in TUNED.items():
        folds = evaluate(spec, ratings)
        peer = f"{surprise_error(PEERS[name], ratings):.4f}" if with_surprise and name in PEERS else ""
        print(
            f"| {name} | {folds['rmse'].mean():.4f} ± {folds['rmse'].std():.4f} | {folds['mae'].mean():.4f} "
            f"| {folds['coverage'].mean():.1%} | {folds['seconds'].median():.3f} s | {peer} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files of ratings, in place of the bundled data")
    parser.add_argument("--surprise", action="store_true", help="run Surprise too, which takes several minutes")
    arguments = parser.parse_args()
    data = {str(path): read_ratings(path) for path in arguments.files}
    for title, ratings in (data or {"Bundled": movielens(), "Its dense part": dense_part(movielens())}).items():
        report(title, ratings, arguments.surprise)


if __name__ == "__main__":
    main()
