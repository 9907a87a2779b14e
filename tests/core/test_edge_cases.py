"""Kinds of fault that users of other recommender libraries have reported, and the contract of every model."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cfcore import KNN, MF, Baseline, Moment, Ratings, Replay, Similarity
from tests.samples import ROOT, film_club, predict_all, random_ratings

_ = -1


def first_pair(matrix, **settings):
    return (
        KNN(similarity=Similarity(**settings)).fit(Ratings.from_matrix(matrix)).explain_similarity("User 1", "User 2")
    )


def test_no_variance_is_undefined_and_falls_back():
    matrix = [[4, 4, 4, _], [1, 3, 5, 2]]
    assert np.isnan(first_pair(matrix).similarity)
    assert "no variance" in first_pair(matrix).undefined
    why = KNN(formula="mean").fit(Ratings.from_matrix(matrix)).explain("User 1", "Item 4")
    assert why.prediction == pytest.approx(4)
    assert "undefined" in why.fallback


@pytest.mark.parametrize("measure", ["pearson", "pearson_shared", "adjusted_cosine", "residual"])
def test_rounding_noise_is_not_variance(measure):
    assert np.isnan(first_pair([[3.3] * 3] * 2, measure=measure).similarity)


def test_one_shared_item():
    matrix = [[5, 1, _], [4, _, 2]]
    assert (first_pair(matrix).similarity, len(first_pair(matrix).shared)) == (pytest.approx(1), 1)
    assert first_pair(matrix, significance=5).similarity == pytest.approx(0.2)


def test_off_the_scale():
    model = KNN(formula="mean").fit(Ratings.from_matrix([[5, 4, 5, _], [2, 1, 2, 5]]))
    assert model.explain("User 1", "Item 4").prediction == pytest.approx(7.1667, abs=1e-4)
    assert model.predict(["User 1"], ["Item 4"]) == [5]
    assert model.fill().iloc[0, 3] == 5
    assert model.recommend("User 1")["score"][0] == pytest.approx(7.1667, abs=1e-4)


def test_zero_is_a_rating():
    ratings = Ratings.from_matrix([[0, _], [3, 4]], scale=(0, 5))
    assert (len(ratings), ratings.mean) == (3, pytest.approx(7 / 3))


def test_an_item_that_everyone_rated():
    matrix = [[1, 5, 3, _], [5, 3, 5, _], [3, _, _, 2], [3, _, _, 4]]
    assert first_pair(matrix).similarity == pytest.approx(-0.87, abs=0.005)
    assert first_pair(matrix, importance="ratings").similarity == pytest.approx(0.68, abs=0.005)
    assert first_pair(matrix, importance="deviations").products[0] == 0
    assert first_pair(matrix, measure="cosine", importance="ratings").similarity == pytest.approx(30 / 34)


def test_singular_als_takes_the_least_norm_solution():
    solve = Replay(MF(reg=0), Ratings.from_matrix([[4]]), start=([[0, 0]], [[1, 2]])).last_update(Moment(0, 1))
    assert_allclose(solve.after, [0.8, 1.6])
    assert not solve.unique


def test_divergence_names_the_epoch_and_the_setting():
    spec = MF("sgd", learning_rate=0.5)
    with pytest.raises(ValueError, match=r"epoch \d+.*learning_rate"):
        spec.fit(film_club())
    replay = Replay(spec, film_club())
    assert f"epoch {replay.end.step + 1}:" in replay.divergence
    assert np.isfinite(predict_all(replay.model_at(replay.end))).all()


@pytest.mark.parametrize("steps", [1, 5])
def test_divergence_on_large_data(steps):
    with pytest.raises(ValueError, match=r"epoch 1.*learning_rate"):
        MF("sgd", learning_rate=2, steps=steps).fit(random_ratings(0, 500, 500, 30_000))


def test_large_sgd_is_reproducible_from_its_seed():
    ratings, spec = random_ratings(0, 500, 500, 30_000), MF("sgd", steps=2, learning_rate=0.01, order="shuffled")
    assert_array_equal(spec.fit(ratings).P, spec.fit(ratings).P)


@pytest.mark.parametrize("implicit", [None, "shared", "separate"])
def test_padded_float32_training_ends_where_exact_training_does(implicit, monkeypatch):
    ratings = random_ratings(0, 300, 200, 30_000)
    spec = MF("sgd", factors=20, steps=3, learning_rate=0.005, biases="learned", implicit=implicit)
    quick = spec.fit(ratings)
    monkeypatch.setattr("cfcore.methods.factors.training.LARGE", len(ratings))
    exact = spec.fit(ratings)
    assert not np.array_equal(quick.Q, exact.Q) and np.allclose(quick.Q, exact.Q, atol=1e-4)
    assert np.allclose(quick.fill(), exact.fill(), atol=1e-3)


def test_many_users_need_no_users_by_users_array():
    ratings = random_ratings(0, 50_000, 5_000, 1_000_000)
    tracemalloc.start()
    model = KNN(k=40).fit(ratings)
    predicted = model.predict(range(200), range(200))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(predicted).all() and peak < 300e6
    with pytest.raises(ValueError, match="predict"):
        model.fill()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: KNN(k=0), "k must be a whole number of 1 or more"),
        (lambda: KNN(k=2.5), "k must be a whole number"),
        (lambda: KNN(by="users"), "by must be one of 'user', 'item'"),
        (lambda: KNN(similarity="cosine"), "similarity must be a cfcore.Similarity"),
        (lambda: MF(factors=0), "factors must be a whole number of 1 or more"),
        (lambda: MF(reg=-1), "reg must be a number of 0 or more"),
        (lambda: MF(reg=float("nan")), "reg must be"),
        (lambda: MF(implicit="shared"), "implicit.*solver='sgd'"),
        (lambda: MF().fit(film_club(), start=([[1, 2]], [[1, 2]])), r"start.*\(6, 2\)"),
        (lambda: Similarity(significance=0), "significance must be a number above 0"),
        (lambda: Similarity("pearsn"), "measure must be one of 'pearson'"),
        (lambda: Similarity("pearson_shared", "all"), "norms must be 'shared'"),
        (lambda: Baseline("mean"), "method must be one of 'means'"),
        (lambda: Ratings.from_matrix([[1, 2], [3]]), "all of one length"),
        (lambda: Ratings.from_matrix([[1, 9]], scale=(1, 5)), "9 by “User 1” for “Item 2” is outside"),
        (lambda: Ratings.from_matrix([[np.inf]]), "outside"),
        (lambda: Ratings.from_frame(pd.DataFrame({"user": ["a"], "item": ["x"], "rating": ["4o"]})), "4o"),
        (lambda: Baseline().fit(film_club()).predict("Ana", "Up"), "sequence of names"),
        (lambda: Baseline().fit(film_club()).predict(["Ana"], []), "one item for each user"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    ("values", "scale"),
    [([0, 1], (0, 1)), ([2, 4], (1, 5)), ([0.5, 3], (0.5, 5)), ([0, 3], (0, 5)), ([6], (1, 7)), ([-2.5, 3.2], (-3, 4))],
)
def test_a_scale_that_is_not_given(values, scale):
    assert Ratings.from_matrix([values]).scale == scale


def test_a_frame_keeps_first_appearance_and_the_last_rating():
    frame = pd.DataFrame({"user": [2, "1", 1, "2"], "item": ["y", "x", "y", "y"], "rating": [1, 2, -1, 5]})
    ratings = Ratings.from_frame(frame)
    assert (ratings.users, ratings.items) == (("2", "1"), ("y", "x"))
    assert ratings.to_frame().to_numpy().tolist() == [["2", "y", 5], ["1", "x", 2]]
    assert_array_equal(*(Baseline().fit(ratings).predict([user], ["y"]) for user in (1, "1")))


def test_a_small_matrix_loads_neither_numba_nor_the_app():
    script = """
import sys, cfcore
ratings = cfcore.Ratings.from_matrix([[5, -1, 3], [4, 2, -1]])
for spec in cfcore.KNN(), cfcore.MF(), cfcore.MF("sgd", order="shuffled"):
    spec.fit(ratings).fill()
print(sorted({"numba", "streamlit", "altair", "plotly"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"
