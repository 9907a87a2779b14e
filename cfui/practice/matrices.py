"""Small matrices for exercises: drawn at random, or cut from a larger one.

Only RandomState is used, since NumPy promises that its draws never change. Changing what is drawn here, or the order
of the draws, changes every worksheet that has been handed out.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import RandomState

from cfcore import Ratings
from cfcore.arrays import Matrix
from cfcore.slicing import cut
from cfui.lesson.lesson import Cell

USERS = ("Ana", "Ben", "Chloe", "Dev", "Eunji", "Femi")
ITEMS = ("Alien", "Brave", "Coco", "Dune", "Elf", "Fargo")
SCALE = 1, 5


def seeded(*seed: str | int) -> RandomState:
    """The same seed gives the same draws on every machine."""
    digest = hashlib.sha256(json.dumps(seed).encode()).digest()
    return RandomState(np.frombuffer(digest, dtype="<u4"))


def stars(random: RandomState, users: int, items: int) -> Matrix:
    return random.randint(SCALE[0], SCALE[1] + 1, (users, items)).astype(np.float64)


def tastes(random: RandomState, signs: Sequence[int], items: int) -> Matrix:
    """Rows that roughly follow one taste (+1) or its opposite (−1)."""
    taste = random.permutation([-2, -1, 1, 2, 0, 0][:items])
    return np.clip(3.0 + np.outer(signs, taste) + random.randint(-1, 2, (len(signs), items)), *SCALE)


def shuffled(random: RandomState, matrix: Matrix, blanks: Iterable[Cell]) -> tuple[Ratings, list[int], list[int]]:
    """Blank some cells, then hide the pattern. Also returns where each row and each column went."""
    for cell in blanks:
        matrix[cell] = np.nan
    rows, columns = (random.permutation(count) for count in matrix.shape)
    mixed = np.empty_like(matrix)
    mixed[np.ix_(rows, columns)] = matrix
    return named(mixed), rows.tolist(), columns.tolist()


def with_target(random: RandomState, matrix: Matrix, blanks: Iterable[Cell]) -> tuple[Ratings, Cell]:
    """The shuffled ratings, and where the top left cell went."""
    ratings, rows, columns = shuffled(random, matrix, blanks)
    return ratings, (rows[0], columns[0])


def named(matrix: Matrix) -> Ratings:
    return Ratings.from_matrix(matrix, USERS[: len(matrix)], ITEMS[: matrix.shape[1]], SCALE)


def excerpt(ratings: Ratings, random: RandomState, side: int) -> Ratings:
    """A corner with ratings in it: items around one user's, and the users who rated most of those."""
    rated = ~np.isnan(ratings.to_matrix())
    own = rated[ratings.rows[random.randint(len(ratings))]]
    columns = _highest(own + 1.5 * random.random_sample(len(own)), side)
    rows = _highest(rated[:, columns].sum(axis=1) + 4 * random.random_sample(len(rated)), side)
    return cut(ratings, rows, columns)


def _highest(scores: Matrix, count: int) -> list[int]:
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())
