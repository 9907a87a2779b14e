"""Users and items are known by name, and a name is text."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from cfcore.arrays import UNKNOWN, Positions
from cfcore.errors import RatingsError
from cfcore.messages import say


def name_of(value: object) -> str:
    """1, 1.0 and "1" are the same name; "007" is not "7"."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def numbered(kind: str, count: int) -> tuple[str, ...]:
    """Names for the unnamed: "User 1", "User 2", ..."""
    return tuple(f"{kind} {number}" for number in range(1, count + 1))


def distinct(names: Iterable[str]) -> tuple[tuple[str, ...], list[str]]:
    """Tell apart namesakes, as "Sam" and "Sam (2)". Returns the names, and a note on each change."""
    given = list(names)
    taken = set(given)
    copies: dict[str, int] = {}
    notes: list[str] = []
    for position, name in enumerate(given):
        copies[name] = copies.get(name, 0) + 1
        if copies[name] > 1:
            while f"{name} ({copies[name]})" in taken:
                copies[name] += 1
            given[position] = f"{name} ({copies[name]})"
            taken.add(given[position])
            notes.append(
                say(
                    "The name “{name}” occurs more than once, so one of them is now “{new_name}”.",
                    name=name,
                    new_name=given[position],
                )
            )
    return tuple(given), notes


def shortened(names: Iterable[str], most: int) -> tuple[str, ...]:
    """Cut the names that are longer than `most` characters. They stay distinct."""
    room = most - len("… (9999999)")
    return distinct(name if len(name) <= most else f"{name[:room]}…" for name in names)[0]


def as_names(names: Any) -> Any:
    """A flat array of names, from a list, a Series, or a table of one column."""
    if not pd.api.types.is_list_like(names):
        raise RatingsError(
            say("Expected a sequence of names, such as [{value}], but got the single value {value}.", value=repr(names))
        )
    if isinstance(names, set | frozenset) and len(names) > 1:
        raise RatingsError(say("A set of names has no order. Give them as a list."))
    if isinstance(names, Mapping) and names:
        raise RatingsError(say("Expected a sequence of names, but got a dict. Give its keys or its values as a list."))
    if not isinstance(names, pd.Series | pd.Index):
        names = np.asarray(names) if hasattr(names, "__array__") else np.fromiter(names, dtype=object)
    if sum(length > 1 for length in names.shape) > 1 or (names.ndim > 1 and len(names) < names.size):
        raise RatingsError(
            say("Expected one column of names, but got a table of the shape {shape}.", shape=str(names.shape))
        )
    names = names.ravel() if names.ndim > 1 else names
    if names.dtype == object and pd.api.types.infer_dtype(names) in ("mixed", "mixed-integer", "unknown-array"):
        return np.fromiter(map(_unwrapped, names), dtype=object)
    return names


def one_name(name: Any) -> str:
    """The name in 11, or in [11]."""
    return name_of(_unwrapped(name))


def _unwrapped(name: Any) -> Any:
    if not pd.api.types.is_list_like(name) or (isinstance(name, tuple) and len(name) > 1):  # a key of several parts
        return name
    names = as_names(name)
    if len(names) != 1:
        raise RatingsError(
            say(
                "Expected one name, but got a list of {count:,}. For many, use predict or recommend_all.",
                count=len(names),
            )
        )
    return next(iter(names))


def encode(names: Any) -> tuple[Positions, list[str]]:
    """Number a sequence of names by first appearance. Returns each entry's number, and the different names."""
    if not isinstance(names, np.ndarray | pd.Series | pd.Index):
        names = np.fromiter(names, dtype=object)
    codes, uniques = pd.factorize(names, use_na_sentinel=False)
    if uniques.dtype.kind in "iu":  # the usual ids
        return codes, [f"{number}" for number in uniques.tolist()]
    return codes, [name if type(name) is str else name_of(name) for name in uniques.tolist()]


def positions_of(names: Any, index: Mapping[str, int]) -> Positions:
    """Where each name stands in `index`, or UNKNOWN."""
    codes, uniques = encode(names)  # a test set repeats its names, so look each up only once
    return np.fromiter(map(index.get, uniques, repeat(UNKNOWN)), np.int32, len(uniques))[codes]
