"""Each sentence on a lesson page, tried where it would be false."""

import json
import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from cfcore import MF, Moment, Similarity
from cfcore.synthetic import Recipe
from cfui.features.guides import GUIDES
from cfui.kit.charts.base import extent
from cfui.lesson.examples import default_lesson, generate, load_example
from cfui.lesson.lesson import put
from cfui.methods.code import notebook
from cfui.methods.factors import verdicts
from cfui.methods.factors.runs import factor_method, model_on_show, replay_of
from cfui.methods.knn.pair import pair_steps
from cfui.methods.registry import solution, spec_of
from cfui.runtime.fitting import fitted
from tests import oracle
from tests.lessons import AWKWARD, lesson_with, of_matrix, open_app, random_lesson, text_of

ALL_ONES = ((1.0, 1.0),) * 6, ((1.0, 1.0),) * 7


def words(app):
    assert not app.exception
    return " ".join(text_of(app).split())


def page_text(page, base=None, **settings):
    return words(open_app(page, lesson_with(base, **settings)))


def text_after(page, lesson, **settings):
    app = open_app(page, lesson)
    app.session_state["session"].change(lambda lesson: lesson_with(lesson, **settings))
    return words(app.run())


def chart_named(app, title):
    chart = next(each.proto for each in app.get("vega_lite_chart") if json.loads(each.proto.spec)["title"] == title)
    return pa.ipc.open_stream(chart.datasets[0].data.data).read_all().to_pydict()


# What is left over from another page


@pytest.mark.parametrize("form", ["shared", "separate"])
def test_sgd_on_predictions_is_plain_sgd_whatever_factors_shows(form):
    text = page_text("predictions", solver="sgd", sgd__implicit=form, left="baseline", right="sgd")
    assert "The Matrix ? 4.13 =" in text


def test_the_notebook_heads_each_model_with_its_own_name():
    lesson = lesson_with(solver="sgd", sgd__implicit="shared", right="sgd")
    sources = [cell["source"] for cell in json.loads(notebook(lesson))["cells"]]
    assert "implicit='shared'" in sources[sources.index("## SVD++ (Lecture)") + 1]
    assert "implicit=None" in sources[sources.index("## SGD") + 1]


def test_the_factors_page_knows_which_method_it_shows():
    for seed in range(20):
        lesson = random_lesson(np.random.RandomState(seed))
        assert spec_of(lesson, factor_method(lesson)) == lesson.mf


def test_predictions_says_what_it_took_over_from_factors():
    leftovers = {"start": ALL_ONES, "held_out": ((0, 0), (0, 1))}
    text = page_text("predictions", **leftovers)
    assert "P and Q that were typed" in text and "hidden from this method on the Factors page: 2" in text
    assert "Factors page" not in page_text("predictions", right="item", **leftovers)


# The race, and advice on the learning rate


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({}, "SGD ends at J = 56.95, close to the bottom of its valley. The two bottoms are equally low", "overshoots"),
        ({"sgd__learning_rate": 0.2}, "SGD overshoots: J climbs as well as falls, and ends at 109.57", "equally"),
        ({"sgd__learning_rate": 0.1}, "SGD has leveled off at J = 58.05", "58.05, close"),
        ({"sgd__learning_rate": 0.001}, "SGD ends at J = 340.60, and is still going down", "340.60, close"),
        ({"sgd__learning_rate": 2}, "SGD 0 diverged –", "equally"),
        ({"iterations": 1}, "and is still going down. SGD ends", "overshoots"),
        ({"start": ALL_ONES}, "ALS 20 56.63 56.63 SGD 50 77.62 56.63", "77.62, close"),  # SGD is on a saddle
    ],
)
def test_the_race_says_what_the_curves_show(settings, said, unsaid):
    text = page_text("factors", tab="race", **settings)
    assert said in text and unsaid not in text


def test_the_race_names_two_valleys_only_where_the_bottoms_differ():
    found = set()
    for seed in range(5):
        text = page_text("factors", tab="race", sgd__reg=0.1, sgd__seed=seed, sgd__learning_rate=0.02)
        bottoms = re.search(r"ALS 20 \S+ (\S+) SGD 50 \S+ (\S+)", text).groups()
        differ = "–" not in bottoms and abs(float(bottoms[0]) - float(bottoms[1])) > 0.1
        assert ("more than one valley" in text) == differ
        found.add(differ)
    assert found == {True, False}


def test_the_advised_rate_converges_on_that_very_run():
    advised = 0
    for seed in range(25):
        base = random_lesson(np.random.RandomState(seed)) if seed else default_lesson()
        lesson = lesson_with(base, solver="sgd", sgd__learning_rate=2)
        if not (replay := replay_of(lesson)).divergence:
            continue
        rate, end = re.search(
            r"η = ([\d.]+), this run .* J = ([\d.]+)\.$", verdicts.divergence(lesson, replay)
        ).groups()
        spec, start = replace(lesson.sgd, learning_rate=float(rate), steps=60), replay.training.start
        curve = spec.fit(lesson.factorized, (start.P, start.Q)).history["objective"]
        assert curve[lesson.sgd.steps] == pytest.approx(float(end), abs=0.0051)
        assert curve.iloc[-1] <= 1.02 * curve.min() + 1e-3
        advised += 1
    assert advised > 15


def test_no_rate_is_advised_where_none_helps():
    text = page_text("factors", AWKWARD["huge scale"](), solver="sgd")
    assert "Even at the lowest learning rate" in text and "Lower the learning rate" not in text


@pytest.mark.parametrize(("page", "tab"), [("factors", "race"), ("factors", "svdpp"), ("predictions", "")])
def test_every_place_that_shows_a_divergence_gives_advice_in_plain_words(page, tab):
    text = page_text(page, tab=tab, sgd__learning_rate=2, right="sgd")
    assert text.count("Lower the learning rate: with η") == (2 if tab == "svdpp" else 1)
    assert "learning_rate" not in text


def test_the_rate_can_be_changed_wherever_it_is_advised_on():
    for tab, present in ("race", True), ("svdpp", True), ("step", False):
        keys = [widget.key for widget in open_app("factors", lesson_with(tab=tab)).number_input]
        assert ("sgd.learning_rate" in keys) == present


def test_python_callers_get_the_settings_name_and_no_untried_rate():
    with pytest.raises(ValueError, match="Lower learning_rate, now 2,") as raised:
        MF("sgd", learning_rate=2).fit(default_lesson().ratings)
    assert "0.4" not in str(raised.value)


def test_the_learning_rate_lesson_tells_of_the_fall_before_the_blow_up():
    ratings = default_lesson().ratings
    random = np.random.RandomState(0)
    P, Q, curve = random.normal(0, 0.1, (6, 2)), random.normal(0, 0.1, (7, 2)), []
    for u, i, r in list(zip(ratings.rows, ratings.columns, ratings.values, strict=True))[:18]:
        e, p, q = r - P[u] @ Q[i], P[u].copy(), Q[i].copy()
        P[u] += 0.5 * (e * q - p / ratings.user_counts[u])
        Q[i] += 0.5 * (e * p - q / ratings.item_counts[i])
        curve.append(np.nansum((ratings.to_matrix() - P @ Q.T) ** 2) + (P**2).sum() + (Q**2).sum())
    text = GUIDES["too_fast"].explanation
    assert f"down to {min(curve):.2f} after {np.argmin(curve) + 1} ratings" in text
    assert f"after 18 ratings J is {curve[-1]:.2f}" in text


def test_running_a_diverging_run_to_convergence_says_that_it_diverges():
    app = open_app("factors", lesson_with(solver="sgd", sgd__learning_rate=0.25, sgd__steps=2))
    app.session_state["strides"] = True  # opens the fold
    assert "it diverges in epoch 5" in words(app.run().button("converge").click().run())
    assert app.session_state["session"].lesson.sgd.steps == 5


def test_the_svd_tab_says_where_in_the_run_it_is():
    assert "After rating 3 of epoch 1:" in page_text("factors", tab="svdpp", solver="sgd", moment=Moment(0, 3))


def test_a_start_that_diverges_is_not_said_to_reach_anything():
    far = ((30.0, -30.0),) * 6, ((30.0, 30.0),) * 7
    text = page_text("factors", solver="sgd", start=far)
    assert "From them, training diverges. From the random start, it ends at 56.95." in text
    assert "From the random start, it diverges." in page_text("factors", solver="sgd", start=far, sgd__learning_rate=1)


# Charts


def test_rounding_noise_is_not_drawn_as_a_spike():
    app = open_app("neighbors", lesson_with(load_example(default_lesson(), "cs246"), tab="vary"))
    chart = chart_named(app, "The prediction against β")
    assert np.ptp(chart["y"]) < 1e-12 and chart["high"][0] - chart["low"][0] > 0.01


def test_biases_that_are_only_noise_get_no_long_bars():
    app = open_app("baseline", of_matrix([[3.3, 3.3, 3.3], [3.3, 3.3, -1], [3.3, -1, -1]]))
    chart = chart_named(app, "βᵤ: how generous each user is")
    assert chart["high"][0] - chart["low"][0] > 0.01


def test_factors_that_shrank_to_nothing_do_not_fill_the_plane():
    app = open_app("factors", lesson_with(tab="svdpp", sgd__reg=50))
    chart = chart_named(app, "SVD++ (Koren)")
    assert min(np.ptp(chart["x"]), np.ptp(chart["y"])) > 0.01


def test_an_axis_is_widened_only_where_it_must_be():
    assert extent([1, np.nan, 4]) == (1, 4)
    assert extent([0, 1e-16]) == pytest.approx((0, 0.02))
    assert extent([np.nan]) == (0, 0.02)
    assert extent([-2, -2]) == pytest.approx((-2.01, -1.99))


# The last change


def test_a_change_of_method_is_compared_with_the_method_before():
    text = text_after("predictions", default_lesson(), left="baseline")
    assert re.search(r"2\.88 =.*Before your last change: 3\.62\..*4\.15 =.*did not move it", text)


def test_another_lesson_is_not_a_change():
    app = open_app("neighbors")
    app.session_state["session"].change(lambda lesson: GUIDES["blank"].begin(lesson, "blank"))
    app.session_state["session"].change(lambda lesson: GUIDES["undefined"].begin(lesson, "undefined"))  # the same cell
    assert "last change" not in words(app.run())


def test_steps_are_not_put_down_to_the_last_change():
    app = open_app("factors")
    assert "Before your last change: 4.15" in words(app.number_input("sgd.reg").set_value(3.0).run())
    assert "last change" not in words(app.button("step_start").click().run())


def test_a_small_move_is_not_called_none():
    assert "moved it by less than 0.01" in text_after("factors", default_lesson(), sgd__reg=1.001)


def test_the_earlier_prediction_is_quoted_as_it_was_shown():
    lesson = lesson_with(blanks_as_zeros=True, sgd__reg=14)  # the zeros widen the scale, so nothing was clipped
    was = model_on_show(lesson).explain(*lesson.names).prediction
    assert 0 < was < 1 and f"Before your last change: {was:.2f}." in text_after("factors", lesson, sgd__reg=1)


def test_a_run_that_diverged_had_no_earlier_prediction():
    lesson = lesson_with(left="sgd", right="sgd", sgd__learning_rate=2)
    assert "last change" not in text_after("predictions", lesson, sgd__learning_rate=0.05)


def test_a_renamed_peer_neither_joins_nor_leaves():
    ratings = default_lesson().ratings
    renamed = replace(ratings, users=("Ana", *(f"{name}!" for name in ratings.users[1:])))
    text = text_after("neighbors", default_lesson(), ratings=renamed)
    assert "Ben!" in text and not re.search("(joined|left) the peer group", text)


# Hidden ratings


@pytest.mark.parametrize(
    ("page", "settings", "said"),
    [
        ("factors", {"held_out": ((0, 0),), "blanks_as_zeros": True}, "has not seen: it was given a 0 instead."),
        ("factors", {"hide_cell": True, "blanks_as_zeros": True}, "has not seen: it was given a 0 instead."),
        ("factors", {"held_out": ((0, 0),)}, "has not seen."),
        ("factors", {"held_out": ((0, 1),), "blanks_as_zeros": True}, "has seen."),
        ("neighbors", {"held_out": ((0, 0),), "blanks_as_zeros": True}, "has seen."),
        ("neighbors", {"hide_cell": True, "blanks_as_zeros": True}, "has not seen."),
    ],
)
def test_whether_the_method_has_seen_the_rating(page, settings, said):
    assert f"The real rating is 5, which the method {said}" in page_text(page, cell=(0, 0), **settings)


def test_a_hidden_rating_is_not_among_the_unrated_items():
    lesson = of_matrix([[5, 4], [3, -1]], users=["Ana", "Ben"], items=["Alien", "Dune"])
    assert "Ana has rated everything has rated everything –" in page_text(
        "predictions", lesson, cell=(0, 0), hide_cell=True
    )


def test_counts_and_fallbacks_allow_for_hidden_ratings():
    assert "ratings that are not hidden (28)" in page_text("baseline", cell=(0, 0), hide_cell=True)
    text = page_text("factors", tab="overfitting", cell=(0, 0), hide_cell=True, held_out=((0, 1),), start=ALL_ONES)
    assert "Hidden from the factor methods: 2." in text and "runs against K begin at the random start" in text
    assert "no ratings to learn from" in page_text(
        "baseline", of_matrix([[5, -1], [3, 4]]), cell=(0, 0), hide_cell=True
    )


def test_no_truth_is_claimed_where_no_cell_is_unseen():
    assert "Truth" not in page_text("factors", generate(default_lesson(), Recipe(4, 4, 1.0)), tab="overfitting")


# Lessons and worked solutions


@pytest.mark.parametrize("name", ["blank", "two_items", "popular", "sparse"])
def test_lessons_quote_predictions_as_the_page_shows_them(name):
    guide, quoted = GUIDES[name], []
    for lesson in guide.before, guide.changed(guide.before):
        matrix = [[None if r != r else r for r in row] for row in lesson.ratings.to_matrix().tolist()]
        value = oracle.knn(matrix, lesson.knn)[0][lesson.cell]
        shown = np.clip(value, *lesson.ratings.scale)
        quoted.append(f"{shown:.2f}" if shown == value else f"{shown:.2f} (unclipped {value + 1e-9:.2f})")
    assert "The prediction went from {} to {}.".format(*quoted) in guide.explanation


@pytest.mark.parametrize("importance", [None, "ratings", "deviations"])
def test_cosines_working_does_not_speak_of_centering(importance):
    app = open_app("neighbors", lesson_with(knn__similarity=Similarity("cosine", importance=importance), tab="pair"))
    charts = "".join(json.loads(chart.proto.spec)["title"] for chart in app.get("vega_lite_chart"))
    assert "Line up the shared ratings" in words(app) and not re.search("center|raw", words(app) + charts, re.I)


def working(lesson, **similarity):
    spec = put(lesson.knn, "similarity", Similarity(**similarity))
    pair = fitted(spec, lesson.ratings).explain_similarity(*lesson.ratings.users[:2])
    return " ".join(step.text for step in pair_steps(spec, pair))


def test_the_warning_on_weighing_first_is_given_only_where_the_order_matters():
    assert "0. Careful" in working(default_lesson(), importance="ratings")
    # w·r − mean(w·r) is w·(r − mean r) within a column, so here both orders are the same.
    assert "Careful" not in working(default_lesson(), measure="adjusted_cosine", importance="ratings")


def test_ratings_that_vary_are_not_said_to_have_no_variance():
    twins = of_matrix([[5, 1], [5, 1]])
    for similarity in {"measure": "adjusted_cosine"}, {"importance": "deviations"}:
        assert "comes out as 0" in working(twins, **similarity) and "variance" not in working(twins, **similarity)


def test_the_double_count_is_not_blamed_for_what_least_squares_does():
    lesson = lesson_with(knn__baseline__method="least_squares")
    why = fitted(lesson.knn, lesson.ratings).explain(*lesson.names)
    assert "second count" not in solution(why, lesson.ratings, lesson.names)[-1].text


def test_blanks_are_not_said_to_be_left_out_when_they_are_zeros():
    settings = {"sgd__biases": "fixed", "tab": "prediction"}
    assert "Blanks are left out" in page_text("factors", **settings)
    assert "Blanks are left out" not in page_text("factors", blanks_as_zeros=True, **settings)
