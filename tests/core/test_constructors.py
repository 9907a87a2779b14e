"""`from_matrix` and `from_frame` read the tables that people have, or say what is in doubt."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from cfcore import Ratings, RatingsError

_ = np.nan
GRID = np.array([[5, 3, _], [4, _, 2], [_, 1, 1]])
ZEROED = np.nan_to_num(GRID)
LOG = pd.DataFrame({"userId": [1, 1, 2, 2, 3, 3], "movieId": [7, 8, 7, 9, 8, 9], "rating": [5, 3, 4, 2, 1, 1]})
PIVOT = LOG.pivot(index="userId", columns="movieId", values="rating")
EXPECTED = Ratings.from_matrix(GRID, "123", "789")


@pytest.mark.parametrize(
    "matrix",
    [
        PIVOT,
        PIVOT.T,
        PIVOT.astype("Int64"),
        PIVOT.astype("Float64"),
        PIVOT.astype("float64[pyarrow]"),
        PIVOT.astype("category"),
        PIVOT.astype("Int64").astype("string"),
        PIVOT.astype(object),
        PIVOT.astype(pd.SparseDtype(float)),
        PIVOT.fillna(-1),
        PIVOT.set_axis([1.0, 2.0, 3.0]),
        LOG.pivot_table(index="userId", columns="movieId", values=["rating"]),
        LOG.astype({"userId": "category", "movieId": "category"}).set_index(["userId", "movieId"]).unstack(),
    ],
)
def test_a_pivot(matrix):
    before = matrix.copy()
    assert Ratings.from_matrix(matrix) == EXPECTED and matrix.equals(before)


@pytest.mark.parametrize(
    "matrix",
    [
        np.ma.masked_equal(ZEROED.astype(int), 0),
        list(np.ma.masked_equal(ZEROED, 0)),
        PIVOT.astype("Int64").to_numpy(dtype=object),
        PIVOT.astype("Int64").to_numpy(dtype=object).tolist(),
        *(kind(ZEROED) for kind in (sparse.csr_matrix, sparse.csc_array, sparse.lil_matrix, sparse.dok_array)),
        sparse.coo_array(GRID),
    ],
)
def test_an_array(matrix):
    assert Ratings.from_matrix(matrix, pd.DataFrame({"id": [1, 2, 3]}), pd.Series([7.0, 8, 9])) == EXPECTED


def test_a_sparse_matrix_is_never_made_dense():
    ratings = Ratings.from_matrix(sparse.coo_array(([4], ([99_999], [5])), shape=(100_000, 100_000)))
    assert ratings.to_frame().to_numpy().tolist() == [["User 100000", "Item 6", 4]]


@pytest.mark.parametrize(
    "frame",
    [
        LOG,
        LOG.astype(float),
        LOG.astype("Int64"),
        LOG.astype("category"),
        LOG.astype(str),
        LOG.assign(timestamp=10**9, title="Hamlet"),
        LOG.set_axis(["User-ID", "ISBN", "Book-Rating"], axis=1),
        LOG.set_axis(["Name", "Film", "Stars"], axis=1),
        LOG.set_axis(["user", "item", "rating"], axis=1).assign(userId=0, score=9),
        LOG.set_index("userId"),
        LOG.groupby(["userId", "movieId"]).rating.mean(),
    ],
)
def test_a_rating_a_row(frame):
    assert Ratings.from_frame(frame) == EXPECTED


def test_columns_can_be_pointed_out():
    assert Ratings.from_frame(pd.DataFrame(LOG.to_numpy()), user=0, item=1, rating=2) == EXPECTED


@pytest.mark.parametrize(
    ("rows", "how", "values", "has_note"),
    [
        ([[1, -1], [-1, 1]], {}, [1, 1], True),
        ([[5, -1], [_, 1]], {}, [5, 1], False),
        ([[1, -1], [_, 1]], {"scale": (-1, 1)}, [1, -1, 1], False),
        ([[1, -1], [-2, 2]], {}, [1, -1, -2, 2], False),
        ([[1, -1], [-2, 2]], {"missing": -1}, [1, -2, 2], False),
        ([[0, 3], [-1, 2]], {}, [0, 3, 2], False),
    ],
)
def test_minus_one(rows, how, values, has_note):
    ratings = Ratings.from_matrix(rows, **how)
    assert (ratings.values.tolist(), bool(ratings.notes)) == (values, has_note)


def test_a_frame_notes_the_minus_one_that_it_drops():
    assert Ratings.from_frame(LOG.replace({5: -1})).notes == ("Read -1 as “not rated” in 1 cell(s).",)


@pytest.mark.parametrize(
    ("make", "table", "cause", "doubted"),
    [
        (Ratings.from_matrix, PIVOT.fillna(0), r"fillna\(0\).*“1” for “9”", 3),
        (Ratings.from_matrix, PIVOT.fillna(99), "99 is far", 3),
        (Ratings.from_matrix, [[1, -1], [_, 1]], "thumb down", 1),
        (Ratings.from_matrix, sparse.csr_array([[1, -1], [0, 1]]), "thumb down", 1),
        (Ratings.from_matrix, sparse.coo_array(([0, 4], ([0, 1], [0, 1]))), "stores zeros", 1),
        (Ratings.from_frame, LOG.assign(rating=[1, -1] * 3), "thumb down", 3),
        (Ratings.from_frame, LOG.replace({5: -99}), "-99 is far", 1),
    ],
)
def test_a_doubt_is_settled_by_either_argument_that_it_names(make, table, cause, doubted):
    with pytest.raises(RatingsError, match=cause) as error:
        make(table)
    missing, *scale = map(float, re.search(r"missing=(-?\d+).*scale=\((\S+), (\S+)\)", str(error.value)).groups())
    kept = make(table, scale=scale)
    assert len(kept) - len(make(table, missing=missing)) == (kept.values == missing).sum() == doubted


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Ratings.from_matrix(PIVOT.reset_index(), scale=(1, 5)), "ids: userId"),
        (lambda: Ratings.from_matrix(np.c_[[101, 205, 317], GRID]), "ids: Item 1"),
        (lambda: Ratings.from_matrix(np.c_[GRID, [21, 21, 34]]), "columns are on another scale.*Item 4"),
        (lambda: Ratings.from_matrix(np.r_[GRID, [[1999, 1999, 2004]]]), "rows are on another scale.*User 4"),
        (lambda: Ratings.from_matrix(PIVOT.assign(mean=PIVOT.mean(axis=1))), "no ratings: mean"),
        (lambda: Ratings.from_matrix(LOG.pivot_table("rating", "userId", "movieId", margins=True)), "no ratings: All"),
        (lambda: Ratings.from_matrix(PIVOT.assign(who=["Ana", "Ben", "Cy"])), "“who” holds “Ana”.*set_index"),
        (lambda: Ratings.from_matrix(PIVOT.assign(seen=pd.Timestamp(2020, 1, 1))), "“seen” holds"),
        (lambda: Ratings.from_matrix(PIVOT.fillna(0), scale=(1, 5)), "outside.*missing=0"),
        (lambda: Ratings.from_matrix(LOG), "from_frame"),
        (lambda: Ratings.from_matrix(LOG.rating), "list of rows"),
        (lambda: Ratings.from_matrix({"Ana": {"Up": 5}}), "rows of numbers.*dict"),
        (lambda: Ratings.from_matrix(GRID, (1, 5)), "3 rows.*2 users"),
        (lambda: Ratings.from_matrix(GRID, {"a", "b", "c"}), "no order"),
        (lambda: Ratings.from_matrix(GRID, missing=[0, 9]), "missing must be"),
        (lambda: Ratings.from_frame(PIVOT), "no “item”.*from_matrix"),
        (lambda: Ratings.from_frame(LOG, rating="stars"), "no “stars”"),
        (lambda: Ratings.from_frame(LOG.assign(score=1).rename(columns={"rating": "stars"})), "stars and score"),
        (lambda: Ratings.from_frame(pd.concat([LOG, LOG.rating], axis=1)), "rating and rating"),
        (lambda: Ratings.from_frame(LOG.replace({9: None})), "Row 3 .* no movieId"),
        (lambda: Ratings.from_frame(LOG.to_numpy()), "DataFrame, not ndarray"),
    ],
)
def test_what_is_no_rating_is_named(make, cause):
    with pytest.raises(RatingsError, match=cause):
        make()


def test_a_film_may_be_called_like_a_detail():
    assert Ratings.from_matrix(PIVOT.set_axis(["Time", "No", "Reader"], axis=1)).items == ("Time", "No", "Reader")


def test_with_no_marker_any_grid_is_taken_as_it_is():
    random = np.random.RandomState(0)
    for _attempt in range(200):
        grid = random.choice(random.choice([_, -1, 0, 1, 5, 99, 2024], 3), random.randint(1, 7, 2))
        assert_array_equal(Ratings.from_matrix(grid, missing=None).to_matrix(), grid)
