"""An explanation's own numbers, laid out for a notebook. Nothing is computed here."""

from collections.abc import Collection

import pandas as pd

from cfcore.display import Block, number, working
from cfcore.messages import say
from cfcore.methods.baseline import BaselineExplanation
from cfcore.methods.factors.model import FactorExplanation
from cfcore.methods.knn.explanation import NeighborExplanation


@working.register
def _biases(why: BaselineExplanation, terms: Collection[str] = ("μ", "β_u", "β_i")) -> list[Block]:
    mean = number(why.terms["μ"])
    lines = {
        "μ": say(
            "The mean of all ratings: μ = {sum} / {count:,} = {mean}", sum=number(why.total), count=why.count, mean=mean
        )
    }
    for term, side, meaning, other in (
        ("β_u", why.user, say("How generously the user rates"), "β_i"),
        ("β_i", why.item, say("How well the item is liked"), "β_u"),
    ):
        if not len(side.ratings):
            formula = term
        elif why.spec.method == "means":
            formula = f"{term} = r̄{term[1:]} − μ = {number(side.mean)} − {mean}".replace("− −", "+ ")
        else:
            total, below = number(side.residuals.sum()), f"{number(side.reg)} + {len(side.ratings)}"
            formula = f"{term} = Σ(r − μ − {other}) / (λ + n) = {total} / ({below})"
        lines[term] = say("{meaning}: {formula} = {value}", meaning=meaning, formula=formula, value=number(side.bias))
    return [line for term, line in lines.items() if term in terms]


@working.register
def _peers(why: NeighborExplanation) -> list[Block]:
    if why.fallback:
        return _biases(why.baseline, why.terms)
    candidates = why.candidates
    columns = {
        say("Similarity"): candidates.similarity,
        say("Rating"): candidates.rating,
        say("Measured from"): candidates.reference,
        say("Deviation"): candidates.deviation,
        say("Weight"): candidates.weight,
        say("Weight × deviation"): candidates.contribution,
    }
    average = say(
        "The peers' weighted average: what = Σ sim × deviation / Σ|sim| = {above} / {below} = {what}",
        above=number(why.weighted_sum),
        below=number(why.total_weight),
        what=number(why.terms["what"]),
    )
    return [*_biases(why.baseline, why.terms), pd.DataFrame(columns, candidates.names)[candidates.peer], average]


@working.register
def _factors(why: FactorExplanation) -> list[Block]:
    user = {"p_u": why.p, "z_u": why.z} if why.spec.implicit else {"p_u": why.p}
    columns = {**user, "q_i": why.q, say("Product"): why.products}
    factors = [say("Factor {number}", number=k + 1) for k in range(len(why.q))]
    return [
        *(_biases(why.baseline, why.terms) if why.baseline else []),
        say("The biases β_u and β_i are learned with the factors.") if why.spec.biases and not why.baseline else "",
        say("z_u is p_u plus the pull of the rated items.") if why.spec.implicit else "",
        pd.DataFrame(columns, factors),
        say("The products, added up: what = {what}", what=number(why.terms["what"])),
    ]
