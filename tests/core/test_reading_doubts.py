"""A reading is checked before it is trusted: a table is read rightly, or one of the answers offered leads there."""

import csv
import io
import json

import numpy as np
import pytest

from cfcore.reading import preview, read_ratings
from tests.core.test_reading import INPUTS, cells, pasted

HARDER = json.loads((INPUTS / "harder/expected.json").read_text(encoding="utf-8"))
HARDER = [case for case in HARDER if not case["file"].startswith(("long_", "one_person_", "clicks"))]  # matrices


def outcomes(file, options, depth=4):
    """Every reading that a person can reach by answering the questions. No answer may end in an error."""
    seen = preview(file, **options)
    if seen.ratings is not None:
        yield seen.ratings
        return
    assert seen.choices and depth, (seen.error, options)
    for _, answer in seen.choices:
        yield from outcomes(file, options | answer, depth - 1)


@pytest.mark.parametrize("case", HARDER, ids=lambda case: case["file"])
def test_harder_sample_files(case):
    path, options = INPUTS / "harder" / case["file"], case.get("arguments", {})
    if "error_mentions" in case:
        assert all(word in preview(path, **options).error for word in case["error_mentions"])
        return
    assert any(
        [*ratings.shape, len(ratings)] == case["shape"]
        and ratings.mean == pytest.approx(case["mean"], abs=1e-5)
        and list(ratings.users) == case.get("users", list(ratings.users))
        and list(ratings.items) == case.get("items", list(ratings.items))
        for ratings in (outcomes(path, options) if case.get("may_ask") else [read_ratings(path, **options)])
    )


def word(random):
    """No word list knows these."""
    return "".join(random.choice(["ba", "ku", "zo", "ri", "fe", "xa", "lu", "wi"], 5)).title()


def random_ratings(random, kind, least=4):
    shape = random.integers(least, 25), random.integers(least, 12)
    liking = random.normal(3.4, 0.9, shape) + random.normal(0, 0.4, (shape[0], 1)) + random.normal(0, 0.4, shape[1])
    matrix = {
        "stars": lambda: liking.round().clip(1, 5),
        "halves": lambda: (2 * liking).round().clip(1, 10) / 2,
        "ten": lambda: (2 * liking).round().clip(1, 10),
        "hundred": lambda: (20 * liking).round().clip(0, 100),
        "continuous": lambda: (5 * liking - 16).round(2).clip(-10, 10),
        "plays": lambda: np.ceil(random.lognormal(2, 1.3, shape) * random.lognormal(0, 0.5, (shape[0], 1))),
    }[kind]()
    blank = random.random(shape) < random.choice([0.1, 0.3])
    blank[:2] = blank[:, :2] = False
    return np.where(blank, np.nan, matrix)


def sheet_of(random, matrix):
    users, items = ([f"{word(random)}{n}" for n in range(count)] for count in matrix.shape)
    rows = [[random.choice(["User", "Name", "", word(random)]), *items]]
    rows += [[user, *line] for user, line in zip(users, matrix, strict=True)]
    return rows, {(users[u], items[i]): matrix[u, i] for u, i in np.argwhere(~np.isnan(matrix))}


def saved(rows):
    def text(cell):
        return cell if isinstance(cell, str) else "" if np.isnan(cell) else f"{round(cell, 2):g}"

    file, width = io.StringIO(), max(map(len, rows))
    csv.writer(file).writerows([*map(text, row), *[""] * (width - len(row))] for row in rows)
    return file.getvalue()


def bury(random, rows, matrix):
    """Put a table among titles, details, working and other tables."""
    height, width = matrix.shape
    formulas = [np.nanmean, np.nansum, np.nanstd, lambda values, axis: np.sqrt(np.nansum(values**2, axis))]

    def happens():
        return random.random() < 0.25

    def computed(axis):
        return formulas[random.integers(len(formulas))](matrix, axis)

    def add_column(at, label, values):
        for row, cell in zip(rows, [label, *values], strict=True):
            row.insert(len(row) if at is None else at, cell)

    second = [[row[0], *row[1:]] for row in rows]
    details = [
        random.permutation(np.arange(18, 18 + height)),
        random.integers(1990, 2010, height),
        random.permutation(90_000)[:height] + 100_000,
        random.permutation(np.arange(height) % 2),
        random.choice(["Monday", "Friday"], height),
    ]
    indent = 0
    for n in random.permutation(len(details))[: random.choice([0, 0, 1, 2])]:
        add_column(1, word(random), details[n])
        indent += 1
    if happens():
        add_column(None, word(random), computed(1))
    if happens():
        add_column(None, "", [""] * height)
        add_column(None, random.choice(["", word(random)]), [0.37, *[""] * (height - 1)] if happens() else computed(1))
    pad = [""] * indent
    if happens():
        rows.append([word(random), *pad, *computed(0)])
    if happens():
        rows += [[], [random.choice(["Mean", word(random)]), *pad, *np.nanmean(matrix, 0)]]
        rows.append([word(random), *pad, *random.integers(1, 6, width)])
    elif happens():
        rows += [[], *[[word(random)]] * happens()]
        rows += [[row[0], *pad, *row[1:]] for row in second[:1] * (not happens())]
        rows += [[row[0], *pad, *random.integers(1, 6, width)] for row in second[1:]]
    if happens():
        rows[:0] = [[f"{word(random)} club, spring"], *[["Top score:", 5]] * happens(), *[[]] * happens()]
    return rows


def test_no_buried_table_is_silently_misread():
    random = np.random.default_rng(15)
    for _ in range(250):
        matrix = random_ratings(random, random.choice(["stars", "halves", "ten"]))
        rows, truth = sheet_of(random, matrix)
        text = saved(bury(random, rows, matrix))
        assert any(cells(ratings) == truth for ratings in outcomes(pasted(text), {})), text


@pytest.mark.parametrize("kind", ["stars", "halves", "ten", "hundred", "continuous", "plays"])
def test_clean_tables_read_without_a_question(kind):
    random = np.random.default_rng(16)
    for _ in range(40):
        rows, truth = sheet_of(random, random_ratings(random, kind))
        assert cells(read_ratings(pasted(saved(rows)))) == truth
