"""Import, links, refreshes and downloads in Chromium."""

from playwright.sync_api import expect

from cfcore import Moment, read_ratings
from cfcore.synthetic import Recipe
from cfui.lesson.examples import default_lesson, generate
from cfui.methods.saving import from_file, to_file
from tests.browser.test_lab import choose, go_to, prediction, press, row_of, visit
from tests.driver import cell, free_port, select, serve, settle
from tests.lessons import lesson_with, link
from tests.samples import ROOT, random_ratings

INPUTS = ROOT / "tests/inputs"


def upload(page, tab, file):
    choose(page, tab)
    page.locator("input[type=file]").set_input_files(file)


def in_memory(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_an_upload_is_previewed_before_it_replaces_anything_and_can_be_undone(page, app_url):
    visit(page, app_url)
    upload(page, "Import", INPUTS / "form_export.csv")
    expect(page.get_by_text("Understood: 7 ratings by 3 users of 3 items")).to_be_visible()
    expect(page.locator(".st-key-tab_2")).to_contain_text("Timestamp")
    assert len(row_of(page, 0)) == 7
    press(page, "Use these ratings")
    assert row_of(page, 0) == ["5", "2.5", "−1"]
    press(page, "Undo")
    assert len(row_of(page, 0)) == 7


def test_recommend_and_compare_open_on_what_was_just_imported(page, app_url):
    visit(page, app_url)
    upload(page, "Import", INPUTS / "form_export.csv")
    press(page, "Use these ratings")
    for name in "Recommend", "Compare":
        go_to(page, name)
        expect(page.get_by_text("7 ratings of 3 items by 3 users")).to_be_visible()
        expect(page.get_by_text("Imported form_export.csv")).to_have_count(0)
    select(page, "Data", "MovieLens films")
    expect(page.get_by_text("100,004 ratings")).to_be_visible()


def test_a_failed_import_changes_nothing_and_an_ambiguous_one_asks(page, app_url):
    visit(page, app_url)
    upload(page, "Import", INPUTS / "typo.csv")
    expect(page.get_by_role("alert")).to_contain_text("4o")
    assert len(row_of(page, 0)) == 7
    upload(page, "Import", INPUTS / "zeros.csv")
    page.get_by_role("button", name="0 means not rated").click()
    press(page, "Use these ratings")
    assert row_of(page, 1) == ["4", "−1", "3"]


def test_pasting_and_correcting(page, app_url):
    visit(page, app_url)
    choose(page, "Import")
    page.get_by_label("Or paste a table").fill("\tAna\tBen\nAlien\t5\t4\nUp\t\t3\nDune\t2\t1")
    press(page, "Preview the pasted table")
    choose(page, "Correct what was understood")
    select(page, "Layout", "A row for each item")
    page.get_by_role("textbox", name="Scale").fill("0-10")
    page.keyboard.press("Enter")
    expect(page.get_by_text("5 ratings by 2 users of 3 items, on a scale of 0 to 10")).to_be_visible()
    press(page, "Use these ratings")
    assert row_of(page, 0) == ["5", "−1", "2"]


def test_a_large_upload_is_sliced_private_and_asked_for_again(page, browser, app_url):
    visit(page, app_url)
    upload(
        page,
        "Import",
        in_memory("survey.csv", random_ratings(0, 300, 200, 9000).to_frame().to_csv(index=False).encode()),
    )
    press(page, "Use these ratings")
    expect(page.get_by_text("survey.csv has 300 users and 200 items")).to_be_visible()
    assert len(row_of(page, 0)) == 12
    with browser.new_context() as context:
        visit(stranger := context.new_page(), app_url)
        expect(stranger.get_by_text("survey.csv")).to_have_count(0)
    visit(page, page.url)
    expect(page.get_by_text("import the file again")).to_be_visible()
    assert len(row_of(page, 0)) == 12


def test_the_address_holds_the_lesson_through_a_refresh_and_a_restart(page):
    port = free_port()
    with serve(port=port) as (address, _):
        visit(page, f"{address}/neighbors")
        choose(page, "Cosine")
        page.reload()
        expect(prediction(page)).to_have_text("2.57")
        go_to(page, "Ratings")
        cell(page, -1, 6).get_by_role("button", name="Remove").click()
        settle(page)
    cell(page, 0, 0).click()
    page.keyboard.type("1\n")  # while there is no server
    with serve(port=port):
        page.wait_for_function("!window.cflab.pending.length", timeout=90_000)
        visit(page, page.url)
        assert row_of(page, 0) == ["1", "5", "−1", "2", "1", "3"]
        go_to(page, "Neighbors")
        expect(page.get_by_role("radio", name="Cosine")).to_be_checked()
        page.goto("about:blank")


def test_back_leads_to_the_previous_page_with_the_current_lesson(page, app_url):
    visit(page, f"{app_url}/predictions")
    go_to(page, "Neighbors")
    choose(page, "Cosine")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Predictions")
    expect(prediction(page)).to_have_text("2.57")


def test_share_gives_a_link_a_code_and_files(page, browser, app_url):
    lesson = lesson_with(solver="sgd", sgd__seed=7, moment=Moment(9, 4), cell=(1, 0))
    visit(page, link(app_url, "factors", lesson))
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("The link contains the names and ratings")).to_be_visible()
    assert page.get_by_alt_text("QR code").evaluate("image => image.decode().then(() => true)")
    with browser.new_context() as context:
        visit(other := context.new_page(), page.locator("[data-testid=stPopoverBody] code").inner_text())
        expect(prediction(other)).to_have_text(prediction(page).inner_text())
        expect(other.get_by_text("In epoch 10, 4 of 29")).to_be_visible()

    def download(name):
        with page.expect_download() as started:
            page.get_by_role("button", name=name).click()
        return started.value.path()

    assert from_file(download("Save the lesson").read_bytes()) == lesson
    page.keyboard.press("Escape")
    press(page, "Export")
    assert read_ratings(download("Ratings (.xlsx)"), scale=(1, 5)) == lesson.ratings
    page.keyboard.press("Escape")
    page.locator("[data-testid=stVegaLiteChart]").first.hover()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download as PNG").first.click()
    assert started.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_lesson_too_large_for_a_link_survives_a_refresh(page, browser, app_url):
    visit(page, app_url)
    upload(
        page,
        "Open a lesson",
        in_memory("big.json", to_file(generate(default_lesson(), Recipe(100, 100, 0.9, noise=2)))),
    )
    expect(page.get_by_text("Opened the lesson.")).to_be_visible()
    cell(page, 0, 0).click()
    page.keyboard.type("1.25\n")
    settle(page)
    assert "?kept=" in page.url
    page.reload()
    expect(cell(page, 0, 0)).to_have_text("1.25")
    with browser.new_context() as context:
        (other := context.new_page()).goto(page.url)
        expect(other.get_by_role("alert")).to_contain_text("Ask for it as a file")


def test_a_damaged_link_says_so(page, app_url):
    visit(page, link(app_url, "neighbors", lesson_with(knn__k=2))[:-6])
    expect(page.get_by_role("alert")).to_contain_text("This link is damaged")
