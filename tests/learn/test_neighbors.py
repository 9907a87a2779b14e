"""The claims of chapter 4, against the oracle and sums made by hand."""

import re

import numpy as np
import pytest

from cfcore import KNN
from cfui.features.learn.chapters import CHAPTERS
from tests import oracle
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

BASELINE = 20 / 6 + 11 / 4 - 93 / 29
BEN, CHLOE, DEV, EUNJI, FEMI = (oracle.similarity(MATRIX, KNN(), 0, v) for v in range(1, 6))


def predicted(k, user=0, item=2):
    return oracle.knn(MATRIX, KNN(k=k))[0][user, item]


def test_who_is_near_and_what_they_say():
    text = prose("neighbors")
    assert BEN > CHLOE > 0 > FEMI > DEV > EUNJI and BEN - CHLOE < 0.02
    assert f"Ben, with a similarity of {BEN:.2f}, and next comes Chloe, with {CHLOE:.2f}" in text
    assert f"Ben's is +{3 - 8 / 3:.2f} and Chloe's is +{5 - 23 / 6:.2f}" in text
    assert predicted(1) > BASELINE and right_answer("neighbors", "ben") == "Raise it"
    assert all(MATRIX[v][2] < oracle.mean(MATRIX[v]) for v in (3, 4)), "Dev and Eunji disliked it"
    assert right_answer("neighbors", "eunji") == "Ana will like it"
    assert predicted(2) == predicted(3) and "Femi −0.42 no rating" in figure("neighbors", "more_neighbors", k=3)


def test_the_sums_add_up_as_written():
    text = prose("neighbors").replace(" ", "")
    assert "0.908×0.333+0.890×1.167" in text and "2.876+0.746≈3.62" in text
    assert round((0.908 * 0.333 + 0.890 * 1.167) / (0.908 + 0.890), 3) == round(predicted(3) - BASELINE, 3) == 0.746
    assert CHAPTERS["neighbors"].prediction()[1] == pytest.approx(predicted(3))


def test_the_beam_tips_toward_the_balance_point_and_is_level_only_there():
    what, level = predicted(2) - BASELINE, []
    for pivot in np.arange(-40, 41) / 20:
        drawn = CHAPTERS["neighbors"].figures["two_friends"](board("neighbors", pivot=pivot))
        clockwise = float(re.search(r"rotate\((\S+)rad", drawn)[1])
        assert ("tips to the right" in drawn, "tips to the left" in drawn) == (clockwise > 0, clockwise < 0)
        assert clockwise * (what - pivot) >= 0
        level += [pivot] * (clockwise == 0)
    assert level == [round(what * 20) / 20]


@pytest.mark.parametrize("k", range(1, 6))
def test_the_second_beam_balances_by_itself(k):
    what, drawn = predicted(k) - BASELINE, CHAPTERS["neighbors"].figures["more_neighbors"](board("neighbors", k=k))
    assert "rotate(0.0000rad" in drawn and "pivot" not in drawn
    assert f"translate({8 + 324 * (what + 2.1) / 4.2:.1f}px," in drawn
    assert f"+{what:.3f} , and the prediction is {predicted(k):.2f}" in figure("neighbors", "more_neighbors", k=k)


def test_eunjis_mild_praise_lowers_the_average():
    text, vote, others = prose("neighbors"), oracle.mean(MATRIX[4]) - MATRIX[4][2], predicted(4) - BASELINE
    assert 0 < vote < others and f"vote is +{vote:.2f}, but the others already balance at +{others:.2f}" in text
    assert predicted(5) < predicted(4) and f"from {predicted(4):.2f} to {predicted(5):.2f}" in text


def test_the_fallback_and_clipping():
    nearest = sorted({0, 1, 2, 4, 5}, key=lambda v: -oracle.similarity(MATRIX, KNN(), 3, v))[:2]
    assert nearest == [4, 5] and MATRIX[3][6] is MATRIX[4][6] is MATRIX[5][6] is MATRIX[1][4] is None
    assert f"the plain baseline, {14 / 5 + 4 - 93 / 29:.2f}" in prose("neighbors")
    assert predicted(2, 1, 4) < 1 and f"Titanic is {predicted(2, 1, 4):.2f}" in prose("neighbors")
    assert "We show it as 1," in prose("neighbors")
