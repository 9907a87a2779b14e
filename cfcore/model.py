"""What every fitted model can do. A method supplies `estimate` and `explain_cell`, and inherits the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import pandas as pd

from cfcore import checks, display
from cfcore.arrays import UNKNOWN, Mask, Positions, Vector, lookup
from cfcore.asking import cells_of, rows_of
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.names import as_names, name_of, one_name
from cfcore.ratings import Ratings
from cfcore.settings import Checked

MAX_FILL_CELLS = 10_000_000
BATCH_CELLS = 1_000_000  # that recommend_all scores at a time
LONG_SUM = 8  # an explanation's repr leaves out more terms than this


class Estimates(NamedTuple):
    values: Vector  # unclipped
    fallback: Mask  # True where the method had nothing to go on


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """`terms` add up to the prediction. Most methods have some of r̂ = μ + β_u + β_i + what."""

    terms: dict[str, float]
    fallback: str | None  # why the method had nothing to go on, if so
    names: tuple[str, str] | None = field(default=None, compare=False)  # the user and the item, if asked by name

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Explanation.__repr__  # type: ignore[method-assign]  # or `dataclass` would print every array

    @property
    def prediction(self) -> float:
        """Unclipped."""
        return sum(self.terms.values())

    def __repr__(self) -> str:
        fallback = f", fallback={self.fallback!r}" if self.fallback else ""
        return f"{type(self).__name__}({self._sum()}{fallback})"

    def _repr_html_(self) -> str:
        title = say("The prediction")
        if self.names:
            title = say("The prediction for {user} and {item}", user=self.names[0], item=self.names[1])
        total = say("Before any clipping to the scale: {sum}", sum=self._sum())
        return display.page(title, self.fallback or "", *display.working(self), total)

    def _sum(self) -> str:
        """r̂ = μ + β_u = 3 − 0.5 = 2.5"""
        if len(self.terms) > LONG_SUM:
            return f"r̂ = {display.number(self.prediction)}"
        numbers = " + ".join(map(display.number, self.terms.values())).replace("+ −", "− ")
        sides = ("r̂", " + ".join(self.terms), numbers, display.number(self.prediction))
        return " = ".join(dict.fromkeys(filter(None, sides)))


Why = TypeVar("Why", bound=Explanation, covariant=True)


class Model(ABC, Generic[Why]):
    def __init__(self, ratings: Ratings) -> None:
        self.ratings = require_ratings(ratings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(fitted to {self.ratings!r})"

    @abstractmethod
    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        """Predict cells given by position. A position may be UNKNOWN."""

    @abstractmethod
    def explain_cell(self, row: int, column: int) -> Why:
        """One prediction, with the intermediate values that led to it."""

    def predict(self, users: Iterable[object], items: Iterable[object], clip: bool = True) -> Vector:
        """One prediction for each pair of names."""
        if pd.api.types.is_list_like(clip):
            raise RatingsError(say("predict takes users and items, but no ratings. Its third argument is clip."))
        values = self.estimate(*cells_of(self.ratings, users, items)).values
        return self.clip(values) if clip else values

    def explain(self, user: object, item: object) -> Why:
        names = one_name(user), one_name(item)
        (row,), (column,) = cells_of(self.ratings, names[:1], names[1:])
        return replace(self.explain_cell(int(row), int(column)), names=names)

    def clip(self, values: Vector) -> Vector:
        return np.clip(values, *self.ratings.scale)

    def estimate_all(self) -> Estimates:
        """Every cell, rated or not, as users × items arrays."""
        shape = self.ratings.shape
        if shape[0] * shape[1] > MAX_FILL_CELLS:
            raise RatingsError(
                say(
                    "{users:,} users × {items:,} items is over the limit of {limit:,} cells (10 million). "
                    "Use predict for the cells that you need.",
                    users=shape[0],
                    items=shape[1],
                    limit=MAX_FILL_CELLS,
                )
            )
        rows, columns = np.indices(shape, dtype=np.int32).reshape(2, -1)
        values, fallback = self.estimate(rows, columns)
        return Estimates(values.reshape(shape), fallback.reshape(shape))

    def fill(self, known: Ratings | None = None) -> pd.DataFrame:
        """users × items: the ratings, or those in `known`, with clipped predictions in the blanks."""
        filled, known = self.clip(self.estimate_all().values), self.ratings if known is None else known
        filled[known.rows, known.columns] = known.values
        return pd.DataFrame(filled, index=list(self.ratings.users), columns=list(self.ratings.items), copy=False)

    def recommend(self, user: object, n: int = 10, min_support: int = 0) -> pd.DataFrame:
        """The user's n best unrated items, by unclipped score, among those with at least `min_support` ratings."""
        ((columns, (scores, _)),) = self.best_unrated(rows_of(self.ratings, [one_name(user)]), n, min_support)
        return pd.DataFrame({"item": [self.ratings.items[column] for column in columns], "score": scores})

    def recommend_all(self, users: Iterable[object] | None = None, n: int = 10, min_support: int = 0) -> pd.DataFrame:
        """`recommend` for these users, or for all: the columns user, item and score, with each user's best first."""
        names = self.ratings.users if users is None else [name_of(user) for user in as_names(users)]
        rows, batch = rows_of(self.ratings, names), max(BATCH_CELLS // len(self.ratings.items), 1)
        lists = (
            each
            for at in range(0, len(rows), batch)
            for each in self.best_unrated(rows[at : at + batch], n, min_support)
        )
        entries = [
            (user, self.ratings.items[column], score)
            for user, (columns, estimates) in zip(names, lists, strict=True)
            for column, score in zip(columns, estimates.values, strict=True)
        ]
        return pd.DataFrame(entries, columns=["user", "item", "score"])

    def best_unrated(
        self, rows: Positions, n: int, min_support: int = 0, known: Ratings | None = None
    ) -> list[tuple[Positions, Estimates]]:
        """Each user's n best items, by position. What is rated is told by `known`, or else by the model's ratings."""
        checks.whole_number("n", n, least=0)
        checks.whole_number("min_support", min_support, least=0)
        known = self.ratings if known is None else known
        supported = np.flatnonzero(known.item_counts >= min_support).astype(np.int32)
        unrated = [np.setdiff1d(supported, known.columns[known.span(row)], assume_unique=True) for row in rows]
        counts = [len(columns) for columns in unrated]
        estimates = self.estimate(np.repeat(rows, counts).astype(np.int32), np.concatenate(unrated))
        lists = []
        for columns, scores, fallback in zip(
            unrated, *(np.split(each, np.cumsum(counts)[:-1]) for each in estimates), strict=True
        ):
            best = best_first(scores)[:n]
            lists.append((columns[best], Estimates(scores[best], fallback[best])))
        return lists

    def has_no_ratings(self, rows: Positions, columns: Positions) -> Mask:
        """True for a cell whose user or item has no rating at all."""
        return (lookup(self.ratings.user_counts, rows) == 0) | (lookup(self.ratings.item_counts, columns) == 0)

    def no_ratings_reason(self, row: int, column: int) -> str | None:
        if row == UNKNOWN:
            return say("This user is not in the data.")
        if self.ratings.user_counts[row] == 0:
            return say("This user has no ratings to learn from.")
        if column == UNKNOWN:
            return say("This item is not in the data.")
        if self.ratings.item_counts[column] == 0:
            return say("This item has no ratings to learn from.")
        return None


class Spec(Protocol):
    """A method with its settings."""

    def fit(self, ratings: Ratings) -> Model[Explanation]: ...


class Learner(Protocol):
    """The least that can be evaluated: `fit` returns something with `predict(users, items)`."""

    def fit(self, ratings: Ratings, /) -> Any: ...


class Cost(NamedTuple):
    """Roughly what one fit takes, with predictions for the ratings' users."""

    operations: float
    numbers: int = 0  # that the model holds, beyond the ratings


@dataclass(frozen=True)
class MethodSpec(Checked, ABC):
    """A spec that the app can offer: it checks its settings, and declares its cost and what it can do."""

    rates: ClassVar[bool] = True  # if not, its scores only rank: they are no stars, and have no RMSE
    is_stepped: ClassVar[bool] = False  # `Replay` can show its training, update by update
    folds_in: ClassVar[bool] = False  # its model can take a new user without a new fit

    @abstractmethod
    def fit(self, ratings: Ratings) -> Model[Explanation]: ...

    @abstractmethod
    def cost(self, ratings: Ratings) -> Cost: ...


def best_first(scores: Vector) -> Positions:
    """Rank by score, compared at 12 decimals so that rounding noise breaks no tie. A tie goes to the earlier one."""
    return np.argsort(-scores.round(12), kind="stable")


def require_ratings(ratings: Ratings) -> Ratings:
    if not isinstance(ratings, Ratings):
        raise RatingsError(
            say(
                "Expected cfcore.Ratings, not {kind}. See Ratings.from_matrix and Ratings.from_frame.",
                kind=type(ratings).__name__,
            )
        )
    if not len(ratings):
        raise RatingsError(say("There are no ratings to learn from. Add at least one rating."))
    return ratings
