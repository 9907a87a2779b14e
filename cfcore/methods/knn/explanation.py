"""Reads a k-NN prediction's intermediate values out of the loop that made it."""

from dataclasses import dataclass

import numpy as np

from cfcore.arrays import UNKNOWN, Mask, Positions, Vector
from cfcore.messages import say
from cfcore.methods.baseline import Baseline, BaselineExplanation
from cfcore.methods.knn.deviations import Cells, subtracted
from cfcore.methods.knn.formulas import average_alone
from cfcore.methods.knn.prediction import Neighborhood, Predictor
from cfcore.methods.knn.settings import KNNSettings
from cfcore.methods.knn.workspace import Workspace
from cfcore.model import Explanation, best_first

# The ids of a candidate's status.
PEER = "peer"
UNDEFINED = "undefined"
NEGATIVE = "negative"
ZERO = "zero"
NOT_NEAREST = "not_nearest"
NOT_RATED = "not_rated"

_ALL_UNDEFINED = {
    "user": say("The similarity to every other user is undefined."),
    "item": say("The similarity to every other item is undefined."),
}
_NO_RATER = {  # by the settings `by` and `peers`
    ("user", "nearest"): say("No user of the k nearest rated this item."),
    ("user", "raters"): say("No user that may be a neighbor rated this item."),
    ("item", "nearest"): say("This user rated no item of the k nearest."),
    ("item", "raters"): say("This user rated no item that may be a neighbor."),
}


@dataclass(frozen=True)
class Candidates:
    """Every other user (or item), best-ranked first. A value that does not exist is NaN."""

    positions: Positions
    names: list[str]
    overlap: Positions
    undiscounted: Vector  # the similarity with both discounts off
    undiscounted_place: Positions  # where it would stand in this list then, from 0
    similarity: Vector
    rating: Vector
    reference: Vector  # r̄_v, b_vi or 0
    deviation: Vector  # rating − reference
    weight: Vector  # sim / Σ|sim| for a peer, else 0
    contribution: Vector  # weight × deviation; these add up to `what`
    nearest: Mask
    peer: Mask
    status: list[str]  # PEER, or why it is left out


@dataclass(frozen=True, kw_only=True)
class NeighborExplanation(Explanation):
    spec: KNNSettings
    baseline: BaselineExplanation  # how the terms other than `what` come about
    candidates: Candidates
    weighted_sum: float  # Σ sim·t
    total_weight: float  # Σ|sim|

    @property
    def peer_names(self) -> list[str]:
        return [self.candidates.names[n] for n in np.flatnonzero(self.candidates.peer)]


def explain_neighbors(model: Predictor, undiscounted: Predictor, row: int, column: int) -> NeighborExplanation:
    spec = model.spec
    own, target = (column, row) if model.by_item else (row, column)
    found = model.neighborhood(max(own, 0), target)
    if own == UNKNOWN:  # nobody to compare: keep the shape of the answer, with no candidate in it
        found = found._replace(peers=found.peers[:0], votes=found.votes[:0], average=float("nan"))
    plain = found.work if undiscounted is model else undiscounted.neighborhood(max(own, 0)).work
    candidates = _candidates(model, own, target, found, plain)
    fallback = _fallback_reason(model, row, column, candidates) if np.isnan(found.average) else None

    uses_baseline = model.formula.starts_from_baseline
    baseline = (model.baseline if uses_baseline else Baseline().fit(model.ratings)).explain_cell(row, column)
    terms = dict(baseline.terms)
    if not uses_baseline:  # r̄_u is μ + β_u
        del terms["β_u" if model.by_item else "β_i"]
    if model.formula.predict is average_alone and fallback is None:
        terms.clear()
    terms["what"] = found.average if fallback is None else 0.0
    similarity, deviation = candidates.similarity[candidates.peer], candidates.deviation[candidates.peer]
    return NeighborExplanation(
        terms=terms,
        fallback=fallback,
        spec=spec,
        baseline=baseline,
        candidates=candidates,
        weighted_sum=float(similarity @ deviation),
        total_weight=float(np.abs(similarity).sum()),
    )


def _candidates(model: Predictor, own: int, target: int, found: Neighborhood, plain: Workspace) -> Candidates:
    compared, work = model.compared, found.work
    count = len(compared.users)
    order, plain_order = _ranking(work, own), _ranking(plain, own)
    plain_place = np.zeros(count, dtype=np.int64)
    plain_place[plain_order] = np.arange(len(plain_order))

    own_columns = np.zeros(len(compared.items), dtype=bool)
    own_columns[compared.columns[compared.span(own)]] = True
    overlap = np.bincount(compared.rows[own_columns[compared.columns]], minlength=count)

    by_column = model.by_column
    span = by_column.span(target)
    raters = by_column.columns[span]
    rating, reference, deviation = np.full((3, count), np.nan)
    rating[raters], deviation[raters] = by_column.values[span], model.votes.values[span]
    reference[raters] = subtracted(model.formula.vote, Cells(model.averages, raters, by_column.rows[span]))

    peer = np.zeros(count, dtype=bool)
    peer[found.peers] = True
    nearest = ~np.isnan(work.nearest_rank) if model.rules.nearest_first else peer
    weight = np.zeros(count)
    if not np.isnan(found.average):
        weight[peer] = work.similarity[peer] / np.abs(work.similarity[peer]).sum()

    reasons = [  # in the order in which the method asks
        (PEER, peer),
        (UNDEFINED, np.isnan(work.similarity)),
        (ZERO, np.isnan(work.rank) & (work.similarity.round(12) == 0)),
        (NEGATIVE, np.isnan(work.rank)),
        (NOT_RATED, np.isnan(rating) & (nearest | (not model.rules.nearest_first))),
        (NOT_NEAREST, ~peer),
    ]
    first_reason = np.argmax([applies for _, applies in reasons], axis=0)
    return Candidates(
        positions=order,
        names=[compared.users[v] for v in order.tolist()],
        overlap=overlap[order],
        undiscounted=plain.similarity[order],
        undiscounted_place=plain_place[order],
        similarity=work.similarity[order],
        rating=rating[order],
        reference=reference[order],
        deviation=deviation[order],
        weight=weight[order],
        contribution=np.where(peer, weight * deviation, 0.0)[order],
        nearest=nearest[order],
        peer=peer[order],
        status=[reasons[n][0] for n in first_reason[order].tolist()],
    )


def _ranking(work: Workspace, own: int) -> Positions:
    """Those who may be neighbors, then those whose similarity rules them out, then the undefined."""
    order = best_first(np.where(np.isnan(work.rank), work.similarity - 2, work.rank))  # no rank is below −1
    return order[:0] if own == UNKNOWN else order[order != own]


def _fallback_reason(model: Predictor, row: int, column: int, candidates: Candidates) -> str:
    if reason := model.no_ratings_reason(row, column):
        return reason
    if candidates.peer.any():
        return say("Every peer has a similarity of 0, so there is nothing to weigh.")
    if np.isnan(candidates.similarity).all():
        return _ALL_UNDEFINED[model.spec.by]
    return _NO_RATER[model.spec.by, model.spec.peers]
