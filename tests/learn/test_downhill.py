"""The claims of chapter 9, against SGD written out by hand."""

import re
from itertools import product

import numpy as np
import pytest

from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.chapters import _hill as hill
from cfui.features.learn.chapters.downhill import RATES, START
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

RATED = [(u, i, r) for u, row in enumerate(MATRIX) for i, r in enumerate(row) if r]
ANA = {i: r for u, i, r in RATED if u == 0}
N, M = (np.bincount([each[axis] for each in RATED]) for axis in (0, 1))


def loss(P, Q):
    return sum((r - P[u] @ Q[i]) ** 2 for u, i, r in RATED) + (P**2).sum() + (Q**2).sum()


def train(rate, epochs):
    random, cos, sin = np.random.RandomState(0), np.cos(np.radians(75)), np.sin(np.radians(75))
    P, Q = (random.normal(0, 0.1, (count, 2)) @ [[cos, sin], [-sin, cos]] for count in (6, 7))
    for u, i, r in RATED * epochs:
        e = r - P[u] @ Q[i]
        P[u], Q[i] = P[u] + rate * (e * Q[i] - P[u] / N[u]), Q[i] + rate * (e * P[u] - Q[i] / M[i])
    return P, Q


P, Q = train(0.05, 50)
SEEN = Q[list(ANA)]
BOTTOM = np.linalg.solve(SEEN.T @ SEEN + np.eye(2), SEEN.T @ list(ANA.values()))


def height(place):
    return loss(np.vstack([place, P[1:]]), Q)


def step(place, film, rate=0.1):
    return place + rate * ((ANA[film] - Q[film] @ place) * Q[film] - np.array(place) / 6)


def walk(place, rate, epochs=5):
    places = [np.array(place)]
    for film in [*ANA] * epochs:
        places.append(step(places[-1], film, rate))
    return np.array(places)


def test_the_contours_and_the_bottom():
    assert hill.bottom().after == pytest.approx(BOTTOM)
    assert [height(place) for place in hill.contour(120)] == pytest.approx([120] * 73)


def test_the_worked_step_adds_up_as_shown():
    predicted, (x, y), text = Q[1] @ START, step(START, 1), prose("downhill").replace("−", "-")
    assert f"prediction is {predicted:.2f}, so" in text and f"Her second becomes {y:.2f}" in text
    shown = -0.5 + 0.1 * (round(5 - predicted, 2) * round(Q[1, 0], 2) + 0.5 / 6)
    assert f"≈{x:.2f}" in text.replace(" ", "") and f"{shown:.2f}" == f"{x:.2f}"


def test_the_first_figure_starts_with_one_arrow():
    draw = CHAPTERS["downhill"].figures["step"]
    first, full = (draw(board("downhill", all_steps=on)) for on in (0, 1))
    arrow = "<path[^>]*rotate"
    assert len(re.findall(arrow, first)) == 1 and len(re.findall(arrow, full)) == 2 * (len(ANA) + 1)


def test_the_whole_clubs_training():
    first, text = loss(*train(0.05, 0)), prose("downhill")
    assert f"from {first:.1f} down to {loss(P, Q):.1f}, and predict {P[0] @ Q[2]:.2f}" in text
    with np.errstate(all="ignore"):
        assert loss(*train(0.3, 2)) < 1000 * first and not loss(*train(0.3, 3)) < 1000 * first
    assert "diverges in epoch 3" in text


def test_a_step_mends_its_own_rating_and_may_go_either_way():
    assert right_answer("downhill", "always") == "It may fall or rise"
    corners, cross = list(product((-1.0, 4.0), repeat=2)), tuple(BOTTOM.round(1))
    for place, (n, film) in product([START, cross, *corners], enumerate(ANA)):
        old, new = height(place), height(step(place, film))
        words = figure("downhill", "step", place=place, film=n).replace("−", "-")
        assert f"the error is {ANA[film] - Q[film] @ place:.2f}" in words
        moved = f"J {'falls' if new < old else 'rises'} from {old:.2f} to {new:.2f}"
        assert (f"leaves J at about {old:.2f}" if f"{old:.2f}" == f"{new:.2f}" else moved) in words
    assert sum(height(step(cross, film)) > height(cross) + 0.01 for film in ANA) > 3
    assert all(sum(height(step(place, film)) < height(place) for film in ANA) > 3 for place in [START, *corners])


@pytest.mark.parametrize("start", [START, (1.5, 1.7), *product((-1.0, 1.5, 4.0), repeat=2)])
def test_what_is_said_of_a_walk_is_true(start):
    verdicts = []
    for n, rate in enumerate(RATES):
        places, words = walk(start, rate), figure("downhill", "walk", start=start, rate=n)
        heights, much_later = [height(place) for place in places], height(walk(start, rate, 60)[-1])
        verdicts.append(verdict := re.search("settles|crawls|bounces|without end", words)[0])
        overshot = [(r - Q[i] @ places[k]) * (r - Q[i] @ places[k + 1]) < 0 for k, (i, r) in enumerate(ANA.items(), 24)]
        assert {
            "settles": heights[-1] < height(BOTTOM) + 3 and much_later < height(BOTTOM) + 3,
            "crawls": all(np.diff(heights[::6]) < 0) and much_later < heights[-1],
            "bounces": any(overshot) and any(np.diff(heights[-7:]) > 0),
            "without end": much_later > 1e9 and np.abs(places[-6:] - 1.5).max() > 2.5,
        }[verdict], (rate, verdict)
        ending = f"J ends at {heights[-1]:.1f} . The lowest possible, at the ×, is {height(BOTTOM):.1f}"
        assert verdict == "without end" or ending in words
    if start == START:
        assert list(dict.fromkeys(verdicts)) == ["crawls", "settles", "bounces", "without end"]
