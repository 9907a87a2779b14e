"""Exercises on a page other than Practice."""

import shutil
import sys
from itertools import chain

from cfui.practice.generate import generated
from cfui.practice.slips import Slip
from tests.driver import ROOT, serve, settle
from tests.practice.test_practice import typed
from tests.practice.test_practice_keeping import boxes, click, record_of

CHAPTER = """
import streamlit as st
from cfui.frame.page import open_page
from cfui.practice import open_exercises

show = open_exercises(open_page("ratings", "A chapter"))
st.text(f"Solved: {show('biases', 1)} {show('cosine', 2)}")
"""


def answer(steps, answers):
    for box, text in zip(steps.get_by_role("textbox").all(), chain(*answers.values()), strict=True):
        box.fill(text)
    box.press("Enter")
    settle(steps.page)


def test_a_page_shows_two_exercises_and_shares_their_work_with_practice(page, tmp_path):
    (tmp_path / "app.py").write_text(CHAPTER)
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    with serve((sys.executable, "-m", "streamlit", "run", str(tmp_path / "app.py"))) as (url, _):
        page.goto(url)
        settle(page)
        first, second = page.locator("[class*=st-key-practice_steps]").all()
        answer(second, typed("cosine", generated("cosine", 2), Slip.CENTERED))
        assert "you subtracted the means" in second.inner_text()
        answer(second, typed("cosine", generated("cosine", 2)))
        page.get_by_text("Solved: False True").wait_for()
        for label in "Hint", "Hint", "Hint", "Worked solution":
            first.get_by_role("button", name=label).click()
            settle(page)
        page.reload()
        page.get_by_text("Solved: False True").wait_for()
        assert first.inner_text().count("Hint.") == 3 and page.get_by_text("To two decimals").is_visible()

        first.get_by_role("textbox").first.fill("3.1")  # it reaches the server with the click on the link
        click(page, "link", "Practice")
        assert boxes(page) == ["3.1", "", "", ""]
        page.get_by_role("textbox").last.fill("4")
        click(page, "link", "Ratings")
        assert boxes(page)[:4] == ["3.1", "", "", "4"]
        click(page, "link", "Practice")
        assert record_of(page) == {"Biases": "––1–", "Cosine": "1–––"}
