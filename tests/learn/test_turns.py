"""Chapter 8's claims, against ALS by Cramer's rule."""

import math
from itertools import pairwise

import pytest

from cfui.features.learn.board import Board
from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.chapters._plane import FIRST
from tests.learn.reading import plain, prose, right_answer
from tests.learn.test_factors import CAMPS, RATED, dials, dot, squared_error

TURNS = CHAPTERS["turns"]


def after_playing(start, **own):
    values = {f"factors.{name}": at for name, at in dials(*start).items()}
    return Board("turns", TURNS.dials, values | {f"turns.{name}": value for name, value in own.items()})


def figure(name, start=FIRST, **own):
    return plain(TURNS.figures[name](after_playing(start, **own)))


def sums(rated, reg):
    a, b, d = (sum(q[j] * q[k] for q, _ in rated) + reg * (j == k) for j, k in ((0, 0), (0, 1), (1, 1)))
    return a, b, d, sum(q[0] * r for q, r in rated), sum(q[1] * r for q, r in rated)


def solve(rated, reg=1):
    a, b, d, c1, c2 = sums(rated, reg)
    return (d * c1 - b * c2) / (a * d - b * b), (a * c2 - b * c1) / (a * d - b * b)


def films_of(user, Q):
    return [(Q[i], r) for u, i, r in RATED if u == user]


def run(start):
    """J, and the prediction for Ana, at the start and after every solve."""
    P, Q = map(list, start)
    for n in [*range(13)] * 20 + [0]:
        yield squared_error(P, Q) + sum(dot(v, v) for v in P + Q), dot(P[0], Q[2])
        if n < 6:
            P[n] = solve(films_of(n, Q))
        else:
            Q[n - 6] = solve([(P[u], r) for u, i, r in RATED if i == n - 6])


def test_the_worked_solve_and_the_answer():
    facts, rated, answer = TURNS.facts, films_of(0, FIRST[1]), list(run(FIRST))[-1][1]
    assert (*facts["A"][0], facts["A"][1, 1], *facts["c"]) == pytest.approx(sums(rated, 1))
    assert facts["p"] == pytest.approx(solve(rated)) and facts["rated"] == len(rated)
    assert TURNS.prediction()[1] == pytest.approx(answer) and f"20 iterations give Ana {answer:.2f}" in prose("turns")


def test_the_table_holds_what_the_sums_are_made_of():
    rated, text = films_of(0, FIRST[1]), prose("turns")
    assert len(rated) == 6 and all(f"{q[0]:.1f} {q[1]:.1f} {r:g}" in text for q, r in rated)
    assert "Dune 1.2 2.2 5" in text and f"which gives {sums(rated, 1)[3]:g}." in text


@pytest.mark.parametrize("start", [FIRST, CAMPS])
def test_no_place_beats_the_solve_and_lambda_draws_it_in(start):
    rated, lengths = films_of(0, start[1]), []
    for reg in 0, 1, 10:
        best = solve(rated, reg)
        own, least = (sum((r - dot(p, q)) ** 2 for q, r in rated) + reg * dot(p, p) for p in ((1, 2), best))
        text = figure("best_place", start, reg=reg, ana=(1, 2))
        assert f"{own:.2f} Best" in text and f"{least:.2f} λ = {reg}" in text
        assert f"costs {round(own, 2) - round(least, 2):.2f} more" in text and own > least
        assert f"is {math.hypot(*best):.2f} from" in text
        lengths.append(math.hypot(*best))
    assert lengths == sorted(lengths, reverse=True)


def test_the_solve_can_be_matched():
    assert "You have matched the lowest cost" in figure("best_place", (FIRST[0], ((0, 0),) * 7), ana=(0, 0))


def test_anas_best_place_ignores_chloe():
    moved = (*FIRST[0][:2], (3, 0), *FIRST[0][3:]), FIRST[1]
    assert figure("best_place", moved) == figure("best_place") and right_answer("turns", "alone") == "No, it stays put"


@pytest.mark.parametrize("start", [FIRST, CAMPS])
def test_the_run_begins_on_the_readers_map_and_j_never_rises(start):
    J, answers = zip(*run(start), strict=True)
    assert all(later <= earlier + 1e-9 for earlier, later in pairwise(J))
    assert right_answer("turns", "rise") == "No, never" and J[0] - J[26] > J[26] - J[-1]
    for solves, words in {
        0: f"squared error {squared_error(*start):.2f}",
        1: f"Solving for Ana took J from {J[0]:.2f} to {J[1]:.2f}",
        8: f"Solving for Dune took J from {J[7]:.2f} to {J[8]:.2f}",
        259: f"Solving for La La Land left J at {J[259]:.2f}",
        260: f"J went from {J[0]:.2f} to {J[-1]:.2f}",
    }.items():
        text = figure("solves", start, solves=solves)
        assert words in text and f"J = {J[solves]:.2f}" in text and f"is {answers[solves]:.2f}" in text
        assert "stuck" not in text


def test_a_dead_end_is_called_one():
    text = figure("solves", (FIRST[0], ((0, 0),) * 7), solves=260)
    assert f"J = {sum(r * r for *_, r in RATED):.2f}" in text and "It had converged after 2 iterations" in text
    assert f"stuck: from another map, J gets down to {list(run(FIRST))[-1][0]:.2f}" in text


def test_the_lab_opens_on_the_same_map_and_solve():
    page, lesson = TURNS.scene(after_playing(CAMPS, solves=15))
    assert (page, lesson.start, lesson.moment, lesson.mf.solver, lesson.mf.reg) == ("factors", CAMPS, (1, 2), "als", 1)
