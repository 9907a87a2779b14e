"""One person's list, as Letterboxd, IMDb and Goodreads export it: a title a line, a rating, and details."""

import numpy as np

from cfcore.arrays import Matrix
from cfcore.messages import say
from cfcore.reading.cells import Cells
from cfcore.reading.shape import USUAL_TOP, Column, Shape
from cfcore.reading.values import AmbiguousError
from cfcore.words import is_own


def title_and_rating(shape: Shape) -> tuple[Column, Column] | None:
    """These two columns, if the table could be one person's list."""
    ratings = [column for column in shape.having("rating") if column.holds_numbers]
    ratings = [column for column in ratings if is_own(column.header)] or ratings
    names, titles = shape.having("name"), [column for column in shape.having("item") if column.holds_words]
    if len(ratings) != 1 or shape.having("user", "first name", "last name") or (names and titles):
        return None
    rating = ratings[0]
    if any(column.holds_years or column.cells[0].startswith("http") for column in shape.columns):
        titles = titles or names  # beside a year or a link, "Name" is a film's
    if not titles or titles[0].keeps_repeating or (titles[0].repeats and len(shape.columns) == 2):
        return None
    # Other columns of stars may be other people's. An export has a few too, such as "Read Count", among many details.
    rest = [column for column in shape.columns if column not in (titles[0], rating)]
    peers = sum(_is_like(rating, column) for column in rest)
    if peers and not (is_own(rating.header) and len(rest) >= 4 * peers):
        return None
    return titles[0], rating


def _is_like(rating: Column, other: Column) -> bool:
    if other.role or not other.may_be_ratings or other.is_large:
        return False
    return bool((other.numbers % 0.5 == 0).all() or (rating.numbers % 0.5).any())  # a site's average has tenths


def told_apart(titles: Cells, shape: Shape) -> Cells:
    """Two films may share a title. Their years, or else their ids, then join it."""
    years = [column for column in shape.columns if column.holds_years]
    ids = [column for column in shape.having("item") if column.is_called_id]
    for column in years[:1] + ids[:1]:
        details = shape.table.body[:, column.position]
        versions: dict[str, set[str]] = {}
        for title, detail in zip(titles, details, strict=True):
            versions.setdefault(title, set()).add(detail)
        named = (
            f"{title} ({detail})" if title and detail and len(versions[title]) > 1 else title
            for title, detail in zip(titles, details, strict=True)
        )
        titles = np.fromiter(named, dtype=object)
    return titles


def zero_is_unrated(values: Matrix, header: str) -> bool:
    """Goodreads writes 0 under "My Rating" for a book that has no stars. In any other list, 0 may be a verdict."""
    rated = values[~np.isnan(values)]
    if 0 not in rated or len(rated) < len(values) or rated.min() < 0 or not 1 < rated.max() <= USUAL_TOP:
        return False
    if is_own(header) and rated.max() <= 5 and not (rated % 1).any():
        return True
    raise AmbiguousError(
        say("The column “{column}” has zeros and no blanks, so 0 may mean “not rated”.", column=header),
        (say("{number:.10g} means not rated", number=0), {"missing": 0}),
        (say("{number:g} is a rating", number=0), {"scale": (0, 5 if rated.max() <= 5 else USUAL_TOP)}),
    )
