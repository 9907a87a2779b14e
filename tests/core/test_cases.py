"""The recorded examples: the default matrix and the textbooks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cfcore import MF, Baseline
from tests.samples import FILM_CLUB, TEXTBOOKS, film_club, knn_of, predict_all, ratings_of

pytestmark = pytest.mark.usefixtures("both_ways")


@pytest.mark.parametrize("method", FILM_CLUB["baseline"])
def test_baseline(method):
    case = FILM_CLUB["baseline"][method]
    expected = case["mean"] + np.add.outer(case["users"], case["items"])
    assert_allclose(predict_all(Baseline(method).fit(film_club())), expected, atol=1e-12)


@pytest.mark.parametrize("case", FILM_CLUB["knn"], ids=lambda case: str(case["settings"]))
def test_knn(case):
    model = knn_of(case["settings"]).fit(film_club())
    names = model.ratings.items if model.spec.by == "item" else model.ratings.users
    similarities = [[model.similarity(a, b) for b in names] for a in names]
    assert_allclose(similarities, np.array(case["similarity"], dtype=float), atol=1e-8)
    assert_allclose(predict_all(model), case["predicted"], atol=1e-8)


@pytest.mark.parametrize("case", FILM_CLUB["mf"], ids=lambda case: str(case["settings"]))
def test_factorization(case):
    model = MF(**case["settings"]).fit(film_club(), start=(FILM_CLUB["mf_start"]["P"], FILM_CLUB["mf_start"]["Q"]))
    assert_allclose(predict_all(model), case["predicted"], atol=1e-8)
    assert_allclose(model.history["objective"], case["objective"], atol=1e-7)


@pytest.mark.parametrize(("example", "check"), [(each, check) for each in TEXTBOOKS for check in each["checks"]])
def test_textbook(example, check):
    model = knn_of(check["settings"]).fit(ratings_of(example["ratings"]))
    names = model.ratings.items if model.spec.by == "item" else model.ratings.users
    for a, b, value in check["similarity"]:
        assert model.similarity(names[a], names[b]) == pytest.approx(value, abs=1e-6)
    for row, column, value in check["predicted"]:
        assert predict_all(model)[row, column] == pytest.approx(value, abs=1e-6)
