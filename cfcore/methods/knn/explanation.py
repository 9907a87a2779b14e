"""Reads a k-NN prediction's intermediate values out of the loop that made it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cfcore.arrays import UNKNOWN, Mask, Positions, Vector
from cfcore.methods.baseline import Baseline, BaselineExplanation, BaselineModel
from cfcore.methods.knn.loops import LEFT_OUT, NOISE, Workspace
from cfcore.model import Explanation, best_first

if TYPE_CHECKING:
    from cfcore.methods.knn.model import KNN, KNNModel

PEER = "peer"
UNDEFINED = "undefined"
NEGATIVE = "negative"
ZERO = "zero"
NOT_NEAREST = "not among the k nearest"
NOT_RATED = "did not rate the item"


class Neighborhood(NamedTuple):
    work: Workspace
    peers: Positions
    average: float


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
    spec: KNN
    baseline: BaselineExplanation  # how the terms other than `what` come about
    candidates: Candidates
    weighted_sum: float  # Σ sim·t
    total_weight: float  # Σ|sim|

    @property
    def peer_names(self) -> list[str]:
        return [self.candidates.names[n] for n in np.flatnonzero(self.candidates.peer)]


def explain_neighbors(model: KNNModel, row: int, column: int) -> NeighborExplanation:
    spec = model.spec
    own, target = (column, row) if model.by_item else (row, column)
    found = model.neighborhood(max(own, 0), target)
    if own == UNKNOWN:  # nobody to compare: keep the shape of the answer, with no candidate in it
        found = Neighborhood(found.work, found.peers[:0], float("nan"))
    candidates = _candidates(model, own, target, found)
    fallback = _fallback_reason(model, row, column, candidates) if np.isnan(found.average) else None

    uses_baseline = spec.formula in ("lecture", "residual")
    baseline = (model.baseline if uses_baseline else BaselineModel(Baseline(), model.ratings)).explain_cell(row, column)
    terms = dict(baseline.terms)
    if not uses_baseline:  # r̄_u is μ + β_u
        del terms["β_u" if model.by_item else "β_i"]
    if spec.formula == "raw" and fallback is None:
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


def _candidates(model: KNNModel, own: int, target: int, found: Neighborhood) -> Candidates:
    compared, work = model.compared, found.work
    count = len(compared.users)
    plain = work if model.undiscounted is model else model.undiscounted.neighborhood(max(own, 0)).work
    order, plain_order = _ranking(work, own), _ranking(plain, own)
    plain_place = np.zeros(count, dtype=np.int64)
    plain_place[plain_order] = np.arange(len(plain_order))

    own_columns = np.zeros(len(compared.items), dtype=bool)
    own_columns[compared.columns[compared.span(own)]] = True
    overlap = np.bincount(compared.rows[own_columns[compared.columns]], minlength=count)

    by_column = model.ratings if model.by_item else model.ratings.T
    span = by_column.span(target)
    raters = by_column.columns[span]
    rating, reference, deviation = np.full((3, count), np.nan)
    rating[raters], deviation[raters] = by_column.values[span], model.table.votes[span]
    reference[raters] = model.reference(raters, by_column.rows[span])

    peer = np.zeros(count, dtype=bool)
    peer[found.peers] = True
    nearest = work.nearest_rank > LEFT_OUT if model.rules.nearest_first else peer
    weight = np.zeros(count)
    if not np.isnan(found.average):
        weight[peer] = work.similarity[peer] / np.abs(work.similarity[peer]).sum()

    reasons = [  # in the order in which the method asks
        (PEER, peer),
        (UNDEFINED, np.isnan(work.similarity)),
        (ZERO, (work.rank == LEFT_OUT) & (work.similarity.round(12) == 0)),
        (NEGATIVE, work.rank == LEFT_OUT),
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
    order = best_first(np.where(work.rank > LEFT_OUT, work.rank, work.similarity + LEFT_OUT))
    return order[:0] if own == UNKNOWN else order[order != own]


def _fallback_reason(model: KNNModel, row: int, column: int, candidates: Candidates) -> str:
    if reason := model.no_ratings_reason(row, column):
        return reason
    if candidates.peer.any():
        return "Every peer has a similarity of 0, so there is nothing to weigh."
    if np.isnan(candidates.similarity).all():
        return f"The similarity to every other {model.spec.by} is undefined."
    among = "of the k nearest" if model.rules.nearest_first else "that may be a neighbor"
    return f"This user rated no item {among}." if model.by_item else f"No user {among} rated this item."


@dataclass(frozen=True)
class PairSide:
    """One of the two rows, over the shared columns."""

    name: str
    ratings: Vector
    data: Vector  # times w_j under importance="ratings"
    centers: Vector
    centered: Vector  # x_j, times w_j under importance="deviations"
    whole_row: Vector  # x_j for all of this row's ratings, which norms="all" sums over
    row_data: Vector  # all of this row's data, which Pearson's mean is taken over
    squares: float
    norm: float


@dataclass(frozen=True)
class PairWorking:
    """sim = Σ products / (‖x‖ ‖y‖) × factor."""

    shared: Positions
    shared_names: list[str]
    row_count: int  # M
    rater_counts: Positions  # m_j
    importance: Vector  # w_j
    own: PairSide
    other: PairSide
    products: Vector
    dot: float
    quotient: float  # before the significance factor
    factor: float
    similarity: float
    undefined: str | None  # the reason, if so


def explain_pair(model: KNNModel, own: int, other: int) -> PairWorking:
    compared, centering, work = model.compared, model.centering, model.neighborhood(own).work
    shared = np.intersect1d(compared.columns[compared.span(own)], compared.columns[compared.span(other)])

    def side(row: int, shared_mean: float, squares: float) -> PairSide:
        span = compared.span(row)
        columns = compared.columns[span]
        in_shared = np.isin(columns, shared)
        x = (model.table.x[span] - shared_mean) * centering.deviation_weights[columns]
        return PairSide(
            name=compared.users[row],
            ratings=compared.values[span][in_shared],
            data=centering.data[span][in_shared],
            centers=centering.centers[span][in_shared] + shared_mean,
            centered=x[in_shared],
            whole_row=x,
            row_data=centering.data[span],
            squares=float(squares),
            norm=float(np.sqrt(squares)),
        )

    a = side(own, work.own_mean[other], work.own_squares[other])
    b = side(other, work.other_mean[other], work.other_squares[other])
    similarity = float(work.similarity[other])
    undefined = _undefined_reason(model, a if a.norm <= NOISE else b) if np.isnan(similarity) else None
    return PairWorking(
        shared=shared,
        shared_names=[compared.items[j] for j in shared],
        row_count=len(compared.users),
        rater_counts=compared.item_counts[shared],
        importance=centering.importance[shared],
        own=a,
        other=b,
        products=a.centered * b.centered,
        dot=float(work.products[other]),
        quotient=float("nan") if undefined else float(work.products[other]) / (a.norm * b.norm),
        factor=model.spec.similarity.factor(len(shared)),
        similarity=similarity,
        undefined=undefined,
    )


def _undefined_reason(model: KNNModel, flat: PairSide) -> str:
    if not len(flat.whole_row):
        return f"“{flat.name}” has no ratings."
    if not len(flat.ratings) and model.rules.shared_norms:
        return f"The two share no {'user' if model.by_item else 'item'}."
    similarity = model.spec.similarity
    if similarity.measure in ("pearson", "pearson_shared") and not similarity.importance:
        return f"“{flat.name}” has no variance here: every centered value is 0, so its norm is 0."
    return f"Every value of “{flat.name}” comes out as 0 here, so its norm is 0."
