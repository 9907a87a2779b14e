"""The Factors page in Chromium: what its first screen holds, the names on its maps, and the clicker."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from cfcore import Moment
from cfui.features.guides import GUIDES
from cfui.lesson.lesson import Projector
from tests.browser.test_lab import choose, press, visit
from tests.driver import cell, select, settle
from tests.lessons import lesson_with, link

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
REVEALED = Projector(True, page="factors", revealed=2)
both_sizes = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])


def open_factors(page, app_url, size=LAPTOP, **settings):
    page.set_viewport_size(size)
    visit(page, link(app_url, "factors", lesson_with(**settings)))


def whole(*locators):
    for locator in locators:
        expect(locator).to_be_in_viewport(ratio=0.99)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def names_apart(page):
    """The names that the map shows, none of which may cover another."""
    page.wait_for_selector(
        ".st-key-named :is(.textpoint, .annotation-scene, .mark-text.role-mark) text", state="attached"
    )
    shown = page.locator(".st-key-named :is(.textpoint, .annotation-scene, .mark-text.role-mark) text").evaluate_all(
        """names => names.filter(name => name.textContent && getComputedStyle(name).visibility === "visible")
            .map(name => [name.textContent, name.getBoundingClientRect().toJSON()])"""
    )
    for (one, a), (other, b) in combinations(shown, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across < 1 or down < 3, (one, other)  # a line of text has some air above and below
    return [name for name, _ in shown]


@both_sizes
def test_the_matrix_the_answer_and_forward_share_the_first_screen(page, app_url, size):
    open_factors(page, app_url, size)
    essentials = cell(page, 0, 0), cell(page, 5, 6), page.locator(".cf-answer"), button(page, "Forward →")
    whole(*essentials, page.get_by_text("This is the end of a training run."))
    expect(page.locator(".st-key-controls :is(input:not([type=radio]), [role=combobox])")).to_have_count(2)  # K and λ
    expect(button(page, "End")).to_be_hidden()
    place = button(page, "Forward →").bounding_box()
    press(page, "Start")
    assert button(page, "Forward →").bounding_box() == place
    press(page, "Forward →")
    whole(*essentials, page.get_by_text("After iteration 1 of 20"))
    expect(page.get_by_text("This is the end of a training run.")).to_have_count(0)
    page.get_by_role("link", name="Read the chapter").click()
    expect(page).to_have_url(re.compile(r"/learn\?.*chapter=factors"))


def test_folded_settings_work_and_say_so(page, app_url):
    open_factors(page, app_url)
    expect(page.get_by_text("Learning rate η", exact=True)).to_have_count(0)
    choose(page, "SGD")
    expect(page.get_by_text("Learning rate η", exact=True)).to_be_visible()
    choose(page, "More settings")
    page.get_by_role("spinbutton", name="Seed").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".cf-changed")).to_contain_text("Seed = 3")


@both_sizes
def test_what_a_button_does_is_on_the_screen(page, app_url, size):
    open_factors(page, app_url, size, tab="overfitting")
    choose(page, "Step by: Iteration")
    press(page, "Run to convergence")
    whole(page.get_by_text("Converged in iteration"))
    page.keyboard.press("Escape")
    button(page, "Hide 20% at random").evaluate("button => button.scrollIntoView(false)")
    press(page, "Hide 20% at random")
    expect(page.locator("[class*=st-key-tab_] svg.marks").first).to_be_in_viewport(ratio=0.7)
    page.get_by_role("tab", name="SVD++").click()
    button(page, "Step through this form").last.click()
    whole(page.get_by_text("After epoch 50 of 50"))


@both_sizes
@pytest.mark.parametrize("moment", [Moment(0), None], ids=["start", "end"])
def test_names_on_the_map_keep_apart(page, app_url, size, moment):
    open_factors(page, app_url, size, moment=moment)
    assert len(names_apart(page)) >= (3 if moment else 12)


@pytest.mark.parametrize(("view", "size"), [("play", LAPTOP), ("play", PHONE), ("3d", LAPTOP)])
def test_names_keep_apart_as_the_run_plays(page, app_url, view, size):
    open_factors(page, app_url, size, view=view, sgd__factors=2 + (view == "3d"), iterations=6)
    assert names_apart(page)
    page.keyboard.press("ArrowRight")
    for step in ("Iteration [1-6]", "Iteration 6"):
        expect(page.locator(".slider-label").first).to_have_text(re.compile(step), timeout=60_000)
        shown = names_apart(page)
    assert len(shown) >= 10


@pytest.mark.parametrize("view", ["step", "play"])
def test_one_factor_has_one_axis(page, app_url, view):
    open_factors(page, app_url, view=view, sgd__factors=1)
    assert len(names_apart(page)) == 6 + 7
    expect(page.locator(".st-key-named")).to_contain_text("Factor 1")
    expect(page.locator(".st-key-named")).not_to_contain_text("Factor 2")


def test_the_race_draws_a_run_that_diverges(page, app_url):
    open_factors(page, app_url, tab="race", sgd__learning_rate=0.5)
    chart = page.locator("[class*=st-key-tab_] svg.marks")
    expect(chart).to_contain_text("SGD, diverged")
    heights = chart.locator(".mark-line path").evaluate_all("lines => lines.map(line => line.getBBox().height)")
    assert len(heights) == 2 and min(heights) > 50


@pytest.mark.parametrize("moment", [Moment(0), None], ids=["start", "end"])
def test_the_projector_cuts_nothing_off(page, app_url, moment):
    open_factors(page, app_url, projector=REVEALED, moment=moment)
    corners = cell(page, 0, 0), cell(page, 5, 6), cell(page, 5, 1, "P"), cell(page, 6, 1, "Q")
    whole(*corners, page.locator(".cf-answer"), page.locator(".st-key-named svg.marks"))
    assert names_apart(page)


def test_the_clicker_plays_and_goes_on_to_the_overfitting_charts(page, app_url):
    open_factors(page, app_url, projector=Projector(True), view="play", iterations=3, held_out=((0, 0),), tab="race")
    for _ in range(2):
        page.keyboard.press("PageDown")
        settle(page)
    expect(page.locator(".slider-label").first).to_have_text("Iteration 0")
    page.keyboard.press("PageDown")
    expect(page.locator(".slider-label").first).to_have_text("Iteration 3")
    for _ in range(5):
        page.keyboard.press("PageDown")
        settle(page)
        if page.get_by_text("Error against K", exact=True).count():
            break
    whole(page.locator("svg.marks", has_text="Error against K"))
    page.keyboard.press("PageUp")
    whole(page.locator("h1"), page.locator(".js-plotly-plot"))


def test_the_clicker_steps_to_the_end_of_the_run_and_then_moves_down(page, app_url):
    open_factors(page, app_url, projector=REVEALED, moment=Moment(19), held_out=((0, 0),), tab="overfitting")
    for _ in range(3):
        page.keyboard.press("PageDown")
        settle(page)
    expect(page.get_by_text("After iteration 20 of 20")).to_be_attached()
    whole(page.locator("svg.marks", has_text="Error against K"))


def test_the_slider_shows_the_step_at_which_a_guided_lesson_begins(page, app_url):
    visit(page, f"{app_url}/factors")
    select(page, "Guided lesson", GUIDES["one_space"].headline)
    expect(page.get_by_role("slider", name="Iteration")).to_have_value("0")


def test_the_clicker_closes_the_projector_menu(page, app_url):
    visit(page, f"{app_url}/factors")
    page.get_by_role("button", name="Projector").click()
    page.get_by_text("Projector view", exact=True).click()
    settle(page)
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Projector view", exact=True)).to_be_hidden()
