"""The engine beside its fastest peers: fit, then predict a 20% test set, warm.

Each side starts from its own container for the training ratings, built outside the clock.
"""

import argparse
import logging
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import cornac
import numpy as np
import pandas as pd
import structlog
import surprise
from lenskit import als, knn
from lenskit.data import ItemList, RecQuery, from_interactions_df

from cfcore import KNN, MF, Baseline, Ratings, Similarity
from cfcore.arrays import Vector
from cfcore.model import Spec

BUNDLED = Path(__file__).parent.parent / "data/movielens/ratings.csv.gz"
Job = Callable[[], Vector]  # fits, and returns a prediction for each test rating


def ours(spec: Spec, train: pd.DataFrame, test: pd.DataFrame) -> Job:
    ratings = Ratings.from_frame(train)
    # replace() makes a copy without the cached means and transpose, so every run pays for them.
    return lambda: spec.fit(replace(ratings)).predict(test["user"], test["item"])


def with_surprise(make: Callable[[], Any], train: pd.DataFrame, test: pd.DataFrame) -> Job:
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    trainset, testset = (
        surprise.Dataset.load_from_df(train, reader).build_full_trainset(),
        test.to_numpy(object).tolist(),
    )
    return lambda: np.array([prediction.est for prediction in make().fit(trainset).test(testset)])


def with_lenskit(make: Callable[[], Any], like: Spec, train: pd.DataFrame, test: pd.DataFrame) -> Job:
    dataset = from_interactions_df(train.rename(columns={"user": "user_id", "item": "item_id"}))
    queries = [
        (RecQuery(user, dataset.user_row(user)), ItemList(group["item"].to_numpy()), group.index.to_numpy())
        for user, group in test.groupby("user")
    ]
    # LensKit leaves a gap where it cannot predict. The gaps get cfcore's fallbacks, outside the clock.
    gaps = ours(like, train, test)()

    def job() -> Vector:
        scorer, predicted = make(), np.empty(len(test))
        scorer.train(dataset)
        for query, items, positions in queries:
            predicted[positions] = scorer(query, items).scores()
        return np.where(np.isnan(predicted), gaps, predicted)

    return job


def with_cornac(train: pd.DataFrame, test: pd.DataFrame) -> Job:
    dataset = cornac.data.Dataset.from_uir(train.to_numpy(object).tolist())
    rows = test["user"].map(dataset.uid_map).fillna(-1).to_numpy(int)
    columns = test["item"].map(dataset.iid_map).fillna(-1).to_numpy(int)

    def job() -> Vector:  # on all cores, and predicting with NumPy, which is far quicker than Cornac's own loop
        model = cornac.models.MF(k=100, max_iter=20, learning_rate=0.005, lambda_reg=0.02).fit(dataset)
        dots = np.einsum("nk,nk->n", model.u_factors[rows], model.i_factors[columns]) * (rows >= 0) * (columns >= 0)
        return model.global_mean + model.u_biases[rows] * (rows >= 0) + model.i_biases[columns] * (columns >= 0) + dots

    return job


def pairs(train: pd.DataFrame, test: pd.DataFrame) -> list[tuple[str, float, Job, str, Job]]:
    """method, target ratio, our job, the peer's name and its job."""
    by_user = KNN(k=40, formula="mean", peers="raters", negatives="drop", similarity=Similarity("pearson", "all"))
    by_item = replace(by_user, by="item")
    alternating = MF("als", factors=20, reg=14, steps=10, biases="learned", reg_bias=5)
    sgd = MF("sgd", factors=100, reg=0.08, steps=20, learning_rate=0.01, biases="learned", penalty="per_rating")
    svdpp = replace(sgd, factors=20, reg=0.05, reg_bias=0.1, implicit="separate")
    data = train, test
    baseline_peer = with_surprise(lambda: surprise.BaselineOnly(verbose=False), *data)
    user_peer = with_lenskit(lambda: knn.UserKNNScorer(max_nbrs=40), by_user, *data)
    item_peer = with_lenskit(lambda: knn.ItemKNNScorer(max_nbrs=40), by_item, *data)
    als_peer = with_lenskit(lambda: als.BiasedMFScorer(features=20, user_embeddings="prefer"), alternating, *data)
    svdpp_peer = with_surprise(lambda: surprise.SVDpp(cache_ratings=True, random_state=0), *data)
    rows: list[tuple[str, float, Spec, str, Job]] = [
        ("least-squares baseline", 20, Baseline("least_squares"), "Surprise", baseline_peer),
        ("user k-NN", 10, by_user, "LensKit", user_peer),
        ("item k-NN", 10, by_item, "LensKit", item_peer),
        ("ALS", 3, alternating, "LensKit", als_peer),
        ("SGD", 1, sgd, "Cornac", with_cornac(*data)),
        ("SVD++", 200, svdpp, "Surprise", svdpp_peer),
    ]
    return [(method, target, ours(spec, train, test), name, job) for method, target, spec, name, job in rows]


def measure(job: Job, test: pd.DataFrame) -> tuple[float, float]:
    """The best time of up to 9 runs or 3 seconds, and the RMSE."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < 3:
        start = time.perf_counter()
        predicted = job()
        times.append(time.perf_counter() - start)
    errors = predicted.clip(test["rating"].min(), test["rating"].max()) - test["rating"].to_numpy()
    return min(times), float(np.sqrt((errors**2).mean()))


def report(title: str, frame: pd.DataFrame, only: str) -> None:
    held_out = np.random.RandomState(0).rand(len(frame)) < 0.2
    train, test = frame[~held_out], frame[held_out].reset_index(drop=True)
    print(f"\n{title}: {len(frame):,} ratings, {frame['user'].nunique():,} × {frame['item'].nunique():,}\n")
    print("| method | cfcore | peer | ratio | target | RMSE | peer's RMSE |\n|---|---|---|---|---|---|---|")
    for method, target, our_job, peer, peer_job in pairs(train, test):
        if only in method:
            our_job()  # compiles
            (our_time, our_error), (peer_time, peer_error) = measure(our_job, test), measure(peer_job, test)
            print(
                f"| {method} | {our_time * 1000:.1f} ms | {peer} {peer_time * 1000:,.0f} ms "
                f"| {peer_time / our_time:.1f}× | {target}× | {our_error:.4f} | {peer_error:.4f} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more CSV files with the columns user, item, rating first")
    parser.add_argument("--only", default="", help="run only the methods whose name contains this")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    for path in [BUNDLED, *arguments.files]:
        frame = pd.read_csv(path, usecols=[0, 1, 2]).set_axis(["user", "item", "rating"], axis=1)
        report("MovieLens, bundled" if path == BUNDLED else path.parent.name, frame, arguments.only)
        if path == BUNDLED:  # MovieLens 100K, on which the targets were set, has 1,682 films
            popular = frame["item"].value_counts().index[:1682]
            report("Its 1,682 most rated films", frame[frame["item"].isin(popular)], arguments.only)


if __name__ == "__main__":
    main()
