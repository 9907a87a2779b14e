"""Guided lessons: what they hold back, which changes count, and how long a conclusion lasts."""

import json
from dataclasses import replace

import pytest

from cfcore import Moment
from cfui.features.guides import GUIDES, vote_is_open
from cfui.features.learn.chapters import CHAPTERS
from cfui.kit.terms import TERMS
from cfui.lesson.edits import remove
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import Projector
from cfui.methods.saving import from_file, from_token, to_file, to_token
from tests import oracle
from tests.lessons import lesson_with, of_matrix, open_app, text_of
from tests.methods.test_worked import CLAIMS, as_lists, rmse

MOVED_ON = "The page has moved on"


def begun(name, own=None, **settings):
    return lesson_with(GUIDES[name].begin(own or default_lesson(), name), **settings)


def tried(name, value):
    guide = GUIDES[name]
    lesson = guide.change.made(begun(name), value)
    assert not guide.has_strayed(lesson)
    return lesson, guide.conclusion(guide.after(lesson))


def test_lessons_and_terms_name_chapters_and_the_lessons_follow_the_course():
    numbers = [CHAPTERS[guide.chapter].number for guide in GUIDES.values() if guide.chapter in CHAPTERS]
    assert numbers == sorted(numbers)
    ids = "blank averages alike neighbors evidence sideways factors turns downhill watched testing real"
    assert {each.chapter for each in (*GUIDES.values(), *TERMS.values())} <= {*ids.split(), *CHAPTERS}


@pytest.mark.parametrize("name", GUIDES)
def test_nothing_gives_the_answer_away_before_the_vote(name):
    guide = GUIDES[name]
    app = open_app(guide.page, begun(name))
    assert guide.headline.endswith("?") and guide.headline in text_of(app) and guide.title not in text_of(app)
    menu = app.selectbox(f"guide_{guide.page}").options
    assert guide.headline in menu and guide.title not in menu
    assert "Error against" not in "".join(chart.proto.spec for chart in app.get("vega_lite_chart"))


def test_the_overfitting_charts_come_with_the_vote():
    assert not vote_is_open(default_lesson())
    app = open_app("factors", begun("overfit", guess=0))
    assert "Error against K" in "".join(chart.proto.spec for chart in app.get("vega_lite_chart"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("two_items", 3),
        ("two_items", 100),
        ("raw_cosine", "pearson_shared"),
        ("harsh", "pearson_shared"),
        ("popular", "deviations"),
        ("undefined", 4.5),
        ("off_scale", 3),
        ("independent", 3),
        ("too_fast", 0.3),
        ("overfit", 3),
        ("overfit", 10),
        ("rotate", 15),
        ("one_space", Moment(50)),
    ],
)
def test_the_claim_holds_for_another_change_of_the_kind(name, value):
    lesson, text = tried(name, value)
    assert CLAIMS[name][0](GUIDES[name].before, lesson) and "as the lesson asked" not in text


def test_the_explanation_quotes_what_the_visitor_did():
    assert "With β = 4, Ben's 1.00 is multiplied by 2/4 and becomes 0.50. Chloe keeps" in tried("two_items", 4)[1]
    assert "is multiplied by 5/10" in tried("two_items", 10)[1]
    assert "Ben's 3 is 1.00 above his mean. Added to Ana's mean, that gives 5.67" in tried("off_scale", 3)[1]
    lesson, text = tried("overfit", 3)
    assert "With K = 3" in text and f"to {rmse(lesson, 'held out'):.2f}." in text
    assert "after 1 rating." in tried("too_fast", 2)[1]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("two_items", 2, "Ben is still nearest"),
        ("blank", 4, "With your 4 there"),
        ("undefined", 1, "Your 1 makes it −0.86"),
        ("off_scale", 1, "gives 4.17, which is still on the scale"),  # 14/3 + (1 − 1.5)
        ("too_fast", 0.06, "does not blow up"),
        ("no_penalty", 0.5, "With your K = 6 and λ = 0.5"),
    ],
)
def test_a_value_that_does_not_show_the_point_says_so(name, value, words):
    lesson, text = tried(name, value)
    assert not CLAIMS[name][0](GUIDES[name].before, lesson)
    assert words in text.partition("as the lesson asked")[0] and text.endswith(GUIDES[name].explanation)


@pytest.mark.parametrize(("name", "value"), [("overfit", 1), ("too_fast", 0.01), ("no_penalty", 3), ("rotate", 360)])
def test_a_change_the_other_way_does_not_count(name, value):
    assert GUIDES[name].after(GUIDES[name].change.made(begun(name), value)) is None


@pytest.mark.parametrize(
    "stray",
    [
        lambda lesson: replace(lesson, cell=(1, 1)),
        lambda lesson: lesson_with(lesson, knn__similarity__significance=None),
        lambda lesson: remove(lesson, 0, 1),
    ],
)
def test_a_conclusion_stays_even_in_the_link_and_says_that_the_page_moved_on(stray):
    app = open_app("neighbors", begun("two_items", guess=1, knn__similarity__significance=4))
    session = app.session_state["session"]
    assert MOVED_ON not in text_of(app)
    session.change(stray)
    for each in app.run(), open_app("neighbors", session.lesson):
        assert "multiplied by 2/4" in text_of(each) and MOVED_ON in text_of(each)
    assert MOVED_ON not in text_of(app.button("put_back").click().run())
    assert f"{oracle.knn(as_lists(session.lesson), session.lesson.knn)[0][0, 5]:.2f}" in text_of(app)


def test_stepping_back_is_moving_on():
    guide = GUIDES["rotate"]
    done = guide.changed(begun("rotate"))
    assert guide.has_strayed(replace(done, moment=Moment(3)))
    assert not guide.has_strayed(replace(done, moment=Moment(done.iterations)))


@pytest.mark.parametrize("name", [name for name, guide in GUIDES.items() if isinstance(guide.change.place, str)])
def test_the_panel_has_the_control_even_where_the_page_has_none(name):
    guide = GUIDES[name]
    app = open_app(guide.page, begun(name, guess=0, projector=Projector(on=True, controls=())))
    widgets = [each for kind in ("toggle", "radio", "number_input") for each in app.get(kind)]
    control = next((each for each in widgets if each.key == f"asked_{guide.change.place}"), None)
    if name == "one_space":
        app.button("do_it").click()
    elif control.type == "radio":
        control.set_value(next(option for option in control.options if option != control.value))
    else:
        control.set_value(True if control.type == "toggle" else guide.change.value)
    assert guide.conclusion(guide.after(app.run().session_state["session"].lesson)) == guide.explanation


def test_a_link_from_before_outcomes_were_kept_still_concludes():
    document = json.loads(to_file(GUIDES["overfit"].changed(begun("overfit"))))
    del document["settings"]["outcome"]
    assert GUIDES["overfit"].after(from_file(json.dumps(document).encode())).sgd.factors == 4


@pytest.mark.parametrize("outcome", ["{", "3", '["overfit", 9999]', '["overfit", "x"]', '["rotate", 4]', "[" * 5000])
def test_a_damaged_or_foreign_outcome_is_no_conclusion(outcome):
    assert vote_is_open(from_token(to_token(begun("overfit", outcome=outcome))))


def test_the_next_lesson_keeps_ones_own_matrix():
    own, app = of_matrix([[4, -1], [2, 3]]), open_app("neighbors")
    session = app.session_state["session"]
    session.change(lambda _: GUIDES["blank"].changed(begun("blank", own)))
    app.run().button("next_guide").click().run()
    assert session.lesson.guide == "raw_cosine" and vote_is_open(session.lesson) and session.lesson.own == own
