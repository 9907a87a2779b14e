"""The whole worked solution of one cell, for any method."""

from cfcore import Ratings
from cfcore.baseline import BaselineExplanation
from cfcore.knn_explanation import NeighborExplanation
from cfcore.mf import FactorExplanation
from cfcore.model import Explanation
from cfcore.scale import clipped
from cfui.numbers import exact, fixed
from cfui.worked.baseline import baseline_steps
from cfui.worked.factors import factor_steps
from cfui.worked.neighbors import double_count, neighbor_steps
from cfui.worked.steps import SYMBOLS, Step, colored, equation, num, operand


def solution(why: Explanation, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
    """`ratings` are those that the model was fitted to."""
    steps, aside = [], []
    if isinstance(why, BaselineExplanation):
        steps = baseline_steps(why, ratings, names, why.terms)
    elif isinstance(why, FactorExplanation):
        steps = factor_steps(why, ratings, names)
    elif isinstance(why, NeighborExplanation):
        steps = [*baseline_steps(why.baseline, ratings, names, why.terms), *neighbor_steps(why)]
        if why.spec.formula == "lecture" and not why.fallback:
            aside = [double_count(why, ratings, names)]
    return [*steps, _adding_up(why, ratings), *aside]


def as_shown(prediction: float, ratings: Ratings) -> str:
    """A prediction as a page shows it, with the unclipped value if that is another. `ratings` are the model's."""
    shown, unclipped = fixed(clipped(prediction, ratings.scale)), fixed(prediction)
    return shown if shown == unclipped else f"{shown} (unclipped {unclipped})"


def _adding_up(why: Explanation, ratings: Ratings) -> Step:
    formula = equation(
        r"\hat r_{ui}",
        " + ".join(SYMBOLS[term] for term in why.terms),
        " + ".join(colored(term, operand(value)) for term, value in why.terms.items()),
        rf"\mathbf{{{num(why.prediction)}}}",
    )
    low, high = ratings.scale
    shown = clipped(why.prediction, ratings.scale)
    text = f"To two decimals, that is {fixed(shown)}."
    if fixed(shown) != fixed(why.prediction):
        text = f"That is outside the scale, {exact(low)} to {exact(high)}, so it is shown as {fixed(shown)}."
    return Step("The prediction", text, formulas=[formula])
