"""A factor model's prediction, term by term."""

from collections.abc import Sequence

from cfcore import Ratings
from cfcore.messages import joined, say, say_count
from cfcore.methods.factors.model import FactorExplanation
from cfui.methods.baseline.steps import baseline_steps
from cfui.worked.steps import (
    BETA_I,
    BETA_U,
    MU,
    WHAT,
    Step,
    cell,
    colored,
    columns_table,
    equation,
    fraction,
    num,
    operand,
    summed,
    vector,
)

P_U, Q_I, Z_U = colored("β_u", "p_u"), colored("β_i", "q_i"), colored("β_u", "z_u")
LONG_PRODUCT = 3


def factor_steps(why: FactorExplanation, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
    steps = baseline_steps(why.baseline, ratings, names, why.terms) if why.baseline else []
    if why.spec.biases == "learned":
        values = [
            equation(symbol, num(why.terms[term])) for term, symbol in (("μ", MU), ("β_u", BETA_U), ("β_i", BETA_I))
        ]
        text = say("μ is the mean of all ratings. βᵤ and βᵢ start at 0 and are trained along with the factors.")
        steps.append(Step(say("The learned biases"), text, formulas=[r",\quad ".join(values)]))
    if why.fallback:
        answer = (
            say("Its factors are 0, so the answer is the bias terms.")
            if why.spec.biases
            else say("Its factors are 0, so the answer is μ, the mean of all ratings.")
        )
        return [*steps, Step(say("A fallback"), joined([why.fallback, answer]), formulas=[equation(WHAT, "0")])]
    return [*steps, *([_pulls(why, ratings, names[0])] if why.spec.implicit else []), _dot_product(why, names)]


def _pulls(why: FactorExplanation, ratings: Ratings, user: str) -> Step:
    count, shared = len(why.pulling_items), why.spec.implicit == "shared"
    if not count:
        text = say("{user} rated no other item, so nothing pulls.", user=user)
        return Step("SVD++", text, formulas=[equation(Z_U, P_U, vector(why.z))])
    columns: dict[str, Sequence[str]] = {say("Rated item"): [ratings.items[item] for item in why.pulling_items]}
    for k, pulls in enumerate(why.pulls.T):
        columns[say("Pull on factor {number}", number=k + 1)] = [cell(value) for value in pulls]
    columns[say("Adds to r̂")] = [cell(value) for value in why.pull_effects]
    formula = equation(
        Z_U,
        rf"{P_U} + \sum_{{j \in R}} " + fraction("q_j" if shared else "y_j", rf"\sqrt{{{count}}}"),
        f"{vector(why.p)} + {vector(why.pulls.sum(axis=0))}",
        vector(why.z),
    )
    rated = (
        say_count(
            "R is the {count} other item that {user} rated.",
            "R is the {count} other items that {user} rated.",
            count,
            user=user,
        )
        if shared
        else say_count(
            "R is the {count} item that {user} rated.", "R is the {count} items that {user} rated.", count, user=user
        )
    )
    text = joined([rated, say("Each pulls on pᵤ.")])
    total = [cell(value) for value in (*why.pulls.sum(axis=0), why.pull_effects.sum())]
    return Step(say("What SVD++ adds"), text, columns_table(columns, total), [formula])


def _dot_product(why: FactorExplanation, names: tuple[str, str]) -> Step:
    own, label = (Z_U, "zᵤ") if why.spec.implicit else (P_U, "pᵤ")
    columns: dict[str, Sequence[str]] = {
        say("Factor"): [str(k + 1) for k in range(len(why.q))],
        f"{label}: {names[0]}": [cell(value) for value in why.z],
        f"qᵢ: {names[1]}": [cell(value) for value in why.q],
        say("Product"): [cell(value) for value in why.products],
    }
    products = " + ".join(rf"{operand(z)} \cdot {operand(q)}" for z, q in zip(why.z, why.q, strict=True))
    numbers = (products, summed(why.products)) if len(why.q) <= LONG_PRODUCT else ()
    return Step(
        say("Multiply the factors, and add up"),
        say("The Factors page steps through how training finds the factors."),
        columns_table(columns, [cell(why.terms["what"])]),
        [equation(WHAT, rf"{own} \cdot {Q_I}", *numbers, num(why.terms["what"]))],
    )
