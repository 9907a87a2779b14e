"""An export holds no formula, and an exported matrix imports unchanged."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from cfcore import Ratings, writing
from cfcore.errors import RatingsError
from cfcore.reading import read_ratings
from cfcore.writing import matrix_csv, matrix_xlsx, ratings_csv, table_csv

NAMES = [
    *["=1+1", "+1", "-1", "-", "@home", "'quoted", "'", "''", "'=1", "''=1", "'Mean", "'007", "{=1}", "http://a.b"],
    *["Mean", "Average", "Total", "Min", "Max", "Timestamp", "Comments", "Email", "rating", "item", "user", "Movie"],
    *["Name", "First name", "Last name", "ID", "#", "# note", "Scale:", "sep=;", "Unnamed: 0", "Column 2", "User 1"],
    *["007", "7", "0", "1", "2", "1.0", "2,5", "1e3", "1917", "99", "NA", "null", "?", "Not seen", "TRUE", "4o"],
    *[
        "Q [X]",
        "Q [Y]",
        "[Z]",
        "민준",
        "기생충",
        "Zoë",
        "Zoe\u0308",
        "---",
        "😀",
        "a,b",
        "a;b;c",
        "a\tb",
        "a|b",
        "a::b::c",
        "1 2 3",
        "a  b",
    ],
    *['"', 'Up, "again"', "a\\", "<r>x</r>", "_x0041_", "a@b.org", "1/2/2026 9:00", "Sam", "Sam (2)", "Movie/User"],
]
SCALES = [(1, 5), (0, 5), (0, 1), (-2, 2), (-1, 1), (-10, 10), (0, 100), (0, 5000), (-1, 0)]


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(("write", "rounds"), [(matrix_csv, 400), (matrix_xlsx, 100)])
def test_an_exported_matrix_imports_unchanged(write, rounds):
    random = np.random.default_rng(5)
    for _ in range(rounds):
        users, items = (tuple(random.choice(NAMES, random.integers(1, 6), replace=False).tolist()) for _ in range(2))
        low, high = SCALES[random.integers(len(SCALES))]
        steps = random.choice([1, 2, 10])
        matrix = random.integers(low * steps, high * steps + 1, (len(users), len(items))) / steps
        matrix[random.random(matrix.shape) < random.choice([0, 0.3, 0.8])] = np.nan
        ratings = read_ratings(io.BytesIO(write(users, items, matrix, (low, high))))
        assert (ratings.users, ratings.items, ratings.scale, ratings.notes) == (users, items, (low, high), ())
        np.testing.assert_array_equal(ratings.to_matrix(), matrix)


def test_one_rating_a_line_imports_with_the_same_ratings_names_and_scale():
    random = np.random.default_rng(6)
    for _ in range(400):
        users, items = (random.choice(NAMES, random.integers(1, 6), replace=False).tolist() for _ in range(2))
        low, high = SCALES[random.integers(len(SCALES))]
        matrix = random.integers(low * 2, high * 2 + 1, (len(users), len(items))) / 2
        matrix[random.random(matrix.shape) < random.choice([0, 0.3, 0.8])] = np.nan
        matrix[-1, -1] = low
        back = read_ratings(io.BytesIO(ratings_csv(Ratings.from_matrix(matrix, users, items, (low, high), None))))
        assert (list(back.users), sorted(back.items), back.scale) == (users, sorted(items), (low, high))
        np.testing.assert_array_equal(back.to_matrix()[:, [back.item_index[item] for item in items]], matrix)


def test_lines_too_many_to_import_are_written_as_a_matrix(monkeypatch):
    ratings = Ratings.from_matrix([[1, -1], [0, 1]], scale=(-1, 1), missing=None)
    assert rows_of(ratings_csv(ratings))[:2] == [["user", "item", "rating (scale -1 to 1)"], ["User 1", "Item 1", "1"]]
    monkeypatch.setattr(writing, "MAX_BYTES", 100)
    assert rows_of(ratings_csv(ratings))[0] == ["user (scale -1 to 1)", "Item 1", "Item 2"]


@pytest.mark.parametrize("scale", [(-1e6, 1e6), (1e-7, 1 / 3), (-0.5, 0.25)])
def test_a_stated_scale_is_exact_and_gives_way_to_the_option(scale):
    data = matrix_csv(["Ana"], ["Up"], np.array([[0.25]]), scale)
    assert read_ratings(io.BytesIO(data)).scale == scale
    assert read_ratings(io.BytesIO(data), scale=(0, 7)).scale == (0, 7)


def test_ordinary_names_and_numbers_are_written_as_they_are():
    data = matrix_csv(["Zoë", "Max"], ["007", "'71"], np.array([[5, np.nan], [-1, 10 / 3]]))
    assert rows_of(data) == [["user", "007", "'71"], ["Zoë", "5", ""], ["Max", "-1", "3.3333333333333335"]]


def test_no_name_becomes_a_formula():
    matrix = np.ones((len(NAMES), len(NAMES)))
    assert not [cell for row in rows_of(matrix_csv(NAMES, NAMES, matrix)) for cell in row if cell[0] in "=+-@\t\r"]
    sheet = zipfile.ZipFile(io.BytesIO(matrix_xlsx(NAMES, NAMES, matrix))).read("xl/worksheets/sheet1.xml")
    assert sheet.count(b't="s"') == 2 * len(NAMES) + 1
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet


def test_any_table_keeps_its_numbers_and_disarms_its_text():
    frame = pd.DataFrame(
        {"=a": ["@b", "\tc", None], "score": [-1.5, np.nan, 2]}, pd.Index(["+x", "y", "z"], name="who")
    )
    expected = [["who", "'=a", "score"], ["'+x", "'@b", "-1.5"], ["y", "'\tc", ""], ["z", "", "2"]]
    assert rows_of(table_csv(frame)) == expected
    assert rows_of(table_csv(pd.DataFrame({"n": [-3]}))) == [["n"], ["-3"]]


def test_a_matrix_too_wide_for_a_sheet_is_refused():
    with pytest.raises(RatingsError, match="16,383 items"):
        matrix_xlsx(["Ana"], [str(n) for n in range(16_384)], np.ones((1, 16_384)))
