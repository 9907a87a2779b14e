"""What is on the first screen, on a laptop, a projector and a phone, and that nothing is out of sight unnoticed."""

import re

import pytest
from playwright.sync_api import expect

from cfcore.synthetic import Recipe
from cfui.kit.pages import LESSON_PAGES, PAGES
from cfui.lab.reveal import STAGES
from cfui.lesson.examples import default_lesson, generate
from cfui.lesson.lesson import Projector
from tests.browser.test_lab import choose, go_to, prediction, press, visit
from tests.browser.test_sharing import in_memory, upload
from tests.driver import cell, unfolded
from tests.lessons import lesson_with, link

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
PATHS = ["", "baseline", "neighbors", "predictions"]


def assert_in_full_view(locator):
    locator.first.wait_for()
    for each in locator.all():
        expect(each).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("path", PATHS)
def test_the_matrix_and_the_answer_are_on_the_first_screen(page, app_url, path, size):
    page.set_viewport_size(size)
    visit(page, f"{app_url}/{path}")
    assert_in_full_view(page.locator(".cf-grid table").first)
    if path:
        assert_in_full_view(page.locator(".cf-answer").first)
    assert page.locator(".st-key-navigation").bounding_box()["height"] < 50, "one line"
    assert_in_full_view(page.locator(".st-key-navigation button:visible"))
    expect(page.locator(".st-key-controls :disabled:not(.stNumberInput button)")).to_have_count(0)


@pytest.mark.parametrize("path", PATHS)
def test_the_projector_shows_every_film_and_the_answer(page, app_url, path):
    page.set_viewport_size(LAPTOP)
    visit(
        page, link(app_url, path, lesson_with(projector=Projector(True, page=path, revealed=len(STAGES.get(path, ())))))
    )
    assert_in_full_view(page.locator(".cf-grid table, .cf-answer"))


def test_the_lab_stays_one_click_away_beside_a_hosts_buttons_and_a_phone_has_a_menu(page, app_url):
    links = page.locator(".cf-pages").get_by_role("link")
    page.set_viewport_size(LAPTOP)
    visit(page, f"{app_url}/baseline")
    expect(links).to_have_text(list(PAGES.values()))
    page.evaluate("document.documentElement.classList.add('cf-framed')")
    expect(links).to_have_text(["Learn", *LESSON_PAGES.values()])
    go_to(page, "Glossary")
    page.set_viewport_size(PHONE)
    expect(links).to_have_count(0)
    press(page, "Pages")
    expect(links).to_have_text(list(PAGES.values()))
    assert_in_full_view(links)
    expect(links.last).to_have_attribute("href", re.compile(r"^\./glossary\?lesson="))
    go_to(page, "Neighbors")
    expect(links).to_have_count(0)


def test_a_folded_setting_says_so_and_the_clicker_works_while_the_fold_is_open(page, app_url):
    visit(page, link(app_url, "neighbors", lesson_with(projector=Projector(True, ("discounts",), "neighbors", 2))))
    expect(page.locator(".cf-changed")).to_have_count(0)
    with unfolded(page):
        expect(page.get_by_role("spinbutton", name="β")).to_have_count(0)
        choose(page, "Discount similarity")
        expect(page.get_by_role("spinbutton", name="β")).to_have_value("5")
        expect(prediction(page)).to_have_count(0)
        page.keyboard.press("PageDown")
        expect(prediction(page)).to_be_visible()
    expect(page.locator(".cf-changed")).to_have_text("Not at the default: Discount similarity, β = 5")


def test_a_wide_table_shows_that_it_scrolls_and_keeps_its_key_columns(page, app_url):
    page.set_viewport_size(PHONE)
    visit(page, f"{app_url}/neighbors")
    table = page.locator(".cf-table").first
    table.scroll_into_view_if_needed()
    for position, more in (0, "right"), (1000, "left"):
        table.evaluate("(box, position) => (box.scrollLeft = position)", position)
        expect(table).to_have_attribute("data-more", more)
        assert_in_full_view(table.locator("thead th:is(:first-child, :last-child)"))
    page.set_viewport_size(LAPTOP)
    expect(page.locator("[data-more]")).to_have_count(0)


def test_what_a_button_did_comes_into_view_on_a_phone(page, app_url):
    page.set_viewport_size(PHONE)
    visit(page, link(app_url, "", generate(default_lesson(), Recipe(users=40, items=15))))
    expect(page.locator(".cf-grid")).to_have_attribute("data-more", "right below")
    press(page, "Add a user")
    expect(cell(page, 40, -1)).to_be_in_viewport()
    press(page, "Add an item")
    expect(cell(page, 40, 15)).to_be_in_viewport()
    choose(page, "Generate")
    page.locator(".st-key-recipe_users input").fill("20")
    page.locator("[data-testid=stMain]").evaluate("main => (main.scrollTop = main.scrollHeight)")
    press(page, "Generate")
    assert_in_full_view(page.locator(".cf-grid"))
    upload(page, "Open a lesson", in_memory("notes.json", b"no lesson"))
    assert_in_full_view(page.locator(".st-key-messages .cf-problem"))


def test_a_tab_at_the_foot_of_the_screen_brings_its_content_up(page, app_url):
    page.set_viewport_size(PHONE)
    visit(page, f"{app_url}/neighbors")
    page.get_by_role("tab", name="Switches").evaluate("tab => tab.scrollIntoView({ block: 'end' })")
    choose(page, "Conventions")
    expect(page.get_by_text("Books disagree on the details")).to_be_in_viewport()
