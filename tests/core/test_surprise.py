"""With the Surprise convention and the same start, the engine gives what the Surprise library gives."""

from dataclasses import replace

import numpy as np
import pytest

from cfcore import CONVENTIONS, MF, Baseline, Ratings
from cfcore.evaluation.splits import Split
from cfcore.synthetic import Recipe

surprise = pytest.importorskip("surprise")

from benchmarks.accuracy import surprise_trainset  # noqa: E402


@pytest.fixture(scope="module")
def parts():
    """Real-valued ratings and large overlaps, so that no similarities tie: ties may fall differently."""
    whole = Recipe(users=130, items=110, density=0.7, groups=3).generate()
    values = np.clip(whole.values + np.random.RandomState(0).uniform(-0.5, 0.5, len(whole)), 1, 5)
    return Split().parts(Ratings.from_frame(whole.to_frame().assign(rating=values)), 0)


def assert_same(model, algorithm, test, tolerance):
    frame = test.to_frame()
    expected = [algorithm.predict(user, item).est for user, item in zip(frame["user"], frame["item"], strict=True)]
    assert model.predict(frame["user"], frame["item"]) == pytest.approx(expected, abs=tolerance)


def test_the_baseline(parts):
    training, test = parts
    theirs = surprise.BaselineOnly(verbose=False).fit(surprise_trainset(training))
    assert_same(Baseline("least_squares").fit(training), theirs, test, 1e-10)


@pytest.mark.parametrize("by", ["user", "item"])
@pytest.mark.parametrize("k", [5, 40])
def test_knn(parts, by, k):
    training, test = parts
    options = {"name": "pearson", "user_based": by == "user"}
    theirs = surprise.KNNWithMeans(k=k, sim_options=options, verbose=False).fit(surprise_trainset(training))
    assert_same(replace(CONVENTIONS["Surprise"], by=by, k=k).fit(training), theirs, test, 1e-9)


def test_svd(parts):
    training, test = parts
    trainset = surprise_trainset(training)
    untrained = surprise.SVD(n_epochs=0, random_state=0).fit(trainset)
    P = untrained.pu[[trainset.to_inner_uid(user) for user in training.users]]
    Q = untrained.qi[[trainset.to_inner_iid(item) for item in training.items]]
    spec = MF("sgd", factors=100, reg=0.02, steps=20, learning_rate=0.005, biases="learned", penalty="per_rating")
    assert_same(spec.fit(training, start=(P, Q)), surprise.SVD(random_state=0).fit(trainset), test, 1e-9)
