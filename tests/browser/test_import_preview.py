"""Correcting an import in Chromium, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_lab import choose, go_to, press, row_of, visit
from tests.browser.test_sharing import INPUTS, in_memory
from tests.driver import select, settle

HARDER = INPUTS / "harder"
FOLD = "Correct what was understood"
CLEAN = "User,Alien,Up,Heat,Big\nOrla,4,,2,5\nPim,3,5,,1\nQuin,,4,4,2\nRui,5,1,3,"
BURIED = """Film night,,,,,
Name,alias,Alien,Up,Heat,paid
A. Lee,Ana,5,zzz,2,3
B. Ng,Ben,4,3,99,2
T. Est,Test,1,1,1,1
Z. Oh,Zoe,1,5,4,3
"""


@pytest.fixture(params=[(1280, 720), (390, 844)], ids=["laptop", "phone"])
def tab(page, app_url, request):
    page.set_viewport_size(dict(zip(("width", "height"), request.param, strict=True)))
    visit(page, app_url)
    choose(page, "Import")
    return page


def send(page, name, text=None):
    file = in_memory(name, (HARDER / name).read_bytes() if text is None else text.encode())
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".st-key-import_source strong")).to_have_text(name)
    settle(page)


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def centered(page, control):
    """An open list shuts when the page scrolls to it."""
    control.evaluate("control => control.scrollIntoView({block: 'center'})")
    settle(page)
    return control


def add_marker(page, text):
    centered(page, page.locator("[class*=st-key-import_missing] input")).fill(text)
    page.get_by_role("option", name=text).first.click()
    page.keyboard.press("Escape")
    settle(page)


def marked(page, role):
    return page.locator(f".cf-sheet .as-{role}").all_inner_texts()


def outcome(page):
    return page.locator(".st-key-import_outcome .cf-notice")


def test_a_clean_file_takes_one_click_and_shows_no_other_control(tab):
    send(tab, "clean.csv", CLEAN)
    assert marked(tab, "name") == ["Orla", "Pim", "Quin", "Rui"]
    assert tab.locator(".cf-sheet th").all_inner_texts() == ["", *"ABCDE12345"]
    expect(tab.locator(".st-key-import_preview input:visible")).to_have_count(0)
    assert tab.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    press(tab, "Use these ratings")
    assert row_of(tab, 0) == ["4", "−1", "2", "5"]


def test_every_correction_holds_across_pages_and_goes_with_its_file(tab):
    send(tab, "buried.csv", BURIED)
    if not tab.get_by_label("Range", exact=True).is_visible():
        choose(tab, FOLD)
    enter(tab, "Range", "A2:E6")
    enter(tab, "Header row (0 for none)", "2")
    centered(tab, tab.get_by_role("combobox", name="Name column"))
    select(tab, "Name column", "B: alias")
    enter(tab, "Rows to drop", "5")
    add_marker(tab, "zzz")
    add_marker(tab, "99")
    go_to(tab, "Baseline")
    go_to(tab, "Ratings")
    choose(tab, "Generate")
    choose(tab, "Import")
    expect(outcome(tab)).to_contain_text("7 ratings by 3 users of 3 items, on a scale of 1 to 5")
    assert (marked(tab, "header"), marked(tab, "name")) == (["alias", "Alien", "Up", "Heat"], ["Ana", "Ben", "Zoe"])
    send(tab, "clean.csv", CLEAN)
    expect(outcome(tab)).to_contain_text("12 ratings by 4 users of 4 items")
    expect(tab.get_by_label("Rows to drop")).to_have_value("")
    expect(tab.get_by_text("Corrected:")).to_have_count(0)


def test_words_are_given_values_one_after_the_other_under_their_error(tab):
    send(tab, "words.csv", "user,Alien,Up,Heat\nAna,Love it,2,3\nBen,2,Hate it,1\nZoe,1,3,Like it")
    error, box = outcome(tab).bounding_box(), tab.get_by_label("Value of “Love it”").bounding_box()
    assert 0 < box["y"] - error["y"] - error["height"] < 150
    tab.get_by_label("Value of “Love it”").click()
    for value in "312":
        tab.keyboard.type(value)
        tab.keyboard.press("Tab")
        settle(tab)
    press(tab, "Use these ratings")
    assert [row_of(tab, row) for row in range(3)] == [["3", "2", "3"], ["2", "1", "1"], ["1", "3", "2"]]


def test_a_correction_that_is_still_being_typed_counts_when_the_ratings_are_accepted(tab):
    send(tab, "clean.csv", CLEAN)
    choose(tab, FOLD)
    tab.get_by_label("Rows to drop").fill("2")
    press(tab, "Use these ratings")
    assert row_of(tab, 0) == ["3", "5", "−1", "1"]


def test_korean_words_stay_on_one_line(tab):
    titles = ["기생충", "올드보이", "부산행", "헤어질결심", "살인의추억", "괴물"]
    send(tab, "korean.csv", f"이름,{','.join(titles)}\n김민준,5,4,3,2,1,\n이서연,1,2,,4,5,3")
    lines = tab.locator(".st-key-import_preview .cf-table :is(td span, th)").evaluate_all(
        """cells => cells.filter(cell => /[가-힣]/.test(cell.textContent)).map(cell => {
            const range = new Range()
            range.selectNodeContents(cell)
            return new Set([...range.getClientRects()].map(box => box.top)).size
        })"""
    )
    assert len(lines) >= 16 and set(lines) == {1}


def test_harder_files_reach_the_matrix(tab):
    send(tab, "web_page.xlsx")
    expect(outcome(tab)).to_contain_text("web page")
    send(tab, "nested.json")
    press(tab, "Use these ratings")
    assert row_of(tab, 0) == ["4", "2.5", "−1"]
    send(tab, "ratings.csv.gz")
    expect(outcome(tab)).to_contain_text("7 ratings by 3 users of 3 items")
    send(tab, "thumbs.csv")
    assert marked(tab, "fault") == ["-1"]
    press(tab, "-1 is a rating")
    expect(outcome(tab)).to_contain_text("7 ratings by 3 users of 3 items, on a scale of −1 to 1")


def test_opening_the_fold_leaves_the_preview_where_it_is(page, app_url):
    visit(page, app_url)
    choose(page, "Import")
    send(page, "nested.json")
    centered(page, page.locator(".st-key-grid_ratings tr").first)
    before = page.get_by_text(FOLD).bounding_box()
    choose(page, FOLD)
    expect(page.get_by_role("combobox", name="Rating column")).to_be_visible()
    assert page.get_by_text(FOLD).bounding_box() == before
