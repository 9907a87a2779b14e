"""The lesson pages in Chromium. Expected numbers come from the recorded cases or from the oracle."""

from contextlib import nullcontext

import numpy as np
import pytest
from playwright.sync_api import expect

from cfcore import KNN, MF, Moment, Similarity
from cfcore.synthetic import Recipe
from cfui.kit.browser.components import _script
from cfui.kit.pages import PAGES
from cfui.lesson.examples import TITLES, default_lesson, example_ratings, generate, load_example
from cfui.lesson.lesson import Projector
from tests import oracle
from tests.driver import cell, select, serve, settle, unfolded
from tests.lessons import lesson_with, link, odd_lesson
from tests.samples import ODD_ITEMS, ODD_USERS, TEXTBOOKS

expect.set_options(timeout=20_000)


def visit(page, address):
    page.goto(address)
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def choose(page, text):
    page.get_by_text(text, exact=True).first.click()
    settle(page)


def go_to(page, name):
    target = page.locator(".cf-pages").get_by_role("link", name=name, exact=True)
    page.locator(".cf-pages").wait_for()
    if not target.count():
        page.locator(".cf-menu-button").click()
    target.click()
    expect(page.locator("h1")).to_have_text(name)
    settle(page)


def prediction(page):
    return page.locator(".cf-prediction").first


def row_of(page, row):
    return page.locator(f'.st-key-grid_ratings td[data-row="{row}"] span').all_inner_texts()


@pytest.mark.parametrize("name", list(map(str.__str__, PAGES.values())))
def test_a_deep_link_works_as_a_servers_first_request(page, name):
    with serve() as (address, _):
        page.goto(
            link(address, "" if name == "Ratings" else name.lower(), lesson_with(knn__similarity__measure="cosine"))
        )
        expect(page.locator("h1")).to_have_text(name)
        go_to(page, "Neighbors")
        expect(prediction(page)).to_have_text("2.57")
        page.goto("about:blank")


@pytest.mark.parametrize("example", ["film_club", "movielens"])
def test_edit_switch_discount_and_step(page, app_url, example):
    visit(page, f"{app_url}/neighbors")
    expect(prediction(page)).to_have_text("3.62")
    select(page, "Example", TITLES[example])
    ratings, target = example_ratings(example), load_example(default_lesson(), example).cell
    matrix = [[None if r != r else r for r in row] for row in ratings.to_matrix().tolist()]

    def shows(value):
        expect(prediction(page)).to_have_text(f"{np.clip(value, *ratings.scale):.2f}")

    cell(page, 2, 2).click()
    page.keyboard.type("1\n")
    matrix[2][2] = 1
    shows(oracle.knn(matrix, KNN())[0][target])
    switches = {}
    for control, switch in [
        ("Cosine", {"measure": "cosine"}),
        ("Discount similarity", {"significance": 5}),
        ("Discount importance", {"importance": "ratings"}),
    ]:
        with nullcontext() if control == "Cosine" else unfolded(page):
            choose(page, control)
        switches |= switch
        shows(oracle.knn(matrix, KNN(similarity=Similarity(**switches)))[0][target])

    go_to(page, "Factors")
    for solver, unit in ("ALS", "iteration"), ("SGD", "epoch"):
        choose(page, solver)
        press(page, "Start")
        random = np.random.RandomState(0)
        naive = oracle.Factorization(matrix, MF(), *(random.normal(0, 0.1, (count, 2)) for count in ratings.shape))
        seen = []
        for step in range(1, 5):
            press(page, "Forward →")
            naive.als_iteration() if solver == "ALS" else naive.sgd_epoch()
            seen.append(f"J = {naive.objective():.2f}")
            expect(page.get_by_text(f"After {unit} {step} of")).to_contain_text(seen[-1])
            shows(naive.predict(*target))
        press(page, "← Back")
        expect(page.get_by_text(f"After {unit} 3 of")).to_contain_text(seen[-2])


def test_no_edit_is_lost_however_fast_one_types(page, app_url):
    visit(page, app_url)
    values = np.random.RandomState(0).randint(1, 6, (6, 7)).astype(str).tolist()
    cell(page, 0, 0).click()
    for value in np.ravel(values)[:-1].tolist():
        page.keyboard.type(value)
        page.keyboard.press("Tab")
    page.keyboard.type(values[-1][-1])  # not even confirmed before the page is left
    go_to(page, "Neighbors")
    visit(page, page.url)
    assert [row_of(page, row) for row in range(6)] == values


def test_typing_and_pasting_outlast_the_cleanup_of_an_overtaken_draw(page):
    data = {"name": "ratings", "rows": ["Ana"], "columns": ["Up"], "texts": [["5"]], "refusals": {}, "editable": True}
    data["keys"] = [["Ana"], ["Up"]]
    page.evaluate(
        """async ([script, data]) => {
            const module = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })))
            window.cleanUp = module.default({ data, parentElement: document.body })
        }""",
        [_script("grid"), data],
    )
    page.locator("td").click()
    page.keyboard.type("2")
    page.evaluate("cleanUp()")
    page.keyboard.type(".5\n")
    page.evaluate(
        """() => {
            const clipboardData = new DataTransfer()
            clipboardData.setData("text/plain", "4")
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }))
        }"""
    )
    assert page.evaluate("cflab.pending.map(event => event.block)") == [[["2.5"]], [["4"]]]


def test_every_row_of_a_tall_matrix_can_be_reached(page, app_url):
    address = link(app_url, "", generate(default_lesson(), Recipe(users=100, items=3)))
    visit(page, address)
    cell(page, 0, 0).click()
    page.keyboard.type("1.5\n" * 60)
    settle(page)
    assert [row_of(page, row)[0] == "1.5" for row in (0, 30, 59, 60)] == [True, True, True, False]
    visit(page, address)
    cell(page, 3, 0).hover()
    page.mouse.wheel(0, 10_000)
    expect(cell(page, 99, 0)).to_be_in_viewport()


def test_quick_steps_never_go_backward(page, app_url):
    visit(page, link(app_url, "factors", lesson_with(moment=Moment(0))))
    for _ in range(12):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_text("After iteration 12 of")).to_be_visible()


def test_the_scrubber(page, app_url):
    visit(page, f"{app_url}/factors")
    page.get_by_role("slider", name="Iteration").fill("4")
    expect(page.get_by_text("After iteration 4 of")).to_be_visible()
    press(page, "← Back")
    expect(page.get_by_role("slider", name="Iteration")).to_have_value("3")


def test_editing_the_matrix(page, app_url):
    visit(page, app_url)
    cell(page, 0, 0).click()
    for text in ("4o", "2,5", "9", "-1"):
        page.keyboard.type(text)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Delete")
    settle(page)
    assert row_of(page, 0) == ["5", "2.5", "−1", "−1", "−1", "3", "4"]
    expect(page.locator("td.refused")).to_have_count(2)
    expect(page.get_by_role("alert").first).to_contain_text("Ana · Alien: “4o” is not a number.")

    cell(page, 1, -1).locator("span").click()
    page.keyboard.type("민준\n")
    cell(page, -1, 0).get_by_role("button", name="Remove").click()
    press(page, "Add a user")
    expect(page.locator(".cf-grid tr > th:first-child")).to_have_text(
        ["", "Ana", "민준", "Chloe", "Dev", "Eunji", "Femi", "User 7"]
    )
    expect(cell(page, -1, 0)).to_have_text("Dune")
    press(page, "Undo"), press(page, "Undo")
    expect(cell(page, -1, 0)).to_have_text("Alien")
    press(page, "Redo")
    expect(cell(page, -1, 0)).to_have_text("Dune")
    press(page, "Reset")
    assert row_of(page, 0) == ["5", "5", "−1", "2", "1", "3", "4"]

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('1\\t2\\r\\n\\t4\\r\\n')")
    cell(page, 0, 0).click()
    page.keyboard.press("ControlOrMeta+v")
    settle(page)
    assert (row_of(page, 0)[:2], row_of(page, 1)[:2]) == (["1", "2"], ["−1", "4"])


def test_each_textbook_example_shows_its_figures(page, app_url):
    visit(page, f"{app_url}/neighbors")
    for name, example in zip(["aggarwal", "jannach", "cs246", "zafarani"], TEXTBOOKS, strict=True):
        select(page, "Example", TITLES[name])
        expect(page.locator(".st-key-textbook")).to_contain_text(example["ratings"]["source"])
        for number, check in enumerate(example["checks"]):
            if number:
                page.get_by_role("combobox", name="Variant").click()
                page.get_by_role("option").nth(number).click()
            for *_, value in check["predicted"][:1]:
                expect(prediction(page)).to_have_text(f"{value:.2f}")
            for *_, value in check["similarity"] + check["predicted"]:
                expect(page.locator(".st-key-textbook")).to_contain_text(f"{value:.2f}".replace("-", "−"))


@pytest.mark.parametrize("dimensions", ["Play", "3-D"])
def test_playing_needs_no_server(page, app_url, dimensions):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, link(app_url, "factors", lesson_with(sgd__factors=3, iterations=6)))
    choose(page, dimensions)
    expect(page.locator(".slider-label").first).to_have_text("Iteration 0")
    before = len(sent)
    page.evaluate(
        """() => {
            window.cells = new Set()
            const count = () => cells.add(document.querySelectorAll(".barlayer .point").length)
            ;(function everyFrame() { count(); requestAnimationFrame(everyFrame) })()
        }"""
    )
    page.get_by_text("▶ Play").click(force=True)
    expect(page.locator(".slider-label").first).to_have_text("Iteration 6")
    assert page.evaluate("[...cells]") == [6 * 7], "the matrix must stay in view throughout"
    last = MF(factors=3, steps=6).fit(default_lesson().ratings).predict(["Ana"], ["Alien"])[0]
    expect(page.locator(".barlayer text").first).to_have_text(f"{last:.1f}")
    assert len(sent) == before


def test_factors_by_hand(page, app_url):
    visit(page, f"{app_url}/factors")
    for grid, row, numbers in ("P", 0, "1\t2\n"), ("Q", 2, "0.5\t1.5\n"):
        cell(page, row, 0, grid).click()
        for key in numbers:
            page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))
    expect(prediction(page)).to_have_text("3.50")


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("", {}),
        ("baseline", {"knn__baseline__method": "least_squares"}),
        ("neighbors", {"knn__similarity": Similarity(significance=5, importance="ratings")}),
        ("neighbors", {"knn__by": "item", "knn__formula": "residual", "cell": (1, 1)}),
        ("factors", {"held_out": ((0, 0),), "sgd__biases": "learned", "cell": (2, 2)}),
        (
            "factors",
            {
                "solver": "sgd",
                "sgd__implicit": "separate",
                "sgd__biases": "learned",
                "moment": Moment(3, 4),
                "view": "play",
            },
        ),
        ("predictions", {"right": "shared", "cell": (1, 1)}),
    ],
)
def test_odd_names_stay_text_and_every_formula_renders(page, app_url, path, settings):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    visit(page, link(app_url, path, lesson_with(odd_lesson(), **settings)))
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        expect(page.locator("[data-testid=stException]")).to_have_count(0)
        expect(page.locator(":is(b, strong):text-is('c'), strong:text-is('a')")).to_have_count(0)
    if settings.get("view") == "play":
        expect(page.locator(".js-plotly-plot")).to_contain_text("<b>c</b>")
    else:
        for name in ODD_USERS + ODD_ITEMS:
            expect(page.locator(".cf-grid").first).to_contain_text(name)
    assert not [url for url in fetched if url.endswith("x.png")]


def test_the_projector_reveals_a_step_at_a_time_from_the_keyboard(page, app_url):
    visit(page, f"{app_url}/neighbors")
    page.get_by_role("button", name="Projector").click()
    choose(page, "Projector view")
    visit(page, page.url)
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") >= 20
    for hidden in ("0.91", "rated 3", "3.62"):
        assert hidden not in page.locator("[data-testid=stMain]").text_content()
        page.keyboard.press("ArrowRight")
        expect(page.locator("[data-testid=stMain]")).to_contain_text(hidden)
    page.keyboard.press("PageUp")
    expect(prediction(page)).to_have_count(0)

    visit(
        page,
        link(app_url, "factors", lesson_with(moment=Moment(0), projector=Projector(True, page="factors", revealed=2))),
    )
    page.keyboard.press("PageDown")
    expect(page.get_by_text("After iteration 1 of")).to_be_visible()


def test_the_keyboard_alone(page, app_url):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    visit(page, app_url)
    tab_to("a[href*=neighbors]")
    page.keyboard.press("Enter")
    expect(prediction(page)).to_have_text("3.62")
    tab_to(".st-key-measure_2 input")
    page.keyboard.press("ArrowRight")
    expect(prediction(page)).to_have_text("2.57")
    tab_to(".cf-grid td")
    for key in ("ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".cf-answer")).to_contain_text("How would Ben rate Dune?")
    tab_to("[role=tab]")


@pytest.mark.parametrize("path", ["", "baseline", "neighbors", "factors", "predictions"])
def test_a_laptop_needs_no_scrolling_and_a_phone_none_sideways(page, app_url, path):
    visit(page, f"{app_url}/{path}")
    expect(page.locator(".cf-answer" if path else ".cf-grid").first).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("(main = document.querySelector('[data-testid=stMain]')) && main.scrollWidth <= 390")


def test_editing_by_touch(browser, app_url):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as context:
        page = context.new_page()
        visit(page, f"{app_url}/neighbors")
        cell(page, 1, 0).tap()
        expect(page.locator(".cf-answer")).to_contain_text("How would Ben rate Alien?")
        cell(page, 1, 0).tap()
        page.locator(".cf-grid input").fill("2")
        page.keyboard.press("Enter")
        expect(page.locator(".cf-answer")).to_contain_text("Before your last change: 3.62")
