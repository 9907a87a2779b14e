"""The app beside a stock Streamlit page: click to paint, first paint on a cold server, and a class of sixty."""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import load
from tests.driver import cell, chromium, serve, settle

PARTS = ("clicks", "cold", "load", "soak")
CLICKS = 22
CHART, GRID = "svg.marks", ".cf-grid td"  # what shows that a page is there
Action = Callable[[Any, int], None]  # makes the n-th click on a page

# From the input event to the frame after the last change to the page, charts included.
STOPWATCH = """
for (const type of ["pointerdown", "keydown"]) addEventListener(type, event => (window.began = event.timeStamp), true)
new MutationObserver(() => {
    window.changed = performance.now()
    window.framing ??= requestAnimationFrame(() => {
        window.framing = null
        setTimeout(() => (window.painted = performance.now()))
    })
}).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["d", "transform"] })
"""
STILL = """() => document.querySelector('[data-test-script-state=notRunning]') && window.changed > (window.began ?? 0)
    && performance.now() - window.changed > 300"""


def serve_stock(**how: Any) -> AbstractContextManager[tuple[str, int]]:
    command = [sys.executable, "-m", "streamlit", "run", "stock_page.py", "--browser.gatherUsageStats=false"]
    return serve(command, cwd=Path(__file__).parent / "stock", **how)


def toggle(*labels: str) -> Action:
    return lambda page, n: page.get_by_text(labels[n % len(labels)], exact=True).first.click()


def in_the_fold(action: Action) -> Action:
    """The first click opens the fold, and is not among those that count."""
    return lambda page, n: action(page, n) if n else page.get_by_role("button", name="More settings").click()


def select_cell(grid: str = "ratings") -> Action:
    return lambda page, n: cell(page, 1, (0, 1, 3, 4)[n % 4], grid).click()


def edit(grid: str = "ratings") -> Action:
    def act(page: Any, n: int) -> None:  # a new value every time, so that nothing is cached
        cell(page, 2, 2, grid).focus()
        page.keyboard.type(f"{1 + n / 10:.1f}\n")

    return act


ACTIONS: dict[str, dict[str, Action]] = {
    "": {"edit": edit()},
    "baseline": {"toggle": toggle("Least squares", "Means"), "select": select_cell(), "edit": edit()},
    "neighbors": {
        "toggle": toggle("Cosine", "Pearson"),
        "discount": in_the_fold(toggle("Discount similarity")),
        "select": select_cell(),
        "edit": edit(),
    },
    "factors": {
        "toggle": toggle("SGD", "ALS"),
        "select": select_cell(),
        "edit": edit(),
        "step": toggle(*["← Back"] * 11, *["Forward →"] * 11),
    },
    "predictions": {"select": select_cell("left"), "edit": edit("left")},
}


def new_page(browser: Any) -> Any:
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.add_init_script(STOPWATCH)
    return page


def warm(browser: Any, address: str) -> None:
    """The server compiles in the background after its first paint."""
    page = new_page(browser)
    page.goto(address)
    settle(page)
    page.context.close()
    time.sleep(20)


def click_to_paint(browser: Any, address: str, action: Action, ready: str) -> float:
    """The median, in milliseconds."""
    page, times = new_page(browser), []
    page.goto(address)
    page.wait_for_selector(ready)
    page.wait_for_function(STILL, polling=100)
    for n in range(CLICKS):
        action(page, n)
        time.sleep(0.25)  # asking the page whether it is done would slow it down
        page.wait_for_function(STILL, polling=100)
        times.append(page.evaluate("window.painted - window.began"))
    page.context.close()
    return float(median(times[2:]))


def first_paint(
    browser: Any, server: Callable[..., AbstractContextManager[tuple[str, int]]], path: str, ready: str
) -> float:
    """Milliseconds until the whole page is drawn, as a new server's first request, with nothing compiled."""
    times = []
    for _ in range(3):
        with (
            tempfile.TemporaryDirectory() as cache,
            server(env=os.environ | {"NUMBA_CACHE_DIR": cache}) as (address, _),
        ):
            page = new_page(browser)
            page.goto(f"{address}/{path}")
            page.wait_for_selector(ready)
            page.wait_for_function(STILL, polling=100)
            times.append(page.evaluate("window.painted"))
            page.context.close()
    return float(median(times))


def row(what: str, value: float, stock: float, target: float) -> None:
    verdict = "" if value / stock <= target else " (missed)"
    print(f"| {what} | {value:,.0f} ms | {stock:,.0f} ms | {value / stock:.2f}{verdict} | {target} |", flush=True)


def clicks(browser: Any, address: str, pages: Sequence[str]) -> float:
    """Prints each action on these pages. Returns the stock page's time, taken before and after each page."""
    with serve_stock() as (stock_address, _):
        time_stock = partial(click_to_paint, browser, stock_address, toggle("Cosine", "Pearson"), CHART)
        stock_times, taken = [time_stock()], {}
        for path in pages:
            for name, action in ACTIONS[path].items():
                taken[f"{path or 'ratings'}, {name}"] = click_to_paint(browser, f"{address}/{path}", action, GRID)
            stock_times.append(time_stock())
    for name, milliseconds in taken.items():
        row(f"click to paint: {name}", milliseconds, median(stock_times), 0.5)
    return median(stock_times)


def cold_starts(browser: Any) -> None:
    stock = first_paint(browser, serve_stock, "", CHART)
    for path in ACTIONS:
        taken = first_paint(browser, serve, path, GRID if path in ("", "predictions") else CHART)
        row(f"cold first paint: {path or 'ratings'}", taken, stock, 1.5)


def print_memory(name: str, outcome: load.Outcome) -> None:
    used, typical = outcome.megabytes, 1000 * median(outcome.times)
    quarters = ", ".join(f"{used[n * (len(used) - 1) // 4]:.0f}" for n in range(5))
    print(f"\n{name}: {len(outcome.times):,} clicks, median {typical:.0f} ms, {len(outcome.errors)} errors.")
    print(f"Memory in MB, by quarters: {quarters}; peak {max(used):.0f} (target 690).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of {', '.join(PARTS)}")
    parts, outcomes = parser.parse_args().parts, {}
    print("| what | CF Lab | stock page | ratio | target |\n|---|---|---|---|---|")
    with serve() as (address, pid):
        with chromium() as browser:
            warm(browser, address)
            stock = clicks(browser, address, list(ACTIONS) if "clicks" in parts else [])
            if "cold" in parts:
                cold_starts(browser)
        for name, target in {"60 visitors": 1, "60 visitors and Compare": 3}.items() if "load" in parts else ():
            outcomes[name] = asyncio.run(load.classroom(address, pid, seconds=40, compare=target > 1))
            row(f"p95: {name}", load.p95(outcomes[name]), stock, target)
        if "soak" in parts:
            outcomes["10,000 reruns"] = asyncio.run(load.soak(address, pid, 10_000))
    for name, outcome in outcomes.items():
        print_memory(name, outcome)


if __name__ == "__main__":
    main()
