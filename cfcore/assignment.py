"""Checks for the notebooks' programming assignment: where does a student's function first part from cfcore?"""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cfcore import KNN, MF, Baseline, Moment, Ratings, Replay
from cfcore.messages import joined, say, say_count

_ = np.nan
RATINGS = Ratings.from_matrix(
    [
        [5, 5, _, 2, 1, 3, 4],
        [_, _, 3, _, _, 1, 4],
        [_, 5, 5, 3, 3, 3, 4],
        [2, 3, 1, _, 4, 4, _],
        [1, _, 2, 4, 4, _, _],
        [2, 3, _, 4, 3, 5, _],
        [3, _, _, 3, _, _, _],  # no ups and downs, so every similarity is undefined
    ],
    ["Ana", "Ben", "Chloe", "Dev", "Eunji", "Femi", "Gus"],
    ["Alien", "Dune", "The Matrix", "Amélie", "Titanic", "La La Land", "Up"],
    scale=(1, 5),
)
R, USERS, ITEMS = RATINGS.to_matrix(), RATINGS.users, RATINGS.items
REG, RATE = 0.7, 0.05  # not 1, which would hide a forgotten λ


class Mismatch(AssertionError):
    """A student's function gave something else than cfcore."""


class Case(NamedTuple):
    where: str
    arguments: tuple[Any, ...]
    expected: dict[str, Any]  # each thing to be returned, by name
    working: str = ""  # cfcore's intermediate values
    rows: Sequence[Sequence[str]] = ()  # the names of each one's rows


def check(function: Callable[..., Any]) -> None:
    """Try the function, known by its name, on one case after another. Raises Mismatch at the first wrong one."""
    name = function.__name__
    if name not in TASKS:
        raise ValueError(say("There is no task named {name}. There are: {tasks}.", name=name, tasks=", ".join(TASKS)))
    cases = list(TASKS[name]())
    for case in cases:
        try:
            result = function(*deepcopy(case.arguments))
        except NotImplementedError:
            raise Mismatch(say("{name} is still to be written.", name=name)) from None
        except Exception as error:
            raise Mismatch(
                say("{name} fails on {case}: {error}", name=name, case=case.where, error=repr(error))
            ) from error
        if difference := _difference(result, case):
            first = say("{name} first parts from cfcore on {case}.", name=name, case=case.where)
            raise Mismatch(joined([first, difference, case.working], "\n"))
    print(
        say_count(
            "✓ {name} agrees with cfcore.", "✓ {name} agrees with cfcore on all {count} cases.", len(cases), name=name
        )
    )


def _difference(result: Any, case: Case) -> str | None:
    results = [result] if len(case.expected) == 1 else result
    if result is None or not isinstance(results, tuple | list) or len(results) != len(case.expected):
        return say("It must return {names}.", names=", ".join(case.expected))
    for position, (got, (name, expected)) in enumerate(zip(results, case.expected.items(), strict=True)):
        got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
        if got.shape == expected.shape and (wrong := ~np.isclose(got, expected, atol=1e-8, equal_nan=True)).any():
            if case.rows:
                row = int(np.argwhere(wrong)[0, 0])
                name, got, expected = f"{name}[{row}] ({case.rows[position][row]})", got[row], expected[row]
        elif got.shape == expected.shape:
            continue
        return say(
            "You get {name} = {got}, and cfcore gets {expected}.", name=name, got=_shown(got), expected=_shown(expected)
        )
    return None


def _shown(values: Any) -> str:
    return np.array2string(np.asarray(values), separator=", ", formatter={"all": "{:.5g}".format})


def _values(**values: Any) -> str:
    listed = ", ".join(f"{name} = {_shown(value)}" for name, value in values.items())
    return say("On the way, cfcore has {values}.", values=listed)


def _cells() -> Iterator[tuple[int, int, str]]:
    for u, i in np.argwhere(np.isnan(R)).tolist():
        yield u, i, f"u = {u} ({USERS[u]}), i = {i} ({ITEMS[i]})"


def _baseline() -> Iterator[Case]:
    model = Baseline().fit(RATINGS)
    for u, i, where in _cells():
        why = model.explain_cell(u, i)
        yield Case(where, (R, u, i), {"b": why.prediction}, _values(**why.terms))


def _pearson() -> Iterator[Case]:
    model = KNN().fit(RATINGS)
    for u, v in product(range(len(USERS)), repeat=2):
        if u != v:
            pair = model.explain_similarity(USERS[u], USERS[v])
            working = _values(shared=pair.shared, x=pair.own.centered, y=pair.other.centered)
            yield Case(f"u = {u} ({USERS[u]}), v = {v} ({USERS[v]})", (R, u, v), {"sim": pair.similarity}, working)


def _by_neighbors() -> Iterator[tuple[str, tuple[Any, ...], Any]]:
    for k in (1, 3, 5):
        model = KNN(k=k).fit(RATINGS)
        for u, i, where in _cells():
            yield f"{where}, k = {k}", (R, u, i, k), model.explain_cell(u, i)


def _peers() -> Iterator[Case]:
    for where, arguments, why in _by_neighbors():
        found = why.candidates
        working = _values(ranking=found.positions, similarities=found.similarity)
        yield Case(where, arguments, {"peers": found.positions[found.peer]}, working)


def _predict() -> Iterator[Case]:
    for where, arguments, why in _by_neighbors():
        found = why.candidates
        working = _values(peers=found.positions[found.peer], similarities=found.similarity[found.peer], **why.terms)
        yield Case(where, arguments, {"r̂": why.prediction}, working)


def _factors(replay: Replay, moment: Moment) -> tuple[Any, Any]:
    factors = replay.factors_at(moment)
    return factors.P, factors.Q


def _objective() -> Iterator[Case]:
    replay = Replay(MF(reg=REG, steps=2), RATINGS)
    for step, loss in enumerate(replay.losses):
        arguments, where = (
            (R, *_factors(replay, Moment(step)), REG),
            say("the factors after {count} iterations", count=step),
        )
        yield Case(where, arguments, {"J": loss.objective}, _values(error=loss.error, penalty=loss.penalty))


def _solve_user() -> Iterator[Case]:
    replay = Replay(MF(reg=REG, steps=2), RATINGS)
    for u, user in enumerate(USERS):
        solve: Any = replay.last_update(Moment(1, u + 1))
        arguments, working = (R[u], _factors(replay, Moment(1))[1], REG), {"QᵀQ + λI": solve.gram, "Qᵀr": solve.moment}
        yield Case(say("the ratings of {user}", user=user), arguments, {"p": solve.after}, _values(**working))


def _whole_step(where: str, replay: Replay, step: int, *settings: float) -> Case:
    arguments = replay.training.ratings.to_matrix(), *_factors(replay, Moment(step)), *settings
    return Case(where, arguments, dict(zip("PQ", _factors(replay, Moment(step + 1)), strict=True)), rows=(USERS, ITEMS))


def _als_iteration() -> Iterator[Case]:
    replay = Replay(MF(reg=REG, steps=3), RATINGS)
    return (_whole_step(say("iteration {step}", step=step + 1), replay, step, REG) for step in range(3))


def _sgd_update() -> Iterator[Case]:
    replay = Replay(MF("sgd", reg=REG, learning_rate=RATE, steps=3), RATINGS)
    for done in range(1, len(RATINGS) + 1):
        update: Any = replay.last_update(replay.move(Moment(2), done))
        u, i, before, after = update.row, update.column, update.before, update.after
        arguments = before.P[u], before.Q[i], update.rating, RATE, REG * update.user_share, REG * update.item_share
        where = say("the rating of {item} by {user}", user=USERS[u], item=ITEMS[i])
        yield Case(where, arguments, {"p": after.P[u], "q": after.Q[i]}, _values(e=update.error))


def _sgd_epoch() -> Iterator[Case]:
    """An epoch hides its single updates, so the matrix grows by a rating at a time."""
    cells = list(zip(RATINGS.rows.tolist(), RATINGS.columns.tolist(), strict=True))
    for count, (u, i) in enumerate(cells, 1):
        replay = Replay(MF("sgd", reg=REG, learning_rate=RATE, steps=1), RATINGS.without(cells[count:]))
        where = say(
            "an R that ends with rating {count}, of {item} by {user}", count=count, user=USERS[u], item=ITEMS[i]
        )
        yield _whole_step(where, replay, 0, RATE, REG)


TASKS: dict[str, Callable[[], Iterator[Case]]] = {
    "baseline": _baseline,
    "pearson": _pearson,
    "peers": _peers,
    "predict": _predict,
    "objective": _objective,
    "solve_user": _solve_user,
    "als_iteration": _als_iteration,
    "sgd_update": _sgd_update,
    "sgd_epoch": _sgd_epoch,
}
