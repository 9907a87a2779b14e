"""How every worked solution ends: the terms, added up."""

from cfcore import Ratings
from cfcore.messages import say
from cfcore.model import Explanation
from cfcore.scale import clipped
from cfui.numbers import exact, fixed
from cfui.worked.steps import SYMBOLS, Step, Table, cell, colored, equation, num, operand, term_label


def as_shown(prediction: float, ratings: Ratings) -> str:
    """A prediction as a page shows it, with the unclipped value if that is another. `ratings` are the model's."""
    shown, unclipped = fixed(clipped(prediction, ratings.scale)), fixed(prediction)
    return shown if shown == unclipped else say("{shown} (unclipped {unclipped})", shown=shown, unclipped=unclipped)


def adding_up(why: Explanation, ratings: Ratings) -> Step:
    """A term with no symbol may be named after a user or an item, so its name goes into a table."""
    has_symbols = why.terms.keys() <= SYMBOLS.keys()
    table = Table((say("Term"), say("Value")), [(term_label(term), cell(value)) for term, value in why.terms.items()])
    formula = equation(
        r"\hat r_{ui}",
        " + ".join(SYMBOLS[term] for term in why.terms) if has_symbols else "",
        " + ".join(colored(term, operand(value)) for term, value in why.terms.items()),
        rf"\mathbf{{{num(why.prediction)}}}",
    )
    low, high = ratings.scale
    shown = clipped(why.prediction, ratings.scale)
    text = say("To two decimals, that is {prediction}.", prediction=fixed(shown))
    if fixed(shown) != fixed(why.prediction):
        text = say(
            "That is outside the scale, {low} to {high}, so it is shown as {prediction}.",
            low=exact(low),
            high=exact(high),
            prediction=fixed(shown),
        )
    return Step(say("The prediction"), text, None if has_symbols else table, [formula])
