"""From the tables that Python has (lists, arrays, sparse matrices, DataFrames) to numbers and names."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cfcore.arrays import Matrix, Positions, Vector
from cfcore.errors import RatingsError
from cfcore.messages import listing, say
from cfcore.names import as_names, encode, name_of, numbered
from cfcore.words import role_of


class Entries(NamedTuple):
    """The cells that are not blank. Some may hold a marker for "not rated"."""

    users: tuple[str, ...]
    items: tuple[str, ...]
    rows: Positions
    columns: Positions
    values: Vector
    dense: Matrix | None = None  # the same numbers, if they came with a place for every cell
    is_sparse: bool = False
    notes: tuple[str, ...] = ()


def matrix_entries(matrix: Any, users: Iterable[object] | None, items: Iterable[object] | None) -> Entries:
    if hasattr(matrix, "tocoo") and matrix.ndim == 2:  # SciPy's, which is too slow to import just to ask
        stored = matrix.tocoo()
        rated = ~np.isnan(values := stored.data.astype(np.float64))
        names = _names(stored.shape, users, items)
        return Entries(*names, stored.row[rated], stored.col[rated], values[rated], is_sparse=True)
    notes: tuple[str, ...] = ()
    if isinstance(matrix, pd.DataFrame):
        down, across = _labels(matrix.index), _labels(matrix.columns)
        if users is None and items is None and (_role(down.name), _role(across.name)) == ("item", "user"):
            notes = (say("The rows are named “{label}”, so they were taken for the items.", label=str(down.name)),)
            matrix, down, across = matrix.T, across, down
        users, items = down if users is None else users, across if items is None else items
    dense = _numbers(matrix)
    rows, columns = np.nonzero(~np.isnan(dense))
    return Entries(*_names(dense.shape, users, items), rows, columns, dense[rows, columns], dense, notes=notes)


def _labels(axis: pd.Index) -> pd.Index:
    """A pivot of `values=["rating"]` puts that word above every item's name."""
    while axis.nlevels > 1 and axis.get_level_values(0).nunique() == 1:
        axis = axis.droplevel(0)
    return axis


def _role(label: Hashable) -> str | None:
    return role_of(label) if isinstance(label, str) else None


def _numbers(matrix: Any) -> Matrix:
    if isinstance(matrix, pd.DataFrame):
        for position in np.flatnonzero([not pd.api.types.is_numeric_dtype(kind) for kind in matrix.dtypes]):
            _check_column(matrix.iloc[:, position])
    if isinstance(matrix, list | tuple) and any(map(np.ma.isMaskedArray, matrix)):
        matrix = [np.ma.asarray(row).tolist() for row in matrix]  # a masked cell becomes None
    if np.ma.isMaskedArray(matrix):
        matrix = np.where(np.ma.getmaskarray(matrix), np.nan, matrix.data)
    try:
        try:
            dense = np.array(matrix, dtype=np.float64)
        except TypeError:  # pandas' own blank, NA, is no float
            cells = np.array(matrix, dtype=object)
            dense = np.where(pd.isna(cells), np.nan, cells).astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise RatingsError(
            say("The matrix must be rows of numbers, all of one length: {detail}", detail=str(error))
        ) from None
    if dense.ndim != 2:
        raise RatingsError(say("The matrix must be a list of rows, such as [[5, -1, 3], [4, 2, -1]]."))
    return dense


def _check_column(column: pd.Series) -> None:
    for value in column[np.isnan(_floats(column)) & column.notna().to_numpy()].iloc[:1]:
        raise RatingsError(
            say(
                "The column “{column}” holds “{value}”, which is not a number. If it names the users, use "
                "set_index. If the frame has a rating a row, use Ratings.from_frame.",
                column=str(column.name),
                value=str(value)[:60],
            )
        )


def _floats(column: pd.Series) -> Vector:
    """With NaN for whatever is no number, as a date is not."""
    column = column if pd.api.types.is_numeric_dtype(column) else pd.to_numeric(column.astype(object), errors="coerce")
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def _names(shape: tuple[int, ...], users: Any, items: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    def named(names: Any) -> tuple[str, ...]:
        return tuple(map(name_of, names if isinstance(names, str) else as_names(names)))

    users = numbered("User", shape[0]) if users is None else named(users)
    items = numbered("Item", shape[1]) if items is None else named(items)
    if (len(users), len(items)) != shape:
        raise RatingsError(
            say(
                "The matrix has {rows} rows and {columns} columns, but there are names for {users} users and "
                "{items} items.",
                rows=shape[0],
                columns=shape[1],
                users=len(users),
                items=len(items),
            )
        )
    return users, items


def frame_entries(frame: Any, labels: dict[str, Hashable]) -> Entries:
    """`labels` has the column of the user, the item and the rating, or None for one that is to be found."""
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise RatingsError(say("from_frame takes a pandas DataFrame, not {kind}.", kind=type(frame).__name__))
    frame = pd.DataFrame(frame)
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)  # as after groupby or set_index
    user, item, rating = (_column(frame, role, label) for role, label in labels.items())
    for column in user, item:
        for row in frame.index[column.isna()][:1]:
            raise RatingsError(say("Row {row} of the frame has no {column}.", row=row, column=str(column.name)))
    rated = ~np.isnan(values := _floats(rating))
    for n in np.flatnonzero(~rated & rating.notna().to_numpy())[:1]:
        raise RatingsError(
            say(
                "The rating “{rating}” by “{user}” for “{item}” is not a number.",
                rating=rating.iloc[n],
                user=user.iloc[n],
                item=item.iloc[n],
            )
        )
    (rows, users), (columns, items) = _number_names(user), _number_names(item)
    return Entries(users, items, rows[rated], columns[rated], values[rated])


def _column(frame: pd.DataFrame, role: str, label: Hashable) -> pd.Series:
    labels = list(frame.columns)
    found = [each for each in labels if each == (role if label is None else label)]
    if label is None and not found:
        found = [each for each in labels if _role(each) == role]
        found = found or [each for each in labels if (role, _role(each)) == ("user", "name")]
        found = [each for each in found if each.lower().endswith("id")] or found  # two films may share a title
    if not found:
        raise RatingsError(
            say(
                "The frame needs the columns user, item and rating, but has no “{column}”. Its columns are {columns}. "
                "Say which it is with {argument}=…, or for a users × items table, use Ratings.from_matrix.",
                column=role if label is None else str(label),
                columns=listing([str(each) for each in labels], 12),
                argument=role,
            )
        )
    if len(found) > 1:
        raise RatingsError(
            say(
                "More than one column could be “{argument}”: {columns}. Keep one, or choose with {argument}=…",
                argument=role,
                columns=listing([str(each) for each in found]),
            )
        )
    return frame[found[0]]


def _number_names(column: pd.Series) -> tuple[Positions, tuple[str, ...]]:
    codes, names = encode(column)
    merged, names = encode(names)  # 1 and "1" differ as values, but are one name
    return merged[codes], tuple(names)
