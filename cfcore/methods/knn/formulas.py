"""From the peers' weighted average to a rating. avg(t) = Σ sim(u,v)·t_v / Σ|sim(u,v)|, where t_v is a peer's vote."""

from collections.abc import Callable
from dataclasses import dataclass

from cfcore.arrays import Vector
from cfcore.messages import say
from cfcore.methods.knn.deviations import Cells, Deviation, as_given, from_baseline, from_user_mean


def baseline_plus_average(cells: Cells, average: Vector) -> Vector:
    """r̂_ui = b_ui + avg(t)."""
    return cells.baseline + average


def mean_plus_average(cells: Cells, average: Vector) -> Vector:
    """r̂_ui = r̄_u + avg(t)."""
    return cells.user_mean + average


def average_alone(cells: Cells, average: Vector) -> Vector:
    """r̂_ui = avg(t)."""
    return average


@dataclass(frozen=True)
class Formula:
    label: str
    meaning: str
    vote: Deviation
    predict: Callable[[Cells, Vector], Vector]

    @property
    def starts_from_baseline(self) -> bool:
        return self.predict is baseline_plus_average

    def fallback(self, cells: Cells) -> Vector:
        """The prediction without a peer group."""
        return cells.baseline if self.starts_from_baseline else cells.user_mean


FORMULAS = {
    "lecture": Formula(
        say("Lecture"),
        say("The baseline, plus the peers' deviations from their own means."),
        from_user_mean,
        baseline_plus_average,
    ),
    "mean": Formula(
        say("Mean-centered"),
        say("The user's mean (the item's, if item-based), plus the peers' deviations from theirs."),
        from_user_mean,
        mean_plus_average,
    ),
    "residual": Formula(
        say("Residual"),
        say("The baseline, plus the peers' deviations from their baselines."),
        from_baseline,
        baseline_plus_average,
    ),
    "raw": Formula(say("Raw"), say("The weighted average of the peers' ratings."), as_given, average_alone),
}
