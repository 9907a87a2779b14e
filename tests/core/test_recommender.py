"""Folding a person into fitted models, against the oracle, hand calculations and the ALS solver."""

import math
import pickle
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

from cfcore import KNN, MF, Baseline, Ratings, RatingsError, SettingError, Similarity
from cfcore.methods.factors.als import ALS
from cfcore.methods.knn import newcomer
from cfcore.methods.knn.formulas import FORMULAS
from cfcore.methods.knn.measures import MEASURES
from cfcore.recommending.factors import ItemMap
from cfcore.recommending.fold_in import Profile
from cfcore.recommending.recommender import Recommender, scores_of, usual_support
from cfcore.synthetic import Recipe
from cfcore.tuned import ITEM_KNN, USER_KNN
from cfcore.yardsticks import GlobalMean
from cfui.lesson.movielens import movielens
from cfui.methods.registry import LISTERS
from tests import oracle
from tests.samples import film_club

RATINGS = Recipe(users=9, items=12, density=0.6, groups=3).generate()
MATRIX = [[None if math.isnan(r) else r for r in row] for row in RATINGS.to_matrix().tolist()]


def blanks_of(ratings, row):
    profile = Profile.of_user(ratings, row)
    return profile, np.setdiff1d(np.arange(len(ratings.items)), profile.columns)


def recommender_of(ratings):
    return Recommender(ratings, {method: lister.spec(ratings) for method, lister in LISTERS.items()})


@pytest.mark.parametrize("negatives", ["keep", "drop", "magnitude"])
@pytest.mark.parametrize("spec", [USER_KNN, ITEM_KNN])
@pytest.mark.parametrize("most_similarities", [0, 1000])
def test_a_known_user_folded_in_gets_the_oracles_predictions(
    spec, negatives, most_similarities, both_ways, monkeypatch
):
    monkeypatch.setattr(newcomer, "MOST_SIMILARITIES", most_similarities)
    assert_known_users_fold_in(replace(spec, k=3, negatives=negatives))


@pytest.mark.parametrize("importance", [None, "ratings", "deviations"])
@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(("by", "peers"), [("user", "raters"), ("item", "raters"), ("item", "nearest")])
def test_so_do_they_under_any_measure_and_formula(by, peers, measure, importance):
    for formula, method in zip(FORMULAS, cycle(["means", "least_squares"])):
        similarity = Similarity(measure, importance=importance)
        assert_known_users_fold_in(
            KNN(by=by, peers=peers, formula=formula, similarity=similarity, baseline=Baseline(method))
        )


def test_a_newcomers_nearest_are_those_of_one_more_row():
    spec = KNN(k=4, formula="mean")  # nothing in it depends on who else is in the data
    model, (expected, fallback) = spec.fit(Ratings.from_matrix(MATRIX[:-1])), oracle.knn(MATRIX, spec)
    (columns, values), blanks = blanks_of(RATINGS, len(MATRIX) - 1)
    scores = model.fold_in(columns[::-1], values[::-1]).scores(blanks)
    assert scores.values == pytest.approx(expected[-1, blanks])
    assert scores.fallback.tolist() == fallback[-1, blanks].tolist() and not scores.fallback.all()


@pytest.mark.parametrize("spec", [Baseline(), KNN(), KNN(by="item")])
@pytest.mark.parametrize(
    ("columns", "values"), [([12], [3]), ([-1], [3]), ([1, 1], [3, 4]), ([1, 2], [3]), ([1], [math.nan]), ([0.5], [3])]
)
def test_a_profile_that_does_not_fit_the_data_is_refused(spec, columns, values):
    with pytest.raises(RatingsError, match="positions from 0 to 11"):
        spec.fit(RATINGS).fold_in(columns, values)


def assert_known_users_fold_in(spec):
    (expected, fallback), model = oracle.knn(MATRIX, spec), spec.fit(RATINGS)
    for row in range(len(RATINGS.users)):
        profile, blanks = blanks_of(RATINGS, row)
        scores = model.fold_in(*profile).scores(blanks)
        assert scores.values == pytest.approx(expected[row, blanks])
        assert scores.fallback.tolist() == fallback[row, blanks].tolist()
        for place, column in enumerate(blanks):
            votes = scores.votes(place)
            assert votes.contributions.sum() == pytest.approx(scores.what[place])
            given = [MATRIX[n][column] if spec.by == "user" else MATRIX[row][n] for n in votes.positions]
            assert votes.ratings.tolist() == given


def test_a_newcomers_baseline_by_hand():
    # μ = 3 and β_i = ±1. The newcomer is 1 above the first item's 4, and 1/(1 + 1) of that is taken as their bias.
    model = Baseline("least_squares", reg_user=1, reg_item=0).fit(Ratings.from_matrix([[4, 2], [4, 2]]))
    profile = Profile.from_names(model.ratings, {"Item 1": 5, "Item 2": 99, "No such item": 3})
    assert model.fold_in(*profile).scores(np.array([1])).values == pytest.approx([2.5])
    # Under means, their bias is 5 − μ.
    assert Baseline().fit(model.ratings).fold_in(*profile).scores(np.array([1])).values == pytest.approx([4])


def test_folding_in_is_one_als_solve():
    model = MF(factors=3, biases="learned", reg_bias=2).fit(RATINGS)
    solved = model.factors.copy()
    ALS(model.spec, RATINGS).advance(solved, 0, len(RATINGS.users))
    for row in range(len(RATINGS.users)):
        profile, blanks = blanks_of(RATINGS, row)
        scores = scores_of(model, profile, blanks)
        expected = RATINGS.mean + solved.user_bias[row] + solved.item_bias + solved.Q @ solved.P[row]
        assert scores.values == pytest.approx(expected[blanks])
        assert [scores.votes(place).contributions.sum() for place in range(len(blanks))] == pytest.approx(scores.what)


@pytest.mark.parametrize("spec", [GlobalMean(), MF("sgd", implicit="shared")])
def test_a_model_that_cannot_be_folded_into_is_refused(spec):
    with pytest.raises(SettingError, match="Folding in needs"):
        Recommender(RATINGS, {"it": spec})


def test_recommending_leaves_the_shared_models_as_they_were():
    recommender = recommender_of(film_club())

    def content():
        user, item, factors, baseline = recommender.models.values()
        return pickle.dumps((user.search, item.search, factors.factors, baseline.item_bias))

    before = content()
    assert recommender.lists(Profile.from_names(film_club(), {"Alien": 5, "Titanic": 1}), 3, 1)["user"]
    assert content() == before


def test_one_five_star_rating_does_not_top_a_list():
    ratings = Ratings.from_matrix([[4, 2, 3, 5], [4, 3, 2, -1], [3, 3, 3, -1]])
    recommender, profile = recommender_of(ratings), Profile.from_names(ratings, {"Item 2": 3})
    assert recommender.lists(profile, 1, min_support=1)["baseline"][0].column == 3
    for entries in recommender.lists(profile, 5, usual_support(ratings)).values():
        assert [entry.column for entry in entries] == [0, 2]


def test_nobody_known_gets_fallbacks():
    lists = recommender_of(film_club()).lists(Profile.from_names(film_club(), {}), 3, 1)
    assert all(entry.fallback for method in ("user", "item", "factors") for entry in lists[method])


def test_real_films_lie_near_their_sequels_and_the_person_near_what_they_like():
    ratings = movielens()
    recommender, toy_story = recommender_of(ratings), ratings.item_index["Toy Story (1995)"]
    item_map = ItemMap(recommender.models["factors"])
    nearest, cosines = item_map.nearest(toy_story, 3, recommender.supported(50))
    assert "Toy Story 2 (1999)" in [ratings.items[column] for column in nearest]
    a, b = item_map.model.Q[[toy_story, nearest[0]]]
    assert cosines[0] == pytest.approx(a @ b / math.sqrt((a @ a) * (b @ b)))
    for rating, sign in (5, 1), (1, -1):
        profile = Profile.from_names(ratings, {"Toy Story (1995)": rating})
        (film,), person = item_map.places(profile.columns, profile)
        assert np.sign(film @ person) == sign
