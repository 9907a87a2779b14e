"""Folding a person into fitted models, against the oracle, hand calculations and the ALS solver."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from cfcore import KNN, MF, Baseline, Ratings, SettingError
from cfcore.methods.factors.als import ALS
from cfcore.recommending import fold_in
from cfcore.recommending.fold_in import Profile
from cfcore.recommending.recommender import Recommender, usual_support
from cfcore.synthetic import Recipe
from cfcore.tuned import ITEM_KNN, USER_KNN
from cfui.lesson.movielens import movielens
from tests import oracle
from tests.samples import film_club

RATINGS = Recipe(users=9, items=12, density=0.6, groups=3).generate()


def blanks_of(ratings, row):
    profile = Profile.of_user(ratings, row)
    return profile, np.setdiff1d(np.arange(len(ratings.items)), profile.columns)


@pytest.mark.parametrize("negatives", ["keep", "drop", "magnitude"])
@pytest.mark.parametrize(
    ("spec", "score"), [(USER_KNN, fold_in.by_similar_users), (ITEM_KNN, fold_in.by_similar_items)]
)
def test_a_known_user_folded_in_gets_the_oracles_predictions(spec, score, negatives, both_ways, monkeypatch):
    monkeypatch.setattr(fold_in, "BLOCK", 2)
    spec = replace(spec, k=3, negatives=negatives)
    matrix = [[None if math.isnan(r) else r for r in row] for row in RATINGS.to_matrix().tolist()]
    (expected, fallback), model = oracle.knn(matrix, spec), spec.fit(RATINGS)
    for row in range(len(RATINGS.users)):
        profile, blanks = blanks_of(RATINGS, row)
        scores = score(model, profile, blanks)
        assert scores.values == pytest.approx(expected[row, blanks])
        assert scores.fallback.tolist() == fallback[row, blanks].tolist()
        for place, column in enumerate(blanks):
            votes = scores.votes(place)
            assert votes.contributions.sum() == pytest.approx(scores.what[place])
            given = [matrix[n][column] if spec.by == "user" else matrix[row][n] for n in votes.positions]
            assert votes.ratings.tolist() == given


def test_a_newcomers_baseline_by_hand():
    # μ = 3 and β_i = ±1. The newcomer is 1 above the first item's 4, and 1/(1 + 1) of that is taken as their bias.
    model = Baseline("least_squares", reg_user=1, reg_item=0).fit(Ratings.from_matrix([[4, 2], [4, 2]]))
    profile = Profile.from_names(model.ratings, {"Item 1": 5, "Item 2": 99, "No such item": 3})
    assert fold_in.by_baseline(model, profile, np.array([1])).values == pytest.approx([2.5])


def test_folding_in_is_one_als_solve():
    model = MF(factors=3, biases="learned", reg_bias=2).fit(RATINGS)
    solved = model.factors.copy()
    ALS(model.spec, RATINGS).advance(solved, 0, len(RATINGS.users))
    for row in range(len(RATINGS.users)):
        profile, blanks = blanks_of(RATINGS, row)
        scores = fold_in.by_factors(model, profile, blanks)
        expected = RATINGS.mean + solved.user_bias[row] + solved.item_bias + solved.Q @ solved.P[row]
        assert scores.values == pytest.approx(expected[blanks])
        assert [scores.votes(place).contributions.sum() for place in range(len(blanks))] == pytest.approx(scores.what)


@pytest.mark.parametrize(
    ("spec", "score"),
    [(Baseline(), fold_in.by_baseline), (KNN(), fold_in.by_similar_users), (MF(), fold_in.by_factors)],
)
def test_a_model_that_cannot_be_folded_into_is_refused(spec, score):
    with pytest.raises(SettingError, match="Folding in needs"):
        score(spec.fit(RATINGS), *blanks_of(RATINGS, 0))


def test_recommending_leaves_the_shared_models_as_they_were():
    recommender = Recommender(film_club())

    def content():
        tables = recommender.by_user.table, recommender.by_item.table
        return pickle.dumps((tables, recommender.factors.factors, recommender.baseline.item_bias))

    before = content()
    assert recommender.lists(Profile.from_names(film_club(), {"Alien": 5, "Titanic": 1}), 3, 1)["user"]
    assert content() == before


def test_one_five_star_rating_does_not_top_a_list():
    ratings = Ratings.from_matrix([[4, 2, 3, 5], [4, 3, 2, -1], [3, 3, 3, -1]])
    recommender, profile = Recommender(ratings), Profile.from_names(ratings, {"Item 2": 3})
    assert recommender.lists(profile, 1, min_support=1)["baseline"][0].column == 3
    for entries in recommender.lists(profile, 5, usual_support(ratings)).values():
        assert [entry.column for entry in entries] == [0, 2]


def test_nobody_known_gets_fallbacks():
    lists = Recommender(film_club()).lists(Profile.from_names(film_club(), {}), 3, 1)
    assert all(entry.fallback for method in ("user", "item", "factors") for entry in lists[method])


def test_real_films_lie_near_their_sequels_and_the_person_near_what_they_like():
    ratings = movielens()
    recommender, toy_story = Recommender(ratings), ratings.item_index["Toy Story (1995)"]
    nearest, cosines = recommender.nearest_items(toy_story, 3, 50)
    assert "Toy Story 2 (1999)" in [ratings.items[column] for column in nearest]
    a, b = recommender.factors.Q[[toy_story, nearest[0]]]
    assert cosines[0] == pytest.approx(a @ b / math.sqrt((a @ a) * (b @ b)))
    for rating, sign in (5, 1), (1, -1):
        profile = Profile.from_names(ratings, {"Toy Story (1995)": rating})
        (film,), person = recommender.on_map(profile.columns, profile)
        assert np.sign(film @ person) == sign
