"""Collaborative filtering in which every prediction explains itself."""

from cfcore.errors import DivergenceError, RatingsError, SettingError
from cfcore.ratings import Ratings

__all__ = [
    "DivergenceError",
    "Ratings",
    "RatingsError",
    "SettingError",
]
