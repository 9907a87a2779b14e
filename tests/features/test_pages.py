"""The pages without a browser: a seeded random walk, and what the projector view may send."""

import re

import numpy as np
import pyarrow as pa
import pytest

from cfui.features.glossary.entries import example_link
from cfui.features.guides import GUIDES
from cfui.kit.terms import TERMS
from cfui.lab.reveal import STAGES
from cfui.lesson.lesson import Projector
from cfui.methods.saving import from_token
from tests.lessons import AWKWARD, components_of, lesson_with, open_app, tabs_of, text_of
from tests.samples import pick

LESSON_PAGES = ["ratings", "baseline", "neighbors", "factors", "predictions"]


def grid_texts(app):
    return str([(grid.get("texts"), grid.get("notes")) for grid in components_of(app)])


def chart_texts(app):
    tables = [
        pa.ipc.open_stream(rows.data.data).read_all()
        for chart in app.get("vega_lite_chart")
        for rows in chart.proto.datasets
    ]
    return str([table.to_pydict() for table in tables])


def assert_sound(app, trail):
    assert not app.exception, (trail, app.exception[0].message, app.exception[0].stack_trace)
    assert not re.search(r"\b(nan|inf)\b", text_of(app) + grid_texts(app) + chart_texts(app), re.I), trail


def visit(app, page):
    return app.switch_page("app.py" if page == "ratings" else f"pages/{page}.py").run()


def change_lesson(app, **settings):
    app.session_state["session"].change(lambda lesson: lesson_with(lesson, **settings))
    return app.run()


def unfold(app):
    """For the next run only."""
    for key in "more", "knn_menu", "baseline_menu", "factor_menu", "scale_menu":
        app.session_state[key] = True
    return app


def random_action(app, random):
    kinds = ("button", "radio", "selectbox", "toggle", "number_input", "button_group")
    widgets = [widget for kind in kinds for widget in app.get(kind) if not widget.disabled]
    widgets = [widget for widget in widgets if widget.key != "example" or random.rand() < 0.3]
    draw = random.rand()
    if draw < 0.12 or not widgets:
        visit(app, page := pick(random, LESSON_PAGES))
        return page
    if draw < 0.32 and tabs_of(app):
        change_lesson(app, tab=(tab := pick(random, tabs_of(app))))
        return tab
    if draw < 0.4:
        change_lesson(app, cell=(cell := tuple(int(n) for n in random.randint(4, size=2))))
        return cell
    widget = pick(random, widgets)
    if widget.type == "button":
        value = widget.click().label
    elif widget.type == "toggle":
        widget.set_value(value := not widget.value)
    elif widget.type == "number_input":
        kind = type(widget.value if widget.value is not None else 0.0)
        widget.set_value(
            value := kind(pick(random, [widget.min, min(widget.max, 500), min(widget.max, max(widget.min, 2))]))
        )
    else:
        widget.set_value(value := pick(random, widget.options))
    unfold(app).run()
    return widget.label, value


@pytest.mark.parametrize("name", AWKWARD)
def test_every_page_and_tab_takes_an_awkward_matrix(name):
    app = open_app()
    app.session_state["session"].change(lambda _: AWKWARD[name]())
    for page, solver in [*((page, "als") for page in LESSON_PAGES), ("factors", "sgd")]:
        assert_sound(change_lesson(visit(app, page), solver=solver), page)
        for tab in tabs_of(app):
            assert_sound(change_lesson(app, tab=tab), (page, tab))
        if name == "empty" and page != "ratings":
            assert "at least one rating" in text_of(app)
    for page in "compare", "recommend", "practice", "glossary":
        assert_sound(visit(app, page), page)


@pytest.mark.parametrize("seed", range(len(AWKWARD) + 2))
def test_a_random_walk_finds_no_traceback_and_no_bare_nan(seed):
    random, app, trail = np.random.RandomState(seed), open_app(LESSON_PAGES[2 + seed % 3]), []
    if seed < len(AWKWARD):
        app.session_state["session"].change(lambda _: list(AWKWARD.values())[seed]())
        app.run()
    for _ in range(60):
        trail.append(random_action(app, random))
        assert_sound(app, trail)
        if token := app.query_params.get("lesson"):
            assert from_token(token if isinstance(token, str) else token[0]) == app.session_state["session"].lesson


def test_settings_survive_page_switches():
    app = open_app("neighbors")
    app.radio("measure_2").set_value("Cosine").run()
    assert "2.57" in text_of(visit(app, "predictions"))
    assert visit(app, "neighbors").radio("measure_2").value == "Cosine"


def test_a_change_is_reported_with_the_peers_who_came_and_went():
    app = open_app("neighbors")
    assert "Before your last change: 3.62. Dev joined the peer group. Ben left" in text_of(
        app.radio("measure_2").set_value("Cosine").run()
    )


def test_hiding_a_rating_predicts_as_if_it_were_blank():
    app = open_app("baseline", lesson_with(cell=(0, 0)))
    app.toggle("hide_cell").set_value(True).run()
    assert f"{15 / 5 + 5 / 3 - 88 / 28:.2f}" in text_of(app) and "has not seen" in text_of(app)


def test_divergence_stops_the_run_and_says_what_to_change():
    app = open_app("factors", lesson_with(solver="sgd", sgd__learning_rate=0.5, right="sgd"))
    assert (
        re.search("diverged in epoch 1.*Lower the learning rate", text_of(app)) and app.button("step_forward").disabled
    )
    assert "diverged" in text_of(visit(app, "predictions"))


@pytest.mark.parametrize(
    ("page", "answer"), [("baseline", "2.88"), ("neighbors", "3.62"), ("factors", "4.15"), ("predictions", "4.15")]
)
def test_a_hidden_answer_is_not_even_sent(page, answer):
    app = open_app(page, lesson_with(projector=Projector(on=True)))
    for _ in STAGES[page]:
        numbers = re.findall(r"\d+\.\d+", text_of(app) + grid_texts(app) + chart_texts(app))
        assert answer not in {f"{float(number):.2f}" for number in numbers} and not tabs_of(app)
        app.button("reveal").click().run()
    assert answer in text_of(app)
    assert answer not in text_of(change_lesson(app, cell=(1, 0))) and not tabs_of(app)


def test_the_projector_shows_only_the_chosen_controls():
    app = open_app("neighbors", lesson_with(projector=Projector(on=True, controls=("k",))))
    assert [widget.label for kind in ("radio", "selectbox", "toggle", "number_input") for widget in app.get(kind)] == [
        "k"
    ]


@pytest.mark.parametrize("name", GUIDES)
def test_a_guided_lesson_from_start_to_end(name):
    guide, app = GUIDES[name], open_app()
    app.selectbox("guide_ratings").set_value(guide.headline).run()
    assert guide.question in text_of(app) and guide.explanation not in text_of(app)
    visit(app, guide.page).button(f"guess_{guide.answer}").click().run()
    assert guide.instruction in text_of(app)
    assert "You guessed right" in text_of(app.button("do_it").click().run()) and guide.explanation in text_of(app)


def test_the_glossary_has_the_courses_terms_and_its_links_open():
    korean = " ".join(term.korean for term in TERMS.values())
    for words in (
        "협업 필터링",
        "사용자 기반 / 아이템 기반",
        "상호작용 행렬",
        "행렬 완성",
        "메모리 기반",
        "피어 그룹",
        "유사도 할인",
        "중요도 할인",
        "교대최소제곱법",
    ):
        assert words in korean
    app = open_app()
    for key, term in TERMS.items():
        lesson = from_token(example_link(key).partition("?lesson=")[2])
        if term.settings:
            app.session_state["session"].lesson = lesson
            assert_sound(visit(app, term.page), key)
            assert not lesson.tab or lesson.tab in tabs_of(app)
