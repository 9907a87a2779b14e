"""Collaborative filtering in which every prediction explains itself."""

from cfcore.baseline import Baseline
from cfcore.conventions import CONVENTIONS
from cfcore.errors import DivergenceError, RatingsError, SettingError
from cfcore.evaluation import evaluate
from cfcore.knn import KNN
from cfcore.mf import MF
from cfcore.ratings import Ratings
from cfcore.reading import read_ratings
from cfcore.replay import Moment, Replay
from cfcore.similarity import Similarity
from cfcore.tuned import TUNED

__all__ = [
    "CONVENTIONS",
    "KNN",
    "MF",
    "TUNED",
    "Baseline",
    "DivergenceError",
    "Moment",
    "Ratings",
    "RatingsError",
    "Replay",
    "SettingError",
    "Similarity",
    "evaluate",
    "read_ratings",
]
