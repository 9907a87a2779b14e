"""Compare's set-up through a refresh, and its downloads."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from cfcore import Ratings
from cfui.features.compare import downloads
from cfui.features.compare.runs import Run
from cfui.features.compare.state import Comparison
from cfui.kit.keeping import Keeper
from cfui.lesson.lesson import put
from tests.browser.test_lab import press, visit
from tests.driver import select, settle
from tests.lessons import of_matrix


def test_the_whole_set_up_comes_back():
    state = Comparison("lesson", "holdout", 3, 35, 7, 5, ["als", "lesson_mf"], edited="sgd", charted=[])
    state.question, state.swept_method, state.swept_setting = "side", "item", "k"
    for method, path, value in (
        ("sgd", "learning_rate", 0.002),
        ("als", "factors", 3),
        ("user", "similarity.significance", None),
        ("item", "similarity.norms", None),
        ("item", "similarity.measure", "pearson_shared"),
        ("least_squares", "reg_user", 0.0),
    ):
        state.specs[method] = put(state.specs[method], path, value)
    Keeper(again := Comparison()).hear(json.dumps(state.to_document()), None)
    assert again == state


@pytest.mark.parametrize("junk", [None, True, -1, 1e400, 10**9, "x", [[]], {"a": 1}])
def test_what_no_control_could_have_set_is_ignored(junk):
    kept = dict.fromkeys(Comparison().to_document(), junk)
    specs = {"als": {"factors": junk, "reg": junk, "solver": "sgd"}, "item": {"formula": junk}, "sgd": junk}
    for document in kept, {"specs": specs}:
        (state := Comparison()).take_up(document)
        assert state == Comparison()


def test_a_damaged_entry_costs_no_other():
    (state := Comparison()).take_up({"seed": 7, "folds": 11, "specs": {"als": {"factors": 3, "reg": -1}, "gone": {}}})
    assert (state.seed, state.folds, state.specs["als"].factors, state.specs["als"].reg) == (7, 5, 3, 14)


def finished(plan, ratings):
    run = Run(plan, ratings)
    assert run.job.ended.wait(120)
    return run


def test_downloads_by_hand():
    # Without 1, 2 or 5 the mean is 3.5, 3 or 1.5: the errors are 2.5, 1 and 3.5, and the RMSE is √6.5.
    ratings, lesson = Ratings.from_matrix([[1, 2, 5]]), of_matrix([[1, 2, 5]])
    state = Comparison(split_kind="leave_one_out", chosen=["mean", "baseline"], swept_method="lecture")
    run = finished(state.comparison_plan(lesson, ratings), ratings)
    table = downloads.by_fold(run).query("method == 'Global mean'")
    assert sorted(table["rmse"]) == [1, 2.5, 3.5]
    assert table["pooled_rmse"].tolist() == pytest.approx([6.5**0.5] * 3)
    bands = downloads.by_count(["mean"], run)
    assert bands[["method", "side", "tested"]].to_numpy().tolist() == [["Global mean", s, 3] for s in ("user", "item")]
    assert bands["rmse"].tolist() == pytest.approx([6.5**0.5] * 2)
    state.swept_setting = "k"
    sweep = downloads.sweep("Lecture k-NN", "k", finished(state.sweep_plan(lesson, ratings), ratings))
    assert sweep[["method", "setting", "value"]].drop_duplicates().to_numpy().tolist() == [
        ["Lecture k-NN", "k", k] for k in (1, 2, 5, 10, 20, 40, 80)
    ]


def test_in_a_browser_a_refresh_keeps_each_tabs_set_up_and_each_tab_downloads_its_own_table(page, app_url):
    visit(page, f"{app_url}/compare")
    select(page, "Data", "Your matrix (Ratings page)")
    select(page, "Split", "Leave-one-out")
    page.get_by_role("spinbutton", name="Seed").fill("7")
    page.keyboard.press("Enter")
    settle(page)
    press(page, "Run comparison")
    expect(page.get_by_text("Lowest error:")).to_be_visible(timeout=120_000)
    rmse = page.get_by_role("row", name="Global mean").get_by_role("cell").first.inner_text()
    visit(other := page.context.new_page(), page.url)
    select(other, "Split", "Hold-out")
    other.close()

    page.reload()
    expect(page.get_by_role("spinbutton", name="Seed")).to_have_value("7")
    expect(page.get_by_text("29 ratings of 7 items")).to_be_visible()
    expect(page.get_by_role("row", name="Global mean").get_by_role("cell").first).to_have_text(rmse)
    expect(page.get_by_text("The settings have changed")).to_have_count(0)
    for tab, column in (
        ("Methods", "pooled_rmse"),
        ("By number of ratings", "training_ratings"),
        ("Sweep a setting", "value"),
    ):
        page.get_by_role("tab", name=tab).click()
        settle(page)
        with page.expect_download(timeout=120_000) as download:
            page.get_by_role("button", name="Download results").click(timeout=120_000)
        assert column in pd.read_csv(download.value.path())
