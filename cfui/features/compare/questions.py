"""Questions that one click answers. Each sets methods against each other that differ in one thing only."""

from dataclasses import dataclass, replace

from cfcore import KNN, Baseline, Similarity
from cfcore.model import Spec
from cfcore.tuned import ITEM_KNN, USER_KNN


@dataclass(frozen=True)
class Question:
    setup: str
    background: str
    methods: dict[str, Spec]
    duels: tuple[tuple[str, str], ...]


_PLAIN = KNN(k=40, formula="mean", peers="raters", negatives="drop")
_PLAIN_WORDS = "k = 40, the mean-centered formula, raters first, no negative similarities"
_COSINE = replace(_PLAIN, similarity=Similarity("cosine"))
_LECTURE = KNN(k=40, peers="raters")

QUESTIONS = {
    "Pearson or cosine?": Question(
        f"With {_PLAIN_WORDS}, and no discounts.",
        "Pearson removes each one's mean, but can be ±1 on two shared ratings. Cosine keeps the means in, but its "
        "norms cover whole rows, so a small overlap gives a small similarity: it has a discount built in.",
        {
            "Pearson, user-based": _PLAIN,
            "Cosine, user-based": _COSINE,
            "Pearson, item-based": replace(_PLAIN, by="item"),
            "Cosine, item-based": replace(_COSINE, by="item"),
        },
        (("Pearson, user-based", "Cosine, user-based"), ("Pearson, item-based", "Cosine, item-based")),
    ),
    "Does each discount help?": Question(
        f"User-based Pearson, with {_PLAIN_WORDS}.",
        "Discounted similarity trusts a neighbor less when few items are shared. Discounted importance counts popular "
        "items less. Applied to the ratings, it turns a popular item into a low rating that both users share, which "
        "inflates Pearson; applied to the deviations, it does what it intends.",
        {
            "No discount": _PLAIN,
            "Similarity, β = 50": replace(_PLAIN, similarity=Similarity(significance=50)),
            "Importance, on ratings": replace(_PLAIN, similarity=Similarity(importance="ratings")),
            "Importance, on deviations": replace(_PLAIN, similarity=Similarity(importance="deviations")),
        },
        tuple(
            ("No discount", other)
            for other in ("Similarity, β = 50", "Importance, on ratings", "Importance, on deviations")
        ),
    ),
    "User- or item-based?": Question(
        f"Plain is Pearson with {_PLAIN_WORDS}. Tuned is cfcore.TUNED.",
        "A user-based prediction needs other raters of the item, and a rare item has few. An item-based one draws on "
        "the user's own ratings, but needs reliable similarities between items.",
        {
            "Plain user-based": _PLAIN,
            "Plain item-based": replace(_PLAIN, by="item"),
            "Tuned user-based": USER_KNN,
            "Tuned item-based": ITEM_KNN,
        },
        (("Plain user-based", "Plain item-based"), ("Tuned user-based", "Tuned item-based")),
    ),
    "What does the double count cost?": Question(
        "User-based Pearson, with k = 40 and raters first. The three formulas have the same peers.",
        "The Lecture formula counts an item's appeal twice: in βᵢ, and again in the peers' deviations from their own "
        "means. The residual formula takes βᵢ out of the deviations; the mean-centered one leaves it out of the start.",
        {
            "Lecture formula": _LECTURE,
            "Residual formula": replace(_LECTURE, formula="residual"),
            "Mean-centered formula": replace(_LECTURE, formula="mean"),
            "Baseline alone": Baseline(),
        },
        tuple(("Lecture formula", other) for other in ("Residual formula", "Mean-centered formula", "Baseline alone")),
    ),
}
