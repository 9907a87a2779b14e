"""Questions that one click answers. Each sets methods against each other that differ in one thing only."""

from dataclasses import dataclass, replace

from cfcore import KNN, Baseline, Similarity
from cfcore.messages import say
from cfcore.tuned import ITEM_KNN, USER_KNN
from cfui.methods.family import Contender


@dataclass(frozen=True)
class Question:
    label: str
    setup: str
    background: str
    contenders: tuple[Contender, ...]
    duels: tuple[tuple[str, str], ...]  # by the contenders' ids


_PLAIN = KNN(k=40, formula="mean", peers="raters", negatives="drop")
_COSINE = replace(_PLAIN, similarity=Similarity("cosine"))
_LECTURE = KNN(k=40, peers="raters")

QUESTIONS = {
    "measure": Question(
        say("Pearson or cosine?"),
        say("With k = 40, the mean-centered formula, raters first, no negative similarities, and no discounts."),
        say(
            "Pearson removes each one's mean, but can be ±1 on two shared ratings. Cosine keeps the means in, but its "
            "norms cover whole rows, so a small overlap gives a small similarity: it has a discount built in."
        ),
        (
            Contender("pearson_user", say("Pearson, user-based"), _PLAIN),
            Contender("cosine_user", say("Cosine, user-based"), _COSINE),
            Contender("pearson_item", say("Pearson, item-based"), replace(_PLAIN, by="item")),
            Contender("cosine_item", say("Cosine, item-based"), replace(_COSINE, by="item")),
        ),
        (("pearson_user", "cosine_user"), ("pearson_item", "cosine_item")),
    ),
    "discounts": Question(
        say("Does each discount help?"),
        say("User-based Pearson, with k = 40, the mean-centered formula, raters first, no negative similarities."),
        say(
            "Discounted similarity trusts a neighbor less when few items are shared. Discounted importance counts "
            "popular items less. Applied to the ratings, it turns a popular item into a low rating that both users "
            "share, which inflates Pearson; applied to the deviations, it does what it intends."
        ),
        (
            Contender("none", say("No discount"), _PLAIN),
            Contender("similarity", say("Similarity, β = 50"), replace(_PLAIN, similarity=Similarity(significance=50))),
            Contender(
                "ratings", say("Importance, on ratings"), replace(_PLAIN, similarity=Similarity(importance="ratings"))
            ),
            Contender(
                "deviations",
                say("Importance, on deviations"),
                replace(_PLAIN, similarity=Similarity(importance="deviations")),
            ),
        ),
        (("none", "similarity"), ("none", "ratings"), ("none", "deviations")),
    ),
    "side": Question(
        say("User- or item-based?"),
        say(
            "Plain is Pearson with k = 40, the mean-centered formula, raters first, no negative similarities. "
            "Tuned is cfcore.TUNED."
        ),
        say(
            "A user-based prediction needs other raters of the item, and a rare item has few. An item-based one draws "
            "on the user's own ratings, but needs reliable similarities between items."
        ),
        (
            Contender("plain_user", say("Plain user-based"), _PLAIN),
            Contender("plain_item", say("Plain item-based"), replace(_PLAIN, by="item")),
            Contender("tuned_user", say("Tuned user-based"), USER_KNN),
            Contender("tuned_item", say("Tuned item-based"), ITEM_KNN),
        ),
        (("plain_user", "plain_item"), ("tuned_user", "tuned_item")),
    ),
    "double_count": Question(
        say("What does the double count cost?"),
        say("User-based Pearson, with k = 40 and raters first. The three formulas have the same peers."),
        say(
            "The Lecture formula counts an item's appeal twice: in βᵢ, and again in the peers' deviations from their "
            "own means. The residual formula takes βᵢ out of the deviations; the mean-centered one leaves it out of "
            "the start."
        ),
        (
            Contender("lecture", say("Lecture formula"), _LECTURE),
            Contender("residual", say("Residual formula"), replace(_LECTURE, formula="residual")),
            Contender("mean", say("Mean-centered formula"), replace(_LECTURE, formula="mean")),
            Contender("baseline", say("Baseline alone"), Baseline()),
        ),
        (("lecture", "residual"), ("lecture", "mean"), ("lecture", "baseline")),
    ),
}
