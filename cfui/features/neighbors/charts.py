"""Charts of similarity: the heatmap, the neighbor graph, and the scatter of one pair."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cfcore import Similarity
from cfcore.arrays import Matrix
from cfcore.messages import joined, say
from cfcore.methods.knn.explanation import NeighborExplanation
from cfcore.methods.knn.pair import PairWorking
from cfui import palette
from cfui.kit.charts.base import alt, built_once, draw, shorten
from cfui.locale import translated
from cfui.numbers import exact, fixed

GRAPH_NODES = 14
ROLES = (say("peer"), say("nearest, no rating"), say("other"))
SCATTER_TITLES = {  # by whether the ratings are centered, and whether they are weighed
    (False, False): say("The shared ratings"),
    (False, True): say("The shared ratings, weighed"),
    (True, False): say("The shared ratings, centered"),
    (True, True): say("The shared ratings, weighed and centered"),
}


@built_once
def _heatmap() -> Any:
    base = alt.Chart().encode(
        alt.X("column:N", sort=None, title=None, axis=alt.Axis(labelAngle=-40, labelLimit=70, labelOverlap=False)),
        alt.Y("row:N", sort=None, title=None, axis=alt.Axis(labelLimit=80, labelOverlap=False, labelFlush=False)),
        tooltip=["row:N", "column:N", "similarity:N"],
    )
    scale = alt.Scale(domain=[-1, 0, 1], range=["#f0a35e", "#f4f4f4", "#6db1e8"], interpolate="rgb")
    cells = base.mark_rect(stroke="#8888", strokeWidth=0.5).encode(alt.Color("value:Q", scale=scale, legend=None))
    labels = base.transform_filter("datum.label").mark_text(color="#1b1b1f", fontSize=11)
    bold = alt.Size("size:Q", scale=None)
    return alt.layer(cells, labels.encode(bold, text="label:N")).properties(title=say("Similarity"))


def heatmap(names: Sequence[str], similarities: Matrix, height: int) -> None:
    """Blue is alike and orange is opposite. A question mark is undefined."""
    values, count = similarities.ravel(), len(names)
    texts = [fixed(value) for value in values]
    signs = ["−" if value < -0.005 else "" for value in values]  # so that color is not alone in a crowded map
    draw(
        _heatmap(),
        say("A heatmap of the similarities"),
        height,
        row=np.repeat(names, count).tolist(),
        column=[*names] * count,
        value=np.nan_to_num(values),
        similarity=texts,
        label=[
            "?" if np.isnan(value) else text if count <= 8 else sign
            for value, text, sign in zip(values, texts, signs, strict=True)
        ],
        size=np.full(count * count, 12 if count <= 6 else 10),
    )


@built_once
def _graph() -> Any:
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-0.12, 1]))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[1, 0]))
    legend = alt.Legend(title=None, columnPadding=8, values=list(ROLES))
    roles = [*ROLES, "self"]
    color = alt.Color(
        "role:N",
        scale=alt.Scale(domain=roles, range=[palette.WHAT, palette.ACCENT, palette.MEAN, palette.USER]),
        legend=legend,
    )
    shape = alt.Shape(
        "role:N", scale=alt.Scale(domain=roles, range=["circle", "diamond", "cross", "square"]), legend=legend
    )
    base = alt.Chart().encode(x, y)
    others = base.transform_filter("datum.role != 'self'")
    edges = others.mark_rule(opacity=0.7).encode(
        color,
        alt.StrokeWidth("width:Q", scale=None),
        alt.StrokeDash("negative:N", scale=alt.Scale(domain=[False, True], range=[[1, 0], [5, 4]]), legend=None),
        x2=alt.datum(0),
        y2=alt.datum(0.5),
    )
    nodes = base.mark_point(filled=True, size=170, opacity=1).encode(color, shape, tooltip=["name:N", "role:N"])
    own = base.transform_filter("datum.role == 'self'").mark_text(
        align="left", dx=-32, dy=-20, fontWeight="bold", limit=90
    )
    labels = others.mark_text(align="left", dx=12)
    return alt.layer(edges, nodes, labels.encode(text="label:N"), own.encode(text="label:N")).properties(
        title=say("Neighbors, nearest first")
    )


def neighbor_graph(why: NeighborExplanation, own: str, height: int) -> None:
    """A thick edge is a strong similarity, and a dashed one is negative."""
    found = why.candidates
    shown = np.sort(np.argsort(-(2 * found.peer + found.nearest), kind="stable")[:GRAPH_NODES])
    similarity, count = found.similarity[shown], len(shown)
    names = [found.names[n] for n in shown]
    labels = [f"{shorten(name, 12)}: {translated(fixed(value))}" for name, value in zip(names, similarity, strict=True)]
    labels = [
        joined([label, say("rated {rating}", rating=exact(found.rating[n])) if found.peer[n] else ""], " · ")
        for label, n in zip(labels, shown, strict=True)
    ]
    draw(
        _graph(),
        say("A graph of the nearest neighbors"),
        height,
        name=[*names, own],
        label=[*labels, own],
        role=[*(ROLES[0 if found.peer[n] else 1 if found.nearest[n] else 2] for n in shown), "self"],
        x=np.append(np.full(count, 0.32), 0),
        y=np.append((np.arange(count) + 0.5) / max(count, 1), 0.5),
        width=np.append(np.where(np.isnan(similarity), 0, 0.5 + 4 * np.abs(similarity)), 0),
        negative=np.append(similarity.round(12) < 0, False),
    )


@built_once
def _scatter(title: str) -> Any:
    scale, axis = alt.Scale(padding=30, zero=True, nice=False), alt.Axis(format="~f", tickCount=5, grid=True)
    base = alt.Chart().encode(
        alt.X("x:Q", scale=scale, axis=axis), alt.Y("y:Q", scale=scale, axis=axis), tooltip=["name:N"]
    )
    zero = alt.Chart().transform_sample(1).mark_rule(color=palette.MEAN)
    points = base.mark_point(filled=True, size=120, color=palette.ACCENT, opacity=0.8)
    labels = base.mark_text(dy=-13, limit=150).encode(text="label:N")
    return alt.layer(zero.encode(x=alt.datum(0)), zero.encode(y=alt.datum(0)), points, labels).properties(title=title)


def pair_scatter(pair: PairWorking, similarity: Similarity) -> None:
    """Points along a rising line mean agreement."""
    spots: dict[tuple[float, float], list[str]] = {}
    for name, x, y in zip(pair.shared_names, pair.own.centered, pair.other.centered, strict=True):
        spots.setdefault((round(x, 9), round(y, 9)), []).append(name)
    names = [", ".join(together) for together in spots.values()]
    title = SCATTER_TITLES[similarity.centers, bool(similarity.importance)]
    draw(
        _scatter(title),
        title,
        280,
        name=names,
        label=[shorten(name, 14) for name in names] if len(names) <= 12 else [""] * len(names),
        x=[x for x, _ in spots],
        y=[y for _, y in spots],
    )
