"""The Recommend page, without a browser and in one."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from cfcore import Ratings
from cfcore.synthetic import Recipe
from cfui.features.recommend.catalog import Catalog
from tests.browser.test_lab import choose, go_to, press, visit
from tests.driver import select, settle
from tests.features.test_compare_page import widget
from tests.features.test_pages import assert_sound, change_lesson
from tests.lessons import AWKWARD, lesson_with, link, odd_lesson, of_matrix, open_app, text_of
from tests.samples import ODD_ITEMS, ODD_USERS


def on_matrix(lesson=None):
    return widget(open_app("recommend", lesson), "selectbox", "Data").select("Your matrix (Ratings page)").run()


def supports(app):
    return [int(count) for count in re.findall(r"(\d+) ratings?\s+(?:Baseline \d|μ)", text_of(app))]


def test_it_opens_on_an_example_and_a_rating_changes_only_that_visitors_lists():
    app, other = open_app("recommend"), open_app("recommend")
    example = text_of(other)
    assert "Until then, it is for “User" in example
    assert "one ALS solve" in example
    assert len(supports(app)) == 40
    assert min(supports(app)) >= widget(app, "number_input", "Minimum support").value > 1
    app.feedback[0].set_value(4).run()
    assert "Like Forrest Gump (1994), rated 5" in text_of(app)
    assert text_of(other.run()) == example
    app.switch_page("pages/baseline.py").run().switch_page("pages/recommend.py").run()
    assert app.feedback[0].value == 4
    app.button(key="clear_ratings").click().run()
    assert text_of(app) == example


def test_a_minimum_support_that_nothing_meets_is_explained():
    app = widget(on_matrix(), "number_input", "Minimum support").set_value(7).run()
    assert "no unrated item has 7 ratings or more. Lower" in text_of(app).replace("  ", " ")


def test_search_ignores_case_accents_and_word_order():
    titles = ["Superman", "Amélie (2001)", "Matrix, The (1999)", "Up (2009)", "Schindler's List", "[*]"]
    catalog = Catalog(Ratings.from_matrix([[3] * 6], items=titles))
    queries = {"AMELIE": [1], "the matrix": [2], "up": [3, 0], "schindlers": [4], "[*": [5], "zzz": [], " ": [0, 1]}
    assert {query: catalog.search(query, 2) for query in queries} == queries


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_matrices(name):
    app = on_matrix(AWKWARD[name]())
    if name == "empty":
        assert "no ratings yet" in text_of(app)
        return
    for tab in "lists", "map":
        assert_sound(change_lesson(app, tab=tab), tab)
        for user in *AWKWARD[name]().ratings.users[:2], None:
            assert_sound(widget(app, "selectbox", "Recommend to").set_value(user).run(), (tab, user))


def test_another_scale_is_rated_with_numbers():
    app = on_matrix(of_matrix([[90, 80, 10], [85, 95, 20], [10, 20, 90]], scale=(0, 100)))
    widget(app, "number_input", "Your rating of Item 1").set_value(100).run()
    assert "Like Item 1, rated 100" in text_of(app)


def test_a_user_of_a_large_import_gets_only_what_they_have_not_rated():
    ratings = Recipe(users=40, items=300, density=0.6).generate()
    app = open_app("recommend", lesson_with(upload="big.csv"))
    assert "Import big.csv again" in text_of(app)
    app.session_state["session"].change(lambda lesson: lesson_with(lesson, dataset=ratings))
    widget(app.run(), "selectbox", "Recommend to").select("User 3").run()
    listed = re.findall(r'class="cf-name" title="([^"]*)"', "".join(each.proto.body for each in app.get("html")))
    assert len(listed) == 40
    assert not set(listed) & set(ratings.to_frame().query("user == 'User 3'")["item"])


def rate(page, title, stars):
    row = page.locator("[class*=st-key-row_]").filter(has_text=title)
    row.locator("[data-testid=stFeedback] button").nth(stars - 1).click()


def test_in_a_browser_ratings_bring_reasons_and_survive_a_refresh(page, app_url):
    visit(page, f"{app_url}/recommend")
    lists = page.locator(".cf-lists")
    expect(lists.locator("li")).to_have_count(40)
    settle(page)
    expect(page.get_by_role("spinbutton", name="List length")).to_have_value("10")
    for title, stars in ("Toy Story", 5), ("Pulp Fiction", 1), ("Jurassic Park", 4):
        rate(page, title, stars)
    page.get_by_role("searchbox", name="Search for any film").fill("the lion king 1994")
    expect(page.locator(".cf-film")).to_have_text(["Lion King, The (1994)"])
    rate(page, "Lion King", 5)
    expect(page.get_by_text("4 rated", exact=True)).to_be_visible()
    settle(page)
    entry = lists.locator("section").nth(2).locator("li").first
    entry.locator("summary").click()
    expect(entry.get_by_role("row")).to_have_count(5)
    before = lists.locator(".cf-name").all_inner_texts()

    page.reload()
    expect(page.get_by_text("4 rated", exact=True)).to_be_visible()
    expect(lists.locator(".cf-name")).to_have_text(before)
    go_to(page, "Baseline")
    go_to(page, "Recommend")
    choose(page, "Map")
    page.get_by_role("searchbox", name="Find on the map").fill("toy story")
    expect(page.get_by_role("row", name="Toy Story 2")).to_be_visible()
    expect(page.locator("[data-testid=stVegaLiteChart] text", has_text=re.compile("^You$"))).to_be_visible()


def test_in_a_browser_names_stay_text(page, app_url):
    visit(page, link(app_url, "recommend", odd_lesson()))
    select(page, "Data", "Your matrix (Ratings page)")
    assert sorted(page.locator(".cf-film").all_inner_texts()) == sorted(ODD_ITEMS)
    select(page, "Recommend to", ODD_USERS[1])
    expect(page.get_by_role("heading", name=f"{ODD_USERS[1]} rated 2 items")).to_be_visible()
    expect(page.locator(".cf-name")).to_have_text([ODD_ITEMS[1]] * 4)
    assert not page.locator("[data-testid=stMain] img").count()
    with page.expect_download() as download:
        press(page, "Download the lists")
    assert pd.read_csv(download.value.path())["item"].tolist() == [ODD_ITEMS[1]] * 4
