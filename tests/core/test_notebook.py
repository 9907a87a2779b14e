"""What people do with cfcore in a notebook gives the right result, or an error that names the cause."""

import re
import tomllib
from html.parser import HTMLParser
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cfcore
from cfcore import KNN, MF, Baseline, Ratings, RatingsError, SettingError, evaluate
from cfcore.yardsticks import GlobalMean, MostPopular
from cfui.lesson.movielens import movielens
from cfui.methods.registry import CONTENDERS
from tests.samples import ROOT, film_club

LOG = pd.DataFrame({"user": [11, 11, 12, 12, 13], "item": [7, 8, 7, 9, 9], "rating": [5, 3, 4, 2, 1]})
RATINGS = Ratings.from_frame(LOG)
MODEL = Baseline().fit(RATINGS)  # μ = 3, β_u = 1, 0, −2 and β_i = 1.5, 0, −1.5
NAMED = Ratings.from_matrix([[5, 3, None], [4, None, 2], [None, None, 1]], ["Ana", "Ben", "Cy"], ["Up", "Dune", "Jaws"])

COLUMNS = {
    "frame": lambda column: column.to_frame(),
    "column vector": lambda column: column.to_numpy()[:, None],
    "nested lists": lambda column: column.to_frame().to_numpy().tolist(),
    "rows of a query": lambda column: list(column.to_frame().itertuples(index=False)),
    "floats": lambda column: column.astype("float32"),
    "nullable": lambda column: column.astype("Int64").array,
    "nullable floats": lambda column: column.astype("Float64"),
    "arrow": lambda column: column.astype("int64[pyarrow]"),
    "categories": lambda column: column.astype("category"),
    "text": lambda column: column.astype(str).to_numpy(dtype="U"),
    "index": lambda column: pd.Index(column),
    "generator": lambda column: (name for name in column),
}


@pytest.mark.parametrize("shape", COLUMNS.values(), ids=COLUMNS)
def test_predict_takes_any_column_of_names(shape):
    assert_allclose(MODEL.predict(shape(LOG.user), shape(LOG["item"]), clip=False), [5.5, 4, 4.5, 1.5, -0.5])


@pytest.mark.parametrize("user", [11, "11", 11.0, [11], (11,), {11}, np.array(11), LOG.user[:1], LOG[["user"]][:1]])
def test_one_name_may_come_wrapped(user):
    assert MODEL.recommend(user).to_dict("list") == {"item": ["9"], "score": [2.5]}
    assert MODEL.explain(user, [9]).prediction == 2.5


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: MODEL.predict(LOG[["user", "item"]], LOG["item"]), r"one column.*\(5, 2\)"),
        (lambda: MODEL.predict(LOG[["user", "item"]][:1], [7, 8]), r"one column.*\(1, 2\)"),
        (lambda: MODEL.predict([[11, 12]], [[7, 8]]), "one name"),
        (lambda: MODEL.predict([11], [7], [5]), "no ratings"),
        (lambda: MODEL.predict(11, 7), r"such as \[11\]"),
        (lambda: MODEL.predict({11, 12}, [7, 8]), "no order"),
        (lambda: MODEL.predict({"a": 11}, [7]), "dict"),
        (lambda: MODEL.recommend([11, 12]), "recommend_all"),
        (lambda: MODEL.explain(LOG.user, LOG["item"]), "list of 5"),
        (lambda: Baseline().fit(NAMED).predict(["Up", "Dune"], ["Ana", "Ben"]), "users first"),
        (lambda: Baseline().fit(NAMED).explain("Up", "Ana"), "users first"),
        (lambda: Baseline().fit(NAMED).recommend("Up"), "“Up” is an item"),
        (lambda: Baseline().fit(NAMED).predict([0], [2]), "named 0.*“Ana”"),
        (lambda: Baseline().fit(cfcore.load_movielens()).recommend(11), "named 11.*“User 1”"),
        (lambda: Baseline().fit(LOG), "from_frame"),
    ],
)
def test_a_slip_in_asking_is_named(ask, cause):
    with pytest.raises(RatingsError, match=cause):
        ask()


@pytest.mark.filterwarnings("error")
def test_new_names_still_get_the_fallback():
    assert_allclose(MODEL.predict([99, 11, 7], [7, 99, 11]), [4.5, 4, 3])
    assert MODEL.explain(7, 11).prediction == 3  # a new id may be an item's too
    assert list(Baseline().fit(NAMED).recommend("Zed")["item"]) == ["Up", "Dune", "Jaws"]
    assert MODEL.predict([], []).shape == (0,)


def test_ids_that_are_probably_a_slip_get_a_warning():
    with pytest.warns(UserWarning, match="users first"):
        MODEL.predict([7] * 20, [11] * 20)
    with pytest.warns(UserWarning, match="named 31"):
        Baseline().fit(NAMED).predict(["Ana"], [31])


def test_recommend_all(monkeypatch):
    monkeypatch.setattr("cfcore.model.BATCH_CELLS", 6)
    assert MODEL.recommend_all().to_numpy().tolist() == [
        ["11", "9", 2.5],
        ["12", "8", 3],
        ["13", "7", 2.5],
        ["13", "8", 1],
    ]
    assert MODEL.recommend_all([13, 99], n=1).to_numpy().tolist() == [["13", "7", 2.5], ["99", "7", 4.5]]
    assert list(MODEL.recommend_all([]).columns) == ["user", "item", "score"]


def test_movielens_has_one_loader_and_a_wheel_has_all_the_data():
    films = cfcore.load_movielens()
    assert films is movielens() and (len(films), films.shape, films.scale) == (100_004, (671, 9_066), (0.5, 5))
    build = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]["build"]
    assert {f"data/{path.name}" for path in (ROOT / "data").iterdir()} <= set(
        build["targets"]["wheel"]["force-include"]
    )


class Mean:
    def fit(self, ratings):
        self.mean = ratings.to_frame().rating.mean()
        return self

    def predict(self, users, items):
        return [self.mean] * len(users)


class Answers(Mean):
    def __init__(self, answer):
        self.answer = answer

    def predict(self, users, items):
        return self.answer(len(users))


class Hoarder:
    """Never forgets a rating."""

    def __init__(self):
        self.seen = {}

    def fit(self, ratings):
        self.seen |= {(user, item): rating for user, item, rating in ratings.to_frame().itertuples(index=False)}
        return self

    def predict(self, users, items):
        return np.array([[self.seen.get(pair, 3)] for pair in zip(users, items, strict=True)])


def test_a_students_predictor_is_judged_like_ours():
    module = ModuleType("mine")
    module.fit = lambda ratings: Mean().fit(ratings)
    ours = evaluate(GlobalMean(), RATINGS, top_n=2, training_error=True).drop(columns="seconds")
    for mine in Mean(), module:
        pd.testing.assert_frame_equal(
            evaluate(mine, RATINGS, top_n=2, training_error=True).drop(columns="seconds"), ours
        )


def test_a_predictor_carries_nothing_from_fold_to_fold():
    assert sorted(evaluate(Hoarder(), RATINGS).mae) == [0, 1, 1, 2, 2]


def test_a_given_test_set_is_matched_by_name():
    test = pd.DataFrame({"user": [13, 99, 11], "item": [8, 7, 50], "rating": [2, 5, 2]})  # predicted: 1, 4.5, 4
    for given in test, Ratings.from_frame(test):
        (row,) = evaluate(Baseline(), RATINGS, test=given, top_n=1).itertuples()
        assert_allclose([row.mae, row.rmse, row.coverage, row.tested, row.precision], [3.5 / 3, 1.75**0.5, 1 / 3, 3, 1])
    assert_allclose(evaluate(Mean(), RATINGS, test=test).mae, 4 / 3)
    for spec in MF(), KNN(), KNN(by="item"):
        errors = spec.fit(RATINGS).predict(test.user, test["item"]) - test.rating
        assert_allclose(evaluate(spec, RATINGS, test=test).mae, errors.abs().mean())


class Forgetful(Mean):
    def fit(self, ratings):
        super().fit(ratings)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (lambda: evaluate(Forgetful(), RATINGS), "return self"),
        (lambda: evaluate(Answers(lambda n: 3), RATINGS, 2), r"3 pairs.*\(\)"),
        (lambda: evaluate(Answers(lambda n: np.ones((n, n))), RATINGS, 2), r"\(3, 3\)"),
        (lambda: evaluate(Answers(lambda n: None), RATINGS), "not None"),
        (lambda: evaluate(Answers(lambda n: ["good"] * n), RATINGS), "good"),
        (lambda: evaluate(Answers(lambda n: [np.nan] * n), RATINGS), "gave nan for “1"),
        (lambda: evaluate(Answers(lambda n: np.ma.masked_all(n)), RATINGS), "gave nan"),
        (lambda: evaluate(RATINGS, Baseline()), "spec must be"),
        (lambda: evaluate(Baseline(), RATINGS, RATINGS), "test="),
        (lambda: evaluate(Baseline(), RATINGS, test=LOG[3:]), "learn from: 2.*“12” for “9”"),
        (lambda: evaluate(Baseline(), RATINGS, test=NAMED), "shares no user"),
        (lambda: evaluate(Baseline(), RATINGS, test=[1]), "test must be"),
        (lambda: evaluate(Baseline(), RATINGS, test=NAMED, holdout=0.2), "nothing is split"),
    ],
)
def test_a_slip_in_evaluating_is_named(run, cause):
    with pytest.raises((RatingsError, SettingError), match=cause):
        run()


class Shown(HTMLParser):
    def __init__(self, value):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(value._repr_html_())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts += [data] if data.strip() else []


def test_ratings_display_as_their_matrix_or_its_busiest_part():
    assert Shown(NAMED).texts[1:] == ["Up", "Dune", "Jaws", "Ana", "5", "3", "Ben", "4", "2", "Cy", "1"]
    assert "Forrest Gump (1994)" in Shown(movielens()).texts and len(movielens()._repr_html_()) < 5_000
    assert Shown(Ratings.from_matrix([[None]])).texts[1:] == ["Item 1", "User 1"]


def test_an_explanation_displays_its_working():
    assert Shown(MODEL.explain(11, 9)).texts == [
        "The prediction for 11 and 9",
        "The mean of all ratings: μ = 15 / 5 = 3",
        "How generously the user rates: β_u = r̄_u − μ = 4 − 3 = 1",
        "How well the item is liked: β_i = r̄_i − μ = 1.5 − 3 = −1.5",
        "Before any clipping to the scale: r̂ = μ + β_u + β_i = 3 + 1 − 1.5 = 2.5",
    ]


@pytest.mark.parametrize("spec", [KNN(), KNN(formula="raw", by="item"), MF(), Baseline("least_squares"), MostPopular()])
def test_displayed_arithmetic_holds_and_names_stay_text(spec):
    users = ["<b>Ana</b>", "<script>x</script>", "$5 & $6", "<img src=x>"]
    rows = [[5, 3, 4, None], [3, 1, 2, 3], [4, 3, 4, 3], [1, 5, 5, 2]]
    ratings = Ratings.from_matrix(rows, users, [f"<i>{n}" for n in range(4)])
    why = Shown(spec.fit(ratings).explain(users[0], "<i>3"))
    assert (why.tags | Shown(ratings).tags) <= {"div", "p", "b", "table", "thead", "tbody", "tr", "th", "td"}
    assert users[0] in why.texts[0] and set(users) <= set(Shown(ratings).texts)
    sums = [found for text in why.texts if (found := re.search(r"= ([-+/ ().\d]+) = (\S+)$", text.replace("−", "-")))]
    assert sums or spec in (MF(), MostPopular())
    assert all(eval(found[1]) == pytest.approx(float(found[2]), abs=3e-3) for found in sums)


@pytest.mark.parametrize("contender", CONTENDERS)
def test_a_repr_is_short(contender):
    ratings = Ratings.from_matrix(np.random.RandomState(0).randint(1, 6, (12, 12)))
    model = CONTENDERS[contender].spec.fit(ratings)
    for shown in ratings, model, model.explain("User 1", "Item 2"), model.explain("Zed", "Item 2"):
        assert len(repr(shown)) < 160 and "0x" not in repr(shown)
    assert "not in the data" in repr(Baseline().fit(ratings).explain("Zed", "Item 2"))
    assert Shown(model.explain("Zed", "Item 2")).texts


def test_a_similaritys_repr_is_short():
    assert (
        repr(cfcore.KNN().fit(film_club()).explain_similarity("Ana", "Ben"))
        == "<sim('Ana', 'Ben') = 0.908, on 2 shared>"
    )
