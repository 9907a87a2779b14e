"""Guided lessons, the menus beside the title, and the glossary's search."""

import re

import pytest
from playwright.sync_api import expect

from cfui.features.guides import GUIDES
from cfui.lab.reveal import STAGES
from cfui.lesson.lesson import Projector
from tests.browser.test_lab import press, row_of, visit
from tests.driver import cell, select, settle
from tests.features.test_guides import MOVED_ON, begun
from tests.lessons import link, of_matrix


def test_a_lesson_restarts_and_leads_to_its_chapter_with_ones_own_matrix(page, app_url):
    guide, panel = GUIDES["blank"], page.locator(".st-key-guide")
    visit(page, link(app_url, "neighbors", of_matrix([[4, -1], [2, 3]])))
    for _ in range(2):
        select(page, "Guided lesson", guide.headline)
        expect(panel).to_contain_text("Make a guess")
        expect(page.get_by_role("tab")).to_have_count(0)
        press(page, "It falls")
        cell(page, 1, 1).click()
        page.keyboard.type("0\n")
        expect(panel).to_contain_text(guide.title)
        expect(panel).not_to_contain_text(MOVED_ON)
        cell(page, 2, 2).click()
        expect(panel).to_contain_text(MOVED_ON)
        expect(panel).to_contain_text(guide.explanation)
        settle(page)
    press(page, "Read its chapter")
    expect(page).to_have_url(re.compile(r"/learn\?chapter=blank"))
    visit(page, page.url.replace("/learn", "/neighbors"))
    assert [row_of(page, 0), row_of(page, 1)] == [["4", "−1"], ["2", "3"]]


@pytest.mark.parametrize("name", ["raw_cosine", "overfit"])
def test_the_clicker_does_the_lesson(page, app_url, name):
    guide, panel = GUIDES[name], page.locator(".st-key-guide")
    visit(page, link(app_url, guide.page, begun(name, projector=Projector(on=True))))
    for _ in range(len(STAGES[guide.page]) + 1):
        expect(panel).to_contain_text("Make a guess")
        page.keyboard.press("PageDown")
        settle(page)
    expect(panel).to_contain_text(guide.explanation)
    expect(panel).not_to_contain_text(MOVED_ON)
    page.keyboard.press("PageUp")
    expect(panel).to_contain_text("Make a guess")


@pytest.mark.parametrize("width", [390, 1280])
def test_the_menus_take_one_line_and_undo_comes_without_moving_the_matrix(page, app_url, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, f"{app_url}/neighbors")
    undo, redo = (page.get_by_role("button", name=name, exact=True) for name in ("Undo", "Redo"))
    assert undo.count() == redo.count() == 0
    top = cell(page, 0, 0).bounding_box()["y"]
    cell(page, 0, 0).click()
    page.keyboard.type("3\n2\n")
    settle(page)
    place = undo.bounding_box()
    press(page, "Undo")
    assert cell(page, 0, 0).bounding_box()["y"] == top and undo.bounding_box() == place
    boxes = [each.bounding_box() for each in page.locator(".st-key-menus > *").all()]
    assert len(boxes) == 4 and len({round(box["y"]) for box in boxes}) == 1
    assert max(box["x"] + box["width"] for box in boxes) <= width
    if width == 1280:
        assert boxes[0]["y"] < page.locator(".cf-title h1").bounding_box()["y"] + 20
    page.get_by_role("combobox", name="Guided lesson").click()
    for option in page.get_by_role("option").all():
        box = option.bounding_box()
        assert 0 <= box["x"] <= width - box["width"]
        assert option.evaluate("row => row.firstChild.scrollWidth <= row.clientWidth")


FOUND = {
    "Regularization": ("lambda", "regularisation", "Regularization", "λ", "람다"),
    "Discounted similarity": ("beta",),
    "User bias": ("beta_u", "βᵤ", "user biases"),
    "Global mean": ("mu", "µ"),
    "Learning rate": ("eta", "learning-rate", "rate learning"),
    "Memory-based": ("kNN", "k-NN", "k nearest neighbours"),
    "Number of neighbors": ("number of neighbou",),
    "Latent factor model": ("matrix factorization", "matrix factorisation"),
    "Objective": ("loss",),
    "Cold start": ("cold start", "cold-start", "coldstart"),
    "Long tail": ("long tail",),
    "Pearson": ("centred", "centering"),
    "SVD++": ("svd++",),
    "The personal part": ("what",),
    "Collaborative filtering": ("협업필터링", "협업 필터링", "협업 필ㅌ"),
}


def test_the_glossary_filters_as_one_types_and_links_to_the_course(page, app_url):
    visit(page, f"{app_url}/glossary")
    search, shown = page.get_by_role("searchbox"), page.locator(".cf-entry:visible b")
    everything = shown.all_inner_texts()
    for name, queries in FOUND.items():
        for query in queries:
            search.fill(query)
            assert shown.all_inner_texts()[0].startswith(name), query
    search.fill("neighbour")
    assert "Number of neighbors, k" in shown.all_inner_texts() and shown.count() < 10
    search.fill("zebra")
    expect(page.get_by_text("No entry has those words.")).to_be_visible()
    search.fill("")
    assert shown.all_inner_texts() == everything
    search.press_sequentially("global m")
    page.get_by_role("link", name="Read its chapter").first.click()
    expect(page).to_have_url(re.compile(r"/learn\?chapter=averages"))
