"""The claims of chapter 5, against the oracle and sums made by hand."""

import math
import re

import pytest

from cfcore import KNN, Similarity
from cfui.features.learn.chapters import CHAPTERS
from tests import oracle
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

OTHERS = {"Ben": 1, "Chloe": 2, "Dev": 3, "Eunji": 4, "Femi": 5}
SHARED = {"Ben": 2, "Chloe": 5, "Dev": 4, "Eunji": 3, "Femi": 5}


def similarities(**settings):
    return {name: oracle.similarity(MATRIX, KNN(similarity=Similarity(**settings)), 0, v) for name, v in OTHERS.items()}


def predicted(**settings):
    return oracle.knn(MATRIX, KNN(similarity=Similarity(**settings)))[0][0, 2]


def check_rows(name, expected, **dials):
    """The document keeps the club's order, and each row is moved to its place."""
    drawn = CHAPTERS["evidence"].figures[name](board("evidence", **dials))
    heights = dict(zip(OTHERS, map(int, re.findall(r"translateY\((\d+)px", drawn)), strict=True))
    assert sorted(OTHERS, key=heights.get) == sorted(OTHERS, key=expected.get, reverse=True)
    rows = " ".join(f"{each} {SHARED[each]} shared films {expected[each]:.2f}" for each in OTHERS)
    assert rows.replace("-", "−") in figure("evidence", name, **dials)


@pytest.mark.parametrize("threshold", range(1, 9))
def test_the_ranking_under_each_threshold(threshold):
    check_rows("overlap", similarities(significance=threshold), threshold=threshold)
    words, fewer = figure("evidence", "overlap", threshold=threshold), sum(n < threshold for n in SHARED.values())
    assert {0: "nobody is discounted", 1: "1 person shares fewer"}.get(fewer, f"{fewer} people share fewer") in words
    nearest, prediction = "Ben" if threshold < 3 else "Chloe", predicted(significance=threshold)
    assert f"{nearest} is nearest, and the prediction for The Matrix is {prediction:.2f}" in words


def test_the_discount():
    text, plain = prose("evidence"), similarities()
    assert f"Ben at {plain['Ben']:.2f}, just ahead of Chloe at {plain['Chloe']:.2f}" in text
    assert "on 2 shared films, and Chloe's on 5" in text and right_answer("evidence", "cure").endswith("toward 0")
    assert f"≈ {round(plain['Ben'], 2) * 2 / 5:.2f}" in text
    assert MATRIX[2][2] == 5 and predicted() < predicted(significance=5)
    assert f"rises from {predicted():.2f} to {predicted(significance=5):.2f}" in text
    assert CHAPTERS["evidence"].prediction()[1] == pytest.approx(predicted(significance=5))


def test_the_weights():
    plain, weighed = similarities(measure="cosine"), similarities(measure="cosine", importance="ratings")
    check_rows("hits", plain)
    check_rows("hits", weighed, weights=1)
    assert sorted(weighed, key=weighed.get, reverse=True) == ["Chloe", "Ben", "Dev", "Femi", "Eunji"]
    assert max(plain, key=plain.get) == "Femi" and "Femi is nearest" in figure("evidence", "hits")
    words, text = figure("evidence", "hits", weights=1), prose("evidence")
    assert "Now Chloe is nearest. Femi falls from first place to place 4" in words
    assert [row[6] for row in MATRIX] == [4, 4, 4, None, None, None], "Up"
    assert f"Up 3 of 6 saw it {math.log(2):.2f} Alien 4 of 6 saw it {math.log(1.5):.2f}" in words
    assert f"≈ {math.log(6 / 3):.3f}" in text and f"comes to {weighed['Ben']:.2f}" in text
    for column, rating in enumerate(MATRIX[1]):
        if rating:
            weight = round(math.log(6 / sum(row[column] is not None for row in MATRIX)), 3)
            assert f"{rating:g} {weight:.3f} {rating * weight:.2f}" in text


def test_pearson_would_mistake_shrunken_ratings_for_shared_dislikes():
    assert similarities()["Dev"] < 0 < similarities(importance="ratings")["Dev"]
