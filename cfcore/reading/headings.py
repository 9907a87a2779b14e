"""A matrix may rate a film that is named like a heading, such as "Stars" or "Score"."""

from dataclasses import replace

import numpy as np

from cfcore.arrays import Matrix, Vector
from cfcore.reading.cells import holds_numbers, kinds_of, numbers_in
from cfcore.reading.table import Table
from cfcore.scale import guess_scale


def with_plain_headings(table: Table) -> Table:
    """Such a name gets the apostrophe that an export would give it, if its column is like the other items'."""
    if not (called := table.having("rating")):
        return table
    ordinary = table.body[:, [n for n, role in enumerate(table.roles) if role in (None, "item") and table.header[n]]]
    rest = numbers_in(ordinary[:, holds_numbers(kinds_of(ordinary))])
    items = {column for column in called if rest.size and _is_one_more(numbers_in(table.body[:, column]), rest)}
    return replace(table, header=tuple(f"'{text}" if n in items else text for n, text in enumerate(table.header)))


def _is_one_more(column: Vector, rest: Matrix) -> bool:
    """Whether a column is on the scale of the rest, in their steps, and not their mean."""
    values, others = column[~np.isnan(column)], rest[~np.isnan(rest)]
    if not len(values) or values.max() > guess_scale(others)[1] or ((values % 0.5).any() and not (others % 0.5).any()):
        return False
    means = np.ma.masked_invalid(rest).mean(axis=1).filled(np.nan)
    return not (np.allclose(means, column, atol=0.051, equal_nan=True) and rest.shape[1] > 1 and len(values) > 1)
