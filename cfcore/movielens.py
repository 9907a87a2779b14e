"""The bundled MovieLens data."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from cfcore.names import distinct
from cfcore.ratings import Ratings

_INSTALLED = Path(__file__).resolve().parent / "installed"  # a wheel has the files inside the package
FOLDER = (_INSTALLED if _INSTALLED.is_dir() else _INSTALLED.parent.parent / "data") / "movielens"


@cache
def load_movielens() -> Ratings:
    """MovieLens latest-small (2016), by GroupLens Research (Harper and Konstan 2015). Not for commercial use.

    Users are named "User 1" and so on. Films are told apart by their id, and named by title and year.
    """
    frame = pd.read_csv(FOLDER / "ratings.csv.gz").set_axis(["user", "item", "rating"], axis=1)
    ratings = Ratings.from_frame(frame, scale=(0.5, 5))
    films = pd.read_csv(FOLDER / "movies.csv.gz", dtype=str, keep_default_na=False)
    titles = {
        film: f"{title} ({year})" if title else f"Untitled film {film}"
        for film, title, year in zip(*(films[name].tolist() for name in ("movieId", "title", "year")), strict=True)
    }
    items, _ = distinct(titles[film] for film in ratings.items)
    return replace(ratings, users=tuple(f"User {user}" for user in ratings.users), items=items)
