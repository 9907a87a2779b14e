"""From the names that a caller asks about to positions. A new name is UNKNOWN; a slip that looks like one is told."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from cfcore.arrays import UNKNOWN, Positions
from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.names import as_names, name_of, positions_of
from cfcore.ratings import Ratings

MANY_PAIRS = 20  # with fewer, new ids can look swapped by chance

_SWAPPED = say("The users look like items and the items like users. Give the users first.")


def cells_of(ratings: Ratings, users: Any, items: Any) -> tuple[Positions, Positions]:
    users, items = as_names(users), as_names(items)
    if len(users) != len(items):
        raise RatingsError(
            say(
                "predict takes one item for each user, not {users} users and {items} items.",
                users=len(users),
                items=len(items),
            )
        )
    rows, columns = positions_of(users, ratings.user_index), positions_of(items, ratings.item_index)
    if len(rows) and (known := _known_share(rows, columns)) < 0.75:
        swapped = _known_share(positions_of(items, ratings.user_index), positions_of(users, ratings.item_index))
        # One number is often both a user's id and an item's, so with ids a swap is never certain.
        if swapped and max(rows.max(), columns.max()) == UNKNOWN and not (_are_ids(users) and _are_ids(items)):
            raise RatingsError(_SWAPPED)
        if swapped > known + 0.25 and len(rows) >= MANY_PAIRS:
            warnings.warn(_SWAPPED, stacklevel=3)
        _check_numbers(users, rows, ratings.user_index)
        _check_numbers(items, columns, ratings.item_index)
    return rows, columns


def rows_of(ratings: Ratings, users: Any) -> Positions:
    users = as_names(users)
    rows = positions_of(users, ratings.user_index)
    if len(rows) and rows.max() == UNKNOWN:
        if not _are_ids(users) and positions_of(users, ratings.item_index).min() != UNKNOWN:
            raise RatingsError(say("“{name}” is an item, but a user is needed here.", name=name_of(next(iter(users)))))
        _check_numbers(users, rows, ratings.user_index)
    return rows


def _known_share(rows: Positions, columns: Positions) -> float:
    return float(np.mean((rows != UNKNOWN) & (columns != UNKNOWN)))


def _are_ids(names: Any) -> bool:
    return all(name_of(name).isdecimal() for name in names)


def _check_numbers(names: Any, positions: Positions, index: Mapping[str, int]) -> None:
    """Row numbers or ids, where the data have none but names."""
    if positions.max() != UNKNOWN or not _are_ids(names) or any(name.isdecimal() for name in index):
        return
    number, example = name_of(next(iter(names))), next(iter(index))
    cause = say(
        "Nothing here is named {number}. Ask by a name such as “{example}”, from ratings.users or ratings.items.",
        number=number,
        example=example,
    )
    if number == "0" or f"User {number}" in index or f"Item {number}" in index:
        raise RatingsError(cause)
    warnings.warn(cause, stacklevel=4)  # it may yet be a newcomer
