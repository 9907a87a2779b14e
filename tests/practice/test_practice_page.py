"""The Practice page, without a browser and in one."""

import re
from pathlib import Path

import pytest

from cfui.lesson.lesson import Lesson
from cfui.practice.generate import generated
from cfui.practice.slips import Slip
from cfui.practice.topics import TOPICS
from tests.driver import select, settle
from tests.lessons import formulas_on, open_app, text_of
from tests.practice.test_practice import AWKWARD, typed


def enter(app, exercise, answers):
    boxes, lists = iter(app.text_input), iter(app.multiselect)
    for ask in exercise.asks():
        for value in [answers[ask.key]] if ask.choices else answers[ask.key]:
            next(lists if ask.choices else boxes).set_value(value)
    app.button(key="practice_check").click().run()


def test_every_topic_can_be_solved_and_is_remembered_across_pages():
    app = open_app("practice")
    for topic, kind in TOPICS.items():
        app.selectbox(key="practice_topic").select(kind.title).run()
        assert "Solved in this topic: 0" in text_of(app)
        enter(app, generated(topic, 1), typed(topic, generated(topic, 1), decimals=2))
        assert "Every step is right" in text_of(app) and "Solved in this topic: 1" in text_of(app)
        app.button(key="practice_help").click().run()
        assert not app.exception and "The worked solution is below" in text_of(app)
    app.switch_page("pages/baseline.py").run().switch_page("pages/practice.py").run()
    assert "Every step is right" in text_of(app)
    app.button(key="practice_next").click().run()
    assert app.number_input[0].value == 2 and not any(box.value for box in app.text_input)


def test_hints_come_one_at_a_time_and_then_the_solution():
    app = open_app("practice")
    for count in 1, 2, 3:
        app.button(key="practice_help").click().run()
        assert text_of(app).count("Hint.") == count and not formulas_on(app)
    assert app.button(key="practice_help").label == "Worked solution"
    assert formulas_on(app.button(key="practice_help").click().run())


@pytest.mark.parametrize("name", ["empty", "one cell", "constant", "large", "odd names"])
def test_the_current_matrix_gives_an_exercise_or_a_reason(name):
    app = open_app("practice")
    app.session_state["session"].lesson = Lesson(AWKWARD[name])
    app.radio(key="practice_source").set_value("The current matrix").run()
    for kind in TOPICS.values():
        app.selectbox(key="practice_topic").select(kind.title).run()
        assert not app.exception
        assert re.search("Lecture convention|cannot be practiced|has no ratings", text_of(app))
        assert not re.search(r"\bnan\b", text_of(app), re.IGNORECASE)
        labels = " ".join(widget.label for widget in [*app.text_input, *app.multiselect, *app.button])
        assert not any(each in labels for each in AWKWARD[name].users + AWKWARD[name].items)


def test_too_large_a_class_is_refused():
    app = open_app("practice", Lesson(AWKWARD["one cell"], tab="worksheets"))
    assert "not a secure exam" in text_of(app)
    app.text_area(key="worksheet_names").set_value("Sam\n" * 500)
    app.button(key="worksheet_make").click().run()
    assert "1 to 200 students at a time, not 500" in text_of(app) and not app.get("download_button")
    assert "not 500" not in text_of(app.text_area(key="worksheet_names").set_value("Sam").run())


def test_a_verdict_waits_for_check_and_goes_when_the_answer_changes():
    app, exercise = open_app("practice"), generated("biases", 1)
    app.text_input[0].set_value("9").run()
    assert "Not yet" not in text_of(app)
    assert "Not yet" in text_of(app.button(key="practice_check").click().run())
    enter(app, exercise, typed("biases", exercise))
    app.text_input[0].set_value("9").run()
    assert text_of(app).count("✓") == 2 and "Every step is right" not in text_of(app)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("text_area", "names", "Sam"),
        ("number_input", "count", 3),
        ("text_input", "phrase", "x"),
        ("pills", "topics", ["als"]),
    ],
)
def test_downloads_go_when_the_form_changes(kind, name, value):
    app = open_app("practice", Lesson(AWKWARD["one cell"], tab="worksheets"))
    app.number_input(key="worksheet_count").set_value(2)
    assert len(app.button(key="worksheet_make").click().run().get("download_button")) == 3
    getattr(app, kind)(key=f"worksheet_{name}").set_value(value).run()
    assert not app.get("download_button") and "Made" not in text_of(app)
    assert len(app.button(key="worksheet_make").click().run().get("download_button")) == 3


def type_answers(page, answers):
    """From the first box on, with the keyboard alone."""
    page.get_by_role("textbox").first.focus()
    for n, text in enumerate(text for texts in answers.values() for text in texts):
        if n:
            page.keyboard.press("Tab")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text.replace(".", ","))
    page.keyboard.press("Enter")
    settle(page)


def test_a_slip_is_named_and_a_solved_exercise_survives_a_refresh(page, app_url):
    page.goto(f"{app_url}/practice")
    settle(page)
    select(page, "Topic", "Pearson")
    page.get_by_role("button", name="Next exercise").press("Enter")
    settle(page)
    exercise = generated("pearson", 2)
    type_answers(page, typed("pearson", exercise, Slip.SHARED_MEANS))
    assert "took the means over the shared items only" in page.get_by_role("alert").last.inner_text()
    type_answers(page, typed("pearson", exercise, decimals=2))
    page.get_by_text("Every step is right").wait_for()

    page.reload()
    page.get_by_text("Every step is right").wait_for()
    assert page.get_by_role("spinbutton", name="Exercise").input_value() == "2"
    page.get_by_role("tab", name="Progress").click()
    page.get_by_text("in 1 of 12 topics").wait_for()
    page.get_by_role("button", name="Clear my progress").click()
    page.get_by_role("button", name="Yes, clear all topics").click()
    page.get_by_text("in 0 of 12 topics").wait_for()


def test_a_peer_group_is_chosen_by_keyboard_on_a_phone_with_damaged_storage(page, app_url):
    page.set_viewport_size({"width": 390, "height": 800})
    page.add_init_script("""localStorage.setItem("cflab:practice", '{"topic":"peers","source":"drawn","numbers":7}')""")
    page.goto(f"{app_url}/practice")
    for label, names in zip(("Nearest", "Peer group"), typed("peers", generated("peers", 1)).values(), strict=True):
        page.get_by_role("combobox", name=label).focus()
        for name in names:
            page.keyboard.type(name)
            settle(page)
            page.keyboard.press("Enter")
        page.keyboard.press("Escape")
    page.get_by_role("button", name="Check").press("Enter")
    page.get_by_text("Every step is right").wait_for()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_worksheets_are_downloaded(page, app_url):
    page.goto(f"{app_url}/practice")
    page.get_by_role("tab", name="Worksheets").click()
    page.get_by_role("textbox", name="Class list").fill("Sam\nSam\n<b>c</b> ![i](x.png)")
    page.get_by_role("button", name="Make the worksheets").click()
    page.get_by_text("Made 3 sheets: Sam, Sam (2) and <b>c</b> ![i](x.png).").wait_for()
    for label, has_answers in ("the worksheets", False), ("the answer key", True), ("the answers as CSV", True):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {label}").click()
        content = Path(download.value.path()).read_text(encoding="utf-8")
        assert "Sam (2)" in content and ("answer" in content.lower()) == has_answers
