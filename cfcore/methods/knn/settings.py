"""The switches of k-NN."""

from dataclasses import dataclass, field
from typing import Literal

from cfcore.messages import say
from cfcore.methods.baseline import Baseline
from cfcore.methods.knn.formulas import FORMULAS
from cfcore.methods.knn.similarity import Similarity
from cfcore.model import Cost, MethodSpec
from cfcore.ratings import Ratings
from cfcore.settings import DOUBLING, Range, setting


@dataclass(frozen=True, kw_only=True)
class KNNSettings(MethodSpec):
    folds_in = True

    by: Literal["user", "item"] = setting(
        "user",
        say("Based on"),
        term="user-based",
        texts={
            "user": (say("Users"), ""),
            "item": (say("Items"), ""),
        },
    )
    k: int = setting(3, "k", term="k", least=1, small=Range(1, 100, 1), large=Range(1, 200, 1, DOUBLING))
    similarity: Similarity = field(default_factory=Similarity)
    formula: Literal["lecture", "mean", "residual", "raw"] = setting(
        "lecture",
        say("Formula"),
        texts={id: (formula.label, formula.meaning) for id, formula in FORMULAS.items()},
    )
    peers: Literal["nearest", "raters"] = setting(
        "nearest",
        say("Peer group"),
        texts={
            "nearest": (say("Nearest first"), say("Take the k nearest, then keep those with a rating to contribute.")),
            "raters": (say("Raters first"), say("Keep those with a rating to contribute, then take the k nearest.")),
        },
    )
    negatives: Literal["keep", "drop", "magnitude"] = setting(
        "keep",
        say("Negative similarities"),
        texts={
            "keep": (say("Keep"), say("Rank by value, so that a negative similarity comes last but may still count.")),
            "drop": (say("Drop"), say("Only a similarity above 0 makes a neighbor.")),
            "magnitude": (say("Rank by size"), say("Rank by |sim|: a reliable opposite is as useful as a twin.")),
        },
    )
    baseline: Baseline = field(default_factory=Baseline)

    def cost(self, ratings: Ratings) -> Cost:
        compared, shared = ratings.user_counts, ratings.item_counts
        compared, shared = (shared, compared) if self.by == "item" else (compared, shared)
        return Cost(len(compared) ** 2 + float(shared @ shared))
