"""A new user's factors, against the normal equations written out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cfcore import MF, Ratings
from cfcore.errors import SettingError
from tests.samples import film_club


@pytest.mark.parametrize("penalty", ["plain", "per_rating"])
@pytest.mark.parametrize("biases", [None, "fixed", "learned"])
@pytest.mark.parametrize("factors", [2, 9])
def test_a_newcomer_solves_the_normal_equations(factors, biases, penalty, both_ways):
    ratings, columns, values = film_club(), np.array([0, 2, 3]), np.array([5.0, 1, 4])
    model = MF(factors=factors, reg=0.5, reg_bias=2, steps=3, biases=biases, penalty=penalty).fit(ratings)
    expected = (ratings.mean if biases else 0) + model.factors.item_bias
    if biases == "fixed":
        expected = expected + values.mean() - ratings.mean
    Q, reg = model.Q, [0.5] * factors
    if biases == "learned":
        Q, reg = np.column_stack([Q, np.ones(len(Q))]), [*reg, 2]
    gram = Q[columns].T @ Q[columns] + np.diag(reg) * (3 if penalty == "per_rating" else 1)
    p = np.linalg.solve(gram, Q[columns].T @ (values - expected[columns]))

    new = model.fold_in(columns, values)
    assert model.spec.folds_in and values.flags.writeable and not new.fallback.any()
    assert_allclose(new.p, p[:factors], atol=1e-9)
    assert_allclose(new.baseline + new.what, expected + Q @ p, atol=1e-9)
    assert_allclose((model.Q @ new.influence * new.targets).sum(axis=1), new.what, atol=1e-9)


def test_without_a_penalty_a_newcomer_gets_the_shortest_vector(both_ways):
    # (3, 4) · p = 5 has many solutions. The shortest is (3, 4)/5.
    model = MF(reg=0, steps=0).fit(Ratings.from_matrix([[1, 2]]), start=([[1, 1]], [[3, 4], [1, 0]]))
    new = model.fold_in(np.array([0]), np.array([5.0]))
    assert_allclose([new.p, new.influence @ new.targets], [[0.6, 0.8]] * 2)


@pytest.mark.parametrize("reg", [0, 1])
@pytest.mark.parametrize("biases", [None, "fixed", "learned"])
def test_a_newcomer_without_ratings_gets_an_unknown_users_fallback(biases, reg, both_ways):
    ratings = film_club()
    model = MF(biases=biases, reg=reg, steps=2).fit(ratings)
    new, unknown = model.fold_in(np.zeros(0), np.zeros(0)), ["?"] * len(ratings.items)
    assert new.fallback.all()
    assert_allclose(new.baseline + new.what, model.predict(unknown, ratings.items, clip=False))


@pytest.mark.parametrize("form", ["shared", "separate"])
def test_svdpp_does_not_fold_in(form):
    model = MF("sgd", steps=1, implicit=form).fit(film_club())
    assert not model.spec.folds_in
    with pytest.raises(SettingError, match="Folding in needs"):
        model.fold_in(np.array([0]), np.array([5.0]))
