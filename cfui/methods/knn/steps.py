"""A k-NN prediction: the neighbors, and their weighted average."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cfcore import Ratings
from cfcore.messages import joined, listing, say
from cfcore.methods.knn.explanation import NEGATIVE, NOT_NEAREST, NOT_RATED, PEER, UNDEFINED, ZERO, NeighborExplanation
from cfcore.methods.knn.settings import KNNSettings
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
    term_label,
)

LONG_AVERAGE = 4


@dataclass(frozen=True)
class Words:
    """How the same formulas read when users are compared, and when items are."""

    row_heading: str
    column_heading: str
    own: str  # the letters for the two rows, and for a column
    other: str
    each: str
    rating: str  # a peer's rating, in LaTeX and in text
    rating_text: str
    mean_text: str


BY = {
    "user": Words(say("User"), say("Item"), "u", "v", "j", "r_{vi}", "rᵥᵢ", "r̄ᵥ"),
    "item": Words(say("Item"), say("User"), "i", "j", "v", "r_{uj}", "rᵤⱼ", "r̄ⱼ"),
}
STATUSES = {
    PEER: say("in the peer group"),
    UNDEFINED: say("undefined"),
    NEGATIVE: say("negative"),
    ZERO: say("not above 0"),
    NOT_NEAREST: say("not among the k nearest"),
    NOT_RATED: say("did not rate the item"),
}
WHERE_TO_LOOK = {
    "user": say("With Neighbors based on users, its tab “One pair” works out any of these similarities."),
    "item": say("With Neighbors based on items, its tab “One pair” works out any of these similarities."),
}


def status_text(why: NeighborExplanation, status: str) -> str:
    return say("not rated by this user") if status == NOT_RATED and why.spec.by == "item" else STATUSES[status]


def _peer_rule(spec: KNNSettings) -> str:
    if spec.peers == "nearest":
        return {
            "user": say("Take the k = {k} nearest, then keep those who rated the item.", k=spec.k),
            "item": say("Take the k = {k} nearest, then keep those that the user rated.", k=spec.k),
        }[spec.by]
    return {
        "user": say("Of the users who rated the item, take the k = {k} nearest.", k=spec.k),
        "item": say("Of the items that the user rated, take the k = {k} nearest.", k=spec.k),
    }[spec.by]


def neighbor_steps(why: NeighborExplanation) -> list[Step]:
    spec, words, peers = why.spec, BY[why.spec.by], why.peer_names
    outcome = say("That leaves {peers}.", peers=listing(peers)) if peers else say("That leaves none.")
    how = joined([_peer_rule(spec), outcome, WHERE_TO_LOOK[spec.by]])
    choosing = Step(say("The peer group"), how, _candidates_table(why))
    if why.fallback:
        return [choosing, Step(say("A fallback"), why.fallback, formulas=[equation(WHAT, "0")])]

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
    text = say("A peer's weight is sim / Σ|sim|. The contributions in the table add up to this.")
    return [choosing, Step(say("What the peers say"), text, formulas=[formula])]


def _candidates_table(why: NeighborExplanation) -> Table:
    spec, words, found = why.spec, BY[why.spec.by], why.candidates

    def for_peers(values: np.ndarray) -> list[str]:
        return [cell(value) if is_peer else "" for value, is_peer in zip(values, found.peer, strict=True)]

    columns: dict[str, Sequence[str]] = {
        words.row_heading: found.names,
        say("Overlap"): [str(count) for count in found.overlap],
    }
    if spec.similarity != spec.similarity.undiscounted:
        columns[say("Before discount")] = [fixed(value, DECIMALS) for value in found.undiscounted]
    columns[say("Similarity")] = [fixed(value, DECIMALS) for value in found.similarity]
    columns[say("Status")] = [status_text(why, status) for status in found.status]
    columns[say("Rating")] = [brief(value) for value in found.rating]
    if spec.formula != "raw":
        columns[say("Baseline") if spec.formula == "residual" else say("Mean")] = [
            cell(value) for value in found.reference
        ]
        columns[say("Deviation")] = [cell(value) for value in found.deviation]
    columns |= {say("Weight"): for_peers(found.weight), say("Contribution"): for_peers(found.contribution)}
    return columns_table(columns, [cell(why.terms["what"])], ["lit" if peer else "dim" for peer in found.peer])


def double_count(why: NeighborExplanation, ratings: Ratings, names: tuple[str, str]) -> Step:
    """The Lecture formula beside the standard forms, with the same peers."""
    words, by_user = BY[why.spec.by], why.spec.by == "user"
    mean, residual = (fitted(replace(why.spec, formula=form), ratings).explain(*names) for form in ("mean", "residual"))
    title, term = (
        (say("An aside: the Lecture formula counts the item's appeal twice"), "β_i")
        if by_user
        else (say("An aside: the Lecture formula counts the user's generosity twice"), "β_u")
    )
    deviation = f"{words.rating_text} − {words.mean_text}"
    gap = cell(why.prediction - residual.prediction)
    verdict = (
        say("The second count therefore adds {gap} here.", gap=gap)
        if why.spec.baseline.method == "means"
        else say(
            "The difference, {gap}, also reflects that least squares fits the peers' biases apart from their means.",
            gap=gap,
        )
    )
    text = say(
        "It is in {symbol} = {bias}, and again in each deviation {deviation}. Measured from the peers' baselines, "
        "which leave it out, the term “what” would be {counted_once}, not {counted_twice}.",
        symbol=term_label(term),
        bias=cell(why.terms[term]),
        deviation=deviation,
        counted_once=cell(residual.terms["what"]),
        counted_twice=cell(why.terms["what"]),
    )
    rows = [
        (say("Lecture"), f"μ + βᵤ + βᵢ + avg({deviation})", say("twice"), fixed(why.prediction)),
        (say("Mean-centered"), f"r̄{'ᵤ' if by_user else 'ᵢ'} + avg({deviation})", say("once"), fixed(mean.prediction)),
        (
            say("Residual"),
            f"μ + βᵤ + βᵢ + avg({words.rating_text} − b{words.rating_text[1:]})",
            say("once"),
            fixed(residual.prediction),
        ),
    ]
    table = Table((say("Formula"), "r̂", say("Counts it"), say("Unclipped")), rows, ("lit", "", ""))
    return Step(title, joined([text, verdict]), table)
