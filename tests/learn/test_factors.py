"""Chapter 7's claims, against dot products by hand."""

import pytest

from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.chapters._plane import FIRST
from tests.learn.reading import MATRIX, board, figure, prose, right_answer

RATED = [(u, i, r) for u, row in enumerate(MATRIX) for i, r in enumerate(row) if r is not None]
RIGHT, TOP = (2.0, 0.4), (0.4, 2.0)
CAMPS = (RIGHT, RIGHT, RIGHT, TOP, TOP, TOP), (RIGHT, RIGHT, RIGHT, TOP, TOP, TOP, RIGHT)
TUNED = (
    ((2.3, 0.4), (1.7, -0.1), (2.2, 0.9), (0.6, 1.8), (0.5, 1.9), (0.8, 1.8)),
    ((1.8, 0.3), (1.8, 0.9), (1.8, 0.4), (0.6, 1.7), (0.4, 1.8), (0.8, 1.9), (1.8, 0.0)),
)


def dot(p, q):
    return p[0] * q[0] + p[1] * q[1]


def squared_error(P, Q):
    return sum((r - dot(P[u], Q[i])) ** 2 for u, i, r in RATED)


def dials(P, Q):
    return {f"{side}{n}": at for side, rows in (("p", P), ("q", Q)) for n, at in enumerate(rows)}


@pytest.mark.parametrize(
    ("person", "film", "total", "words"),
    [
        ((2, 0.5), (1, 2), "3.00", "less than a right angle"),
        ((2, 0.5), (-0.5, 2), "0.00", "at a right angle"),
        ((0.3, 0.1), (-0.3, 0.9), "0.00", "at a right angle"),
        ((2, 0.5), (-1, 1), "−1.50", "more than a right angle"),
        ((0, 0), (1, 2), "0.00", "no length"),
        ((2, 0.5), (2, 2), "5.00", "within a tenth"),
        ((2, 0.5), (2.1, 2), "5.20", "less than a right angle"),
    ],
)
def test_the_pair_says_what_its_dot_product_is_and_why(person, film, total, words):
    text = figure("factors", "pair", person=person, film=film)
    assert f"Sum {total} These arrows predict {total}" in text and words in text


def test_twice_as_long_doubles_it():
    assert "Sum 2.50" in figure("factors", "pair", film=(1, 1)) and "Sum 5.00" in figure("factors", "pair", film=(2, 2))
    assert right_answer("factors", "longer") == "It doubles"


def test_the_numbers_in_the_text():
    def mean(u=None, i=None):
        values = [r for row, column, r in RATED if u in (None, row) and i in (None, column)]
        return sum(values) / len(values)

    averages = sum((r - mean(u=u) - mean(i=i) + mean()) ** 2 for u, i, r in RATED)
    facts, text = CHAPTERS["factors"].facts, prose("factors")
    assert (facts["dot"], facts["rating"], facts["error"]) == (2 * 1 + 0.5 * 2, MATRIX[0][1], 2)
    assert f"chapter 2 score {averages:.2f}" in text and "Their 26 numbers give a prediction for all 42 cells" in text
    assert squared_error(*TUNED) < facts["target"] < squared_error(*CAMPS) < averages < squared_error(*FIRST)


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (FIRST, "not beaten the averages yet. Your worst miss: Dev gave La La Land 4, and you predict 0.25. Bring"),
        (
            ((*FIRST[0][:5], (3, 3)), FIRST[1]),
            "Femi gave Dune 3, and you predict 10.20. Swing the two dashed lines apart",
        ),
        (CAMPS, "You have beaten the averages. Now for the target."),
        (TUNED, "beaten the target. Your map predicts 4.3 for Ana and The Matrix"),
    ],
)
def test_the_game_keeps_score_and_names_the_worst_miss(start, words):
    text = figure("factors", "game", **dials(*start))
    assert f"Squared error: {squared_error(*start):.2f}" in text and words in text


def test_the_good_map_beats_the_target_and_leaves_the_readers_own_alone():
    shown = board("factors", good=1, **dials(*CAMPS))
    text, drawn = figure("factors", "game", good=1, **dials(*CAMPS)), CHAPTERS["factors"].figures["game"](shown)
    assert f"Squared error: {squared_error(*TUNED):.2f}" in text and "You have beaten" not in text
    assert "data-handle" not in drawn and "factors.p0" not in drawn
    assert CHAPTERS["factors"].scene(shown)[1].start == CAMPS
    assert f"Squared error: {squared_error(*CAMPS):.2f}" in figure("factors", "game", good=0, **dials(*CAMPS))
    for p, q in ((TUNED[0][u], TUNED[1][i]) for u, i, r in RATED if r == 5):
        assert dot(p, q) > 0.9 * (dot(p, p) * dot(q, q)) ** 0.5


def test_the_lab_opens_on_the_readers_map_with_their_score_as_j():
    page, lesson = CHAPTERS["factors"].scene(board("factors", **dials(*TUNED)))
    assert (page, lesson.start, lesson.moment) == ("factors", TUNED, (0, 0))
    assert lesson.mf.fit(lesson.ratings, lesson.start).history.objective[0] == pytest.approx(squared_error(*TUNED))
