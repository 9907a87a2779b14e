"""Books disagree on the details of k-NN. A convention is one book's choice of switches, and nothing more."""

from dataclasses import replace

from cfcore.methods.knn.model import KNN
from cfcore.methods.knn.similarity import Similarity

CONVENTIONS = {
    "Lecture": KNN(),
    "Aggarwal": KNN(k=2, formula="mean", peers="raters"),
    "Jannach": KNN(k=2, formula="mean", peers="raters", similarity=Similarity("pearson_shared")),
    "Stanford CS246": KNN(by="item", k=2, formula="raw", peers="raters", similarity=Similarity("pearson", "all")),
    "Zafarani": KNN(k=2, formula="mean", peers="raters", similarity=Similarity("cosine", "shared")),
    "Surprise": KNN(k=40, formula="mean", peers="raters", negatives="drop", similarity=Similarity("pearson_shared")),
}


def convention_of(spec: KNN) -> str | None:
    """The convention that these switches follow. k, the side and the discounts are free within any convention.

    So is the choice between Pearson and cosine in the Lecture convention, which teaches both.
    """
    if spec.similarity.measure == "cosine" and spec.similarity.norms_over_all:
        spec = replace(spec, similarity=Similarity())
        return "Lecture" if _defining(spec) == _defining(KNN()) else None
    return next((name for name, other in CONVENTIONS.items() if _defining(other) == _defining(spec)), None)


def _defining(spec: KNN) -> tuple[object, ...]:
    similarity = spec.similarity
    return spec.formula, spec.peers, spec.negatives, spec.baseline.method, similarity.measure, similarity.norms_over_all
