"""Shared test inputs: the recorded cases, and seeded random matrices and settings."""

import json
from pathlib import Path

import numpy as np

from cfcore import KNN, MF, Baseline, Ratings, Similarity

ROOT = Path(__file__).parent.parent
FILM_CLUB = json.loads((ROOT / "tests/cases/film_club.json").read_text(encoding="utf-8"))
TEXTBOOKS = json.loads((ROOT / "data/textbooks.json").read_text(encoding="utf-8"))["examples"]
ODD_USERS = ["=1+1", "**a** $x$ :red[b]", "<b>c</b> ![i](x.png)"]
ODD_ITEMS = ["a.b[0]", "50% & more_{x}", 'Up, "again"']


def ratings_of(case):
    return Ratings.from_matrix(case["rows"], case["users"], case["items"], case["scale"])


def film_club():
    return ratings_of(FILM_CLUB["ratings"])


def odd_names():
    return Ratings.from_matrix([[5, 2.5, -1], [4, -1, 3], [1, 5, 4]], ODD_USERS, ODD_ITEMS)


def knn_of(settings):
    nested = {"similarity": Similarity, "baseline": Baseline}
    return KNN(**{name: nested[name](**value) if name in nested else value for name, value in settings.items()})


def predict_all(model):
    """Every cell, unclipped, through the public names."""
    users, items = model.ratings.users, model.ratings.items
    pairs = [(user, item) for user in users for item in items]
    return model.predict(*zip(*pairs, strict=True), clip=False).reshape(len(users), len(items))


def pick(random, options):
    return options[random.randint(len(options))]


def random_matrix(random, most=7):
    """Small and coarse, so that ties, empty rows and rows without variance are common."""
    shape, density = random.randint(1, most + 1, 2), random.uniform(0.3, 1)
    values = pick(random, [[1, 2, 3, 4, 5], [0, 1], [3.3, 3.3, 3.3, 4.1], [-2, -1, 0, 1.5]])
    matrix = [
        [pick(random, values) if random.rand() < density else None for _ in range(shape[1])] for _ in range(shape[0])
    ]
    matrix[random.randint(shape[0])][random.randint(shape[1])] = values[-1]
    return matrix


def random_baseline(random):
    return Baseline(pick(random, ["means", "least_squares"]), pick(random, [15, 0, 2]), pick(random, [10, 1]), 3)


def random_knn(random):
    measure = pick(random, ["pearson", "cosine", "pearson_shared", "adjusted_cosine", "residual"])
    similarity = Similarity(
        measure,
        norms=pick(random, [None, "shared"] if measure == "pearson_shared" else [None, "shared", "all"]),
        significance=pick(random, [None, None, 2.5, 5]),
        importance=pick(random, [None, None, "ratings", "deviations"]),
    )
    return KNN(
        by=pick(random, ["user", "item"]),
        k=int(random.randint(1, 6)),
        similarity=similarity,
        formula=pick(random, ["lecture", "mean", "residual", "raw"]),
        peers=pick(random, ["nearest", "raters"]),
        negatives=pick(random, ["keep", "drop", "magnitude"]),
        baseline=random_baseline(random),
    )


def random_mf(random, **fixed):
    solver = fixed.pop("solver", None) or pick(random, ["als", "sgd"])
    settings = {
        "factors": int(random.randint(1, 5)),
        "reg": pick(random, [0.1, 1, 2]),
        "steps": int(random.randint(1, 5)),
        "learning_rate": 0.03,
        "seed": int(random.randint(100)),
        "biases": pick(random, [None, "fixed", "learned"]),
        "reg_bias": pick(random, [None, 0, 0.5]),
        "penalty": pick(random, ["plain", "per_rating"]),
        "implicit": pick(random, [None, "shared", "separate"]) if solver == "sgd" else None,
    }
    return MF(solver, **{**settings, **fixed})


def random_ratings(seed, users, items, count):
    random = np.random.RandomState(seed)
    cells = random.randint(users, size=count), random.randint(items, size=count), random.randint(1, 6, count)
    return Ratings.from_cells(map(str, range(users)), map(str, range(items)), *cells)
