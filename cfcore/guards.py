"""The reader's doubts, put to a Python caller. Each error says which argument settles it."""

from collections.abc import Sequence
from numbers import Real
from typing import Literal

import numpy as np

from cfcore import plausibility
from cfcore.arrays import Matrix
from cfcore.errors import RatingsError
from cfcore.messages import joined, listing, say
from cfcore.scale import checked_scale, guess_scale
from cfcore.tables import Entries
from cfcore.words import role_of

Missing = float | Literal["auto"] | None

_AS_THEY_ARE = say("To take every number for a rating, pass missing=None.")


def ratings_among(entries: Entries, scale: Sequence[float] | None, missing: Missing, has_labels: bool) -> Entries:
    """The entries that are ratings. With `missing=None` that is all of them, and nothing is doubted."""
    if missing is None:
        return entries
    if isinstance(missing, Real):
        entries = _without(entries, float(missing))
    elif isinstance(missing, str) and missing == "auto":
        entries = _without_minus_one(entries, scale)
    else:
        raise RatingsError(say("missing must be one number, or None, not {value}.", value=repr(missing)))
    if not len(entries.values) or np.isinf(entries.values).any():
        return entries  # `from_cells` says where infinity stands
    if has_labels and entries.dense is not None:
        _check_labels(entries, entries.dense)
    if scale is None:
        if entries.dense is not None:
            _check_lines(entries, entries.dense)
        if (stray := plausibility.far_off(entries.values)) is not None:
            raise _question(say("{number:.10g} is far from the other ratings.", number=stray), entries, stray)
    if missing == "auto" and (entries.values == 0).any():
        _check_zeros(entries, scale)
    return entries


def _without(entries: Entries, marker: float) -> Entries:
    keep = entries.values != marker
    dense = None if entries.dense is None else np.where(entries.dense == marker, np.nan, entries.dense)
    return entries._replace(
        rows=entries.rows[keep], columns=entries.columns[keep], values=entries.values[keep], dense=dense
    )


def _without_minus_one(entries: Entries, scale: Sequence[float] | None) -> Entries:
    if not (count := (entries.values == -1).sum()):
        return entries
    is_matrix = entries.dense is not None
    is_blank = plausibility.minus_one_is_blank(
        entries.values if entries.dense is None else entries.dense, scale, is_matrix=is_matrix
    )
    if is_blank is None:
        raise _question(say("The only values are 1 and −1, so −1 may be a thumb down."), entries, -1)
    if not is_blank:
        return entries
    rated = _without(entries, -1)
    if is_matrix and (scale is not None or (rated.values != 1).any()):  # the usual way to type a blank needs no note
        return rated
    note = say("Read {marker:g} as “not rated” in {count:,} cell(s).", marker=-1, count=count)
    return rated._replace(notes=(*rated.notes, note))


def _check_zeros(entries: Entries, scale: Sequence[float] | None) -> None:
    if scale is not None:
        low, high = checked_scale(scale)
        if low > 0:
            cause = say("The rating 0 is outside the scale {low:.10g} to {high:.10g}.", low=low, high=high)
            raise _question(cause, entries, 0)
    elif entries.is_sparse:
        raise _question(say("The sparse matrix stores zeros, beside the cells that it leaves out."), entries, 0)
    # A pivot with one row or one column has no blank to fill.
    elif entries.dense is not None and min(entries.dense.shape) > 1 and plausibility.zeros_may_be_blanks(entries.dense):
        raise _question(say("The matrix has zeros but no blank, as after fillna(0)."), entries, 0)


def _question(cause: str, entries: Entries, value: float) -> RatingsError:
    first, (low, high) = (entries.values == value).argmax(), guess_scale(entries.values)
    advice = say(
        "It is first given by “{user}” for “{item}”. If {number:.10g} means “not rated”, pass missing={number:.10g}. "
        "If it is a rating, pass the scale, such as scale=({low:.10g}, {high:.10g}).",
        user=entries.users[entries.rows[first]],
        item=entries.items[entries.columns[first]],
        number=value,
        low=low,
        high=high,
    )
    return RatingsError(joined([cause, advice]))


def _check_lines(entries: Entries, dense: Matrix) -> None:
    """Whole columns or rows whose numbers are unlike the rest."""
    columns = _of(entries.items, plausibility.id_columns(dense))
    if columns:
        cause = say("These columns look like ids: {names}. Drop them, or use set_index.", names=listing(columns))
    elif columns := _of(entries.items, plausibility.off_scale_columns(dense)):
        cause = say("These columns are on another scale than the rest: {names}. Drop them.", names=listing(columns))
    elif rows := _of(entries.users, plausibility.off_scale_columns(dense.T)):
        cause = say("These rows are on another scale than the rest: {names}. Drop them.", names=listing(rows))
    else:
        return
    one_a_row = say("If each row is one rating, use Ratings.from_frame.") if len(entries.items) in (3, 4) else ""
    raise RatingsError(joined([cause, one_a_row, say("If they are ratings, pass the scale.")]))


def _of(names: Sequence[str], marked: Matrix) -> list[str]:
    return [names[n] for n in np.flatnonzero(marked).tolist()]


def _check_labels(entries: Entries, dense: Matrix) -> None:
    """A film may be called "Time" or "The Reader", but only a detail or a summary is filled in for everybody."""
    roles = {n: role_of(entries.items[n]) for n in np.flatnonzero(~np.isnan(dense).any(axis=0))}
    if {"user", "item"} <= set(roles.values()) and len(entries.items) < 10:
        cause = say("The frame has a column of users and one of items. For a rating a row, use Ratings.from_frame.")
    elif ids := [entries.items[n] for n, role in roles.items() if _is_id(entries.items[n], role)]:
        cause = say("These columns look like ids: {names}. Drop them, or use set_index.", names=listing(ids))
    elif names := [
        *(entries.items[n] for n, role in roles.items() if role in ("summary", "aside")),
        *(name for name in entries.users[-3:] if role_of(name) == "summary"),
        *(["All"] if entries.users[-1] == entries.items[-1] == "All" else []),  # from pivot_table(margins=True)
    ]:
        cause = say("By their names, these rows or columns hold no ratings: {names}. Drop them.", names=listing(names))
    else:
        return
    raise RatingsError(joined([cause, _AS_THEY_ARE]))


def _is_id(label: str, role: str | None) -> bool:
    return role in ("user", "index") or (role == "item" and label.lower().endswith("id"))
