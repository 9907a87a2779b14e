"""What every model must do. Each method in the registry is here, and the manual's example too."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cfcore import KNN, MF, Baseline, Ratings
from cfui.lesson.examples import default_lesson
from cfui.methods.registry import METHODS
from tests.samples import ROOT, film_club, predict_all

_ = -1


def example_in_the_manual():
    engine = re.search("```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.S)[1]
    exec(engine, names := {"__name__": __name__})
    return names["ItemMean"]()


SPECS = [
    *(method.spec(default_lesson()) for method in METHODS.values()),
    example_in_the_manual(),
    Baseline(),
    Baseline("least_squares"),
    *(KNN(by=by, formula=formula) for by in ("user", "item") for formula in ("lecture", "mean", "residual", "raw")),
    MF(),
    MF(reg=0, biases="learned"),
    MF("sgd", biases="fixed", implicit="shared"),
    MF("sgd", implicit="separate"),
]


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_empty_and_unknown_names_get_the_same_marked_fallback(spec):
    model = spec.fit(Ratings.from_matrix([[5, 3, _], [4, 1, _], [_, _, _]], "abc", "xyz"))
    for empty, unknown in [("cx", "?x"), ("az", "a?"), ("cz", "??")]:
        assert model.explain(*empty).fallback and model.explain(*unknown).fallback
        assert np.isfinite(model.explain(*empty).prediction)
        assert model.predict(*map(list, unknown), clip=False)[0] == pytest.approx(model.explain(*empty).prediction)


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_every_model_fills_and_recommends(spec):
    ratings = film_club()
    model, known = spec.fit(ratings), ratings.to_matrix()
    assert_allclose(model.fill(), np.where(np.isnan(known), predict_all(model).clip(1, 5), known))
    assert (tuple(model.fill().index), tuple(model.fill().columns)) == (ratings.users, ratings.items)
    top = model.recommend("Ben", n=10)
    assert sorted(top["item"]) == ["Alien", "Amélie", "Dune", "Titanic"]
    assert (np.diff(top["score"]) <= 1e-12).all()
    assert list(model.recommend("Ben", min_support=5)["item"]) == ["Titanic"]
    assert len(model.recommend("a stranger", n=3)) == 3
    assert len(model.predict([], [])) == 0


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_no_ratings_at_all(spec):
    with pytest.raises(ValueError, match="at least one rating"):
        spec.fit(Ratings.from_matrix([[_, _], [_, _]]))


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_the_terms_add_up_to_the_prediction(spec):
    model = spec.fit(ratings := film_club())
    assert_allclose(
        [[model.explain(u, i).prediction for i in ratings.items] for u in ratings.users], predict_all(model)
    )
