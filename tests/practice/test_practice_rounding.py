"""Rounding on the way, by routes that are written apart from the checker, from the printed tables alone."""

import hashlib
import itertools
import math
import random
import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from cfcore import Ratings
from cfui.lesson.examples import default_lesson
from cfui.practice.checking import check, check_steps
from cfui.practice.generate import from_ratings, generated
from cfui.practice.slips import Slip
from cfui.practice.topics import TOPICS
from cfui.practice.worksheets import draw_sheets, make_worksheets
from tests.practice.test_practice import AWKWARD, Student, drawn, typed

RELEASED = {  # computed with release 1.0.0
    "biases": "088d39603484",
    "pearson": "b9b49959b658",
    "cosine": "1f9100674bc4",
    "significance": "9d0268e64c26",
    "importance": "7b005151cad2",
    "peers": "cbd3170947dc",
    "user": "c6eed8eff500",
    "item": "46d812152629",
    "factors": "fa95808cde5d",
    "sgd": "f34ed2d84a31",
    "als": "cc192e35be91",
    "svdpp": "9abc54eeb89b",
}


@pytest.mark.parametrize("topic", TOPICS)
def test_the_exercises_are_those_of_the_first_release(topic):
    own = [from_ratings(topic, each, n) for each in (default_lesson().ratings, AWKWARD["large"]) for n in range(1, 7)]
    printed = [(each.question(), [table.rows for table in each.givens()]) for each in [*drawn(topic), *own]]
    as_released = repr(printed).replace(' class="cf-blank"', "")  # only the course's style sheet reads that
    assert hashlib.sha256(as_released.encode()).hexdigest()[:12] == RELEASED[topic]


def on_paper(value, decimals=2):
    return float(Decimal(f"{value:.10f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))


class Walker(Student):
    """Takes one route through an exercise. `r` writes a number down, and `small` is the same for 1/det and w²."""

    def __init__(self, exercise, route, r, small, wrong=None):
        super().__init__(exercise)
        self.exercise = exercise
        self.route, self.r, self.small, self.wrong, self.work = route, r, small, wrong, {}

    def give(self, step, *values):
        """Enter a step's answer, and carry it forward. At the step `wrong`, miscalculate first."""
        values = [values[0] + (step == self.wrong) * (1 if step in ("size", "overlap") else 0.37), *values[1:]]
        self.work[step] = [f"{on_paper(value):.2f}" for value in values]
        return self.r(values[0]) if len(values) == 1 else [self.r(value) for value in values]

    def average(self, values):
        known = [value for value in values if value is not None]
        return sum(known) / len(known)

    def biases(self):
        exact = self.average(itertools.chain(*self.matrix))
        means = self.average(self.matrix[self.u]), self.average(row[self.i] for row in self.matrix)
        mu = self.give("mean", exact)
        if self.route % 2 and not self.wrong:
            biases = self.give("biases", *(mean - exact for mean in means))
        else:
            biases = self.give("biases", *(self.r(mean) - mu for mean in means))
        return self.give("baseline", mu + sum(biases))

    def quotient(self, step, x, y, products, squares):
        r, dot = self.r, self.give("dot", sum(map(self.r, products)))
        sums = [r(sum(map(r, each))) for each in squares]
        a, b = self.give("norms", *map(math.sqrt, sums))
        routes = [
            dot / r(a * b),
            r(dot / a) / b,
            dot / r(math.sqrt(sums[0] * sums[1])),
            sum(r(r(x[j] / a) * r(y[j] / b)) for j in x if j in y),
        ]
        return self.give(step, routes[0 if self.wrong else self.route % 4])

    def rows(self):
        return [{j: r for j, r in enumerate(self.matrix[user]) if r is not None} for user in (self.u, self.i)]

    def pearson(self, step="similarity"):
        a, b = self.rows()
        means = self.give("means", self.average(a.values()), self.average(b.values()))
        x, y = ({j: self.r(z[j] - mean) for j in a if j in b} for z, mean in zip((a, b), means, strict=True))
        return self.quotient(step, x, y, [x[j] * y[j] for j in x], [[v * v for v in z.values()] for z in (x, y)])

    def significance(self):
        (a, b), beta, r = self.rows(), self.given["β"], self.r
        size, sim = min(self.give("overlap", len(a.keys() & b.keys())), beta), self.pearson("quotient")
        self.give("similarity", [sim * r(size / beta), r(sim * size) / beta, r(sim / beta) * size][self.route % 3])

    def cosine(self):
        x, y = self.rows()
        squares = [[v * v for v in z.values()] for z in (x, y)]
        self.quotient("similarity", x, y, [x[j] * y[j] for j in x if j in y], squares)

    def importance(self):
        (a, b), r, users = self.rows(), self.r, len(self.matrix)
        counts = [sum(row[j] is not None for row in self.matrix) for j in range(len(self.items))]
        if self.route % 3:
            weight = {m: r(math.log(r(users / m))) for m in counts if m}
        else:
            weight = {m: r(math.log(users)) - r(math.log(m)) if m < users else 0 for m in counts if m}
        fewest = min(counts[j] for j in a if j in b)
        weight[fewest] = self.give("weight", weight[fewest])
        x, y = ({j: r(z[j] * weight[counts[j]]) for j in z} for z in (a, b))
        if self.route < 6:
            products, squares = [x[j] * y[j] for j in x if j in y], [[v * v for v in z.values()] for z in (x, y)]
        else:
            w2 = {m: self.small(w * w) for m, w in weight.items()}
            products = [w2[counts[j]] * a[j] * b[j] for j in a if j in b]
            squares = [[w2[counts[j]] * z[j] ** 2 for j in z] for z in (a, b)]
        self.quotient("similarity", x, y, products, squares)

    def peers(self, by="user"):
        work = Student.peers(Student(self.exercise), by)
        self.work |= {"nearest": work["nearest"], "peers": work["peers"]}

    def user(self, by="user"):
        self.peers(by)
        r, baseline = self.r, self.biases()
        rows = (
            zip(self.users, self.matrix, strict=True)
            if by == "user"
            else zip(self.items, zip(*self.matrix, strict=True), strict=True)
        )
        rows = {name: row for name, row in rows if name in self.work["peers"]}
        votes = [r(row[self.i if by == "user" else self.u] - r(self.average(row))) for row in rows.values()]
        sims = [(r if self.route % 2 else float)(self.tables[0][name][0]) for name in rows]
        size, pairs = r(sum(map(abs, sims))), list(zip(sims, votes, strict=True))
        routes = [
            r(sum(r(sim * vote) for sim, vote in pairs)) / size,
            sum(r(r(sim / size) * vote) for sim, vote in pairs),
            sum(r(r(sim * vote) / size) for sim, vote in pairs),
        ]
        self.give("prediction", baseline + self.give("what", routes[self.route % 3]))

    def item(self):
        self.user("item")

    def factors(self):
        p, q = self.tables[0][self.users[self.u]], self.tables[1][self.items[self.i]]
        self.give("prediction", self.biases() + self.give("what", self.r(p[0] * q[0]) + self.r(p[1] * q[1])))

    def sgd(self):
        (p, q), r, eta, reg = self.tables[0].values(), self.r, self.given["η"], self.given["λ"]
        e = self.give("error", self.matrix[self.u][self.i] - p[0] * q[0] - p[1] * q[1])

        def new(own, other, n):
            return [
                own + r(eta * r(r(e * other) - r(r(reg / n) * own))),
                own + r(eta * (r(e * other) - r(reg * own / n))),
                own + eta * (r(e * other) - reg * r(own / n)),
                own + r(r(eta * e) * other) - r(r(eta * reg / n) * own),
                r(own * r(1 - eta * reg / n)) + r(r(eta * e) * other),
                own + r(eta * e * other) - r(eta * reg * r(1 / n) * own),
            ][self.route % 6]

        column = [row[self.i] for row in self.matrix]
        for step, own, other, ratings in ("p", p, q, self.matrix[self.u]), ("q", q, p, column):
            self.give(step, *(new(own[k], other[k], len(ratings) - ratings.count(None)) for k in (0, 1)))

    def als(self):
        rated = [(*q, v) for q, v in zip(self.tables[0].values(), self.matrix[self.u], strict=True) if v is not None]
        r, reg = self.r, self.given["λ"]
        s = [[sum(r(row[j] * row[k]) for row in rated) for k in range(3)] for j in range(2)]
        a, b, d = self.give("gram", s[0][0] + reg, s[0][1], s[1][1] + reg)
        c1, c2 = self.give("moment", s[0][2], s[1][2])
        det, tops = r(r(a * d) - r(b * b)), (r(d * c1) - r(b * c2), r(a * c2) - r(b * c1))
        over = self.small(1 / det)

        def inverted(entry):
            return r(entry(d) * c1) + r(entry(-b) * c2), r(entry(-b) * c1) + r(entry(a) * c2)

        def gauss(a, d, c1, c2):
            m = r(b / a)
            last = r((c2 - r(m * c1)) / (d - r(m * b)))
            return (c1 - r(b * last)) / a, last

        def substituted():
            start, slope = r(c1 / a), r(b / a)
            last = r((c2 - r(b * start)) / (d - r(b * slope)))
            return start - r(slope * last), last

        routes = [
            lambda: [top / det for top in tops],
            lambda: inverted(lambda entry: r(entry / det)),
            lambda: [top * over for top in tops],
            lambda: inverted(lambda entry: r(entry * over)),
            lambda: gauss(a, d, c1, c2),
            lambda: gauss(d, a, c2, c1)[::-1],
            substituted,
            lambda: (r(tops[0] / det), (c2 - r(b * r(tops[0] / det))) / d),
        ]
        self.give("p", *routes[self.route % 8]())

    def svdpp(self):
        (p,), Q, r = self.tables[0].values(), list(self.tables[1].values()), self.r
        R = [Q[j] for j, rating in enumerate(self.matrix[self.u]) if rating is not None and j != self.i]
        root = r(math.sqrt(self.give("size", len(R))))
        total = self.give("sum", *(sum(q[k] for q in R) for k in (0, 1)))

        def pull(k):
            one_by_one = sum(r(q[k] / root) for q in R), sum(r(q[k] * r(1 / root)) for q in R)
            return [r(total[k] / root), r(total[k] * r(1 / root)), *one_by_one][self.route % (2 if self.wrong else 4)]

        self.give("z", p[0] + pull(0), p[1] + pull(1))


ROUTES = range(12)


def walk(topic, exercise, route, r, small, wrong=None):
    walker = Walker(exercise, route, r, small, wrong)
    getattr(walker, topic)()
    return walker.work


def as_told(exercise, habit=on_paper):
    """How someone rounds who has read the exercise: any number, and then 1/det and w²."""
    told = exercise.rounding()
    decimals = 2 if "You may round to 2 decimals" in told else int(re.search(r"at least (\d) decimals", told)[1])

    def r(value):
        return habit(value, decimals)

    return r, float if "Do not round" in told else r


def habits(seed):
    coin = random.Random(seed).random
    return on_paper, round, lambda value, decimals: on_paper(value, decimals) if coin() < 0.6 else value


def refused(topic, exercises):
    """Each step is judged alone, as if it were the only one filled in."""
    for number, exercise in enumerate(exercises):
        for route, habit in itertools.product(ROUTES, habits(number)):
            work = walk(topic, exercise, route, *as_told(exercise, habit))
            yield from (
                (number, route, part.ask.key) for part in exercise.parts if not check(part, work[part.ask.key]).right
            )


@pytest.mark.parametrize("topic", TOPICS)
def test_every_route_that_the_exercise_allows_is_accepted(topic):
    assert not list(refused(topic, drawn(topic)))
    assert not list(refused(topic, [from_ratings(topic, default_lesson().ratings, n) for n in range(1, 7)]))
    assert sum("You may round to 2 decimals" in exercise.rounding() for exercise in drawn(topic)) >= 180


@pytest.mark.parametrize("topic", TOPICS)
def test_a_route_that_is_refused_was_announced_and_is_named(topic):
    for exercise in drawn(topic):
        for route in ROUTES if exercise.parts[-1].coarse else ():
            work = walk(topic, exercise, route, on_paper, on_paper)
            for part in exercise.parts:
                verdict = check(part, work[part.ask.key])
                assert verdict.right or any(slip.advice in exercise.rounding() for slip in verdict.slips)


def test_one_over_the_determinant_is_accepted_where_it_can_be_and_else_announced():
    exercise = generated("als", 1)
    assert walk("als", exercise, 2, on_paper, on_paper)["p"] == ["0.83", "-1.32"]
    assert check(exercise.parts[-1], ["0.83", "−1.32"]).right and "Do not" not in exercise.rounding()
    exercise = generated("als", 35)
    assert "Do not round 1/det" in exercise.rounding()
    verdict = check(exercise.parts[-1], walk("als", exercise, 2, on_paper, on_paper)["p"])
    assert verdict.slips == (Slip.ROUNDED_RECIPROCAL,) and "you rounded 1/det" in verdict.message


@pytest.mark.parametrize("topic", ["user", "importance"])
def test_an_exercise_asks_for_more_decimals_if_two_would_hide_a_slip(topic, monkeypatch):
    monkeypatch.setattr("cfui.practice.exercise._stays_clear", lambda direct, wider: False)
    exercises = [generated(topic, number) for number in range(20)]
    assert all("at least 3 decimals" in each.rounding() and "You may" not in each.rounding() for each in exercises)
    assert not list(refused(topic, exercises))


def test_a_sheet_announces_it_at_the_exercises_concerned():
    warned = ["Do not round 1/det" in sheet.exercises[0].rounding() for sheet in draw_sheets(["als"], 20, "Week 1")]
    sections = make_worksheets(["als"], 20, "Week 1").sheets.decode().split("<section>")[1:]
    assert ["Do not round 1/det" in section for section in sections] == warned and len(set(warned)) == 2


@pytest.mark.parametrize("topic", [topic for topic in TOPICS if topic != "peers"])
def test_a_miscalculation_is_wrong_once(topic):
    carried = 0
    for number, exercise in enumerate(drawn(topic)[:24]):
        for wrong in (ask.key for ask in exercise.asks() if not ask.choices):
            verdicts = check_steps(exercise, walk(topic, exercise, number % 12, *as_told(exercise), wrong))
            assert [step for step, verdict in verdicts.items() if not verdict.right and not verdict.carried] == [wrong]
            carried += sum(verdict.carried for verdict in verdicts.values())
    assert carried >= 20


@pytest.mark.parametrize("topic", TOPICS)
def test_a_known_slip_is_named_once(topic):
    for exercise in drawn(topic)[:20]:
        for slip in exercise.slips:
            entered = typed(topic, exercise, slip)
            if slip == Slip.NO_MEAN and topic != "biases":  # that student drops μ from b too, which is a second slip
                entered["baseline"] = typed(topic, exercise)["baseline"]
            verdicts = check_steps(exercise, entered).values()
            (wrong,) = (verdict for verdict in verdicts if not verdict.right and not verdict.carried)
            assert slip in wrong.slips


def test_a_second_mistake_is_still_wrong():
    exercise = from_ratings("biases", Ratings.from_matrix([[5, -1], [4, 1.5]]), 1)  # the means are 5 and 1.5
    verdicts = check_steps(exercise, {"mean": ["3"], "biases": ["2", "-1.5"], "baseline": ["3.2"]})
    assert [(verdict.right, verdict.carried) for verdict in verdicts.values()] == [(0, 0), (0, 1), (0, 0)]
    assert check_steps(exercise, {"mean": ["3"], "baseline": ["3.5"]})["baseline"].carried  # 5 + 1.5 − 3
    assert not check_steps(exercise, {"mean": ["x"], "baseline": ["3.5"]})["baseline"].carried


def test_a_wrong_group_of_peers_is_wrong_once():
    exercise = generated("user", 1)
    student, entered = Student(exercise), typed("user", exercise)
    row = student.matrix[student.users.index(entered["peers"][0])]
    vote = row[student.i] - np.mean([rating for rating in row if rating])
    what = math.copysign(1, student.tables[0][entered["peers"][0]][0]) * vote
    entered |= {"peers": entered["peers"][:1], "what": [f"{what:.2f}"]}
    entered["prediction"] = [f"{float(entered['baseline'][0]) + what:.2f}"]
    assert [verdict.carried for verdict in check_steps(exercise, entered).values()] == [False, False, True, True]


SYMBOLS = {"baseline": "b = ", "size": "|R| = ", "sum": "q_j = ", "gram": "A = ", "moment": "c = ", "error": "e = "}


@pytest.mark.parametrize("topic", TOPICS)
def test_the_solution_shows_each_quantity_that_is_asked_for(topic):
    for exercise in drawn(topic)[:40]:
        steps, work = exercise.solution(), getattr(Student(exercise), topic)()
        formulas = [formula for step in steps for formula in step.formulas]
        for ask in exercise.asks():
            if ask.choices:
                assert all(any(name in step.text for step in steps) for name in work[ask.key])
                continue
            if ask.key in SYMBOLS:
                shown = next(formula for formula in formulas if SYMBOLS[ask.key] in formula.split("=")[0] + "= ")
            else:
                shown = repr([formulas, [step.table for step in steps]])
            numbers = np.array(re.findall(r"-?\d+(?:\.\d+)?", shown.replace("−", "-")), dtype=float)
            assert all(abs(numbers - value).min() < 0.003 for value in np.atleast_1d(work[ask.key])), ask


@pytest.mark.parametrize("topic", ["biases", "user", "item", "factors"])
def test_a_solution_does_not_clip(topic):
    matrix = [[5, 5, 4, -1], [1, 2, 1, 5], [2, 3, 1, 5], [1, 1, 2, 4 if topic == "item" else 5]]
    exercise = from_ratings(topic, Ratings.from_matrix(matrix, scale=(1, 5)), 1)
    prediction = float(typed(topic, exercise)[exercise.asks()[-1].key][0])
    assert prediction > 5 and "Do not clip" in exercise.convention
    assert exercise.solution()[-1].text == f"To two decimals, that is {prediction:.2f}."
