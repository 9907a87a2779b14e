"""μ, β_u and β_i from the raw ratings."""

from collections.abc import Collection, Sequence

from cfcore import Ratings
from cfcore.messages import joined, say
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
    in_words,
    num,
    operand,
    summed,
)


def baseline_steps(
    why: BaselineExplanation, ratings: Ratings, names: tuple[str, str], terms: Collection[str]
) -> list[Step]:
    """A step for each of the baseline's terms that is among `terms`."""
    mean = equation(
        MU, fraction(r"\sum r", in_words(say("count"))), fraction(num(why.total), why.count), num(why.terms["μ"])
    )
    has_blanks = len(ratings) < len(ratings.users) * len(ratings.items)  # there are none once they count as zeros
    steps = {
        "μ": Step(say("The mean of all ratings"), say("Blanks are left out.") if has_blanks else "", formulas=[mean]),
        "β_u": _bias(why, why.user, say("How generously {user} rates", user=names[0]), "u", ratings.items),
        "β_i": _bias(why, why.item, say("How well {item} is liked", item=names[1]), "i", ratings.users),
    }
    return [step for term, step in steps.items() if term in terms]


def _bias(why: BaselineExplanation, working: BiasWorking, title: str, index: str, partners: Sequence[str]) -> Step:
    symbol, other, count_symbol = (BETA_U, BETA_I, "n_u") if index == "u" else (BETA_I, BETA_U, "m_i")
    count, mean = len(working.ratings), why.terms["μ"]
    if not count:
        return Step(title, say("There is no rating to go by, so the bias is 0."), formulas=[equation(symbol, "0")])
    columns: dict[str, Sequence[str]] = {
        say("Item") if index == "u" else say("User"): [partners[n] for n in working.partners],
        say("Rating"): [brief(rating) for rating in working.ratings],
    }
    if why.spec.method == "means":
        total = summed(working.ratings) if count <= LONG_SUM else num(working.ratings.sum())
        numbers = f"{fraction(total, count)} - {operand(mean)}", f"{num(working.mean)} - {operand(mean)}"
        table = None if count <= LONG_SUM else columns_table(columns, [brief(working.ratings.sum())])
        return Step(title, "", table, [equation(symbol, rf"\bar r_{index} - {MU}", *numbers, num(working.bias))])

    partner_bias = "βᵢ" if index == "u" else "βᵤ"
    columns[partner_bias] = [cell(bias) for bias in working.partner_biases]
    columns[f"r − μ − {partner_bias}"] = [cell(residual) for residual in working.residuals]
    symbols = fraction(rf"\sum (r - {MU} - {other})", joined([in_words(say("shrinkage")), count_symbol], " + "))
    numbers_ = fraction(num(working.residuals.sum()), f"{num(working.reg)} + {count}")
    last_round = (
        say("Round {number}, the last, uses this round's βᵢ.", number=why.spec.rounds)
        if index == "u"
        else say("Round {number}, the last, uses the βᵤ of the round before.", number=why.spec.rounds)
    )
    return Step(
        title,
        joined([last_round, say("The first round starts from βᵤ = 0.")]),
        columns_table(columns, [cell(working.residuals.sum())]),
        [equation(symbol, symbols, numbers_, num(working.bias))],
    )
