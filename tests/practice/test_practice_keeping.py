"""What Practice keeps: through a change of place, a reload, a second tab and a restarted server."""

import json

import pytest

from cfui.kit.keeping import Keeper
from cfui.practice.attempt import Attempt
from cfui.practice.desk import Desk
from cfui.practice.form import Form, Order
from cfui.practice.generate import generated
from cfui.practice.progress import Record, furthest
from tests.driver import AS_ON_CLOUD, ROOT, delay, free_port, select, serve, settle
from tests.practice.test_practice import typed
from tests.practice.test_practice_page import type_answers

RELEASED = (ROOT / "tests/version_1/practice.storage").read_text().strip()  # written by release 1.0.0


@pytest.mark.parametrize(("helps", "outcome"), [(0, "solved"), (1, "helped"), (3, "helped"), (4, "shown")])
def test_an_exercise_counts_once_and_by_the_help_it_took(helps, outcome):
    record, attempt, exercise = Record(), Attempt(), generated("biases", 1)
    assert attempt.check(exercise) is None
    for _ in range(helps):
        record.advance("biases", "a", attempt.check(exercise, wants_help=True))
    assert attempt.hints == ["mean", "biases", "baseline"][:helps]
    attempt.entered = typed("biases", exercise)
    for wants_help in False, True:
        record.advance("biases", "a", attempt.check(exercise, wants_help))
    assert record.tally("biases") == {outcome: 1}


def test_a_hint_skips_the_steps_that_are_right():
    exercise = generated("biases", 1)
    attempt = Attempt({"mean": typed("biases", exercise)["mean"]})
    attempt.check(exercise, wants_help=True)
    assert attempt.hints == ["biases"]


def test_two_tabs_records_are_merged_by_the_furthest_outcome():
    keeper = Keeper(Record(), settle=furthest)
    keeper.hear("", None)
    keeper.state.outcomes = {"als": {"a": "solved", "b": "tried", "c": "hinted", "e": "tried"}}
    keeper.hear(json.dumps({"outcomes": {"als": {"a": "hinted", "b": "shown", "d": "helped", "e": []}}}), "")
    assert keeper.state.outcomes == {"als": {"a": "solved", "b": "shown", "c": "hinted", "d": "helped", "e": "tried"}}


def test_a_damaged_document_keeps_what_is_sound():
    record, desk = Record(), Desk()
    for state in record, desk:
        state.take_up({"topic": [], "numbers": 3, "outcomes": [], "attempt": 1, "attempts": "", "order": None})
    assert (record.outcomes, desk) == ({}, Desk())
    damaged = {
        "topic": "gone",
        "numbers": {"biases": 7, "cosine": -1, "sgd": True, "als": 1e99, "gone": 2},
        "outcomes": {"biases": {"a": "solved", "b": "?", "c": []}, "cosine": 4, "\ud800": {}},
        "attempts": {"a": {"entered": {"mean": ["\ud800", 3], "biases": "x"}, "hints": None}, "b": 3},
        "order": {"topics": ["als", "gone", "als", 3], "names": "Ana\ud800", "count": 999, "phrase": 1},
    }
    for state in record, desk:
        state.take_up(damaged)
    assert record.outcomes == {"biases": {"a": "solved"}}
    assert (desk.topic, desk.numbers) == ("biases", {"biases": 7})  # the other topics open at 1
    assert desk.attempts == {"a": Attempt({"mean": ["?"]})}
    (form := Form()).take_up(damaged["order"])
    assert form.order == Order(("als",), "Ana?")


def visit(page, url):
    page.goto(f"{url}/practice")
    settle(page)
    return page


def click(page, role, name):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def boxes(page):
    settle(page)
    return [box.input_value() for box in page.get_by_role("textbox").all()]


def number(page):
    return page.get_by_role("spinbutton", name="Exercise")


def record_of(page):
    click(page, "tab", "Progress")
    rows = (row.split("\t") for row in page.locator(".cf-table tr").all_inner_texts()[1:])
    return {title: "".join(counts) for title, *counts in rows if set(counts) != {"–"}}


def test_what_the_first_release_stored_opens_whole(page, app_url):
    page.goto(f"{app_url}/glossary")
    page.evaluate("text => localStorage.setItem('cflab:practice', text)", RELEASED)
    for _ in range(2):  # as it was stored then, and as it is stored now
        visit(page, app_url)
        assert (number(page).input_value(), boxes(page)) == ("7", ["1.98", "9,5", ""])
        text = page.locator(".st-key-practice_steps").inner_text()
        assert text.count("✓ Right") == 2 and "Eunji" in text and "Hint. what =" in text
    select(page, "Topic", "One ALS solve")
    assert number(page).input_value() == "35"
    expected = {"Biases": "11––", "Cosine": "–––1", "User-based prediction": "–––1", "One ALS solve": "––1–"}
    assert record_of(page) == expected


def test_two_tabs_share_the_record_and_keep_their_own_places(page, app_url):
    first, second = visit(page, app_url), visit(page.context.new_page(), app_url)
    select(second, "Topic", "Cosine")
    click(first, "link", "Glossary")  # so that it hears nothing of the other tab for now
    type_answers(second, typed("cosine", generated("cosine", 1)))
    click(first, "link", "Practice")
    answers = typed("biases", generated("biases", 1))
    type_answers(first, answers)
    for tab in first, second:
        tab.reload()
        tab.get_by_text("Every step is right").wait_for()
    assert "biases alone" in first.inner_text("body") and "cosine similarity" in second.inner_text("body")
    assert record_of(second) == {"Biases": "1–––", "Cosine": "1–––"}

    second.get_by_role("button", name="Clear my progress").click()
    click(second, "button", "Yes, clear all topics")
    first.get_by_text("Solved in this topic: 0").wait_for()  # though its solved exercise is still open
    for tab in first, second:
        tab.reload()
        settle(tab)
        assert record_of(tab) == {}


def test_unchecked_answers_outlast_every_change_of_place(page, app_url):
    delay(page, 150)
    visit(page, app_url)
    page.get_by_role("textbox").first.press_sequentially("3.14159", delay=120)
    page.get_by_role("textbox").nth(2).fill("-1")
    select(page, "Topic", "Cosine")
    page.get_by_role("textbox").first.fill("27")
    click(page, "button", "Next exercise")
    assert boxes(page) == [""] * 4
    page.get_by_role("textbox").first.fill("28")
    click(page, "tab", "Progress")
    click(page, "tab", "Exercises")
    page.get_by_role("textbox").last.fill("0.5")
    click(page, "link", "Glossary")
    page.reload()
    settle(page)
    click(page, "link", "Practice")
    page.get_by_role("textbox").nth(1).fill("6")  # and the box is not left
    page.wait_for_function("sessionStorage['cflab:practice_desk'].includes('\"6\"')")
    page.reload()
    assert boxes(page) == ["28", "6", "", "0.5"]
    number(page).fill("1")
    number(page).press("Enter")
    page.wait_for_function("sessionStorage['cflab:practice_desk'].includes('\"cosine\":1')")
    assert boxes(page) == ["27", "", "", ""]
    select(page, "Topic", "Biases")
    assert boxes(page) == ["3.14159", "", "-1", ""] and not page.get_by_role("alert").count()


def test_the_class_list_stays_in_its_tab(page, app_url):
    page.goto(f"{app_url}/glossary")
    page.evaluate("""localStorage['cflab:practice_desk'] = '{"topic":"als","order":{"names":"Quentin"}}'""")
    click(visit(page, app_url), "tab", "Worksheets")
    page.get_by_role("textbox", name="Seed phrase").fill("Quiz 4")
    page.get_by_role("textbox", name="Class list").fill("Zuleika")
    click(page, "link", "Glossary")  # the last change is stored by another page
    page.wait_for_function("sessionStorage['cflab:practice_form'].includes('Zuleika')")
    click(visit(page, app_url), "tab", "Worksheets")
    assert boxes(page) == ["Zuleika", "Quiz 4"]
    later = page.context.new_page()
    click(visit(later, app_url), "tab", "Worksheets")
    assert boxes(later) == ["", "Week 1"]
    kept = later.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "practice_desk" in kept and not any(word in kept for word in ("Zuleika", "Quiz 4", "Quentin"))


def test_the_class_list_and_the_answers_outlast_a_restart(page):
    port, answers = free_port(), typed("pearson", generated("pearson", 3))
    texts = [text for step in answers.values() for text in step]
    with serve(AS_ON_CLOUD[:4], port) as (url, _):  # with fast reruns
        visit(page, url)
        select(page, "Topic", "Pearson")
        settle(page)
        page.reload()
        number(page).fill("3")
        number(page).press("Enter")
        settle(page)
        for box, text in zip(page.get_by_role("textbox").all(), texts, strict=True):
            box.fill(text)
        teacher = visit(page.context.new_page(), url)
        click(teacher, "tab", "Worksheets")
        teacher.get_by_role("textbox", name="Seed phrase").fill("Week 9")
        teacher.get_by_role("textbox", name="Class list").fill("Ana\nBen")  # and the box is not left
        teacher.wait_for_function("sessionStorage['cflab:practice_form'].includes('Ben')")
        page.wait_for_function("text => sessionStorage['cflab:practice_desk'].includes(text)", arg=texts[-1])
    page.wait_for_function("cflab.isShut")
    with serve(AS_ON_CLOUD[:4], port):
        assert boxes(page) == texts
        click(page, "button", "Check")
        assert boxes(page) == texts and page.get_by_text("Every step is right").is_visible()
        select(page, "Topic", "Biases")
        assert number(page).input_value() == "1"

        assert boxes(teacher) == ["Ana\nBen", "Week 9"]
        for role, name in ("tab", "Progress"), ("link", "Glossary"), ("link", "Practice"), ("tab", "Worksheets"):
            click(teacher, role, name)
        teacher.reload()
        assert boxes(teacher) == ["Ana\nBen", "Week 9"]
        click(teacher, "button", "Make the worksheets")
        teacher.get_by_text("Made 2 sheets: Ana and Ben.").wait_for()
