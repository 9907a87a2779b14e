"""The topics, in the order of the lessons. A key is part of each exercise's seed, so it never changes."""

from typing import Annotated

from cfui.kit.keeping import one_of
from cfui.practice.exercise import Exercise
from cfui.practice.topics.biases import Biases
from cfui.practice.topics.factors import FactorPrediction, UserVector
from cfui.practice.topics.neighbors import ItemBased, PeerGroup, UserBased
from cfui.practice.topics.similarities import Cosine, Importance, Pearson, Significance
from cfui.practice.topics.training import ALSSolve, SGDUpdate

TOPICS: dict[str, type[Exercise]] = {
    "biases": Biases,
    "pearson": Pearson,
    "cosine": Cosine,
    "significance": Significance,
    "importance": Importance,
    "peers": PeerGroup,
    "user": UserBased,
    "item": ItemBased,
    "factors": FactorPrediction,
    "sgd": SGDUpdate,
    "als": ALSSolve,
    "svdpp": UserVector,
}
Topic = Annotated[str, one_of(TOPICS)]  # in a schema
