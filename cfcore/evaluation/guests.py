"""What a caller brings to an evaluation: a predictor of their own, or a test set."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cfcore.arrays import UNKNOWN, Positions, Vector
from cfcore.errors import RatingsError, SettingError
from cfcore.messages import say
from cfcore.model import Estimates, Explanation, Learner, Model, require_ratings
from cfcore.names import positions_of
from cfcore.ratings import Ratings


def fitted(spec: Learner, training: Ratings, widened: Ratings) -> Model[Explanation]:
    """A model that answers by the positions of `widened`: the training part, with any new names of the test part."""
    model = _unused(spec).fit(training)
    if isinstance(model, Model):
        return model if widened is training else _Widened(model, widened)
    if not callable(getattr(model, "predict", None)):
        raise SettingError(
            say(
                "fit must return something with predict(users, items), not {kind}. Does it end with “return self”?",
                kind=type(model).__name__,
            )
        )
    return _ByName(model, widened)


def _unused(spec: Learner) -> Learner:
    """One that learns in place could carry a fold's ratings into the next, which tests on them. So it is copied."""
    try:
        return copy.deepcopy(spec) if hasattr(spec, "predict") else spec
    except TypeError:  # a module, or something that holds one
        return spec


class _Guest(Model[Explanation]):
    def __init__(self, model: Any, ratings: Ratings) -> None:
        super().__init__(ratings)
        self.model = model

    def explain_cell(self, row: int, column: int) -> Explanation:
        value = self.estimate(np.array([row]), np.array([column])).values[0]
        return Explanation(terms={"what": float(value)}, fallback=None)


class _Widened(_Guest):
    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        users, items = self.model.ratings.shape
        return self.model.estimate(np.where(rows < users, rows, UNKNOWN), np.where(columns < items, columns, UNKNOWN))


class _ByName(_Guest):
    def estimate(self, rows: Positions, columns: Positions) -> Estimates:
        users = [self.ratings.users[row] for row in rows.tolist()]
        items = [self.ratings.items[column] for column in columns.tolist()]
        values = _one_each(self.model.predict(users, items), len(rows))
        for n in np.flatnonzero(~np.isfinite(values))[:1]:
            raise SettingError(
                say(
                    "predict gave {value} for “{user}” and “{item}”. Where it has nothing to go on, "
                    "it must still give a number, such as ratings.mean.",
                    value=values[n],
                    user=users[n],
                    item=items[n],
                )
            )
        return Estimates(values, np.zeros(len(rows), dtype=bool))


def _one_each(answer: Any, count: int) -> Vector:
    try:
        values = np.ma.filled(np.ma.asarray(answer, dtype=np.float64), np.nan)
    except (TypeError, ValueError):
        values = None
    if values is None or answer is None:
        raise SettingError(say("predict must return a list or array of numbers, not {value}.", value=repr(answer)[:60]))
    if values.size != count or values.squeeze().ndim > 1:
        raise SettingError(
            say(
                "predict must return one number for each of the {count:,} pairs, but its result has the shape {shape}.",
                count=count,
                shape=str(values.shape),
            )
        )
    return np.asarray(values).ravel()


def aligned(training: Ratings, test: Ratings | pd.DataFrame) -> tuple[Ratings, Ratings]:
    """Both with the same users and items: those of the training part, then the new ones."""
    require_ratings(training)
    test = Ratings.from_frame(test, training.scale) if isinstance(test, pd.DataFrame) else test
    if not isinstance(test, Ratings) or not len(test):
        raise RatingsError(say("test must be cfcore.Ratings or a DataFrame, with at least one rating."))
    if training.user_index.keys().isdisjoint(test.users) and training.item_index.keys().isdisjoint(test.items):
        raise RatingsError(
            say(
                "The test set shares no user and no item with the ratings: its users have names such as "
                "“{test_name}”, and theirs such as “{name}”.",
                test_name=test.users[0],
                name=training.users[0],
            )
        )
    users, items = tuple(dict.fromkeys(training.users + test.users)), tuple(dict.fromkeys(training.items + test.items))
    widened = replace(training, users=users, items=items)
    rows = positions_of(test.users, widened.user_index)[test.rows]
    columns = positions_of(test.items, widened.item_index)[test.columns]
    if len(seen := np.flatnonzero(widened.is_rated(rows, columns))):
        raise RatingsError(
            say(
                "Test ratings that the method would also learn from: {count:,}, such as that by “{user}” for “{item}”. "
                "Take them out of the ratings. For the error on those, use training_error=True.",
                count=len(seen),
                user=users[rows[seen[0]]],
                item=items[columns[seen[0]]],
            )
        )
    return widened, replace(Ratings.from_cells(users, items, rows, columns, test.values), scale=training.scale)
