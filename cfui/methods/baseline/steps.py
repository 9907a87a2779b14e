"""μ, β_u and β_i from the raw ratings."""

from collections.abc import Collection, Sequence

from cfcore import Ratings
from cfcore.methods.baseline import BaselineExplanation, BiasWorking
from cfui.worked.steps import (
    BETA_I,
    BETA_U,
    LONG_SUM,
    MU,
    Step,
    brief,
    cell,
    columns_table,
    equation,
    fraction,
    num,
    operand,
    summed,
)


def baseline_steps(
    why: BaselineExplanation, ratings: Ratings, names: tuple[str, str], terms: Collection[str]
) -> list[Step]:
    """A step for each of the baseline's terms that is among `terms`."""
    mean = equation(MU, fraction(r"\sum r", r"\text{count}"), fraction(num(why.total), why.count), num(why.terms["μ"]))
    has_blanks = len(ratings) < len(ratings.users) * len(ratings.items)  # there are none once they count as zeros
    steps = {
        "μ": Step("The mean of all ratings", "Blanks are left out." if has_blanks else "", formulas=[mean]),
        "β_u": _bias(why, why.user, f"How generously {names[0]} rates", "u", ratings.items),
        "β_i": _bias(why, why.item, f"How well {names[1]} is liked", "i", ratings.users),
    }
    return [step for term, step in steps.items() if term in terms]


def _bias(why: BaselineExplanation, working: BiasWorking, title: str, index: str, partners: Sequence[str]) -> Step:
    symbol, other, count_symbol = (BETA_U, BETA_I, "n_u") if index == "u" else (BETA_I, BETA_U, "m_i")
    count, mean = len(working.ratings), why.terms["μ"]
    if not count:
        return Step(title, "There is no rating to go by, so the bias is 0.", formulas=[equation(symbol, "0")])
    columns = {
        "Item" if index == "u" else "User": [partners[n] for n in working.partners],
        "Rating": [brief(rating) for rating in working.ratings],
    }
    if why.spec.method == "means":
        total = summed(working.ratings) if count <= LONG_SUM else num(working.ratings.sum())
        numbers = f"{fraction(total, count)} - {operand(mean)}", f"{num(working.mean)} - {operand(mean)}"
        table = None if count <= LONG_SUM else columns_table(dict(columns), [brief(working.ratings.sum())])
        return Step(title, "", table, [equation(symbol, rf"\bar r_{index} - {MU}", *numbers, num(working.bias))])

    partner_bias = "βᵢ" if index == "u" else "βᵤ"
    columns[partner_bias] = [cell(bias) for bias in working.partner_biases]
    columns[f"r − μ − {partner_bias}"] = [cell(residual) for residual in working.residuals]
    symbols = fraction(rf"\sum (r - {MU} - {other})", rf"\text{{shrinkage}} + {count_symbol}")
    numbers_ = fraction(num(working.residuals.sum()), f"{num(working.reg)} + {count}")
    source = "this round's βᵢ" if index == "u" else "the βᵤ of the round before"
    return Step(
        title,
        f"Round {why.spec.rounds}, the last, uses {source}. The first round starts from βᵤ = 0.",
        columns_table(dict(columns), [cell(working.residuals.sum())]),
        [equation(symbol, symbols, numbers_, num(working.bias))],
    )
