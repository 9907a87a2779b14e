"""Sixty visitors on loopback, and ten thousand reruns. Both are bounded in count and time."""

import asyncio
import contextlib
import time
from dataclasses import dataclass

import numpy as np
import psutil

from benchmarks.visitor import Visitor
from cfcore import KNN, Similarity
from cfcore.synthetic import Recipe
from cfui.lesson.examples import default_lesson, generate
from cfui.lesson.lesson import Lesson, put, with_values

PAGES = ("", "baseline", "neighbors", "factors", "predictions")


@dataclass
class Outcome:
    times: list[float]
    errors: list[str]
    megabytes: list[float]


def megabytes(pid: int) -> float:
    """Of the server and any process that it started."""
    server, total = psutil.Process(pid), 0
    for process in [server, *server.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def own_lesson(number: int) -> Lesson:
    """A different matrix and settings for each visitor."""
    lesson = generate(default_lesson(), Recipe(users=6 + number % 7, items=6 + number % 4, seed=number))
    knn = KNN(k=2 + number % 3, similarity=Similarity(significance=5 if number % 2 else None))
    return put(with_values(lesson, knn=knn, solver=("als", "sgd")[number % 2]), "sgd.seed", number)


async def classroom(address: str, pid: int, seconds: float, compare: bool = False, visitors: int = 60) -> Outcome:
    outcome, end = Outcome([], [], []), time.monotonic() + 6 + seconds

    async def student(number: int) -> None:
        await asyncio.sleep(number * 6 / visitors)
        async with Visitor(address, PAGES[number % len(PAGES)], own_lesson(number), number) as visitor:
            while time.monotonic() + (pause := visitor.random.uniform(2, 4)) < end:
                await asyncio.sleep(pause)
                outcome.times.append(await visitor.click())
            outcome.errors += visitor.errors

    async def comparer() -> None:
        """Keeps the queue busy: a new seed every few seconds, so that no result is cached."""
        async with Visitor(address, "compare", default_lesson()) as visitor:
            while time.monotonic() < end:
                await asyncio.sleep(2)
                await visitor.compare_again()
            outcome.errors += visitor.errors

    async def watch() -> None:
        while time.monotonic() < end:
            outcome.megabytes.append(megabytes(pid))
            await asyncio.sleep(0.5)

    tasks = [watch(), *map(student, range(visitors)), *([comparer()] if compare else [])]
    await asyncio.wait_for(asyncio.gather(*tasks), seconds + 120)
    return outcome


async def soak(address: str, pid: int, reruns: int) -> Outcome:
    """Back to back, with a new visitor every 100 reruns. Memory is read after each visitor."""
    outcome, end = Outcome([], [], []), time.monotonic() + 600
    for number in range(reruns // 100):
        async with Visitor(address, PAGES[number % len(PAGES)], own_lesson(number), number) as visitor:
            outcome.times += [await visitor.click() for _ in range(100)]
            outcome.errors += visitor.errors
        outcome.megabytes.append(megabytes(pid))
        if time.monotonic() > end:
            break
    return outcome


def p95(outcome: Outcome) -> float:
    return 1000 * float(np.percentile(outcome.times, 95))
