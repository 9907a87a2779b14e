"""The whole course in Chromium, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect

from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.script import blocks_of, heading_of
from cfui.practice.generate import generated
from tests.browser.test_lab import go_to, row_of, visit
from tests.driver import cell, delay, free_port, serve, settle
from tests.practice.test_practice_page import type_answers, typed


def at_chapter(page, name):
    expect(page.locator(".cf-course .title")).to_have_text(heading_of(CHAPTERS[name])[0])
    settle(page)


def middle(handle):
    box = handle.locator("circle").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def play_with(page, figure):
    """Each kind of control that the figure has must change it."""
    for control in (
        figure.locator(kind) for kind in (".handle", "input", "button:visible:not([aria-pressed=true], .quiet)")
    ):
        if not control.count():
            continue
        seen = {figure.inner_html()}
        for key in (
            ("ArrowLeft", "ArrowRight") if control.first.evaluate("each => each.tagName != 'BUTTON'") else ("Enter",)
        ):
            control.last.press(key)
            settle(page)
            seen.add(figure.inner_html())
        assert len(seen) > 1, figure.get_attribute("id")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_newcomer_walks_the_whole_course_and_keeps_their_own_matrix(page, app_url, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, app_url)
    page.locator(".invitation").get_by_role("button", name="4").click()
    cell(page, 0, 0).click()
    page.keyboard.type("1.5\n")
    page.get_by_role("link", name="Start the course").click()
    for name, chapter in CHAPTERS.items():
        at_chapter(page, name)
        assert f"chapter={name}" in page.url and page.locator("[data-testid=stException]").count() == 0
        expect(page.locator(".cf-course .title")).to_be_in_viewport()
        if name == "blank":
            expect(page.locator("#figure-matrix")).to_contain_text("You say 4")
        for block in blocks_of(chapter):
            place = page.locator(f"#{block.kind}-{block.name}")
            if block.kind == "question":
                place.get_by_role("button").nth([option.is_right for option in block.options].index(True)).click()
                expect(place).to_contain_text("✓ Yes.")
            elif block.kind == "figure":
                play_with(page, place)
        assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= width, name
        page.locator(".ending a.main").click()
    expect(page.get_by_text("✓ done")).to_have_count(len(CHAPTERS))
    page.reload()
    expect(page.get_by_text("✓ done")).to_have_count(len(CHAPTERS))
    visit(page, page.url.replace("/learn", "/"))
    assert row_of(page, 0)[0] == "1.5"


def test_back_a_refresh_a_second_tab_and_a_restart_keep_the_place_and_the_answers(page):
    port = free_port()
    with serve(port=port) as (address, _):
        visit(page, f"{address}/learn?chapter=blank")
        visit(other := page.context.new_page(), page.url)
        page.locator("#question-zeros button").last.click()
        other.locator("#figure-matrix").get_by_role("button", name="2").click()
        page.locator(".ending a.main").click()
        at_chapter(page, "averages")
        expect(page.locator("#figure-so_far")).to_contain_text("2.00")
        other.close()
        page.go_back()
        at_chapter(page, "blank")
        page.go_forward()
        at_chapter(page, "averages")
    page.locator("#question-direction button").last.click()  # while there is no server
    with serve(port=port):
        expect(page.locator("#question-direction")).to_contain_text("✓ Yes.", timeout=90_000)
        settle(page)
        visit(page, address)
        page.get_by_role("link", name="Go on with chapter 2").click()
        at_chapter(page, "averages")
        page.locator(".trail").get_by_role("link", name="1", exact=True).click()
        expect(page.locator("#question-zeros")).to_contain_text("✓ Yes.")
        page.goto("about:blank")


def test_an_exercise_is_practices_and_finishes_its_chapter(page, app_url):
    visit(page, f"{app_url}/learn?chapter=averages")
    type_answers(page, typed("biases", generated("biases", 1), decimals=2))
    expect(page.get_by_text("Every step is right")).to_be_visible()
    expect(page.locator(".trail a.done")).to_have_text("2")
    go_to(page, "Practice")
    expect(page.get_by_text("Every step is right")).to_be_visible()


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_a_handle_follows_the_hand_before_the_server_has_answered(browser, app_url, by):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=by == "touch") as context:
        delay(page := context.new_page(), 1_000)
        visit(page, f"{app_url}/learn?chapter=factors")
        (handle := page.locator(".handle").first).evaluate("handle => handle.scrollIntoView({ block: 'center' })")
        figure, (x, y) = page.locator("figure").filter(has=page.locator(".handle")).first, middle(handle)
        before, screen = figure.locator(".readout").inner_text(), context.new_cdp_session(page)

        def touch(kind, *points):
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]}
            )

        if by == "mouse":
            page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x - 30, y + 25, steps=3)
        else:
            touch("touchStart", (x, y)), touch("touchMove", (x - 15, y + 12)), touch("touchMove", (x - 30, y + 25))
        page.evaluate("new Promise(requestAnimationFrame)")
        assert middle(handle) == pytest.approx((x - 30, y + 25), abs=2) and page.evaluate("cflab.pending.length")
        page.mouse.up() if by == "mouse" else touch("touchEnd")
        expect(figure.locator(".readout")).not_to_have_text(before)
