"""A k-NN prediction: the neighbors, and their weighted average."""

from dataclasses import dataclass, replace

import numpy as np

from cfcore import Ratings
from cfcore.messages import listing
from cfcore.methods.knn.explanation import NOT_RATED, PEER, NeighborExplanation
from cfui.numbers import fixed
from cfui.runtime.fitting import fitted
from cfui.worked.steps import (
    DECIMALS,
    WHAT,
    Step,
    Table,
    brief,
    cell,
    columns_table,
    equation,
    fraction,
    num,
    operand,
    summed,
)

LONG_AVERAGE = 4


@dataclass(frozen=True)
class Words:
    """How the same formulas read when users are compared, and when items are."""

    row: str
    column: str
    own: str  # the letters for the two rows, and for a column
    other: str
    each: str
    rating: str  # a peer's rating, in LaTeX and in text
    rating_text: str
    mean_text: str


BY = {
    "user": Words("user", "item", "u", "v", "j", "r_{vi}", "rᵥᵢ", "r̄ᵥ"),
    "item": Words("item", "user", "i", "j", "v", "r_{uj}", "rᵤⱼ", "r̄ⱼ"),
}


def status_text(why: NeighborExplanation, status: str) -> str:
    if status == NOT_RATED and why.spec.by == "item":
        return "not rated by this user"
    return {PEER: "in the peer group", "zero": "not above 0"}.get(status, status)


def neighbor_steps(why: NeighborExplanation) -> list[Step]:
    spec, words, peers = why.spec, BY[why.spec.by], why.peer_names
    rated = "who rated the item" if spec.by == "user" else "that the user rated"
    rule = (
        f"Take the k = {spec.k} nearest, then keep those {rated}."
        if spec.peers == "nearest"
        else f"Of the {words.row}s {rated}, take the k = {spec.k} nearest."
    )
    outcome = f"That leaves {listing(peers)}." if peers else "That leaves none."
    tip = f"With Neighbors based on {words.row}s, its tab “One pair” works out any of these similarities."
    choosing = Step("The peer group", f"{rule} {outcome} {tip}", _candidates_table(why))
    if why.fallback:
        return [choosing, Step("A fallback", why.fallback, formulas=[equation(WHAT, "0")])]

    found = why.candidates
    similarity, deviation = found.similarity[found.peer], found.deviation[found.peer]
    sim = rf"\text{{sim}}({words.own},{words.other})"
    vote = {"raw": words.rating, "residual": f"({words.rating} - b{words.rating[1:]})"}.get(
        spec.formula, rf"({words.rating} - \bar r_{words.other})"
    )
    products = " + ".join(rf"{operand(s)} \cdot {operand(t)}" for s, t in zip(similarity, deviation, strict=True))
    formula = equation(
        WHAT,
        fraction(rf"\sum {sim}\,{vote}", rf"\sum |{sim}|"),
        fraction(products, summed(np.abs(similarity))) if len(peers) <= LONG_AVERAGE else "",
        fraction(num(why.weighted_sum), num(why.total_weight)),
        num(why.terms["what"]),
    )
    text = "A peer's weight is sim / Σ|sim|. The contributions in the table add up to this."
    return [choosing, Step("What the peers say", text, formulas=[formula])]


def _candidates_table(why: NeighborExplanation) -> Table:
    spec, words, found = why.spec, BY[why.spec.by], why.candidates

    def for_peers(values: np.ndarray) -> list[str]:
        return [cell(value) if is_peer else "" for value, is_peer in zip(values, found.peer, strict=True)]

    columns = {words.row.title(): found.names, "Overlap": [str(count) for count in found.overlap]}
    if spec.similarity != spec.similarity.undiscounted:
        columns["Before discount"] = [fixed(value, DECIMALS) for value in found.undiscounted]
    columns["Similarity"] = [fixed(value, DECIMALS) for value in found.similarity]
    columns["Status"] = [status_text(why, status) for status in found.status]
    columns["Rating"] = [brief(value) for value in found.rating]
    if spec.formula != "raw":
        columns["Baseline" if spec.formula == "residual" else "Mean"] = [cell(value) for value in found.reference]
        columns["Deviation"] = [cell(value) for value in found.deviation]
    columns |= {"Weight": for_peers(found.weight), "Contribution": for_peers(found.contribution)}
    return columns_table(dict(columns), [cell(why.terms["what"])], ["lit" if peer else "dim" for peer in found.peer])


def double_count(why: NeighborExplanation, ratings: Ratings, names: tuple[str, str]) -> Step:
    """The Lecture formula beside the standard forms, with the same peers."""
    words, by_user = BY[why.spec.by], why.spec.by == "user"
    mean, residual = (fitted(replace(why.spec, formula=form), ratings).explain(*names) for form in ("mean", "residual"))
    quality, term, symbol = ("item's appeal", "β_i", "βᵢ") if by_user else ("user's generosity", "β_u", "βᵤ")
    deviation = f"{words.rating_text} − {words.mean_text}"
    gap = cell(why.prediction - residual.prediction)
    verdict = (
        f"The second count therefore adds {gap} here."
        if why.spec.baseline.method == "means"
        else f"The difference, {gap}, also reflects that least squares fits the peers' biases apart from their means."
    )
    text = (
        f"It is in {symbol} = {cell(why.terms[term])}, and again in each deviation {deviation}. Measured from the "
        f"peers' baselines, which leave it out, the term “what” would be {cell(residual.terms['what'])}, not "
        f"{cell(why.terms['what'])}. {verdict}"
    )
    rows = [
        ("Lecture", f"μ + βᵤ + βᵢ + avg({deviation})", "twice", fixed(why.prediction)),
        ("Mean-centered", f"r̄{'ᵤ' if by_user else 'ᵢ'} + avg({deviation})", "once", fixed(mean.prediction)),
        (
            "Residual",
            f"μ + βᵤ + βᵢ + avg({words.rating_text} − b{words.rating_text[1:]})",
            "once",
            fixed(residual.prediction),
        ),
    ]
    table = Table(("Formula", "r̂", "Counts it", "Unclipped"), rows, ("lit", "", ""))
    return Step(f"An aside: the Lecture formula counts the {quality} twice", text, table)
