"""Practice on a small screen."""

import pytest
from playwright.sync_api import expect

from cfui.numbers import parse_number
from tests.driver import settle


@pytest.mark.parametrize("text", ["-1.5", "−1,5", "–1.5", "—1.5"])
def test_a_minus_as_phones_type_it(text):
    assert parse_number(text) == -1.5


def test_the_boxes_are_large_enough_and_what_a_button_brings_comes_into_view(page, app_url):
    page.set_viewport_size({"width": 390, "height": 420})  # what a keyboard leaves
    page.goto(f"{app_url}/practice")
    settle(page)
    box = page.locator(".st-key-practice_steps input").first
    assert box.evaluate("box => [parseFloat(getComputedStyle(box).fontSize) >= 16, box.type, box.inputMode]") == [
        True,
        "text",
        "",
    ]
    box.fill("-1.5")
    page.get_by_role("button", name="Check").evaluate("button => button.scrollIntoView()")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("alert")).to_be_in_viewport()
    while page.get_by_role("button", name="Hint").count():
        page.get_by_role("button", name="Hint").click()
        settle(page)
    page.get_by_role("button", name="Worked solution").click()
    expect(page.locator(".st-key-practice_solution h2").first).to_be_in_viewport()
