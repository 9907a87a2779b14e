"""The claims of chapter 3, against the oracle and sums made by hand."""

import math
from itertools import product

import numpy as np
import pytest

from cfcore import KNN, Similarity
from cfui.features.learn.chapters import CHAPTERS
from tests import oracle
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

ANA = [5, 5, 2, 1, 3, 4]
NAMES = "Ben", "Chloe", "Dev", "Eunji", "Femi"


def written(number):
    return f"{number:.2f}".replace("-", "−")


def dials(stars):
    return {f"stars_{n}": value for n, value in enumerate(stars)}


def test_the_harsh_guest_matches_one_rating_and_is_as_alike_as_can_be():
    harsh = [3, 3, 1.5, 1, 2, 2.5]
    assert "Alien 5 3 Dune 5 3 Amélie 2 1.5 Titanic 1 1 La La Land 3 2 Up 4 2.5" in prose("alike")
    assert np.corrcoef(ANA, harsh)[0, 1] == pytest.approx(1) and right_answer("alike", "harsh") == "As alike as can be"
    assert "The similarity is 1.00" in figure("alike", "profiles", **dials(harsh))


def test_the_figure_follows_gus():
    for gus in [1, 1, 4, 5, 3, 2], [3, 3, 3, 3, 1, 5], *np.random.RandomState(0).randint(2, 11, (10, 6)) / 2:
        agreed = sum((a - np.mean(ANA)) * (g - np.mean(gus)) > 0 for a, g in zip(ANA, gus, strict=True))
        text = figure("alike", "profiles", **dials(gus))
        assert f"is {written(np.corrcoef(ANA, gus)[0, 1])} ." in text and f"means for {agreed} film" in text
    assert "the similarity is undefined" in figure("alike", "profiles", **dials([2.5] * 6))


def test_ana_and_dev_add_up_as_written():
    rows = "Alien 1.667 −0.8 −1.33 Dune 1.667 0.2 0.33 Titanic −2.333 1.2 −2.80 La La Land −0.333 1.2 −0.40"
    assert f"{rows} Total −4.20" in prose("alike")
    assert f"0.64+0.04+1.44+1.44≈{math.sqrt(3.56):.2f}" in prose("alike").replace(" ", "")
    assert math.sqrt(100 / 9) == pytest.approx(np.mean(ANA)) and "Ana's length is 3.33, the same" in prose("alike")
    assert written(-4.2 / (3.33 * 1.89)) == written(oracle.similarity(MATRIX, KNN(), 0, 3)) == "−0.67"


def test_the_worked_cosine_takes_its_lengths_over_all_ratings():
    text = prose("alike")
    assert [sum(r * r for r in MATRIX[u] if r) for u in (0, 3)] == [80, 46]
    assert "5 × 2 + 5 × 3 + 1 × 4 + 3 × 4 = 41." in text and "add up to 80, and those of all his to 46" in text
    assert f"≈ {41 / math.sqrt(80 * 46):.2f}" in text


def test_the_cosine_is_never_negative_and_prefers_someone_who_disagrees():
    lowest = min(
        (5 * x + y) / math.hypot(5, 1) / math.hypot(x, y) for x, y in product(np.arange(1, 5.5, 0.5), repeat=2)
    )
    assert lowest == pytest.approx(10 / 26) and "exact reverse scores 0.38" in prose("alike")
    assert "Gus gives 1 and 5. The cosine is 0.38" in figure("alike", "directions", arrow=(1, 5))
    pearson, cosine = (
        [oracle.similarity(MATRIX, KNN(similarity=Similarity(measure)), 0, v) for v in range(1, 6)]
        for measure in ("pearson", "cosine")
    )
    assert NAMES[np.argmax(cosine)] == "Femi" and pearson[-1] < 0
    for name, first, second in zip(NAMES, pearson, cosine, strict=True):
        assert f"{name} {written(first)} {written(second)}" in prose("alike")


def test_the_lab_opens_on_ana_and_the_readers_gus():
    _, lesson = CHAPTERS["alike"].scene(board("alike", **dials([1, 2, 3, 4, 5, 1])))
    assert lesson.ratings.users[lesson.pair] == "Gus" and lesson.names[0] == "Ana"
    assert lesson.ratings.values[lesson.ratings.span(lesson.pair)].tolist() == [1, 2, 3, 4, 5, 1]
