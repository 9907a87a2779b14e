"""Exercises, checked by a student who works from the printed tables, in plain Python or with the oracle."""

import math
import re
import subprocess
import sys
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from cfcore import KNN, Ratings, Similarity, read_ratings
from cfui.lesson.examples import default_lesson
from cfui.numbers import parse_number
from cfui.practice.checking import check
from cfui.practice.exercise import Unsuitable
from cfui.practice.generate import from_ratings, generated
from cfui.practice.slips import Slip
from cfui.practice.topics import TOPICS
from tests import oracle
from tests.samples import ROOT

SEEDS = range(200)
BLANKS = {Slip.MINUS_ONE: -1, Slip.ZERO: 0}
PREDICTION_SLIPS = "MINUS_ONE ZERO MINUS_ONE_VOTE ZERO_VOTE RATERS_FIRST NO_ABSOLUTE NO_MEAN ONE_BIAS"
SLIPS = {
    "biases": "MINUS_ONE ZERO MEANS_AS_BIASES NO_MEAN",
    "pearson": "MINUS_ONE ZERO SHARED_MEANS WHOLE_NORMS",
    "cosine": "MINUS_ONE SHARED_NORMS CENTERED",
    "significance": "MINUS_ONE ZERO SHARED_MEANS NO_DISCOUNT",
    "importance": "MINUS_ONE SHARED_NORMS NO_DISCOUNT LOG_10",
    "peers": "RATERS_FIRST BY_MAGNITUDE MINUS_ONE_VOTE",
    "user": PREDICTION_SLIPS,
    "item": PREDICTION_SLIPS,
    "factors": "MINUS_ONE ZERO CROSSED NO_MEAN",
    "sgd": "NO_LAMBDA WHOLE_LAMBDA UPDATED_P UPDATED_ERROR",
    "als": "MINUS_ONE ZERO NO_LAMBDA",
    "svdpp": "MINUS_ONE TARGET_IN_R NO_ROOT NO_DIVISION NO_P",
}


@cache
def drawn(topic):
    return [generated(topic, seed) for seed in SEEDS]


class Student:
    """Reads the question and the tables. May make one slip, and may round whatever is written down."""

    def __init__(self, exercise, slip=None, decimals=12):
        self.slip, self.r = slip, lambda value: round(value, decimals)
        ratings, *tables = exercise.givens()
        self.users, self.items = [row[0] for row in ratings.rows], list(ratings.header[1:])
        self.printed = [[self.read(text) for text in row[1:]] for row in ratings.rows]
        self.matrix = [[BLANKS.get(slip) if r is None else r for r in row] for row in self.printed]
        self.tables = [{name: [self.read(text) for text in rest] for name, *rest in each.rows} for each in tables]
        self.given = {name: float(value) for name, value in re.findall(r"(\w) = (\d+(?:\.\d+)?)", exercise.question())}
        self.u, self.i = exercise.cell

    @staticmethod
    def read(text):
        text = re.sub("<.*?>", "", text)
        return None if text in ("−1", "?", "undefined") else parse_number(text)

    def mean(self, values):
        return self.r(oracle.mean(values))

    def biases(self):
        mu = self.mean(r for row in self.matrix for r in row)
        means = self.mean(self.matrix[self.u]), self.mean(row[self.i] for row in self.matrix)
        biases = [mean - mu * (self.slip != Slip.MEANS_AS_BIASES) for mean in means]
        return {"mean": mu, "biases": biases, "baseline": sum(biases) + mu * (self.slip != Slip.NO_MEAN)}

    def pair(self, centered, whole_norms, weights=None):
        weights = weights or [1] * len(self.items)
        a, b = (
            {j: self.r(r * weights[j]) for j, r in enumerate(self.matrix[user]) if r is not None}
            for user in (self.u, self.i)
        )
        shared = [j for j in a if j in b]
        means = [self.mean(z[j] for j in (shared if self.slip == Slip.SHARED_MEANS else z)) * centered for z in (a, b)]
        x, y = ({j: r - mean for j, r in z.items()} for z, mean in zip((a, b), means, strict=True))
        dot = sum(self.r(x[j] * y[j]) for j in shared)
        norms = [self.r(math.sqrt(sum(self.r(z[j] ** 2) for j in (z if whole_norms else shared)))) for z in (x, y)]
        return {
            "overlap": len(shared),
            "means": means,
            "dot": dot,
            "norms": norms,
            "similarity": dot / math.prod(norms),
        }

    def pearson(self):
        return self.pair(True, self.slip == Slip.WHOLE_NORMS)

    def cosine(self, weights=None):
        centered = self.slip == Slip.CENTERED
        return self.pair(centered, not centered and self.slip != Slip.SHARED_NORMS, weights)

    def significance(self):
        work, beta = self.pearson(), self.given["β"]
        factor = 1 if self.slip == Slip.NO_DISCOUNT else self.r(min(work["overlap"], beta) / beta)
        return work | {"quotient": work["similarity"], "similarity": self.r(work["similarity"]) * factor}

    def importance(self):
        log, columns = math.log10 if self.slip == Slip.LOG_10 else math.log, oracle.transpose(self.printed)
        weights = [self.r(log(len(column) / sum(r is not None for r in column))) for column in columns]
        rarest = max(w for w, column in zip(weights, columns, strict=True) if column[self.u] and column[self.i])
        return self.cosine(None if self.slip == Slip.NO_DISCOUNT else weights) | {"weight": rarest}

    def peers(self, by="user"):
        names, rows = (self.users, self.printed) if by == "user" else (self.items, oracle.transpose(self.printed))
        row_of, target = dict(zip(names, rows, strict=True)), self.i if by == "user" else self.u
        sims = {name: sim for name, (sim,) in self.tables[0].items() if sim is not None}
        blank = {Slip.MINUS_ONE_VOTE: -1, Slip.ZERO_VOTE: 0}.get(self.slip)
        votes = {name: row_of[name][target] or blank for name in sims}
        pool = [name for name in sims if votes[name] or self.slip != Slip.RATERS_FIRST]
        rank = abs if self.slip == Slip.BY_MAGNITUDE else float
        nearest = sorted(pool, key=lambda name: -rank(sims[name]))[: int(self.given["k"])]
        peers = [name for name in nearest if votes[name] is not None]
        weights = [self.r(sims[name]) for name in peers]
        deviations = [votes[name] - self.mean(row_of[name]) for name in peers]
        total = sum(weights if self.slip == Slip.NO_ABSOLUTE else map(abs, weights))
        what = sum(self.r(w * d) for w, d in zip(weights, deviations, strict=True)) / (total or math.nan)
        baseline = self.biases()["baseline"]
        start = {Slip.NO_MEAN: 0, Slip.ONE_BIAS: self.mean(rows[self.u if by == "user" else self.i])}
        prediction = start.get(self.slip, baseline) + self.r(what)
        return {"nearest": nearest, "peers": peers, "baseline": baseline, "what": what, "prediction": prediction}

    user = peers

    def item(self):
        return self.peers("item")

    def factors(self):
        p, q = self.tables[0][self.users[self.u]], self.tables[1][self.items[self.i]]
        what, baseline = np.dot(p, q[::-1] if self.slip == Slip.CROSSED else q), self.biases()["baseline"]
        return {"baseline": baseline, "what": what, "prediction": what + baseline * (self.slip != Slip.NO_MEAN)}

    def sgd(self):
        (p, q), rating = self.tables[0].values(), self.matrix[self.u][self.i]

        def nudged(own, other, error, ratings):
            count = 1 if self.slip == Slip.WHOLE_LAMBDA else sum(r is not None for r in ratings)
            reg = self.r(self.given["λ"] / count) * (self.slip != Slip.NO_LAMBDA)
            return [
                a + self.given["η"] * (self.r(error * b) - self.r(reg * a)) for a, b in zip(own, other, strict=True)
            ]

        error = rating - np.dot(p, q)
        new_p = nudged(p, q, error, self.matrix[self.u])
        partner = new_p if self.slip in (Slip.UPDATED_P, Slip.UPDATED_ERROR) else p
        second_error = rating - np.dot(new_p, q) if self.slip == Slip.UPDATED_ERROR else error
        return {"error": error, "p": new_p, "q": nudged(q, partner, second_error, [row[self.i] for row in self.matrix])}

    def als(self):
        rated = [(q, r) for q, r in zip(self.tables[0].values(), self.matrix[self.u], strict=True) if r is not None]
        Q, r = (np.array(part) for part in zip(*rated, strict=True))
        gram = Q.T @ Q + self.given["λ"] * (self.slip != Slip.NO_LAMBDA) * np.eye(2)
        inverse = np.vectorize(self.r)(np.linalg.pinv(gram))
        return {"gram": [gram[0, 0], gram[0, 1], gram[1, 1]], "moment": Q.T @ r, "p": inverse @ (Q.T @ r)}

    def svdpp(self):
        (p,), Q = self.tables[0].values(), list(self.tables[1].values())
        rated = [j for j, r in enumerate(self.matrix[self.u]) if r is not None]
        R = [j for j in rated if j != self.i or self.slip == Slip.TARGET_IN_R]
        total = np.sum([Q[j] for j in R], axis=0)
        divisor = {Slip.NO_ROOT: len(R), Slip.NO_DIVISION: 1}.get(self.slip, self.r(math.sqrt(len(R))))
        return {"size": len(R), "sum": total, "z": np.array(p) * (self.slip != Slip.NO_P) + total / divisor}


def typed(topic, exercise, slip=None, decimals=12):
    """What that student enters for each step."""
    work = getattr(Student(exercise, slip, decimals), topic)()
    return {
        ask.key: work[ask.key] if ask.choices else [f"{value:.2f}" for value in np.atleast_1d(work[ask.key])]
        for ask in exercise.asks()
    }


def assert_solvable(topic, exercise):
    for decimals in 12, 3, 2:
        entered = typed(topic, exercise, decimals=decimals)
        for part in exercise.parts:
            assert check(part, entered[part.ask.key]).right, (decimals, part, entered)


@pytest.mark.parametrize("topic", TOPICS)
def test_the_right_answer_is_accepted_with_or_without_rounding_on_the_way(topic):
    for exercise in drawn(topic):
        assert_solvable(topic, exercise)
    assert len({repr(exercise.givens()) for exercise in drawn(topic)}) == len(SEEDS)


@pytest.mark.parametrize("topic", TOPICS)
def test_each_slip_is_named_and_never_accepted(topic):
    for exercise in drawn(topic):
        assert {slip.name for slip in exercise.slips} == set(SLIPS[topic].split())
        for slip in exercise.slips:
            showing = [part for part in exercise.parts if slip in part.slips]
            exact, rounded = typed(topic, exercise, slip), typed(topic, exercise, slip, decimals=2)
            for part in showing:
                verdict = check(part, exact[part.ask.key])
                assert slip in verdict.slips and slip.deed in verdict.message, (slip, part, exact)
                assert part is not exercise.parts[-1] or set(verdict.slips) - set(part.coarse) == {slip}
                assert not verdict.right
            assert not all(check(part, rounded[part.ask.key]).right for part in showing)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_last_answer_that_is_off_by_more_than_rounding_is_refused(topic):
    off = {"user": 0.08, "item": 0.08, "als": 0.11}.get(topic, 0.05)
    for exercise in drawn(topic):
        part, right = exercise.parts[-1], typed(topic, exercise)[exercise.parts[-1].ask.key]
        for shift in -off, off:
            wrong = right[1:] if part.ask.choices else [str(float(right[0]) + shift), *right[1:]]
            assert not check(part, wrong).right


@pytest.mark.parametrize("topic", ["peers", "user", "item"])
def test_the_given_similarities_are_the_oracles_with_no_tie(topic):
    for exercise in drawn(topic):
        student = Student(exercise)
        names, own, matrix = student.users, student.u, student.matrix
        if topic == "item":
            names, own, matrix = student.items, student.i, oracle.transpose(matrix)
        expected = [oracle.similarity(matrix, KNN(), own, names.index(name)) for name in student.tables[0]]
        assert [sim for (sim,) in student.tables[0].values()] == pytest.approx(expected, abs=0.000501)
        assert min(abs(a - b) for a, b in combinations(expected, 2)) > 0.02


def test_the_weighted_cosine_is_the_oracles():
    spec = KNN(similarity=Similarity("cosine", importance="ratings"))
    for exercise in drawn("importance"):
        expected = oracle.similarity(Student(exercise).matrix, spec, *exercise.cell)
        assert exercise.parts[-1].right == pytest.approx([expected])


def test_numbers_may_be_written_in_several_ways():
    # μ = (5 + 4 + 1.5)/3 = 3.5, β_u = 5 − 3.5 and β_i = 1.5 − 3.5
    mean, biases, _ = from_ratings("biases", Ratings.from_matrix([[5, -1], [4, 1.5]]), 1).parts
    for text in "3.5", "3,50", "7/2", " 10.5 / 3 ", "３.５":
        assert check(mean, [text]).message == "Right."
    for text in "nan", "inf", "1/0", "three", "1e999":
        assert "is not a number" in check(mean, [text]).message
    assert check(mean, [" "]) is None
    assert check(biases, ["3/2", "−2"]).right
    assert check(biases, ["1.5", ""]).message == "Fill in every box of this step."
    assert check(biases, ["1.5", "2"]).message == "Partly right. Look again at βᵢ."
    assert check(mean, ["4.4"]).slips == ()


@pytest.mark.parametrize("topic", TOPICS)
def test_the_default_matrix_can_be_practiced(topic):
    exercises = [from_ratings(topic, default_lesson().ratings, number) for number in range(1, 7)]
    assert len({exercise.cell for exercise in exercises[:3]}) == 3
    for exercise in exercises:
        assert_solvable(topic, exercise)


def sparse(users, items, share):
    random = np.random.RandomState(0)
    return np.where(random.rand(users, items) < share, random.randint(1, 6, (users, items)), -1)


AWKWARD = {
    "empty": Ratings.from_matrix([[-1, -1], [-1, -1]]),
    "one cell": Ratings.from_matrix([[3]]),
    "one row": Ratings.from_matrix([[3, -1, 5]]),
    "one column": Ratings.from_matrix([[3], [-1], [5]]),
    "constant": Ratings.from_matrix([[3.3, 3.3, -1], [3.3, 3.3, 3.3], [-1, 3.3, 3.3]]),
    "zeros": Ratings.from_matrix([[0, 0, -1], [0, 1, 0], [1, -1, 0]]),
    "full": Ratings.from_matrix(sparse(4, 4, 1)),
    "huge": Ratings.from_matrix(np.where(sparse(5, 5, 0.8) > 0, sparse(5, 5, 0.8) * 199_999, -1)),
    "tiny": Ratings.from_matrix(np.where(sparse(5, 5, 0.8) > 0, sparse(5, 5, 0.8) / 10_000, -1)),
    "negative": Ratings.from_matrix(sparse(5, 5, 0.8) - 3, scale=(-2, 2), missing=-4),
    "large": Ratings.from_matrix(sparse(100, 100, 0.4)),
    "large and bare": Ratings.from_matrix(sparse(100, 100, 0.002)),
    "odd names": read_ratings(ROOT / "tests/inputs" / "odd_names.csv"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_any_matrix_gives_a_sound_exercise_or_a_reason(name):
    for topic in TOPICS:
        try:
            exercise = from_ratings(topic, AWKWARD[name], 2)
        except Unsuitable as reason:
            assert re.search("cannot be practiced .* It needs|has no ratings", str(reason))
            assert name != "large"
            continue
        assert max(exercise.ratings.shape) <= 10
        assert not re.search(r"\b(nan|inf)\b", repr([exercise.givens(), exercise.solution()]), re.IGNORECASE)
        for part in exercise.parts:
            chosen = [choice for choice, is_in in zip(part.ask.choices, part.right, strict=False) if is_in]
            verdict = check(part, chosen or [f"{value:.2f}" for value in part.right])
            assert verdict.right and not verdict.slips


@pytest.mark.parametrize(("name", "topic"), [("constant", "pearson"), ("full", "user"), ("one cell", "biases")])
def test_what_cannot_be_practiced_is_refused(name, topic):
    with pytest.raises(Unsuitable, match="cannot be practiced on the current matrix"):
        from_ratings(topic, AWKWARD[name], 1)


def test_a_slip_that_changes_nothing_is_not_named():
    # With no blank, the shared means are the means, and there is no −1 to use.
    exercise = from_ratings("pearson", Ratings.from_matrix([[1, 2, 3], [2, 1, 3]]), 1)
    assert [part.slips for part in exercise.parts] == [{}] * 4
    assert check(exercise.parts[-1], ["1/2"]).right  # (−1·0 + 0·−1 + 1·1) / (√2 · √2)
    assert check(exercise.parts[-1], ["0.52"]).slips == ()


def test_the_logic_imports_no_streamlit():
    code = "import sys, cfui.practice.worksheets, cfui.practice.desk; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
