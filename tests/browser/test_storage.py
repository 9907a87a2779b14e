"""Two tabs that write at the same instant."""

import json

from playwright.sync_api import expect

from tests.browser.test_lab import visit
from tests.driver import settle


def test_a_write_that_never_saw_this_tabs_last_one_does_not_undo_it(page, app_url):
    visit(page, f"{app_url}/learn?chapter=blank")
    before = page.evaluate("localStorage['cflab:course']")
    page.locator("#question-zeros button").last.click()
    settle(page)
    other = json.loads(before)
    other["writes"] += " other"
    other["values"]["blank.guess"] = 2
    page.evaluate(
        "text => { localStorage['cflab:course'] = text; dispatchEvent(new Event('storage')) }",
        json.dumps(other, separators=(",", ":")),
    )
    expect(page.locator("#figure-matrix")).to_contain_text("You say 2")
    settle(page)
    assert json.loads(page.evaluate("localStorage['cflab:course']"))["values"] == {
        "blank.guess": 2,
        "blank.answer_zeros": 1,
    }
