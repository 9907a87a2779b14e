"""The settings of a similarity. measures.py computes it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cfcore.arrays import Vector
from cfcore.errors import SettingError
from cfcore.messages import say
from cfcore.methods.knn.deviations import as_given
from cfcore.methods.knn.measures import MEASURES, Comparison, Measure
from cfcore.ratings import Ratings
from cfcore.settings import Checked, Range, setting

Importance = Literal["ratings", "deviations"]
IMPORTANCE_TEXTS = {
    "ratings": (
        say("Ratings"),
        say("Multiply column j by wⱼ = ln(M/mⱼ), then compare as if that matrix were the data."),
    ),
    "deviations": (say("Deviations"), say("Center first, then multiply each deviation by wⱼ = ln(M/mⱼ).")),
}


@dataclass(frozen=True)
class Similarity(Checked):
    measure: Literal["pearson", "cosine", "pearson_shared", "adjusted_cosine", "residual"] = setting(
        "pearson",
        say("Measure"),
        texts={id: (measure.label, measure.meaning) for id, measure in MEASURES.items()},
    )
    norms: Literal["shared", "all"] | None = setting(
        None,
        say("Norms"),
        texts={
            None: (
                say("The measure's usual"),
                say("Cosine takes whole rows; the other measures take the shared ratings."),
            ),
            "shared": (say("Shared items"), say("Take ‖x‖ and ‖y‖ over the shared ratings only.")),
            "all": (say("Whole rows"), say("Take ‖x‖ and ‖y‖ over all the ratings of each, as if blanks were 0.")),
        },
    )
    significance: float | None = setting(  # β: multiply by min(|S|, β)/β
        None,
        "β",
        term="discounted similarity",
        above_zero=True,
        small=Range(1, 100, 1),
        large=Range(1, 500, 1, (1, 5, 10, 25, 50, 100, 200)),
    )
    importance: Importance | None = setting(  # weigh column j by ln(M/m_j)
        None,
        say("Discount importance"),
        term="discounted importance",
        texts={None: (say("Off"), ""), **IMPORTANCE_TEXTS},
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.norms is not None and self.norms not in self.definition.comparisons:
            raise SettingError(
                say(
                    "norms must be {options} or None with measure={measure}, not {value}.",
                    options=", ".join(map(repr, self.definition.comparisons)),
                    measure=repr(self.measure),
                    value=repr(self.norms),
                )
            )

    @property
    def definition(self) -> Measure:
        return MEASURES[self.measure]

    @property
    def centers(self) -> bool:
        """Whether anything is subtracted from the ratings."""
        return self.definition.deviation is not as_given or self.definition.pair_means is not None

    @property
    def _norms_in_use(self) -> str:
        return self.norms or next(iter(self.definition.comparisons))

    @property
    def norms_over_all(self) -> bool:
        return self._norms_in_use == "all"

    @property
    def comparison(self) -> Comparison:
        return self.definition.comparisons[self._norms_in_use]

    def factor(self, overlap: int) -> float:
        """What the similarity discount multiplies by."""
        return 1.0 if self.significance is None else min(overlap, self.significance) / self.significance

    @property
    def undiscounted(self) -> "Similarity":
        return replace(self, significance=None, importance=None)


def importance_weights(ratings: Ratings) -> Vector:
    """w_j = ln(M/m_j): agreeing on what everyone rated says little."""
    return np.log(len(ratings.users) / np.maximum(ratings.item_counts, 1))
