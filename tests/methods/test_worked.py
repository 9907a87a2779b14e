"""What the pages show and export: worked solutions, snippets, documents and guided lessons."""

import contextlib
import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cfcore import MF, Moment, read_ratings
from cfcore.methods.factors.experiments import landscape, valley_floor
from cfui.features.guides import GUIDES
from cfui.frame import exports
from cfui.lesson.examples import default_lesson
from cfui.methods.code import snippet
from cfui.methods.factors.runs import errors_of, model_on_show, moment_of, replay_of
from cfui.methods.factors.updates import solve_steps, update_steps
from cfui.methods.knn.pair import pair_steps
from cfui.methods.registry import METHODS, model_of, solution, spec_of
from cfui.runtime.fitting import fitted
from cfui.worked.typesetting import formula_html
from tests import oracle
from tests.lessons import lesson_with, odd_lesson, random_lesson
from tests.samples import ODD_ITEMS, ODD_USERS, pick


def arithmetic(latex):
    """The value of a side of an equation, or None if it has symbols in it."""
    text = re.sub(r"\\textcolor\{#\w+\}|\\mathbf|\\,", "", latex).replace(r"\cdot", "*").replace("^2", "**2")
    text = re.sub(r"\\dfrac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text).replace(r"\min", "min")
    text = re.sub(r"\\sqrt\{([^{}]*)\}", r"(\1)**0.5", text).replace("{", "(").replace("}", ")")
    if not re.fullmatch(r"([-+*/(). \d]|min\(\d+, )+", text) or re.search(r"[\d)] *\(", text):
        return None
    with contextlib.suppress(ZeroDivisionError):  # a divisor that rounds to 0.000
        return eval(text)


def test_the_displayed_numbers_add_up_to_the_prediction():
    checked = 0
    for seed in range(250):
        lesson = random_lesson(random := np.random.RandomState(seed))
        model = model_of(lesson, spec_of(lesson, pick(random, list(METHODS))))
        why = model.explain(*lesson.names)
        steps = solution(why, model.ratings, lesson.names)
        final = next(step for step in steps if step.title == "The prediction").formulas[0].split(" = ")
        predicted = model.predict(*([name] for name in lesson.names), clip=False)[0]
        assert [arithmetic(side) for side in final[-2:]] == pytest.approx([predicted] * 2, abs=0.0021)
        if hasattr(why, "candidates"):
            *rows, total = next(step for step in steps if step.title == "The peer group").table.rows
            contributions = [float(row[-1].replace("−", "-")) for row in (*rows, total) if row[-1]]
            assert sum(contributions[:-1]) == pytest.approx(contributions[-1], abs=0.003)
            for name in why.candidates.names[:2]:
                steps += pair_steps(why.spec, model.explain_similarity(lesson.names[why.spec.by == "item"], name))
        for formula in (formula for step in steps for formula in step.formulas if r"\quad" not in formula):
            assert "\\" not in formula_html(formula)
            values = [value for value in map(arithmetic, formula.split(" = ")) if value is not None]
            if len(values) > 1 and not re.search(r"\}\{[^{}]*0\.[01]\d", formula):  # tiny divisors magnify the rounding
                assert values == pytest.approx([values[-1]] * len(values), abs=0.02), formula
                checked += 1
    assert checked > 800


def run(code):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(code, {})
    return [float(line.split()[0]) for line in printed.getvalue().splitlines()]


def test_every_snippet_runs_and_gives_the_displayed_number():
    for seed in range(100):
        lesson = random_lesson(random := np.random.RandomState(seed))
        spec = spec_of(lesson, pick(random, list(METHODS)))
        shown = model_of(lesson, spec).explain(*lesson.names).prediction
        assert run(snippet(lesson, spec)) == [pytest.approx(shown, abs=0.00051)]
        shown = model_on_show(lesson).explain(*lesson.names).prediction
        assert run(snippet(lesson, lesson.mf, moment_of(lesson, replay_of(lesson)))) == [
            pytest.approx(shown, abs=0.00051)
        ]


def test_every_single_update_can_be_worked_out_and_drawn():
    for seed in range(60):
        lesson = lesson_with(random_lesson(np.random.RandomState(seed)), sgd__factors=2)
        replay = replay_of(lesson)
        moment = replay.move(Moment(0), 1 + seed % 9)
        update, ratings = replay.last_update(moment), replay.training.ratings
        steps = (solve_steps if lesson.solver == "als" else update_steps)(update, replay.spec, ratings)
        assert "–" not in str([formula_html(formula) for step in steps for formula in step.formulas])
        if lesson.solver == "als" and len(update.partners):
            bowl = landscape(replay, moment, update)
            np.testing.assert_allclose(bowl.minimum, update.after[:2], atol=1e-9)
            heights = [d @ update.gram[:2, :2] @ d for d in bowl.contours[0] - bowl.minimum]
            np.testing.assert_allclose(heights, heights[0], rtol=1e-6)


def test_the_race_tells_valleys_apart():
    """At λ = 0.1, about 3 seeds in 10 leave ALS in a bad minimum of the default example."""
    floors = [valley_floor(replay_of(lesson_with(sgd__reg=0.1, sgd__seed=seed, iterations=200))) for seed in range(12)]
    assert max(floors) > 1.2 * min(floors)
    assert valley_floor(replay_of(default_lesson())) == pytest.approx(
        valley_floor(replay_of(lesson_with(solver="sgd"))), rel=1e-4
    )


def files_of(lesson, page):
    return {name: make() for name, make in exports.available(lesson, page).values()}


def test_exports_hold_the_lesson():
    files = files_of(default_lesson(), "Neighbors")
    for suffix in ("csv", "xlsx"):
        assert read_ratings(io.BytesIO(files[f"ratings.{suffix}"]), scale=(1, 5)) == default_lesson().ratings
        filled = read_ratings(io.BytesIO(files[f"predictions_user.{suffix}"])).to_matrix()
        assert filled[0, :3] == pytest.approx([5, 5, 3.622305937])
    assert all(
        "3.622" in files[name].decode() and "0.908" in files[name].decode() for name in ("solution.md", "solution.tex")
    )
    cells = json.loads(files["lesson.ipynb"])["cells"]
    assert 3.622 in run("\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code"))


@pytest.mark.parametrize("cell", [(0, 0), (1, 1), (2, 2)])
def test_odd_names_stay_text_in_every_export(cell):
    lesson = replace(odd_lesson(), cell=cell, right="shared")
    files = files_of(lesson, "Predictions")
    assert not re.search(r"(^|,)\"?[=+@]", files["predictions_user.csv"].decode("utf-8-sig"), re.M)
    assert pd.read_excel(io.BytesIO(files["ratings.xlsx"]), engine="calamine").iloc[:, 0].tolist() == ODD_USERS
    for raw in ("**a**", "$x$", "<b>", "![i]", "_{x}", "a.b[0]"):
        assert raw not in files["solution.md"].decode()
    for raw in ("$x$", "50% &", "more_{x}"):
        assert raw not in files["solution.tex"].decode()
    names = {}
    for entry in json.loads(files["lesson.ipynb"])["cells"]:
        if entry["cell_type"] == "code":
            exec(entry["source"], names)
    assert (list(names["ratings"].users), list(names["ratings"].items)) == (ODD_USERS, ODD_ITEMS)


def as_lists(lesson):
    matrix = [[None if r != r else r for r in row] for row in lesson.ratings.to_matrix().tolist()]
    return oracle.transpose(matrix) if lesson.knn.by == "item" else matrix


def sim(lesson, other):
    return oracle.similarity(as_lists(lesson), lesson.knn, 0, other)


def rmse(lesson, kind):
    return errors_of(lesson, model_on_show(lesson))[kind]


def everything(lesson):
    return model_on_show(lesson).estimate_all().values


def blanks(lesson):
    return round(everything(lesson)[np.isnan(lesson.ratings.to_matrix())].mean(), 2)


def overfits(a, b):
    return rmse(b, "training") < rmse(a, "training") and rmse(b, "held out") > rmse(a, "held out") + 0.1


# For each guided lesson: its claim about the lesson before (a) and after (b) the change, and the right guess.
CLAIMS = {
    "blank": (lambda a, b: sim(b, 1) < sim(a, 1) - 0.3, "It falls"),
    "two_items": (lambda a, b: round(sim(a, 1), 9) == 1 > sim(a, 2) and sim(b, 2) > sim(b, 1), "Chloe"),
    "raw_cosine": (lambda a, b: sim(a, 1) > 0.75 and sim(b, 1) < -0.9, "They disagree"),
    "undefined": (lambda a, b: np.isnan(sim(a, 1)) and sim(b, 1) > 0.8, "Far from 0"),
    "harsh": (lambda a, b: sim(a, 2) > sim(a, 1) and round(sim(b, 1), 9) == 1 > sim(b, 2), "Ben"),
    "off_scale": (
        lambda a, b: oracle.knn(as_lists(a), a.knn)[0][0, 3] <= 5 < oracle.knn(as_lists(b), b.knn)[0][0, 3],
        "More than 5",
    ),
    "popular": (lambda a, b: sim(a, 1) > sim(a, 2) and sim(b, 1) == 0 and sim(b, 2) > 0.5, "Chloe"),
    "sparse": (lambda a, b: all(np.isnan(sim(a, v)) for v in (1, 2, 3)) and sim(b, 1) > 0.7, "Yes"),
    "genre": (lambda a, b: sim(b, 2) > max(sim(b, 1), sim(b, 3), 0.8), "Amélie"),
    "one_space": (lambda a, b: (dots := model_on_show(b).Q @ model_on_show(b).P[0])[1] > 0.5 > -0.5 > dots[4], "Dune"),
    "independent": (
        lambda a, b: (model_on_show(a).P != model_on_show(b).P).any(axis=1).tolist() == [True] + [False] * 5,
        "Only Ana's",
    ),
    "too_fast": (lambda a, b: replay_of(b).divergence and not replay_of(a).divergence, "It blows up"),
    "no_penalty": (
        lambda a, b: rmse(b, "training") < 0.005 and overfits(a, b) and len(a.ratings) < 6 * 20,
        "It falls to 0",
    ),
    "overfit": (overfits, "No"),
    "rotate": (
        lambda a, b: (
            np.allclose(everything(a), everything(b)) and not np.allclose(model_on_show(a).Q, model_on_show(b).Q)
        ),
        "They stay the same",
    ),
    "zeros": (lambda a, b: (blanks(a), blanks(b), a.mf) == (2.56, 0.83, MF()), "They fall"),
}


@pytest.mark.parametrize("name", GUIDES)
def test_each_guided_lessons_claim_holds(name):
    guide, (claim, right_guess) = GUIDES[name], CLAIMS[name]
    before, after = guide.before, guide.changed(guide.before)
    assert claim(before, after) and guide.options[guide.answer] == right_guess
    assert guide.is_done(after) and not guide.is_done(before) and not guide.has_strayed(after)
    assert re.search(r"\d\.\d\d", guide.explanation)


def test_the_lecture_formula_counts_the_items_appeal_twice():
    lesson = default_lesson()
    why = fitted(lesson.knn, lesson.ratings).explain(*lesson.names)
    aside = solution(why, lesson.ratings, lesson.names)[-1]
    assert "adds −0.457" in aside.text  # β_i = 11/4 − 93/29, once more
    assert [row[-1] for row in aside.table.rows] == ["3.62", "4.08", "4.08"]
