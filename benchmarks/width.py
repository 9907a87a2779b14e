"""Every feature through the library and through its page, on small and large data, and how the time grows."""

import argparse
import io
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks import width_pages
from benchmarks.data import data_sets, generated
from cfcore import TUNED, Ratings, evaluate, read_ratings
from cfcore.model import MAX_FILL_CELLS, Spec
from cfcore.writing import matrix_csv, matrix_xlsx, table_csv
from cfui.lesson.edits import with_matrix
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import MAX_SIDE
from cfui.methods.saving import from_token, to_token
from cfui.practice.topics import TOPICS
from cfui.practice.worksheets import make_worksheets
from cfui.runtime.warm_up import compile_all

PREDICTIONS = 1_000
MOST_WORKBOOK_CELLS = 100_000
Times = dict[str, float]  # feature → seconds


def best_time(job: Callable[[], Any]) -> float:
    """Of up to 5 runs or 1 second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def fit_and_predict(spec: Spec, ratings: Ratings) -> None:
    random = np.random.RandomState(0)
    users, items = (
        [names[n] for n in random.randint(len(names), size=PREDICTIONS)] for names in (ratings.users, ratings.items)
    )
    spec.fit(replace(ratings)).predict(users, items)  # a copy, without the cached means and transpose


def through_the_library(ratings: Ratings) -> Times:
    lines, cells = table_csv(ratings.to_frame()), len(ratings.users) * len(ratings.items)
    jobs: dict[str, Callable[[], Any]] = {
        "import, a rating a line": lambda: read_ratings(io.BytesIO(lines)),
        "export, a rating a line": lambda: table_csv(ratings.to_frame()),
    }
    for kind, write in {"CSV": matrix_csv, "xlsx": matrix_xlsx}.items() if cells <= MOST_WORKBOOK_CELLS else ():
        export = partial(write, ratings.users, ratings.items, ratings.to_matrix())
        jobs[f"import, {kind} matrix"] = partial(lambda file: read_ratings(io.BytesIO(file)), export())
        jobs[f"export, {kind} matrix"] = export
    if max(ratings.shape) <= MAX_SIDE:
        lesson = with_matrix(default_lesson(), ratings)
        jobs["link, made and read"] = lambda: from_token(to_token(lesson))
    for name, spec in TUNED.items():
        model, user = spec.fit(ratings), ratings.users[0]
        jobs[f"{name}: fit and predict"] = partial(fit_and_predict, spec, ratings)
        jobs[f"{name}: explain"] = partial(model.explain, user, ratings.items[-1])
        jobs[f"{name}: recommend"] = partial(model.recommend, user)
        jobs[f"{name}: evaluate"] = partial(evaluate, spec, ratings)
        if cells <= MAX_FILL_CELLS:
            jobs[f"{name}: fill"] = model.fill
    return {name: best_time(job) for name, job in jobs.items()}


def growth(users: int, items: int, count: int) -> Times:
    ratings = generated(users, items, count)
    lines = table_csv(ratings.to_frame())
    times = {name: best_time(partial(fit_and_predict, spec, ratings)) for name, spec in TUNED.items()}
    return times | {"import": best_time(lambda: read_ratings(io.BytesIO(lines)))}


def peak_megabytes_with_many_users() -> float:
    ratings = generated(50_000, 10_000, 1_000_000)
    for spec in TUNED.values():
        evaluate(spec, ratings, holdout=0.2)
        model = spec.fit(ratings)
        model.explain(ratings.users[0], ratings.items[0])
        model.recommend(ratings.users[0])
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def seconds_to_compile() -> float:
    start = time.perf_counter()
    compile_all()
    return time.perf_counter() - start


def in_a_new_process(job: Callable[[], float]) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job).result()


def print_table(title: str, columns: dict[str, Times]) -> None:
    print(f"\n| {title}, in ms | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for feature in dict.fromkeys(feature for times in columns.values() for feature in times):
        found = (1000 * times[feature] if feature in times else None for times in columns.values())
        cells = ("" if taken is None else f"{taken:,.{int(taken < 10)}f}" for taken in found)
        print(f"| {feature} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parts = ["start", "library", "growth", "pages"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more files of ratings, each named by its folder")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    parts = [arguments.only] if arguments.only else parts
    if "start" in parts:  # first, since a new process inherits the peak memory of this one
        with tempfile.TemporaryDirectory() as empty:
            os.environ["NUMBA_CACHE_DIR"] = empty
            cold, cached = in_a_new_process(seconds_to_compile), in_a_new_process(seconds_to_compile)
            del os.environ["NUMBA_CACHE_DIR"]
        print(f"Compiling every loop: {cold:.1f} s, and {cached:.1f} s from the cache.")
        print(f"50,000 users, every method: {in_a_new_process(peak_megabytes_with_many_users):.0f} MB (target 1,000).")
    compile_all()
    if "library" in parts:
        columns = {name: through_the_library(ratings) for name, ratings in data_sets(arguments.files).items()}
        columns["default"]["worksheets, 30 × 12 topics"] = best_time(lambda: make_worksheets(list(TOPICS), 30, "week"))
        print_table("library", columns)
    if "growth" in parts:
        small = growth(2_000, 1_500, 100_000)
        larger = {"more users": growth(20_000, 1_500, 1_000_000), "more of both": growth(6_000, 4_000, 1_000_000)}
        print(f"\n| ten times the ratings costs | {' | '.join(larger)} |\n|---|---|---|")
        for name, taken in small.items():
            print(f"| {name} | {' | '.join(f'{times[name] / taken:.1f}×' for times in larger.values())} |")
    if "pages" in parts:
        print_table("page", width_pages.measure(data_sets(arguments.files)))


if __name__ == "__main__":
    main()
