"""A factor model's prediction, term by term."""

from cfcore import Ratings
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
        text = "μ is the mean of all ratings. βᵤ and βᵢ start at 0 and are trained along with the factors."
        steps.append(Step("The learned biases", text, formulas=[r",\quad ".join(values)]))
    if why.fallback:
        answer = "the bias terms" if why.spec.biases else "μ, the mean of all ratings"
        text = f"{why.fallback} Its factors are 0, so the answer is {answer}."
        return [*steps, Step("A fallback", text, formulas=[equation(WHAT, "0")])]
    return [*steps, *([_pulls(why, ratings, names[0])] if why.spec.implicit else []), _dot_product(why, names)]


def _pulls(why: FactorExplanation, ratings: Ratings, user: str) -> Step:
    count, shared = len(why.pulling_items), why.spec.implicit == "shared"
    if not count:
        return Step(
            "SVD++", f"{user} rated no other item, so nothing pulls.", formulas=[equation(Z_U, P_U, vector(why.z))]
        )
    columns = {"Rated item": [ratings.items[item] for item in why.pulling_items]}
    columns |= {f"Pull on factor {k + 1}": [cell(value) for value in pulls] for k, pulls in enumerate(why.pulls.T)}
    columns["Adds to r̂"] = [cell(value) for value in why.pull_effects]
    formula = equation(
        Z_U,
        rf"{P_U} + \sum_{{j \in R}} " + fraction("q_j" if shared else "y_j", rf"\sqrt{{{count}}}"),
        f"{vector(why.p)} + {vector(why.pulls.sum(axis=0))}",
        vector(why.z),
    )
    text = f"R is the {count} {'other ' * shared}item{'s' * (count != 1)} that {user} rated. Each pulls on pᵤ."
    total = [cell(value) for value in (*why.pulls.sum(axis=0), why.pull_effects.sum())]
    return Step("What SVD++ adds", text, columns_table(dict(columns), total), [formula])


def _dot_product(why: FactorExplanation, names: tuple[str, str]) -> Step:
    own, label = (Z_U, "zᵤ") if why.spec.implicit else (P_U, "pᵤ")
    columns = {
        "Factor": [str(k + 1) for k in range(len(why.q))],
        f"{label}: {names[0]}": [cell(value) for value in why.z],
        f"qᵢ: {names[1]}": [cell(value) for value in why.q],
        "Product": [cell(value) for value in why.products],
    }
    products = " + ".join(rf"{operand(z)} \cdot {operand(q)}" for z, q in zip(why.z, why.q, strict=True))
    numbers = (products, summed(why.products)) if len(why.q) <= LONG_PRODUCT else ()
    return Step(
        "Multiply the factors, and add up",
        "The Factors page steps through how training finds the factors.",
        columns_table(dict(columns), [cell(why.terms["what"])]),
        [equation(WHAT, rf"{own} \cdot {Q_I}", *numbers, num(why.terms["what"]))],
    )
