"""Settings that do well on real ratings of about 1 to 5. `python -m benchmarks.tune` finds them."""

from dataclasses import replace

from cfcore.methods.baseline import Baseline
from cfcore.methods.factors.model import MF
from cfcore.methods.knn.model import KNN
from cfcore.methods.knn.similarity import Similarity

BASELINE = Baseline("least_squares", reg_user=10, reg_item=3)
USER_KNN = KNN(
    k=40,
    similarity=Similarity("residual", "shared", significance=100),
    formula="residual",
    peers="raters",
    negatives="magnitude",
    baseline=replace(BASELINE, reg_item=1),
)
ITEM_KNN = replace(
    USER_KNN,
    by="item",
    similarity=Similarity("residual", "all", significance=100),
    negatives="keep",
    baseline=replace(BASELINE, reg_item=5),
)
ALS = MF("als", factors=40, reg=14, steps=15, biases="learned", reg_bias=3)
SGD = MF(
    "sgd",
    factors=100,
    reg=0.08,
    steps=40,
    learning_rate=0.01,
    biases="learned",
    reg_bias=0.02,
    penalty="per_rating",
    order="shuffled",
)

TUNED: dict[str, Baseline | KNN | MF] = {
    "Least-squares baseline": BASELINE,
    "User k-NN": USER_KNN,
    "Item k-NN": ITEM_KNN,
    "ALS": ALS,
    "SGD": SGD,
    "SVD++": replace(SGD, implicit="separate"),
}
