"""The ratings that the width benchmark runs on, from 29 to a million."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cfcore import Ratings, read_ratings
from cfcore.synthetic import Recipe
from cfui.lesson.examples import default_lesson


def generated(users: int, items: int, count: int) -> Ratings:
    """Five hidden tastes, and a long tail of little-rated items and quiet users, as real data has."""
    random = np.random.RandomState(0)
    activity, popularity = random.lognormal(0, 1, users), 1 / (np.arange(items) + items / 50)
    rows, columns = (random.choice(len(odds), 2 * count, p=odds / odds.sum()) for odds in (activity, popularity))
    firsts = np.sort(np.unique(rows * items + columns, return_index=True)[1])[:count]
    rows, columns = rows[firsts], columns[firsts]
    P, Q = random.normal(0, 0.55, (users, 5)), random.normal(0, 0.55, (items, 5))
    values = np.rint(3.5 + (P[rows] * Q[columns]).sum(axis=1) + random.normal(0, 0.6, len(rows))).clip(1, 5)
    return Ratings.from_cells(map(str, range(users)), map(str, range(items)), rows, columns, values)


def data_sets(files: Iterable[Path]) -> dict[str, Ratings]:
    return {
        "default": default_lesson().ratings,
        "100 × 100": Recipe(users=100, items=100).generate(),
        **{path.parent.name: read_ratings(path) for path in files},
        "a million": generated(6_000, 4_000, 1_000_000),
    }
