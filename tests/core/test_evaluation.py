"""Splits, metrics and `evaluate`. Expected values are worked by hand or come from tests/oracle.py."""

import math
import subprocess
import sys
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from cfcore import KNN, MF, TUNED, Baseline, Ratings, RatingsError, SettingError, Similarity, evaluate
from cfcore.evaluation.metrics import banded, list_quality, mae, rmse
from cfcore.evaluation.splits import Split
from cfcore.evaluation.summary import duel, leaders, overall, rmse_by_band
from cfcore.evaluation.top_n import judge_lists
from cfcore.evaluation.trials import FoldResult, Trial
from cfcore.synthetic import Recipe
from cfcore.yardsticks import GlobalMean, MostPopular
from cfui.lesson.movielens import movielens
from tests import oracle
from tests.samples import ROOT, film_club

RATINGS = Recipe(users=30, items=20, density=0.5).generate()
SPECS = {
    **TUNED,
    "mean": GlobalMean(),
    "popular": MostPopular(),
    "means": Baseline(),
    "lecture": KNN(),
    "importance": KNN(by="item", similarity=Similarity("adjusted_cosine", significance=5, importance="ratings")),
    "fixed biases": MF("sgd", biases="fixed", implicit="shared"),
}


def test_errors_by_hand():
    errors = np.array([1.0, -2.0, 0.0, 2.0])
    assert (rmse(errors), mae(errors)) == (1.5, 1.25)
    bands = banded(errors, np.array([0, 2, 3, 1]))
    assert bands.tested.tolist() == [1, 2, 1, 0, 0, 0, 0]
    assert bands.squared_error.tolist() == [1, 8, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("hits", "liked", "n", "expected"),
    [
        ([1, 0, 1], 2, 3, (2 / 3, 1, 1.5 / 1.63093)),
        ([0, 1, 0], 5, 3, (1 / 3, 1 / 5, 0.63093 / 2.13093)),
        ([1], 1, 10, (0.1, 1, 1)),
        ([0, 0], 1, 2, (0, 0, 0)),
    ],
)
def test_list_quality_by_hand(hits, liked, n, expected):
    assert list_quality(np.array(hits, dtype=bool), liked, n) == pytest.approx(expected, abs=1e-5)


def test_the_popular_lists_by_hand():
    # In training the items have 3, 2, 1 and 0 ratings. The first user's list is the second and third item, and the
    # last user's the first and second. The first likes the third and fourth; the last likes the first.
    training = Ratings.from_matrix([[3, -1, -1, -1], [3, 3, -1, -1], [3, 3, 3, -1], [-1] * 4], scale=(1, 5))
    test = Ratings.from_matrix([[-1, 3, 4, 5], [-1, -1, 2, -1], [-1] * 4, [5, -1, -1, -1]], scale=(1, 5))
    quality, users = judge_lists(MostPopular().fit(training), test, n=2, seed=0)
    assert users == 2
    assert quality == pytest.approx((0.5, 0.75, (0.63093 / 1.63093 + 1) / 2), abs=1e-5)


def test_without_a_liked_item_the_lists_have_no_score():
    folds = evaluate(Baseline(), Ratings.from_matrix([[1, 2], [2, 1]], scale=(1, 5)), folds=2, top_n=5)
    assert folds["ranked_users"].tolist() == [0, 0]
    assert folds["precision"].isna().all()


def test_leave_one_out_by_hand():
    # Without 1, 2 or 5 the mean is 3.5, 3 or 1.5.
    ratings = Ratings.from_matrix([[1, 2, 5]])
    assert sorted(evaluate(GlobalMean(), ratings, folds="leave_one_out")["mae"]) == [1, 2.5, 3.5]
    folds = [Trial(GlobalMean(), Split("leave_one_out")).run(ratings, fold) for fold in range(3)]
    assert overall(folds, "rmse").value == pytest.approx(math.sqrt((1 + 6.25 + 12.25) / 3))
    assert overall(folds, "mae").value == pytest.approx(7 / 3)
    assert math.isnan(overall(folds, "rmse").spread)
    tested, by_band = rmse_by_band(folds, "item")
    assert (tested[0], by_band[0]) == pytest.approx((3, math.sqrt(6.5)))


def test_fallbacks_count_in_the_error():
    folds = evaluate(KNN(), Ratings.from_matrix([[1, -1], [-1, 5]]), folds=2)
    assert folds[["rmse", "mae", "coverage"]].to_numpy().tolist() == [[4, 4, 0], [4, 4, 0]]


@pytest.mark.parametrize("spec", [KNN(k=2), KNN(by="item", similarity=Similarity(importance="ratings"))])
def test_every_fold_matches_the_oracle_on_its_training_part(spec):
    ratings, folds = film_club(), evaluate(spec, film_club(), folds=3, seed=4, training_error=True)
    for fold in range(3):
        training, test = Split(3, 4).parts(ratings, fold)
        matrix = [[None if math.isnan(r) else r for r in row] for row in training.to_matrix().tolist()]
        predicted, fallback = oracle.knn(matrix, spec)
        errors, own = (part.values - predicted.clip(1, 5)[part.rows, part.columns] for part in (test, training))
        expected = [np.sqrt(np.mean(errors**2)), np.abs(errors).mean(), 1 - fallback[test.rows, test.columns].mean()]
        assert folds.loc[fold, ["rmse", "mae", "coverage"]].tolist() == pytest.approx(expected)
        assert folds.loc[fold, "training_rmse"] == pytest.approx(np.sqrt(np.mean(own**2)))


@dataclass
class Recording:
    """Passes for a spec, and keeps every prediction that `evaluate` asks its models for."""

    spec: object
    predictions: list = field(default_factory=list)

    def fit(self, ratings):
        model = self.spec.fit(ratings)
        estimate, mine = model.estimate, []
        self.predictions.append(mine)

        def record(rows, columns):
            mine.append(model.clip(estimate(rows, columns).values))
            return estimate(rows, columns)

        model.estimate = record
        return model


@pytest.mark.parametrize("name", SPECS)
def test_changing_held_out_ratings_changes_no_prediction(name):
    _, held_out = Split(folds=4).masks(RATINGS, 1)
    before, after = Recording(SPECS[name]), Recording(SPECS[name])
    evaluate(before, RATINGS, folds=4)
    evaluate(after, replace(RATINGS, values=np.where(held_out, 6 - RATINGS.values, RATINGS.values)), folds=4)
    assert len(before.predictions[1][0]) == held_out.sum()
    assert np.array_equal(before.predictions[1], after.predictions[1])
    # In the other folds those ratings are training data, so the change must show, unless only counts are used.
    assert np.array_equal(before.predictions[0], after.predictions[0]) == (name == "popular")


def test_folds_test_every_rating_once_and_follow_the_seed():
    masks = [Split(7).masks(RATINGS, fold) for fold in range(7)]
    assert (sum(test.astype(int) for _, test in masks) == 1).all()
    assert all((training != test).all() and test.sum() in (42, 43) for training, test in masks)
    assert np.array_equal(Split(7).masks(RATINGS, 0), masks[0])
    assert not np.array_equal(Split(7, seed=1).masks(RATINGS, 0), masks[0])


def test_a_share_thins_the_training_part_alone():
    (full, test), (half, same_test) = (Split(holdout=0.2, share=share).masks(RATINGS, 0) for share in (1, 0.5))
    assert (full.sum(), half.sum(), test.sum()) == (240, 120, 60)
    assert (test == same_test).all()
    assert not (half & ~full).any()
    assert len(evaluate(Baseline(), RATINGS, holdout=0.2)) == 1


def test_a_duel_by_hand():
    def folds(*errors):
        return [FoldResult({"rmse": error, "tested": 10}, {}) for error in errors]

    assert overall(folds(1, 2, 3), "rmse") == pytest.approx((math.sqrt(14 / 3), 1))
    assert duel(folds(1, 1, 1), folds(0.8, 0.8, 0.8)) == pytest.approx((1, 0.2, 3, 3, True))
    close = duel(folds(1, 1, 1), folds(1.3, 0.8, 1.1))
    assert (close.winner, close.folds_won, close.clear) == (0, 2, False)
    assert duel(folds(1, 2), folds(2, 1)).winner is None
    assert not duel(folds(1), folds(2)).clear
    assert duel(folds(1, 1, 9), folds(2, 2)) == pytest.approx((0, 1, 2, 2, True))  # the third fold is not shared


def test_leaders_have_the_lowest_error_or_the_best_lists_and_tie_as_written():
    scores = {"a": (0.9004, 0.1), "b": (0.9001, 0.2), "c": (0.9006, 0.1), "ranks": (math.nan, 0.3)}
    trials = {
        trial: [FoldResult({"rmse": error, "ndcg": ndcg, "tested": 10, "ranked_users": 2}, {})]
        for trial, (error, ndcg) in scores.items()
    }
    assert leaders(trials, "rmse", "{:.3f}".format) == ("b", ["a", "b"])
    assert leaders(trials, "ndcg", "{:.3f}".format) == ("ranks", ["ranks"])
    assert leaders({"ranks": trials["ranks"]}, "rmse", str) == (None, [])


def test_any_spec_that_only_ranks_has_lists_but_no_error():
    class Ranking(Baseline):
        rates = False

    ranked, rated = (evaluate(spec, RATINGS, top_n=3) for spec in (Ranking(), Baseline()))
    assert ranked[["rmse", "mae", "coverage"]].isna().all(axis=None)
    assert ranked["ndcg"].tolist() == rated["ndcg"].tolist()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("folds", value) for value in (1, 0, 2.5, True, None, "five", 301)),
        *(("seed", value) for value in (-1, None, 2**32)),
        *(("holdout", value) for value in (0, 1, math.nan, "0.2")),
        *(("share", value) for value in (0, 1.5)),
        *(("top_n", value) for value in (0, 10**6)),
        *(("spec", value) for value in (KNN, "ALS")),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(SettingError, match=name):
        evaluate(**{"spec": Baseline(), "ratings": RATINGS, name: value})


def test_too_few_ratings_are_refused():
    with pytest.raises(SettingError, match="one rating"):
        evaluate(Baseline(), Ratings.from_matrix([[4]]), holdout=0.5)
    for nothing in Ratings.from_matrix([[-1]]), [[4, 5]]:
        with pytest.raises(RatingsError):
            evaluate(Baseline(), nothing)


def test_the_tuned_methods_beat_the_plain_baseline_on_the_bundled_data():
    errors = {name: evaluate(spec, movielens(), holdout=0.2)["rmse"][0] for name, spec in TUNED.items()}
    assert max(errors.values()) < evaluate(Baseline(), movielens(), holdout=0.2)["rmse"][0]
    assert all(errors[name] < errors["Least-squares baseline"] for name in ("Item k-NN", "ALS", "SGD", "SVD++"))


def test_evaluating_a_small_matrix_imports_nothing_heavy():
    code = (
        "import sys, cfcore; cfcore.evaluate(cfcore.KNN(), cfcore.Ratings.from_matrix([[1, 2], [3, 4]]), 2, top_n=1);"
        "assert not {'numba', 'streamlit', 'altair', 'plotly'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
