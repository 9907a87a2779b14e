"""One step of training from given factors: an SGD update, or an ALS solve."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from cfcore import MF, Ratings
from cfcore.arrays import Matrix, Vector
from cfcore.messages import say
from cfcore.methods.factors.als import ALS, Solve
from cfcore.methods.factors.parameters import starting_factors
from cfcore.methods.factors.sgd import SGD, Update
from cfcore.slicing import cut
from cfui.lesson.lesson import Cell
from cfui.methods.factors.updates import solve_steps, update_steps
from cfui.numbers import exact
from cfui.practice.exercise import Answers, Ask
from cfui.practice.givens import factors_table, ratings_table
from cfui.practice.matrices import stars, with_target
from cfui.practice.pencil import Pencil
from cfui.practice.slips import Slip, misread
from cfui.practice.topics.factors import FACTORS, FactorExercise, two
from cfui.worked.steps import Step, Table, equation, matrix, num, operand


class TrainingExercise(FactorExercise):
    """A run begins at the top left. So the engine gets the matrix with the chosen cell moved there."""

    needs = say("It needs a rating.")

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        rows, columns = (np.roll(np.arange(count), -n).tolist() for count, n in zip(ratings.shape, cell, strict=True))
        self.moved, self.start = cut(ratings, rows, columns), (self.P[rows], self.Q[columns])


class SGDUpdate(TrainingExercise):
    title = say("One SGD update")
    term = "SGD"
    convention = say(
        "There are no biases: r̂ = pᵤ · qᵢ. With the error e, pᵤ gains η (e qᵢ − λ pᵤ/nᵤ) and qᵢ gains "
        "η (e pᵤ − λ qᵢ/mᵢ), both at once. nᵤ and mᵢ count the user's and the item's ratings."
    )

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.spec = MF("sgd", FACTORS, reg=int(random.randint(1, 4)), learning_rate=int(random.randint(1, 3)) / 10)
        self.update = self.run(self.moved, self.start)
        self.answers = _updated(self.update)

    def run(self, ratings: Ratings, start: tuple[Any, Any], **switches: Any) -> Update:
        spec = replace(self.spec, **switches)
        before = starting_factors(spec, ratings, start)
        return SGD(spec, ratings).describe(before, before, step=0, update=0)

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        return with_target(random, stars(random, 3, 4), [(0, 1), (1, 0), (2, 2)])

    def is_tidy(self) -> bool:
        return abs(self.update.error) < 4.005

    def question(self) -> str:
        return say(
            "Make one SGD update for the rating that {user} gave {item}, with η = {rate} and λ = {reg}.",
            rate=exact(self.spec.learning_rate),
            reg=self.spec.reg,
            **self.who,
        )

    def givens(self) -> list[Table]:
        vectors = np.array([self.P[self.cell[0]], self.Q[self.cell[1]]])
        names = [f"{symbol}: {name}" for symbol, name in zip("pq", self.names, strict=True)]
        return [ratings_table(self.ratings, target=self.cell), factors_table(say("Before"), names, vectors)]

    def asks(self) -> list[Ask]:
        return [
            Ask("error", say("The error"), ("e",), say("e = r − p · q, where r is the rating in the box.")),
            Ask(
                "p",
                say("The new vector of {name}", name=self.names[0]),
                two("p"),
                say("Count the ratings in the user's row: nᵤ. Then p₁ becomes p₁ + η (e q₁ − λ p₁/nᵤ), and p₂ alike."),
            ),
            Ask(
                "q",
                say("The new vector of {name}", name=self.names[1]),
                two("q"),
                say(
                    "Count the ratings in the item's column: mᵢ. "
                    "Then q₁ becomes q₁ + η (e p₁ − λ q₁/mᵢ), with the old p₁."
                ),
            ),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        update, moved = self.update, self.moved
        later = update.after.P, self.start[1]
        # The rating at which the updated p makes the same error as the old one did.
        same_error = np.append(update.error + later[0][0] @ later[1][0], moved.values[1:])
        return {
            Slip.NO_LAMBDA: _updated(self.run(moved, self.start, reg=0)),
            Slip.WHOLE_LAMBDA: _updated(self.run(moved, self.start, penalty="per_rating")),
            Slip.UPDATED_P: {"q": self.run(replace(moved, values=same_error), later).after.Q[0]},
            Slip.UPDATED_ERROR: {"q": self.run(moved, later).after.Q[0]},
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        update, rate = self.update, self.spec.learning_rate
        p, q, error = update.before.P[0], update.before.Q[0], pencil.answer("error", pencil(update.error))

        def nudged(own: Vector, other: Vector, share: float) -> Matrix:
            pull, reg = pencil(error * other), pencil(self.spec.reg * share)
            reg = pencil.detour(reg, lambda: self.spec.reg * pencil(share))
            change = pencil.either(rate * (pull - pencil(reg * own)), pencil(rate * pull) - pencil(rate * reg * own))
            return own + pencil.detour(
                change,
                lambda: rate * (pull - self.spec.reg * pencil(own * share)),
                lambda: (
                    pencil(pencil(rate * error) * other) - pencil(pencil(rate * reg) * own)
                ),  # η multiplied in first
            )

        return {"p": nudged(p, q, update.user_share), "q": nudged(q, p, update.item_share)}

    def solution(self) -> list[Step]:
        return update_steps(self.update, self.spec, self.moved)[:2]


def _updated(update: Update) -> Answers:
    return {"error": update.error, "p": update.after.P[0], "q": update.after.Q[0]}


class ALSSolve(TrainingExercise):
    title = say("One ALS solve")
    term = "ALS"
    convention = say(
        "There are no biases. p = (QᵀQ + λI)⁻¹ Qᵀr, where Q and r hold only the items that the user rated."
    )
    fragile = Slip.ROUNDED_RECIPROCAL

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        super().__init__(ratings, cell, random)
        self.spec = MF("als", FACTORS, reg=int(random.randint(1, 4)))
        self.solve = self.run(self.moved)
        self.answers = _solved(self.solve)

    def run(self, ratings: Ratings, **switches: Any) -> Solve:
        spec = replace(self.spec, **switches)
        solver, before = ALS(spec, ratings), starting_factors(spec, ratings, self.start)
        solver.advance(after := before.copy(), step=0, updates=1)
        return solver.describe(before, after, update=0)

    @classmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        ratings, (user, _) = with_target(random, stars(random, 2, 4), [(0, 1), (1, 2)])
        return ratings, (user, 0)

    @classmethod
    def cells(cls, ratings: Ratings) -> list[Cell]:
        return [(user, 0) for user in np.flatnonzero(ratings.user_counts).tolist()]

    def question(self) -> str:
        return say(
            "With Q frozen and λ = {reg}, solve for the vector p of {user}.", reg=self.spec.reg, user=self.names[0]
        )

    def givens(self) -> list[Table]:
        return [ratings_table(self.ratings, lit=self.cell[:1]), self.item_factors()]

    def asks(self) -> list[Ask]:
        return [
            Ask(
                "gram",
                say("The matrix A = QᵀQ + λI, which is symmetric"),
                ("A₁₁", "A₁₂", "A₂₂"),
                say("Over the rated items, A₁₁ = Σq₁² + λ, A₁₂ = Σq₁q₂ and A₂₂ = Σq₂² + λ."),
            ),
            Ask("moment", say("The vector c = Qᵀr"), two("c"), say("Over the rated items, c₁ = Σq₁r and c₂ = Σq₂r.")),
            Ask(
                "p",
                say("The solution of Ap = c"),
                two("p"),
                say("With d = A₁₁A₂₂ − A₁₂², p₁ = (A₂₂c₁ − A₁₂c₂)/d and p₂ = (A₁₁c₂ − A₁₂c₁)/d."),
            ),
        ]

    def slipped(self) -> dict[Slip, Answers]:
        return {
            **{slip: _solved(self.run(data)) for slip, data in misread(self.moved).items()},
            Slip.NO_LAMBDA: _solved(self.run(self.moved, reg=0)),
        }

    def by_hand(self, pencil: Pencil) -> Answers:
        a, b, d = np.hsplit(pencil.answer("gram", self.answers["gram"]), 3)
        moment = np.hstack([pencil.total(factor * self.solve.targets) for factor in self.solve.fixed.T])
        c = pencil.answer("moment", moment)
        determinant = pencil.maybe(pencil(a * d) - pencil(b * b))
        adjugate = np.hstack([d, -b, -b, a])

        def times_c(entries: Matrix) -> Matrix:
            return np.hstack([pencil.total(row * c) for row in np.hsplit(entries, 2)])

        def eliminating(a: Matrix, d: Matrix, c1: Matrix, c2: Matrix) -> Matrix:
            """Take p₁ out of the second equation, solve that for p₂, and put p₂ back into the first."""
            ratio, alone = pencil(b / a), pencil(c1 / a)
            p2 = pencil.detour(
                (c2 - pencil(pencil.either(ratio * c1, b * alone))) / (d - pencil(ratio * b)),
                lambda: (pencil(a * c2) - pencil(b * c1)) / determinant,
            )
            p2 = pencil(p2)
            return np.hstack([pencil.either((c1 - pencil(b * p2)) / a, alone - pencil(ratio * p2)), p2])

        p = pencil.detour(
            times_c(pencil(adjugate / determinant)),
            lambda: times_c(adjugate) / determinant,
            lambda: times_c(adjugate) * pencil.fragile(1 / determinant),
            lambda: times_c(pencil(adjugate * pencil.fragile(1 / determinant))),
            lambda: eliminating(a, d, c[:, :1], c[:, 1:]),
            lambda: eliminating(d, a, c[:, 1:], c[:, :1])[:, ::-1],
        )
        return {"moment": moment, "p": p}

    def solution(self) -> list[Step]:
        gather, system, solving, _ = solve_steps(self.solve, self.spec, self.moved)
        gram, ((a, b), (_, d)) = self.solve.gram, self.solve.gram
        equations = [
            equation("A", r"Q^\top Q + \lambda I", matrix(gram)),
            equation("c", r"Q^\top r", matrix(self.solve.moment[:, None])),
        ]
        determinant = equation("d", rf"{num(a)} \cdot {num(d)} - {operand(b)}^2", num(a * d - b * b))
        result = solving.formulas[0].partition(r",\quad")[0]  # the rest is the earlier p, which is not given here
        return [
            gather,
            replace(system, formulas=equations),
            replace(solving, text=self.asks()[-1].hint, formulas=[determinant, result]),
        ]


def _solved(solve: Solve) -> Answers:
    return {"gram": solve.gram[np.triu_indices(FACTORS)], "moment": solve.moment, "p": solve.after}
