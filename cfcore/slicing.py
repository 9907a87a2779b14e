"""A small corner of a large data set, to look at cell by cell."""

from collections.abc import Sequence

import numpy as np

from cfcore.ratings import Ratings


def busy_slice(ratings: Ratings, users: int, items: int) -> Ratings:
    """The most rated items, and a spread of the users who rated many of them, so that some blanks remain."""
    columns = np.argsort(-ratings.item_counts, kind="stable")[:items]
    counts = np.bincount(ratings.rows[np.isin(ratings.columns, columns)], minlength=len(ratings.users))
    ranked = np.argsort(-counts, kind="stable")[: max((2 * counts >= len(columns)).sum(), users)]
    rows = np.sort(ranked[np.linspace(0, len(ranked) - 1, min(users, len(ranked))).round().astype(int)])

    new_row, new_column = np.full(len(ratings.users), -1), np.full(len(ratings.items), -1)
    new_row[rows], new_column[columns] = np.arange(len(rows)), np.arange(len(columns))
    kept = ratings.subset((new_row[ratings.rows] >= 0) & (new_column[ratings.columns] >= 0))
    names = [ratings.users[row] for row in rows], [ratings.items[column] for column in columns]
    return Ratings.from_cells(*names, new_row[kept.rows], new_column[kept.columns], kept.values, ratings.scale)


def cut(ratings: Ratings, rows: Sequence[int], columns: Sequence[int]) -> Ratings:
    """These rows and columns, in this order."""
    users, items = [ratings.users[u] for u in rows], [ratings.items[i] for i in columns]
    return Ratings.from_matrix(ratings.to_matrix()[np.ix_(rows, columns)], users, items, ratings.scale, None)
