"""The importer and the exports, as the app uses them."""

import base64
import io

import pytest
import segno
from playwright.sync_api import expect

from cfcore import read_ratings
from cfcore.reading import preview
from cfcore.synthetic import Recipe
from cfcore.writing import ratings_csv
from cfui.features.ratings.draft import Upload
from cfui.frame import exports
from cfui.lesson.edits import MAX_NAME
from cfui.methods.saving import from_file, to_file
from tests.browser.test_lab import choose, go_to, prediction, press, row_of, visit
from tests.browser.test_sharing import INPUTS, in_memory, upload
from tests.driver import LAUNCHER, select, serve, settle
from tests.features.test_compare_page import finish
from tests.features.test_pages import assert_sound
from tests.lessons import AWKWARD, lesson_with, of_matrix, open_app, text_of


def with_file(content, name="file.csv", app=None):
    app = app or open_app(lesson=lesson_with(tab="import"))
    app.session_state["draft"].take(Upload(name, content))
    assert_sound(app.run(), content[:50])
    return app


def imported(*file):
    return with_file(*file).button(key="accept_import").click().run()


def test_undo_after_two_large_imports_brings_back_the_first_with_its_results():
    def all_of(users, rating):
        return "\n".join(["user,item,rating", *(f"u{n},i{n % 3},{rating}" for n in range(users))]).encode()

    app = imported(all_of(130, 5), "second.csv", imported(all_of(120, 2), "first.csv"))
    session = app.session_state["session"]
    for step, name, count, rating in (
        (lambda: None, "second.csv", 130, 5),
        (session.undo, "first.csv", 120, 2),
        (session.redo, "second.csv", 130, 5),
    ):
        step()
        assert f"{count} ratings of 3 items" in text_of(app.switch_page("pages/recommend.py").run())
        assert f"Mean rating {rating}.00" in text_of(app)
        assert app.selectbox[0].value == f"Import: {name}"
        finish(app.switch_page("pages/compare.py").run())
        folds = app.session_state["comparison"].runs["comparison"].outcomes()[0]["mean"]
        assert sum(fold.scores["tested"] for fold in folds) == count
        assert app.selectbox[0].value == f"Import: {name}"
    session.undo()
    session.undo()
    for page in "compare", "recommend":
        text = text_of(app.switch_page(f"pages/{page}.py").run())
        assert "no longer here" in text
        assert "100,004" not in text


@pytest.mark.parametrize("content", [b"", b"\n", b"\xef\xbb\xbf", b" \r\n\r\n", b",,\n,,", b"\xff\xfe", b'""'])
def test_an_empty_file_is_refused_in_words(content):
    assert "Nothing was changed" in text_of(with_file(content))


def test_a_table_with_only_a_summary_row_is_no_matrix():
    assert "holds no ratings" in preview(io.BytesIO(b"user,Up,Alien\nMean,3,4"), scale=(1, 5)).error


@pytest.mark.parametrize("users", [60, 150])
def test_long_names_are_cut_so_that_the_lesson_opens_again(users):
    rows = [f"{'x' * 40_000}{n},{n % 5 + 1},3" for n in range(users)]
    app = with_file("\n".join([f"user,{'y' * MAX_NAME},Up", *rows]).encode())
    assert f"Shortened {users} name(s)" in text_of(app)
    lesson = app.button(key="accept_import").click().run().session_state["session"].lesson
    whole = lesson.dataset or lesson.ratings
    assert (len(set(whole.users)), whole.items[0]) == (users, "y" * MAX_NAME)
    assert max(map(len, whole.users)) <= MAX_NAME
    assert from_file(to_file(lesson)) == lesson


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_every_export_of_ratings_comes_back_with_its_scale(suffix):
    thumbs = of_matrix([[1, -1, None], [-1, 1, 1]], scale=(-1, 1), missing=None)
    for lesson in thumbs, of_matrix([[3, 0], [2, 4]], scale=(0, 10)), *(make() for make in AWKWARD.values()):
        files = dict(exports.available(lesson, "baseline").values())
        assert read_ratings(io.BytesIO(files[f"ratings.{suffix}"]())) == lesson.ratings
        if len(lesson.ratings):
            assert read_ratings(io.BytesIO(files[f"predictions_baseline.{suffix}"]())).scale == lesson.ratings.scale


def test_after_a_large_import_the_export_has_all_of_it():
    ratings = Recipe(users=150, items=20, density=1).generate()
    files = exports.available(imported(ratings_csv(ratings)).session_state["session"].lesson, "ratings")
    assert read_ratings(io.BytesIO(files["All imported ratings (.csv)"][1]())) == ratings
    assert read_ratings(io.BytesIO(files["Only the matrix shown (.csv)"][1]())).shape == (20, 12)
    assert "Ratings (.csv)" not in files


def test_in_a_browser_a_draft_survives_other_tabs_and_pages(page, app_url):
    def leave_and_return():
        choose(page, "Generate")
        go_to(page, "Baseline")
        go_to(page, "Ratings")
        choose(page, "Import")

    visit(page, app_url)
    choose(page, "Import")
    page.get_by_label("Or paste a table").fill(table := "\tAna\tBen\nAlien\t5\t4\nUp\t\t3\nDune\t2\t1")
    leave_and_return()
    expect(page.get_by_label("Or paste a table")).to_have_value(table)
    upload(page, "Import", in_memory("empty.csv", b""))
    expect(page.get_by_role("alert")).to_contain_text("The file is empty")
    upload(page, "Import", INPUTS / "zeros.csv")
    press(page, "0 means not rated")
    leave_and_return()
    expect(page.get_by_text("Read 0 as “not rated”")).to_be_visible()
    press(page, "Discard this file")
    choose(page, "Correct what was understood")
    select(page, "Layout", "A row for each item")
    leave_and_return()
    press(page, "Use these ratings")
    assert row_of(page, 0) == ["5", "−1", "2"]
    expect(page.get_by_label("Or paste a table")).to_have_value("")


def test_in_a_browser_the_link_is_copied_without_the_clipboard_of_https(page, app_url):
    page.add_init_script("delete Navigator.prototype.clipboard")
    visit(page, app_url)
    first, last = (page.get_by_role("link", name=name).bounding_box() for name in ("Ratings", "Glossary"))
    assert first["y"] == last["y"]  # the script takes no room from the links
    choose(page, "Import")
    press(page, "Share")
    (code := page.locator("[data-testid=stPopoverBody] code")).hover()
    link = code.inner_text()
    page.get_by_role("button", name="Copy to clipboard").click()
    expect(page.get_by_role("button", name="Copied")).to_be_attached()
    page.keyboard.press("Escape")
    page.get_by_label("Or paste a table").press("ControlOrMeta+v")
    expect(page.get_by_label("Or paste a table")).to_have_value(link)


def test_in_a_browser_a_framed_apps_link_and_code_lead_to_the_outer_address(page):
    with serve((*LAUNCHER, "--server.baseUrlPath=~/+"), health="/~/+") as (address, _):
        host = '<iframe src="/~/+/neighbors" style="width:1300px;height:700px"></iframe>'
        page.route(f"{address}/neighbors", lambda route: route.fulfill(content_type="text/html", body=host))
        for start in "/neighbors", "/~/+/neighbors":  # an app that is embedded in another site sees only the second
            page.goto(address + start)
            settle(app := page.frames[-1])
            choose(app, "Cosine")
            go_to(app, "Predictions")
            press(app, "Share")
            link = app.locator("[data-testid=stPopoverBody] code").inner_text()
            assert link.startswith(f"{address}/predictions?lesson=2.")
            drawn = base64.b64decode(app.get_by_alt_text("QR code").get_attribute("src").split(",")[1]).decode()
            assert drawn.endswith(segno.make(link, error="l").svg_inline(light="white", omitsize=True)[4:])
        visit(page, link.replace(address, f"{address}/~/+"))
        expect(prediction(page)).to_have_text("2.57")
        page.goto("about:blank")


def test_one_persons_list_promises_no_recommendations():
    text = text_of(imported(b"Title,My Rating\nDune,5\nEmma,4\nUlysses,2", "goodreads.csv"))
    assert "needs other people's too" in text and "top items" not in text
