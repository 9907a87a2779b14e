"""The claims of chapter 6, against the oracle and sums made by hand."""

import math
import re

import pytest

from cfcore import KNN
from cfui.features.learn.chapters import CHAPTERS
from tests import oracle
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

TURNED = oracle.transpose(MATRIX)
BASELINE = 20 / 6 + 11 / 4 - 93 / 29
BY_PEOPLE, BY_FILMS = oracle.knn(MATRIX, KNN())[0][0, 2], oracle.knn(TURNED, KNN())[0][2, 0]


def test_the_same_method_on_the_transpose_gives_another_answer():
    assert BASELINE < BY_PEOPLE < BY_FILMS and "different" in right_answer("sideways", "same")
    assert f"peers are Ben and Chloe, and the prediction is {BY_PEOPLE:.2f}" in figure("sideways", "turn")
    turned = figure("sideways", "turn", turned=1)
    assert f"peers are Dune, Alien and La La Land, and the prediction is {BY_FILMS:.2f}" in turned
    assert CHAPTERS["sideways"].prediction()[1] == pytest.approx(BY_FILMS)


def test_each_cell_glides_to_its_place_in_the_transpose():
    def cells(turned):
        drawn = CHAPTERS["sideways"].figures["turn"](board("sideways", turned=turned))
        found = re.findall(r"translate\(([\d.]+)px,([\d.]+)px\)[^>]*><rect.*?<text[^>]*>(.*?)<", drawn)
        xs, ys = (sorted({float(each[axis]) for each in found}) for axis in (0, 1))
        return [(ys.index(float(y)), xs.index(float(x)), text) for x, y, text in found]

    assert [(u, i, float(text)) for u, i, text in cells(0) if text.isdigit()] == oracle.cells(MATRIX)
    assert cells(1) == [(column, row, text) for row, column, text in cells(0)]


def test_the_films_neighbors():
    alien, dune, _, amelie, titanic, land, up = (oracle.similarity(TURNED, KNN(), 2, j) for j in range(7))
    text = prose("sideways")
    assert dune > alien > 0 > land > max(amelie, titanic) and math.isnan(up)
    assert f"the pair {dune:.2f}, though with an overlap of only 2 people" in text and f"Alien, at {alien:.2f}" in text
    assert [(a, b) for a, b in zip(*TURNED[1:3], strict=True) if a and b] == [(5, 5), (3, 1)]  # Chloe, then Dev
    assert TURNED[6] == [4, 4, 4, None, None, None] and "same rating" in right_answer("sideways", "up")
    assert "gave Alien 5 and it averages 2.5, so it stands at +2.5" in text


def test_the_sums_add_up_as_written():
    text = prose("sideways").replace(" ", "")
    assert "0.99×1+0.66×2.5+(−0.36)×(−0.2)" in text and f"2.88+1.35={BY_FILMS:.2f}" in text
    assert round((0.99 + 0.66 * 2.5 + 0.36 * 0.2) / (0.99 + 0.66 + 0.36), 2) == round(BY_FILMS - BASELINE, 2) == 1.35
    assert "They balance at +1.35" in figure("sideways", "films", pivot=1.35)
    assert "0.36 −0.36 La La Land" in figure("sideways", "films"), "the weight, and the outline that it left"
    assert "tips to the left" in figure("sideways", "films", pivot=1.4)
