"""The claims of chapter 10, against SVD++ written out by hand."""

from itertools import product

import numpy as np

from tests.learn.reading import MATRIX, figure, prose, right_answer

RATED = [(u, i, r) for u, row in enumerate(MATRIX) for i, r in enumerate(row) if r]
FILMS = ALIEN, DUNE, AMELIE, TITANIC, LA_LA_LAND, UP = 0, 1, 3, 4, 5, 6


def train(rate=0.05, mean=93 / 29):
    random, (n, m) = np.random.RandomState(0), (np.bincount([each[axis] for each in RATED]) for axis in (0, 1))
    P, Q, user, item = random.normal(0, 0.1, (6, 2)), random.normal(0, 0.1, (7, 2)), np.zeros(6), np.zeros(7)
    for u, i, r in RATED * 50:
        R = [j for v, j, _ in RATED if v == u and j != i]
        z, q = P[u] + Q[R].sum(axis=0) / len(R) ** 0.5, Q[i].copy()
        e = r - (mean + user[u] + item[i] + z @ q)
        P[u] += rate * (e * q - P[u] / n[u])
        Q[i] += rate * (e * z - q / m[i])
        Q[R] += rate * e * q / len(R) ** 0.5
        user[u] += rate * (e - user[u] / n[u])
        item[i] += rate * (e - item[i] / m[i])
    return P[0], Q, mean + user[0] + item[2]


ANA, Q, BASELINE = train()


def pulled(*films):
    return ANA + Q[list(films)].sum(axis=0) / max(len(films), 1) ** 0.5


def predicted(*films):
    return BASELINE + pulled(*films) @ Q[2]


def test_the_worked_prediction():
    text, what = prose("watched").replace("−", "-").replace(" ", ""), pulled(*FILMS) @ Q[2]
    for x, y in Q[list(FILMS)].sum(axis=0), ANA, pulled(*FILMS), Q[2]:
        assert f"({x:.2f},{y:.2f})" in text
    assert f"={BASELINE:.3f}+{what:.3f}≈{round(BASELINE, 3) + round(what, 3):.2f}" in text and "Anahas6films" in text
    assert f"isnow{BASELINE:.3f},whereaveragesgave{20 / 6 + 11 / 4 - 93 / 29:.2f}" in text


def test_the_prediction_for_every_choice_of_films():
    for switches in product((0, 1), repeat=6):
        watched = [film for film, is_on in zip(FILMS, switches, strict=True) if is_on]
        words = figure("watched", "pulls", **{f"film_{film}": int(film in watched) for film in FILMS})
        assert f"The Matrix is {predicted(*watched):.2f}" in words and 1 <= predicted(*watched) <= 5
        assert (f"With no pulls it would be {predicted():.2f}" if watched else "Nothing pulls") in words


def test_which_way_the_films_pull():
    assert MATRIX[0][TITANIC] == 1 and right_answer("watched", "direction") == "Along Titanic's vector"
    cosines = Q @ Q[2] / np.linalg.norm(Q, axis=1) / np.linalg.norm(Q[2])
    assert cosines[UP] > 0.7 and cosines[LA_LA_LAND] < -0.7 and predicted(LA_LA_LAND) < predicted() < predicted(UP)
    effects, bars = Q @ Q[2] / 6**0.5, figure("watched", "effects").replace("−", "-")
    assert set(sorted(FILMS, key=lambda film: abs(effects[film]))[:2]) == {ALIEN, DUNE}, "they add the least"
    assert f"Up (4 ★) {effects[UP]:+.2f}" in bars and f"Titanic (1 ★) {effects[TITANIC]:+.2f}" in bars
