"""Every feature through its page in Chromium: the time from a visitor's action until its result is drawn."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.app import STILL, new_page, warm
from benchmarks.load import megabytes
from cfcore import Ratings
from cfcore.writing import table_csv
from cfui.lesson.lesson import MAX_SIDE
from tests.driver import cell, chromium, serve, settle


def _tour(page: Any, address: str, ratings: Ratings, file: Path) -> dict[str, float]:
    times, whole = {}, max(ratings.shape) <= MAX_SIDE

    def timed(feature: str, act: Callable[[], Any], result: str) -> None:
        settle(page)
        page.evaluate("window.began = performance.now()")  # a click or a key moves this on to its own moment
        act()
        page.wait_for_selector(result, state="attached")
        page.wait_for_function(STILL, polling=100)
        times[feature] = page.evaluate("window.painted - (window.began ?? 0)") / 1000

    def click(text: str) -> Callable[[], None]:
        return lambda: page.get_by_text(text, exact=True).first.click()

    def open_page(name: str) -> None:
        page.get_by_role("link", name=name, exact=True).click()

    page.goto(address)
    settle(page)
    click("Import")()
    file.write_bytes(table_csv(ratings.to_frame()))
    timed("import: preview", lambda: page.locator("input[type=file]").set_input_files(file), "text=Understood:")
    timed("import: accept", click("Use these ratings"), "text=Imported ratings.csv")
    if whole:
        for n, name in enumerate(("Baseline", "Neighbors", "Factors")):
            timed(f"{name}: open", partial(open_page, name), f"h1:text('{name}')")
            timed(f"{name}: explain a cell", cell(page, 1, n).click, ".cf-prediction")
            timed(f"{name}: edit", partial(page.keyboard.type, f"2.{n + 1}\n"), ".cf-prediction")
        timed("Predictions: fill", lambda: open_page("Predictions"), ".st-key-grid_right td")
        click("Export")()
        settle(page)
        start = time.perf_counter()
        with page.expect_download() as download:
            page.get_by_role("button", name="predictions (.xlsx)").first.click()
        download.value.path()
        times["export: xlsx"] = time.perf_counter() - start
        page.keyboard.press("Escape")

    timed("Recommend: train and list", lambda: open_page("Recommend"), ".cf-lists")
    if (stars := page.locator("[data-testid=stFeedback] button")).count():  # other scales have a box to choose from
        timed("Recommend: rate", stars.first.click, ".cf-lists")
    timed("Compare: evaluate all", lambda: open_page("Compare"), ".st-key-download_comparison button:enabled")
    if whole:
        timed("link: open", partial(page.goto, page.url.replace("/compare", "/predictions")), ".st-key-grid_right td")
    return times


def _worksheets(page: Any, address: str) -> float:
    page.goto(f"{address}/practice")
    page.get_by_role("tab", name="Worksheets").click()
    settle(page)
    page.get_by_role("button", name="Make the worksheets").click()
    page.wait_for_selector("text=Download the answer key")
    return float(page.evaluate("performance.now() - window.began")) / 1000


def measure(data_sets: dict[str, Ratings]) -> dict[str, dict[str, float]]:
    columns = {}
    with serve() as (address, pid), chromium() as browser, tempfile.TemporaryDirectory() as folder:
        warm(browser, address)
        for name, ratings in data_sets.items():
            page = new_page(browser)
            page.set_default_timeout(200_000)
            columns[name] = _tour(page, address, ratings, Path(folder) / "ratings.csv")
            if name == "default":
                columns[name]["worksheets, as the form opens"] = _worksheets(page, address)
            print(f"The server holds {megabytes(pid):.0f} MB after {name}.", flush=True)
            page.context.close()
    return columns
