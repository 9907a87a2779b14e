"""What the lab's pages put out, what they fold away, and what their answer says."""

import re

import pytest

from cfui.lesson.examples import default_lesson
from cfui.methods.settings import SETTINGS, departures
from tests.features.test_pages import unfold
from tests.lessons import lesson_with, of_matrix, open_app, text_of


def test_only_settings_off_their_default_are_named():
    assert departures(default_lesson(), SETTINGS) == []
    lesson = lesson_with(sgd__reg=0.5, knn__peers="raters", blanks_as_zeros=True, knn__k=2)
    assert departures(lesson, ["sgd.reg", "sgd.seed", "knn.peers", "blanks_as_zeros"]) == [
        "λ = 0.5",
        "Peer group: Raters first",
        "Treat blanks as zeros",
    ]


def labels_on(app):
    return {widget.label for kind in ("radio", "selectbox", "toggle", "number_input") for widget in app.get(kind)}


def test_neighbors_opens_with_three_controls_and_names_a_setting_left_from_another_page():
    app = open_app("neighbors", lesson_with(knn__baseline__method="least_squares"))
    assert labels_on(app) - {"Example", "Guided lesson"} == {"Similarity", "k", "Based on"}
    assert "Not at the default: Baseline: Least squares" in text_of(app)


def test_predictions_offers_only_the_settings_of_its_methods():
    als = labels_on(unfold(open_app("predictions", lesson_with(left="baseline"))).run())
    assert {"Baseline", "K", "Iterations"} <= als and not {"k", "Epochs", "Learning rate η"} & als
    sgd = labels_on(unfold(open_app("predictions", lesson_with(right="sgd"))).run())
    assert {"k", "Epochs", "Learning rate η"} <= sgd and "Iterations" not in sgd


def card_of(lesson, page="predictions"):
    cards = [each.proto.body for each in open_app(page, lesson).get("html") if 'class="cf-answer"' in each.proto.body]
    return " ".join(re.sub("<[^>]*>", " ", cards[-1]).split())


def value_of(arithmetic):
    return eval(arithmetic.replace("×", "*").replace("−", "-"))


@pytest.mark.parametrize("factors", [1, 2, 5])
@pytest.mark.parametrize("method", ["als", "separate"])
def test_the_dot_product_on_the_card_comes_to_the_answer(method, factors):
    symbols = "pᵤ · qᵢ" if method == "als" else "zᵤ · qᵢ"
    card = card_of(lesson_with(right=method, sgd__factors=factors))
    answer, working = re.search(rf"([\d.]+) = (.*) what = {symbols}", card).groups()
    assert value_of(working) == pytest.approx(float(answer), abs=0.01) and working.count("+") == factors - 1
    assert "whole prediction" in card and "personal part" not in card

    card = card_of(lesson_with(right=method, sgd__factors=factors, sgd__biases="learned"))
    term, working = re.search(rf"([+−] [\d.]+) what what = {symbols} = (.*?) “", card).groups()
    assert value_of(working) == pytest.approx(value_of(term), abs=0.005)
    assert "personal part" in card and "whole prediction" not in card


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "the peers rated it from their own means"),
        ({"knn__by": "item"}, "the user rated the peers"),
        ({"knn__formula": "residual"}, "from their baselines"),
        ({"knn__formula": "raw"}, "whole prediction"),
        ({"base": of_matrix([[-1, 4], [3, -1]]), "cell": (0, 0), "knn__formula": "raw"}, "personal part, is 0"),
    ],
)
def test_the_card_says_what_what_is_under_each_formula(settings, words):
    card = card_of(lesson_with(**settings), "neighbors")
    assert words in card and card.count("“what”") == 1
