"""The claims of chapter 11, against the oracle's ALS."""

import math
from functools import cache

import numpy as np
import pytest

from cfcore import KNN, MF
from cfcore.methods.factors.parameters import START_SPREAD
from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.chapters.testing import METHODS, _errors
from tests import oracle
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

PENALTIES = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20)


def trained(matrix, hidden, factors, reg):
    seen = [[None if (u, i) in hidden else r for i, r in enumerate(row)] for u, row in enumerate(matrix)]
    random = np.random.RandomState(0)
    start = (random.normal(0, START_SPREAD, (count, factors)) for count in (len(matrix), len(matrix[0])))
    model = oracle.Factorization(seen, MF(factors=factors, reg=reg), *start)
    for _ in range(20):
        model.als_iteration()
    return model


def rmse(predict, cells):
    return math.sqrt(oracle.mean((r - np.clip(predict(u, i), 1, 5)) ** 2 for u, i, r in cells))


@cache
def town():
    """The larger club and its held-out cells, as the lab gets them."""
    _, lesson = CHAPTERS["testing"].scene(board("testing"))
    return [[None if r != r else r for r in row] for row in lesson.ratings.to_matrix().tolist()], set(lesson.held_out)


def held_out():
    return [cell for cell in oracle.cells(town()[0]) if cell[:2] in town()[1]]


@cache
def errors(factors, reg):
    model = trained(*town(), factors, reg)
    return rmse(model.predict, model.cells), rmse(model.predict, held_out())


def test_hiding_anas_ratings():
    anas, seen = oracle.cells(MATRIX[:1]), trained(MATRIX, (), 3, 0.1)
    misses = [abs(r - np.clip(trained(MATRIX, [(u, i)], 3, 0.1).predict(u, i), 1, 5)) for u, i, r in anas]
    assert np.argmax(misses) == 0 and f"{max(misses):.1f} stars, on Alien" in figure("testing", "hiding", hide=1)
    assert f"worst miss is {max(abs(r - seen.predict(u, i)) for u, i, r in anas):.1f}" in figure("testing", "hiding")
    assert CHAPTERS["testing"].facts["ana_misses"] == pytest.approx(misses)
    for shown in misses, np.round(misses, 1):
        assert f"≈ {math.sqrt(np.mean(np.square(shown))):.1f}" in prose("testing")
    assert f"was only {rmse(seen.predict, anas):.1f}" in prose("testing")


def test_more_factors_overfit():
    training, hidden = zip(*(errors(count, 0.1) for count in range(1, 11)), strict=True)
    assert list(training) == sorted(training, reverse=True) and hidden[0] > hidden[1] > hidden[2] == min(hidden)
    for count in range(1, 11):
        words = figure("testing", "factors", factors=count)
        assert "Training {:.2f} Held out {:.2f}".format(*errors(count, 0.1)) in words
        assert ("Too simple" if count < 3 else "lowest" if count == 3 else "held-out error is worse") in words
    text, model = prose("testing"), trained(*town(), 10, 0.1)
    assert f"out {len(held_out())} ratings at random, and train with ALS on the other {len(model.cells)}" in text
    assert (
        "lowest at K = 3" in text and "3 kinds of taste" in text and "then it rises" in right_answer("testing", "more")
    )
    assert f"splendid {training[-1]:.2f}, and the held-out error is {hidden[-1]:.2f}" in text
    mean, users, items = oracle.baseline(model.matrix)
    baseline = rmse(lambda u, i: mean + users[u] + items[i], held_out())
    assert baseline < hidden[-1] and f"does better, with {baseline:.2f}" in text


def test_the_penalty_helps_until_it_is_too_strong():
    hidden = [errors(10, reg)[1] for reg in PENALTIES]
    best = PENALTIES[np.argmin(hidden)]
    cured = "λ = {} , the training error worsens to {:.2f}, while the held-out error improves to {:.2f}"
    assert cured.format(best, *errors(10, best)) in prose("testing")
    for place, reg in enumerate(PENALTIES):
        words = figure("testing", "penalty", penalty=place)
        is_lowest = round(hidden[place], 2) == round(min(hidden), 2)
        assert f"The held-out error is {hidden[place]:.2f}" in words
        assert ("No other" if is_lowest else "stronger" if reg < best else "weaker") in words
    assert errors(10, 0.1)[0] < errors(10, best)[0]


def test_the_target_can_be_reached_and_the_example_adds_up():
    target, text = f"{errors(3, 0.5)[1]:.2f}", prose("testing")
    assert f"down to {target}?" in text
    assert f"error is {target}" in figure("testing", "penalty", penalty=2, penalized_factors=3)
    assert f"= {10 * 5 - 7 * 7}" in text and f"leaps to {10 * 6 - 7 * 7}" in text


def oracles_predictor(spec, seen):
    if isinstance(spec, KNN):
        table = oracle.knn(seen, spec)[0]
    elif isinstance(spec, MF):
        random = np.random.RandomState(0)
        start = (random.normal(0, START_SPREAD, (count, spec.factors)) for count in np.shape(seen))
        model = oracle.Factorization(seen, spec, *start)
        for _ in range(spec.steps):
            model.als_iteration() if spec.solver == "als" else model.sgd_epoch()
        return model.predict
    else:
        mean, users, items = oracle.baseline(seen)
        table = mean + np.add.outer(users, items)
    return lambda u, i: table[u, i]


@pytest.mark.parametrize("name", METHODS)
def test_each_methods_first_test_against_the_oracle(name):
    matrix, hidden = town()
    seen = [[None if (u, i) in hidden else r for i, r in enumerate(row)] for u, row in enumerate(matrix)]
    assert _errors(METHODS[name], 0).held_out == pytest.approx(rmse(oracles_predictor(METHODS[name], seen), held_out()))


def test_what_is_concluded_about_the_methods():
    names, words = list(METHODS), figure("testing", "methods")
    table = np.array([[_errors(spec, draw).held_out for draw in range(5)] for spec in METHODS.values()])
    means, best = table.mean(axis=1), names.index("Factors, by ALS")
    assert all(f"{name} {mean:.2f}" in words for name, mean in zip(names, means, strict=True))
    assert names[0] == "Averages" and (table[1:] < table[0]).all() and table.min() > 0.7 and table.max() < 1.5
    assert np.ptp(means[1:]) < np.ptp(table[1:], axis=1).mean(), "the gaps are within the typical scatter"
    wins = (table.argmin(axis=0) == best).sum()
    assert means.argmin() == best and wins < 5 and means[names.index("SVD++")] > means[names.index("Factors, by SGD")]
    assert f"“Factors, by ALS” has the lowest mean error. It comes first in {wins} of the 5 tests." in words


def test_the_questions_and_the_scene():
    assert float(right_answer("testing", "rmse")) == math.sqrt((-2) ** 2 / 4)
    assert right_answer("testing", "cure").startswith("A larger")
    page, lesson = CHAPTERS["testing"].scene(board("testing", penalty=5, penalized_factors=4))
    assert (page, lesson.tab, lesson.mf) == ("factors", "overfitting", MF(factors=4, reg=3))
