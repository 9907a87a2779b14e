"""The Compare page, without a browser and in one."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from cfcore import KNN, evaluate
from cfcore.synthetic import Recipe
from cfui.features.compare import downloads
from cfui.features.compare.questions import QUESTIONS
from cfui.runtime.worker import WORKER
from tests.browser.test_lab import choose, go_to, press, visit
from tests.driver import select, settle
from tests.features.test_pages import assert_sound, change_lesson
from tests.lessons import AWKWARD, lesson_with, of_matrix, open_app, text_of
from tests.samples import film_club

TABS = ["methods", "questions", "sweep", "by_count", "protocol"]


def widget(app, kind, label):
    return next(each for each in app.get(kind) if each.label == label)


def finish(app):
    assert all(run.job.ended.wait(120) for run in app.session_state["comparison"].runs.values())
    assert_sound(app.run(), app.session_state["session"].lesson.tab)
    return text_of(app)


def on_matrix(lesson=None):
    app = open_app("compare", lesson_with(lesson, tab="protocol"))  # the one tab that starts no work
    widget(app, "selectbox", "Data").select("Your matrix (Ratings page)").run()
    return change_lesson(app, tab="methods")


def test_it_opens_by_starting_the_default_comparison_which_can_be_stopped():
    app = open_app("compare")
    run = app.session_state["comparison"].runs["comparison"]
    assert (len(run.trials), run.job.total) == (10, 50)
    assert "GroupLens" in text_of(app)
    app.button(key="stop_comparison").click().run()
    assert not run.job.pending
    assert re.search(r"Stopped after \d+ of 50 fits", text_of(app))
    app.button(key="resume_comparison").click().run()
    resumed = app.session_state["comparison"].runs["comparison"].job
    WORKER.stop(resumed)
    assert resumed is not run.job
    assert set(run.job.results) <= set(resumed.results)


def test_leave_one_out_by_hand():
    # Without 1, 2 or 5 the mean is 3.5, 3 or 1.5: the RMSE is √6.5 and the MAE 7/3.
    app = on_matrix(of_matrix([[1, 2, 5]]))
    widget(app, "selectbox", "Split").select("Leave-one-out").run()
    assert "settings have changed" in text_of(app)
    app.button(key="run_comparison").click().run()
    assert re.search(r"Global mean\s+2\.550\s+2\.333\s+100\.0%", finish(app))


def test_changed_settings_are_run_and_survive_a_page_switch():
    app = on_matrix()
    app.session_state["compare_methods"] = True
    widget(app.run(), "number_input", "k").set_value(2)
    app.session_state["compare_methods"] = True
    widget(app.run(), "number_input", "Seed").set_value(7).run()
    app.switch_page("pages/baseline.py").run().switch_page("pages/compare.py").run()
    app.button(key="run_comparison").click().run()
    finish(app)
    table = downloads.by_fold(app.session_state["comparison"].runs["comparison"]).query("method == 'Lecture k-NN'")
    assert table["rmse"].tolist() == pytest.approx(evaluate(KNN(k=2), film_club(), seed=7)["rmse"].tolist())


def test_every_question_gets_an_answer():
    app = change_lesson(on_matrix(), tab="questions")
    for asked, question in QUESTIONS.items():
        app.button(key=f"question_{asked}").click().run()
        assert len(re.findall(r"”\s+(beats|tie,)", finish(app))) == len(question.duels)


@pytest.mark.parametrize(
    ("method", "settings"),
    [("User k-NN", ["k", "β"]), ("SGD", ["λ", "K", "Epochs"]), ("Least-squares baseline", ["Share of the data (%)"])],
)
def test_a_sweep_moves_the_error(method, settings):
    app = change_lesson(on_matrix(), tab="sweep")
    widget(app, "selectbox", "Method").select(method).run()
    for setting in settings:
        widget(app, "selectbox", "Setting to vary").select(setting).run()
        assert "Training RMSE" in finish(app)
        means = downloads.by_fold(app.session_state["comparison"].runs["sweep"]).groupby("method")[
            ["rmse", "training_rmse"]
        ]
        assert (means.mean().nunique() > 1).all()


@pytest.mark.parametrize("name", [name for name in AWKWARD if name != "100 × 100"])
def test_awkward_matrices(name):
    app = on_matrix(AWKWARD[name]())
    expected = {"1 × 1": "at least two ratings", "empty": "no ratings yet", "huge scale": "diverged"}
    assert expected.get(name, "Lowest error") in finish(app)
    for tab in TABS[1:]:
        finish(change_lesson(app, tab=tab))


def test_an_import_is_its_owners_alone_and_is_asked_for_again_after_a_refresh():
    lesson = lesson_with(upload="**big**.csv")
    owner = open_app("compare", lesson)
    assert "Import **big**.csv again" in text_of(owner)
    dataset = Recipe(users=120, items=10, density=0.5).generate()
    owner.session_state["session"].change(lambda lesson: lesson_with(lesson, dataset=dataset))
    assert "600 ratings of 10 items by 120 users" in finish(owner.run())
    assert "Leave-one-out" not in widget(owner, "selectbox", "Split").options
    assert "Import **big**.csv again" in text_of(open_app("compare", lesson))


def test_in_a_browser_results_arrive_and_can_be_downloaded(page, app_url):
    visit(page, f"{app_url}/compare")
    expect(page.get_by_role("row", name="Global mean")).to_contain_text("100.0%", timeout=120_000)
    expect(page.get_by_role("spinbutton", name="Folds")).to_have_value("5")
    select(page, "Split", "Hold-out")
    press(page, "Run comparison")
    expect(page.get_by_text("Lowest error:")).to_be_visible(timeout=120_000)
    settle(page)
    with page.expect_download() as download:
        press(page, "Download results")
    table = pd.read_csv(download.value.path()).set_index("method")
    assert table["tested"].tolist() == [20_001] * 10
    expect(page.get_by_role("row", name="SVD++")).to_contain_text(f"{table['rmse']['SVD++']:.3f}")

    choose(page, "Questions")
    press(page, "What does the double count cost?")
    expect(page.get_by_text("“Residual formula” beats “Lecture formula”")).to_be_visible(timeout=60_000)
    go_to(page, "Baseline")
    go_to(page, "Compare")
    expect(page.get_by_role("spinbutton", name="Held out")).to_have_value("20")
