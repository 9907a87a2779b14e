"""Off the happy path: a slow connection, a restarted server, Cloud's frame, and other browsers' habits."""

import numpy as np
import pytest
from playwright.sync_api import expect

from cfcore.synthetic import Recipe
from cfui.lesson.examples import default_lesson, generate
from cfui.lesson.lesson import Projector
from cfui.methods.saving import to_file
from tests.browser.test_lab import go_to, prediction, press, row_of, visit
from tests.browser.test_sharing import in_memory, upload
from tests.driver import AS_ON_CLOUD, LAUNCHER, cell, delay, free_port, serve, settle
from tests.lessons import lesson_with, link, of_matrix


def users_on(page):
    return page.locator(".cf-grid tr > th:first-child span").all_inner_texts()[1:]


@pytest.mark.parametrize("milliseconds", [0, 150])
def test_deleting_a_name_and_typing_at_once_renames(page, app_url, milliseconds):
    delay(page, milliseconds)
    visit(page, app_url)
    cell(page, 0, 0).click()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Delete")
    page.keyboard.type("Casablanca\n", delay=40)
    settle(page)
    expect(cell(page, -1, 0)).to_have_text("Casablanca")
    assert row_of(page, 0) == ["5", "5", "−1", "2", "1", "3", "4"]


def test_typing_follows_its_row_when_one_above_is_removed_and_stops_when_its_own_is(page, app_url):
    delay(page, 300)
    visit(page, app_url)
    cell(page, 0, -1).get_by_role("button", name="Remove").click()
    cell(page, 5, -1).click()
    page.keyboard.type("Casablanca\n", delay=100)
    settle(page)
    assert users_on(page) == ["Ben", "Chloe", "Dev", "Eunji", "Casablanca"]
    page.keyboard.press("Shift+Delete")
    page.keyboard.type("Somebody else\n", delay=100)
    settle(page)
    assert users_on(page) == ["Ben", "Chloe", "Dev", "Eunji"]


def test_an_edit_after_two_renames_lands_in_its_row(page, app_url):
    delay(page, 150)
    visit(page, app_url)
    cell(page, 0, -1).click()
    page.keyboard.type("Zoe\nAna\n")
    cell(page, 0, 0).click()
    page.keyboard.type("1.5\n")
    settle(page)
    assert users_on(page)[:2] == ["Zoe", "Ana"]
    assert [row_of(page, row)[0] == "1.5" for row in (0, 1)] == [True, False]


def test_none_of_240_edits_is_lost_when_runs_overlap(page, app_url):
    visit(page, link(app_url, "neighbors", generate(default_lesson(), Recipe(users=20, items=12))))
    values = np.random.RandomState(0).randint(1, 6, (20, 12)).astype(str).tolist()
    cell(page, 0, 0).click()
    for value in np.ravel(values).tolist():
        page.keyboard.type(value)
        page.keyboard.press("Tab", delay=30)
    settle(page)
    visit(page, page.url)
    assert [row_of(page, row) for row in range(20)] == values


def test_a_pages_link_works_amid_quick_edits(page, app_url):
    visit(page, app_url)
    for name in ("Neighbors", "Factors", "Baseline", "Ratings"):
        page.evaluate(
            """async name => {
                [...document.querySelectorAll(".cf-pages a")].find(link => link.textContent === name).click()
                for (let n = 0; n < 10; n++) { await new Promise(go => setTimeout(go, 10)); cflab.flush() }
            }""",
            name,
        )
        expect(page.locator("h1")).to_have_text(name)
        settle(page)


@pytest.mark.parametrize("command", [LAUNCHER, AS_ON_CLOUD], ids=["default", "cloud"])
def test_after_a_restart_the_first_click_counts(browser, command):
    port = free_port()
    with browser.new_context() as context:
        page = context.new_page()
        with serve(command, port) as (address, _):
            visit(page, f"{address}/neighbors")
        page.wait_for_function("cflab.isShut")
        with serve(command, port):
            page.get_by_text("Cosine", exact=True).first.click(timeout=90_000)
            expect(prediction(page)).to_have_text("2.57")


def test_an_edit_typed_while_the_server_is_down_goes_to_the_kept_lesson(page):
    port, large = free_port(), generate(default_lesson(), Recipe(70, 70, 0.9, noise=2))
    with serve(port=port) as (address, _):
        visit(page, address)
        upload(page, "Open a lesson", in_memory("big.json", to_file(large)))
        expect(page.get_by_text("Opened the lesson.")).to_be_visible()
        cell(page, 1, -1).click()
        page.keyboard.type("Zoe\n")
        settle(page)
        assert "?kept=" in page.url
    page.wait_for_timeout(8_000)  # long enough for Streamlit to complain
    cell(page, 1, 0).click()
    page.keyboard.type("1.25\n")
    with serve(port=port):
        settle(page)
        visit(page, page.url)
        assert (row_of(page, 1)[0], len(row_of(page, 1)), users_on(page)[1]) == ("1.25", 70, "Zoe")
        page.goto("about:blank")


def test_closing_a_guided_lesson_brings_ones_own_matrix_back_even_after_a_refresh(page, app_url):
    visit(page, link(app_url, "neighbors", of_matrix([[4, -1], [2, 3]])))
    page.get_by_role("combobox", name="Guided lesson").click()
    page.get_by_role("option").first.click()
    expect(page.locator(".st-key-guide")).to_be_visible()
    settle(page)
    visit(page, page.url)
    go_to(page, "Ratings")
    press(page, "Close")
    assert [row_of(page, 0), row_of(page, 1)] == [["4", "−1"], ["2", "3"]]


def test_a_refusal_stays_on_its_page(page, app_url):
    visit(page, f"{app_url}/baseline")
    go_to(page, "Neighbors")
    cell(page, 0, 0).click()
    page.keyboard.type("9\n")
    expect(page.get_by_role("alert")).to_contain_text("outside the scale")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Baseline")
    settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_new_matrix_is_typed_row_by_row_with_its_names(page, app_url):
    visit(page, app_url)
    press(page, "New matrix")
    page.get_by_role("spinbutton", name="Users").fill("2")
    page.get_by_role("spinbutton", name="Items").fill("2")
    press(page, "Create")
    expect(page.get_by_role("button", name="Create")).to_have_count(0)
    cell(page, -1, 0).click()
    for text in ("Jaws", "Heat", "Yan", "1", "2", "Zoe", "3", "4"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    settle(page)
    assert (users_on(page), row_of(page, 0), row_of(page, 1)) == (["Yan", "Zoe"], ["1", "2"], ["3", "4"])


def test_a_number_after_tab_is_a_name_only_among_numbered_names(page, app_url):
    visit(page, link(app_url, "", of_matrix([[1], [1], [1], [1]], users=["Ana", "Ben", "1", "Dev"])))
    cell(page, 0, 0).click()
    for text in ("2", "3", "", "4", "2", "5"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    settle(page)
    assert users_on(page) == ["Ana", "Ben", "1", "2"]
    assert [row_of(page, row) for row in range(4)] == [["2"], ["3"], ["4"], ["5"]]


def test_a_table_and_a_column_of_names_are_pasted(page, app_url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, app_url)
    for column, text in (0, "\tJaws\tHeat\r\nYan\t1\t2\r\n"), (-1, "Mary Jane\r\nZoe\r\n"):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        (cell(page, 0, column) if column else page.locator(".cf-grid th").first).click()  # a name, or the corner
        page.keyboard.press("ControlOrMeta+v")
        settle(page)
    assert (users_on(page), row_of(page, 0)) == (["Mary Jane", "Zoe"], ["1", "2"])


@pytest.mark.parametrize("width", [390, 1366])
def test_neither_the_middle_of_a_heading_nor_its_name_is_under_its_cross(page, app_url, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, link(app_url, "", of_matrix([[4, 1], [2, 3]], users=["A", "B"], items=["X", "Y"])))
    for heading in cell(page, 0, -1), cell(page, -1, 0):
        whole, name, cross = (part.bounding_box() for part in (heading, *map(heading.locator, ("span", "button"))))
        start, size = ("x", "width") if heading.get_attribute("data-column") == "-1" else ("y", "height")
        assert cross[start] + cross[size] + 4 <= min(name[start], whole[start] + whole[size] / 2)


def test_a_tap_edits_where_the_click_claims_to_be_a_mouses(page, app_url):
    visit(page, app_url)
    cell(page, 0, 0).evaluate(
        """cell => {
            cell.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }))
            cell.dispatchEvent(new PointerEvent("click", { bubbles: true, pointerType: "mouse" }))
        }"""
    )
    expect(page.locator(".cf-grid input")).to_be_focused()


def test_the_enter_that_confirms_a_syllable_does_not_end_the_name(page, app_url):
    visit(page, app_url)
    cell(page, 0, -1).click()
    page.keyboard.insert_text("민")
    page.locator(".cf-grid input").dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    page.keyboard.insert_text("준")
    page.keyboard.press("Enter")
    settle(page)
    assert users_on(page)[:2] == ["민준", "Ben"]


HOST = """<body style="margin:0"><iframe src="{}" style="border:0;width:100vw;height:100vh;display:block"></iframe>
<div style="position:fixed;top:0;right:0;width:300px;height:44px;background:gray">Share ☆ ✎ Fork</div>"""


@pytest.mark.parametrize("width", [390, 1280])
def test_framed_as_on_cloud_the_buttons_are_free_and_the_clicker_needs_no_click(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    with serve([*LAUNCHER, "--runner.fastReruns=true", "--server.baseUrlPath=~/+"], health="/~/+") as (address, _):
        inner = link(f"{address}/~/+", "neighbors", lesson_with(projector=Projector(on=True)))
        page.route(f"{address}/", lambda route: route.fulfill(content_type="text/html", body=HOST.format(inner)))
        page.goto(f"{address}/")
        page.frame_locator("iframe").locator("h1").wait_for()
        app = page.frames[1]
        settle(app)
        page.keyboard.press("PageDown")
        expect(app.locator("[data-testid=stMain]")).to_contain_text("0.91")
        for name, shown in ("Export", "Ratings (.xlsx)"), ("Share", f"{address}/neighbors?lesson="):
            app.get_by_role("button", name=name).click()
            expect(app.get_by_text(shown)).to_be_visible()
            page.keyboard.press("Escape")
        go_to(app, "Baseline")
        page.goto("about:blank")
