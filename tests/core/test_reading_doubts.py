"""A reading is checked before it is trusted: a table is read rightly, or one of the answers offered leads there."""

import csv
import io
import json

import numpy as np
import pytest

from cfcore.reading import preview, read_ratings
from tests.core.test_reading import INPUTS, cells, pasted

HARDER = json.loads((INPUTS / "harder/expected.json").read_text(encoding="utf-8"))
HEADER = "User,Alien,Up,Heat,Big\n"
BODY = "Orla,4,,2,5\nPim,3,5,,1\nQuin,,4,4,2\nRui,5,1,3,\n"
TABLE = HEADER + BODY
TRUTH = {
    (line[0], item): int(rating)
    for line in csv.reader(BODY.splitlines())
    for item, rating in zip(["Alien", "Up", "Heat", "Big"], line[1:], strict=True)
    if rating
}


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


def with_column(at, *texts):
    rows = [line.split(",") for line in TABLE.splitlines()]
    return "".join(",".join([*row[:at], str(text), *row[at:]]) + "\n" for row, text in zip(rows, texts, strict=True))


@pytest.mark.parametrize(
    ("text", "cause", "mend"),
    [
        (TABLE + "Raters,3,3,3,3\n", "“Raters” seem to be computed", "drop_rows"),
        (TABLE + "Zed,3.2,4.1,2.7,3.9\n", "“Zed” have fractions", "drop_rows"),
        (TABLE + "Mean,4,3.33,3,2.67\nRank,1,2,3,4\n", "“Rank” come after a summary", "drop_rows"),
        (TABLE + "\nMean,4,3.33,3,2.67\n\nSue,1,2,3,4\n", "“Sue” stand below", "drop_rows"),
        (TABLE + "Source: a survey\n", "have no ratings", "drop_rows"),
        (HEADER + "Jahr,1979,2009,1995,1988\n" + BODY, "“Jahr” are on another scale", "drop_rows"),
        (TABLE + "\nSection B\n" + HEADER + "Sue,1,2,3,4\n", "second table seems to start in row 8", "cells"),
        (TABLE + "\n" + BODY, "second table seems to start in row 7", "cells"),
        (with_column(1, "Yr", 9, 10, 11, 9), "“Yr” are on another scale", "columns"),
        (with_column(1, "Sid", 1001, 1002, 1003, 1004), "“Sid” are on another scale", "columns"),
        (with_column(1, "Sexo", 1, 2, 2, 1), "“Sexo” look like coded details", "columns"),
        (with_column(3, "Time", 5, "", 3, 4), "“Time” would be left out", "columns"),
        (with_column(3, "", 5, "", 3, 4), "“Column 4” would be left out", "columns"),
        (with_column(5, ",Rank", ",2", ",3", ",1", ",4"), "“Rank” stand apart", "columns"),
    ],
)
def test_a_doubt_names_its_cause_and_can_be_answered_either_way(text, cause, mend):
    seen = preview(pasted(text))
    assert cause in seen.error and seen.mend == mend
    assert any("fault" in row for row in seen.view.roles)
    first, *_, last = (cells(read_ratings(pasted(text), **options)) for _, options in seen.choices)
    assert first == TRUTH
    assert len(last) > len(TRUTH) or "no ratings" in cause


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (HEADER + "Schnitt,4,3.33,3,2.67\n" + BODY, {}),
        (TABLE.replace(",", ",,"), {}),
        (with_column(5, "Summa", 11, 9, 10, 9), {}),
        (",Action,,Comedy,\n,1979,1995,2009,1988\n" + TABLE, {}),
        ("User,Rate each film,,,\n,Alien,Up,Heat,Big\n" + BODY, {}),
        ("a,b,c,d,e\n1,2,3,4,5\n" + TABLE, {"header": 3}),
        (with_column(0, "Name", "a", "b", "c", "d"), {"names": "b"}),
        (with_column(5, "Extra", 1, 2, 3, 4) + "Sue,1,2,3,4,5\n", {"cells": "A1:E5"}),
        (HEADER + "Sue,1,2,3,4\n" + BODY, {"header": 1, "names": "A", "cells": "B3:E6"}),
        (TABLE.replace("Quin", "Sue,1,2,3,4\nQuin"), {"drop_rows": [4]}),
        (TABLE.replace(",,2", ",x,2").replace(",,1", ",99,1").replace(",,4", ",0,4"), {"missing": ["x", 99, 0]}),
        (TABLE.replace("5", "Rui").replace("1", "awful"), {"values": {"Rui": 5, "Awful": 1}}),
    ],
)
def test_one_table_found_or_corrected(text, options):
    assert cells(read_ratings(pasted(text), **options)) == TRUTH


@pytest.mark.parametrize(
    "options",
    [
        {"header": 99},
        {"header": "x"},
        {"names": "Z"},
        {"cells": "5:2"},
        {"cells": "X:Z"},
        {"drop_rows": [0]},
        {"values": {"a": "b"}},
    ],
)
def test_a_wrong_correction_is_named(options):
    seen = preview(pasted(TABLE), **options)
    assert (seen.ratings, seen.mend, seen.size) == (None, *options, (5, 5))


def test_the_view_shows_the_edges_and_a_fault():
    rows = [f"u{n},{'4o' if n == 20 else n % 5 + 1},\n" for n in range(40)]
    seen = preview(pasted("Club\nName,Alien,Up\n" + "".join(rows)))
    assert (seen.header, seen.names, seen.size, seen.words) == (2, "A", (42, 3), ("4o",))
    assert seen.view.rows == (*range(1, 9), 22, 23, 24, 40, 41, 42)
    roles = dict(zip(seen.view.rows, seen.view.roles, strict=True))
    assert [roles[1], roles[2], roles[23]] == [("",) * 3, ("header",) * 3, ("name", "fault", "rating")]


def test_a_consent_question_names_nobody():
    form = "Timestamp,Student?,Call me,Alien,Up\n" + "".join(f"9:0{n},Yes,{x},{n + 1},3\n" for n, x in enumerate("ABC"))
    assert read_ratings(pasted(form), layout="users").users == ("A", "B", "C")
    seen = preview(pasted("Timestamp,I agree,Q [A],Q [B]\n9:00,Yes,5,1\n9:01,Yes,4,2\n9:02,Yes,3,\n"))
    assert [options for _, options in seen.choices] == [{"names": "B"}, {"names": ""}]


@pytest.mark.parametrize(
    "dates", [("4-May", "3-May"), ("04. Mai", "03. Mai"), ("2026-05-04", "2026-05-03"), (46146, 46145)]
)
def test_dates_are_no_ratings(dates):
    error = preview(pasted(with_column(3, "Jaws", *dates, 3, ""))).error
    assert all(text in error for text in (str(dates[0]), "Jaws", "a date"))


def test_stars_can_be_counted():
    file = pasted("Name,Alien,Up\nAna,★★★,★½\nBen,★★☆☆☆,★★★★★\n")
    assert [ratings.values.tolist() for ratings in outcomes(file, {})] == [[3, 1.5, 2, 5]]


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("user,a,b\nAna,1,-1\nBen,-1,1\n", [2]),
        ("user,a,b\nAna,1,-1\nBen,,1\n", [2, 3]),
        ("user,item,rating\nAna,a,1\nBen,a,-1\n", [1, 2]),
    ],
)
def test_minus_one_beside_only_ones_is_the_blank_only_where_there_is_no_other(text, counts):
    found = list(outcomes(pasted(text), {}))
    assert [len(ratings) for ratings in found] == counts
    assert "-1 as “not rated”" in found[0].notes[0]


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
