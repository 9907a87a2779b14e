"""The bundled MovieLens data, read once and shared by all visitors."""

from dataclasses import replace
from functools import cache

import pandas as pd

from cfcore import Ratings
from cfcore.messages import say
from cfcore.names import distinct
from cfui.home import DATA

CREDIT = say("MovieLens latest-small (2016), by GroupLens Research (Harper and Konstan 2015). Not for commercial use.")


@cache
def movielens() -> Ratings:
    """Films are told apart by their id, and named by title and year."""
    frame = pd.read_csv(DATA / "movielens/ratings.csv.gz").set_axis(["user", "item", "rating"], axis=1)
    ratings = Ratings.from_frame(frame)
    films = pd.read_csv(DATA / "movielens/movies.csv.gz", dtype=str, keep_default_na=False)
    titles = {
        film: f"{title} ({year})" if title else f"Untitled film {film}"
        for film, title, year in zip(*(films[name].tolist() for name in ("movieId", "title", "year")), strict=True)
    }
    items, _ = distinct(titles[film] for film in ratings.items)
    return replace(ratings, users=tuple(f"User {user}" for user in ratings.users), items=items)
