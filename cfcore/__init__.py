"""Collaborative filtering in which every prediction explains itself."""

from cfcore import workings  # noqa: F401 (it teaches explanations how to display)
from cfcore.errors import DivergenceError, RatingsError, SettingError
from cfcore.evaluation.trials import evaluate
from cfcore.methods.baseline import Baseline
from cfcore.methods.factors.model import MF
from cfcore.methods.factors.replay import Moment, Replay
from cfcore.methods.knn.conventions import CONVENTIONS
from cfcore.methods.knn.model import KNN
from cfcore.methods.knn.similarity import Similarity
from cfcore.movielens import load_movielens
from cfcore.ratings import Ratings
from cfcore.reading import read_ratings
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
    "load_movielens",
    "read_ratings",
]
