"""What every exercise is made of. A topic supplies the engine's answers, and inherits the rest."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from cfcore import Ratings
from cfcore.arrays import Vector
from cfui.markup import listing
from cfui.numbers import short
from cfui.practice.pencil import DECIMALS, Pencil
from cfui.practice.slips import Slip
from cfui.state.lesson import Cell
from cfui.worked.steps import Step, Table

ROUNDING = f"Give {DECIMALS} decimals. You may round to {DECIMALS} decimals along the way."
MARGIN = 0.009  # room for rounding the answer itself, short of a whole 0.01

Answers = Mapping[str, ArrayLike]  # for each step, by its key: one number or several


class Unsuitable(ValueError):
    """This topic cannot be practiced on these ratings. The message says why."""


@dataclass(frozen=True)
class Ask:
    """One step of an exercise, as it is put to the learner."""

    key: str
    prompt: str
    boxes: tuple[str, ...]  # a symbol for each box. These become Markdown labels, so they hold no names.
    hint: str
    choices: tuple[str, ...] = ()  # names to pick from. The answer is then 1 or 0 for each of them.


@dataclass(frozen=True)
class Part:
    """A step with its right answer, the range that rounding explains, and the slips that change it."""

    ask: Ask
    right: Vector
    low: Vector
    high: Vector
    slips: dict[Slip, Vector]

    @property
    def reach(self) -> float:
        """How far an accepted answer can be from the right one."""
        return float(max((self.high - self.right).max(), (self.right - self.low).max()))

    def miss(self, values: Vector) -> float:
        """How far outside the accepted range the worst of these numbers is; 0 or less if all are inside."""
        return float(np.maximum(self.low - values, values - self.high).max())

    def written(self, values: Vector, decimals: int = DECIMALS) -> str:
        if self.ask.choices:
            return listing([name for name, chosen in zip(self.ask.choices, values, strict=True) if chosen], 99)
        return ", ".join(f"{box} = {short(value, decimals)}" for box, value in zip(self.ask.boxes, values, strict=True))


class Exercise(ABC):
    """One question about one cell (or, for a similarity, one pair of rows).

    The constructor runs the engine, sets `answers`, and raises Unsuitable if the question has no clear answer.
    """

    title: ClassVar[str]
    term: ClassVar[str]  # in the glossary
    convention: ClassVar[str]
    needs: ClassVar[str]  # what a matrix must have for this topic
    answers: Answers

    def __init__(self, ratings: Ratings, cell: Cell, random: RandomState) -> None:
        self.ratings, self.cell = ratings, cell
        self.remark = ""  # on where the ratings come from

    @classmethod
    @abstractmethod
    def draw(cls, random: RandomState) -> tuple[Ratings, Cell]:
        """A small matrix that is likely to make a good exercise, and the cell to ask about."""

    @classmethod
    def cells(cls, ratings: Ratings) -> list[Cell]:
        """What may be asked about in a given matrix: its blanks, unless the topic says otherwise."""
        return [(u, i) for u, i in np.argwhere(np.isnan(ratings.to_matrix())).tolist()]

    @property
    def names(self) -> tuple[str, str]:
        return self.ratings.users[self.cell[0]], self.ratings.items[self.cell[1]]

    @abstractmethod
    def question(self) -> str: ...

    @abstractmethod
    def givens(self) -> list[Table]: ...

    @abstractmethod
    def asks(self) -> list[Ask]: ...

    @abstractmethod
    def slipped(self) -> dict[Slip, Answers]:
        """The answers of someone who makes one slip and no other mistake."""

    @abstractmethod
    def solution(self) -> list[Step]: ...

    def by_hand(self, pencil: Pencil) -> Answers:
        """The steps in which rounding can build up, done again with rounding."""
        return {}

    def is_tidy(self) -> bool:
        """A quick test of a drawn matrix, before its slips are computed."""
        return True

    @cached_property
    def slips(self) -> dict[Slip, Answers]:
        with np.errstate(all="ignore"):  # a slip may divide by 0
            return self.slipped()

    @cached_property
    def parts(self) -> list[Part]:
        with np.errstate(all="ignore"):  # and so may rounding
            rounded = self.by_hand(Pencil())
        return [self._part(ask, rounded.get(ask.key, self.answers[ask.key])) for ask in self.asks()]

    def _part(self, ask: Ask, rounded: ArrayLike) -> Part:
        right = _vector(self.answers[ask.key])
        ways = np.vstack([right, _vector(rounded)])
        ways = ways[np.isfinite(ways).all(axis=1)]
        return Part(ask, right, ways.min(axis=0) - MARGIN, ways.max(axis=0) + MARGIN, self.slips_in(ask))

    def slips_in(self, ask: Ask) -> dict[Slip, Vector]:
        """The slips that change this step, and leave it defined."""
        right = _vector(self.answers[ask.key])
        slips = {slip: _vector(answers[ask.key]) for slip, answers in self.slips.items() if ask.key in answers}
        return {slip: values for slip, values in slips.items() if 1e-7 < distance(values, right) < np.inf}


def distance(first: Vector, second: Vector) -> float:
    return float(np.abs(first - second).max())


def _vector(values: ArrayLike) -> Vector:
    return np.atleast_1d(np.asarray(values, dtype=np.float64))
