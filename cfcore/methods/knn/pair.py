"""Reads one similarity's intermediate values out of the loop that made it."""

from dataclasses import dataclass

import numpy as np

from cfcore.arrays import Positions, Vector
from cfcore.messages import say
from cfcore.methods.knn.deviations import Cells, subtracted
from cfcore.methods.knn.measures import NOISE
from cfcore.methods.knn.prediction import Predictor

_NOTHING_SHARED = {"user": say("The two share no item."), "item": say("The two share no user.")}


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

    def __repr__(self) -> str:
        return f"<sim({self.own.name!r}, {self.other.name!r}) = {self.similarity:.3f}, on {len(self.shared)} shared>"


def explain_pair(model: Predictor, own: int, other: int) -> PairWorking:
    compared, work = model.compared, model.neighborhood(own).work
    shared = np.intersect1d(compared.columns[compared.span(own)], compared.columns[compared.span(other)])

    def side(row: int, shared_mean: float, squares: float) -> PairSide:
        span = compared.span(row)
        columns = compared.columns[span]
        in_shared = np.isin(columns, shared)
        data, cells = model.data.values[span], Cells(model.data_averages, compared.rows[span], columns)
        centers = subtracted(model.spec.similarity.definition.deviation, cells) + shared_mean
        x = (data - centers) * model.table.weights[columns]
        return PairSide(
            name=compared.users[row],
            ratings=compared.values[span][in_shared],
            data=data[in_shared],
            centers=centers[in_shared],
            centered=x[in_shared],
            whole_row=x,
            row_data=data,
            squares=float(squares),
            norm=float(np.sqrt(squares)),
        )

    whole = model.spec.similarity.norms_over_all
    xx, yy = model.table.squares[[own, other]] if whole else (work.xx[other], work.yy[other])
    a, b = side(own, work.own_mean[other], xx), side(other, work.other_mean[other], yy)
    similarity = float(work.similarity[other])
    undefined = _undefined_reason(model, a if a.norm <= NOISE else b) if np.isnan(similarity) else None
    return PairWorking(
        shared=shared,
        shared_names=[compared.items[j] for j in shared],
        row_count=len(compared.users),
        rater_counts=compared.item_counts[shared],
        importance=model.importance[shared],
        own=a,
        other=b,
        products=a.centered * b.centered,
        dot=float(work.xy[other]),
        quotient=float("nan") if undefined else float(work.xy[other]) / (a.norm * b.norm),
        factor=model.spec.similarity.factor(len(shared)),
        similarity=similarity,
        undefined=undefined,
    )


def _undefined_reason(model: Predictor, flat: PairSide) -> str:
    similarity = model.spec.similarity
    if not len(flat.whole_row):
        return say("“{name}” has no ratings.", name=flat.name)
    if not len(flat.ratings) and not similarity.norms_over_all:
        return _NOTHING_SHARED[model.spec.by]
    if similarity.measure in ("pearson", "pearson_shared") and not similarity.importance:
        return say("“{name}” has no variance here: every centered value is 0, so its norm is 0.", name=flat.name)
    return say("Every value of “{name}” comes out as 0 here, so its norm is 0.", name=flat.name)
