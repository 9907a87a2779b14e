"""What every exercise is made of. A topic supplies the engine's answers, and inherits the rest."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from cfcore import Ratings
from cfcore.arrays import Matrix, Vector
from cfcore.messages import joined, listing, say
from cfui.lesson.lesson import Cell
from cfui.numbers import short
from cfui.practice.pencil import DECIMALS, Pencil
from cfui.practice.roaming import Care, RoamingPencil, Written
from cfui.practice.slips import Slip
from cfui.worked.steps import Step, Table

MARGIN = 0.009  # room for rounding the answer itself, short of a whole 0.01
# A route is too coarse if it comes this near to a slip, or moves the last answer this far.
SLIP_GAP = 0.0300003
COARSE = 0.1000003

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
    coarse: dict[Slip, Matrix] = field(default_factory=dict)  # the answers by routes that the exercise warns against

    def widened(self, ways: Matrix) -> "Part":
        """With these answers accepted too."""
        ways = np.vstack([self.right, ways])
        low, high = np.minimum(self.low, ways.min(axis=0) - MARGIN), np.maximum(self.high, ways.max(axis=0) + MARGIN)
        return replace(self, low=low, high=high)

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
    needs: ClassVar[str]  # a sentence on what a matrix must have for this topic
    fragile: ClassVar[Slip | None] = None  # what it is to round the numbers that `by_hand` marks as fragile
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

    @property
    def who(self) -> dict[str, str]:
        """The same, as the values of a message."""
        return {"user": self.names[0], "item": self.names[1]}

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
        """The steps that build on another or in which rounding can build up, done again with rounding."""
        return {}

    def is_tidy(self) -> bool:
        """A quick test of a drawn matrix, before its slips are computed."""
        return True

    @cached_property
    def slips(self) -> dict[Slip, Answers]:
        with np.errstate(all="ignore"):  # a slip may divide by 0
            return self.slipped()

    def ways(self, pencil: Pencil) -> dict[str, Matrix]:
        """For each step, a row for each way of rounding that leaves it defined."""
        with np.errstate(all="ignore"):  # rounding may divide by 0 too
            answers = {**self.answers, **self.by_hand(pencil)}
        ways = {ask.key: np.atleast_2d(np.asarray(answers[ask.key], dtype=np.float64)) for ask in self.asks()}
        return {step: rows[np.isfinite(rows).all(axis=1)] for step, rows in ways.items()}

    @cached_property
    def direct_parts(self) -> list[Part]:
        """The steps by the direct route alone. These decide whether a matrix makes an exercise."""
        ways, rights = self.ways(Pencil()), [(ask, _vector(self.answers[ask.key])) for ask in self.asks()]
        return [Part(ask, right, right, right, self.slips_in(ask)).widened(ways[ask.key]) for ask, right in rights]

    @cached_property
    def _allowance(self) -> tuple[Care, list[Part]]:
        """The least care at which no route can be taken for a slip, and the steps with all those routes accepted."""
        # Each degree of care, and what it is to take no more than that when more is needed.
        degrees = [(Care(), self.fragile)] if self.fragile else []
        degrees.append((Care(rounds_fragile=False), Slip.ROUNDED_EARLY))
        parts = self.direct_parts
        for care, slip in degrees:
            ways = self.ways(RoamingPencil(care))
            wider = [part.widened(ways[part.ask.key]) for part in parts]
            if _stays_clear(parts, wider):
                return care, wider
            parts = [replace(part, coarse=part.coarse | {slip: _distinct(ways[part.ask.key])}) for part in parts]
        ways = self.ways(RoamingPencil(care := Care(DECIMALS + 1, rounds_fragile=False)))
        return care, [part.widened(ways[part.ask.key]) for part in parts]

    @property
    def parts(self) -> list[Part]:
        return self._allowance[1]

    def rounding(self) -> str:
        """What may be rounded, to be read before the work begins."""
        warnings = self.parts[-1].coarse
        give = say("Give {decimals} decimals.", decimals=DECIMALS)
        leave = say("You may round to {decimals} decimals along the way.", decimals=DECIMALS)
        return joined([give, "" if Slip.ROUNDED_EARLY in warnings else leave, *(slip.advice for slip in warnings)])

    def going_on(self, written: Mapping[str, Written], step: str) -> Matrix:
        """What a step comes to for someone who goes on correctly from these earlier answers."""
        return self.ways(RoamingPencil(self._allowance[0], written))[step]

    def slips_in(self, ask: Ask) -> dict[Slip, Vector]:
        """The slips that change this step, and leave it defined."""
        right = _vector(self.answers[ask.key])
        slips = {slip: _vector(answers[ask.key]) for slip, answers in self.slips.items() if ask.key in answers}
        return {slip: values for slip, values in slips.items() if 1e-7 < distance(values, right) < np.inf}


def _stays_clear(direct: list[Part], wider: list[Part]) -> bool:
    return wider[-1].reach < max(COARSE, 1.5 * direct[-1].reach) and all(
        wide.miss(values) > SLIP_GAP
        for part, wide in zip(direct, wider, strict=True)
        for values in part.slips.values()
        if part.miss(values) > 2 * SLIP_GAP  # on the learner's own matrix, a slip may be too close to start with
    )


def _distinct(ways: Matrix) -> Matrix:
    """A few rows in place of thousands, since exercises stay in memory."""
    ways = ways.round(DECIMALS + 1)
    return ways[np.unique(ways @ np.pi ** np.arange(ways.shape[1]), return_index=True)[1]]


def distance(first: Vector, second: Vector) -> float:
    return float(np.abs(first - second).max())


def _vector(values: ArrayLike) -> Vector:
    return np.atleast_1d(np.asarray(values, dtype=np.float64))
