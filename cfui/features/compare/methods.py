"""The methods on offer, and the settings of theirs that can be changed or swept."""

from dataclasses import dataclass
from typing import Any

from cfcore import KNN, MF, TUNED, Baseline
from cfcore.model import Spec
from cfcore.yardsticks import GlobalMean, MostPopular
from cfui.lesson.lesson import Lesson
from cfui.methods.settings import SETTINGS

POPULAR = "Most popular"
STANDARD: dict[str, Spec] = {"Global mean": GlobalMean(), "Baseline": Baseline(), "Lecture k-NN": KNN(k=40), **TUNED}
YARDSTICK: dict[str, Spec] = {POPULAR: MostPopular()}
FROM_LESSON = {"As on Neighbors": "knn", "As on Factors": "mf"}


def from_lesson(lesson: Lesson) -> dict[str, Spec]:
    return {name: getattr(lesson, part) for name, part in FROM_LESSON.items()}


@dataclass(frozen=True)
class Dial:
    """A setting that is a number."""

    label: str
    term: str  # its entry in the glossary
    bounds: tuple[float, float, float]  # least, most, step; whole numbers if the step is an int
    ladder: tuple[float, ...] = ()  # the values that a sweep tries

    def allows(self, value: object) -> bool:
        least, most, step = self.bounds
        return isinstance(value, int | float) and type(value) in (int, type(step)) and least <= value <= most


_DOUBLING = (1, 2, 5, 10, 20, 40, 80)
SHARE = Dial("Share of the data (%)", "", (1, 100, 1), (10, 20, 40, 60, 80, 100))


def dials(spec: Spec) -> dict[str, Dial]:
    """By their path in the spec."""
    if isinstance(spec, KNN):
        return {
            "k": Dial("k", "k", (1, 200, 1), _DOUBLING),
            "similarity.significance": Dial("β", "discounted similarity", (1, 500, 1), (1, 5, 10, 25, 50, 100, 200)),
        }
    if isinstance(spec, MF):
        # Under "per_rating" λ counts once for every rating, so useful values are about a hundred times smaller.
        plain = Dial("λ", "λ", (0, 100, 1.0), (0.1, 1, 3, 7, 14, 30, 100))
        per_rating = Dial("λ", "λ", (0, 10, 0.01), (0.003, 0.01, 0.03, 0.08, 0.15, 0.3, 1))
        reg, by_als = plain if spec.penalty == "plain" else per_rating, spec.solver == "als"
        steps = (
            Dial("Iterations", "ALS", (1, 40, 1), _DOUBLING[:5])
            if by_als
            else Dial("Epochs", "epoch", (1, 100, 1), _DOUBLING)
        )
        return {
            "reg": reg,
            "factors": Dial("K", "K", (1, 100, 1), _DOUBLING),
            "steps": steps,
            "reg_bias": Dial("λ for the biases", "", reg.bounds),
        } | ({} if by_als else {"learning_rate": Dial("Learning rate η", "η", (0.00001, 1, 0.001))})
    if isinstance(spec, Baseline) and spec.method == "least_squares":
        return {
            f"reg_{side}": Dial(f"{side.title()} shrinkage", "", (0, 100, 1.0), _DOUBLING) for side in ("user", "item")
        }
    return {}


_SWITCHES = ("similarity.measure", "similarity.norms", "formula", "peers", "negatives", "baseline.method")
_IMPORTANCE = {None: "Off", "ratings": "On ratings", "deviations": "On deviations"}


def switches(spec: Spec) -> dict[str, tuple[str, dict[Any, str]]]:
    """The settings that are a choice, by their path in the spec: a label, and one for each option."""
    if not isinstance(spec, KNN):
        return {}
    entries = {path: SETTINGS[f"knn.{path}"] for path in _SWITCHES}
    return {
        path: (entry.label, {option: label for option, (label, _) in entry.options.items()})
        for path, entry in entries.items()
    } | {"similarity.importance": ("Discount importance", _IMPORTANCE)}
