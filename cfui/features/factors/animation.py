"""A training run as a Plotly animation. Every frame is sent at once, so playing costs the server nothing."""

import html
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cfcore import Moment, Ratings, Replay
from cfcore.arrays import Mask, Matrix, Positions, Vector
from cfcore.messages import say
from cfui import palette
from cfui.kit.charts.base import shorten
from cfui.kit.charts.labels import label_offsets, pixels_of
from cfui.kit.charts.plane import ITEMS, USERS, axis_title
from cfui.locale import translated

FRAMES = {2: 110, 3: 42}  # a short run is filled up to about so many. In 3-D, each takes a full redraw
SECONDS = 3.3
FEW = 30  # up to this many points have names and trails
CORNER = 20  # of a larger matrix, only the first so many users and items are drawn
Trace = dict[str, Any]


def animation(replay: Replay, dimensions: int, unit: str) -> go.Figure:
    """The map, the reconstructed matrix and the loss, moving together."""
    ratings, (moments, is_stop) = replay.training.ratings, _moments(replay, FRAMES[dimensions])
    users, models = len(ratings.users), [replay.model_at(moment) for moment in moments]
    times = np.array([replay.time_of(moment) for moment in moments], np.float32)
    paths = (np.array([np.vstack([each.P, each.Q]) for each in models]) @ replay.projection(dimensions)).astype("f4")
    if replay.spec.factors == 1:  # one axis, and a row for each point
        paths[..., 1] = -np.arange(paths.shape[1])
    losses = np.array([[loss.objective, *loss] for loss in (replay.training.loss(each.factors) for each in models)])
    rows, columns = np.indices([min(count, CORNER) for count in ratings.shape], np.int32).reshape(2, -1)
    trailed = slice(None) if sum(ratings.shape) <= FEW else slice(None, None, sum(ratings.shape) // 12)

    def at(points: Matrix) -> Trace:
        return {"type": "scatter3d" if dimensions == 3 else "scatter", **dict(zip("xyz", points.T, strict=False))}

    def moving(n: int) -> list[Trace]:
        gaps = np.full_like(paths[:1], np.nan)  # a gap ends each point's trail
        trails = np.concatenate([paths[:n][is_stop[:n]], paths[[n]], gaps])[:, trailed]
        matrix = models[n].clip(models[n].estimate(rows, columns).values)
        return [
            at(trails.swapaxes(0, 1).reshape(-1, dimensions)),
            at(paths[n, :users]),
            at(paths[n, users:]),
            {"type": "bar", "marker": {"color": matrix.astype("f4")}},
            *({"type": "scatter", "x": times[: n + 1], "y": values[: n + 1].astype("f4")} for values in losses.T),
        ]

    layout = _axes(replay, paths, losses, float(times[-1]), unit) | _player(times, is_stop, unit, dimensions)
    frames: list[dict[str, Any]] = [{"name": str(n), "data": moving(n)} for n in range(len(moments))]
    if dimensions == 3 and sum(ratings.shape) <= FEW:
        layout["scene"]["annotations"] = _names_in_space(ratings, paths[0])
        for frame, points in zip(frames, paths, strict=True):
            frame["layout"] = {"scene": {"annotations": _names_in_space(ratings, points)}}
    figure = go.Figure({"data": moving(0), "layout": translated(layout), "frames": frames})
    looks = [*_map_looks(ratings, paths[-1], replay.spec.factors), _matrix_look(ratings, rows, columns), *_loss_looks()]
    for trace, look in zip(figure.data, looks, strict=True):
        trace.update(translated(look))
    return figure


def _moments(replay: Replay, frames: int) -> tuple[list[Moment], Mask]:
    """A moment for each frame, and which of them the slider stops at. A short run gets single updates in between."""
    stops = replay.frames
    parts, moments = frames // len(stops), set(stops)
    for start, end in pairwise(stops):
        updates = (end.step - start.step) * replay.updates_per_step + end.update - start.update
        moments |= {replay.move(start, updates * part // parts) for part in range(1, parts)}
    in_order = sorted(moments)
    return in_order, np.array([moment in stops for moment in in_order])


def _text(names: Sequence[str]) -> list[str]:
    return [html.escape(shorten(name), quote=False) for name in names]  # Plotly reads HTML tags


def _names_in_space(ratings: Ratings, points: Matrix) -> list[dict[str, Any]]:
    """As annotations, which browser/names.js can move apart. A 3-D trace would paint its names on a canvas."""
    return [
        {"x": x, "y": y, "z": z, "text": name, "showarrow": False}
        for name, (x, y, z) in zip(_text(ratings.users + ratings.items), points.tolist(), strict=True)
    ]


def _map_looks(ratings: Ratings, ends: Matrix, factors: int) -> list[Trace]:
    """Trails, users and items. The sides of the names are for a saved image of the end of the run."""
    few, users = len(ends) <= FEW, len(ratings.users)
    offsets = label_offsets(pixels_of(ends, 220), [shorten(name) * few for name in ratings.users + ratings.items])
    sides = [
        f"{('middle', 'bottom', 'top')[y]} {('center', 'right', 'left')[x]}"
        for x, y in np.sign(offsets.round()).astype(int)
    ]

    def dots(name: str, names: Sequence[str], color: str, symbol: str, positions: list[str]) -> Trace:
        return {
            "name": name,
            "text": _text(names),
            "mode": "markers+text" if few and ends.shape[1] == 2 else "markers",
            "marker": {"color": color, "symbol": symbol, "size": 10 if ends.shape[1] == 2 else 5},
            "textposition": positions,
            "textfont": {"color": color},
            "hoverinfo": "text",
        }

    line = {"color": palette.MEAN, "width": 1}
    opacity = 0.5 if factors > 1 else 0  # along one axis, a trail would strike the name through
    return [
        {"mode": "lines", "line": line, "opacity": opacity, "hoverinfo": "skip", "showlegend": False},
        dots(USERS.name, ratings.users, palette.USER, "circle", sides[:users]),
        dots(ITEMS.name, ratings.items, palette.ITEM, "square", sides[users:]),
    ]


def _matrix_look(ratings: Ratings, rows: Positions, columns: Positions) -> Trace:
    """Each cell is a bar, because a Plotly heatmap vanishes between frames."""
    low, high = ratings.scale
    return {
        **{"xaxis": "x2", "yaxis": "y2", "x": columns, "base": rows - 0.5, "y": np.ones(len(rows)), "width": 1},
        **{"textposition": "inside", "insidetextanchor": "middle", "textangle": 0, "textfont": {"color": "#1b1b1f"}},
        "marker": {"colorscale": [[0, "#f4f4f4"], [1, "#3b8fd4"]], "cmin": low, "cmax": high, "line": {"width": 0}},
        "texttemplate": "%{marker.color:.1f}" if max(ratings.shape) <= 12 else "",
        "hovertemplate": "%{marker.color:.2f}<extra></extra>",
        "showlegend": False,
    }


def _loss_looks() -> list[Trace]:
    place, dashes = {"mode": "lines", "xaxis": "x3", "yaxis": "y3", "legend": "legend2"}, ("solid", "dash", "dot")
    return [
        {"name": name, "line": {"color": color, "dash": dash}, **place}
        for name, color, dash in zip(("J", say("error"), say("penalty")), palette.SERIES, dashes, strict=False)
    ]


def _axes(replay: Replay, paths: Matrix, losses: Matrix, end: float, unit: str) -> dict[str, Any]:
    ratings, low, high = replay.training.ratings, paths.min(axis=(0, 1)), paths.max(axis=(0, 1))
    margin, projected = 0.15 * (high - low) + 0.05, replay.spec.factors > paths.shape[2]
    fixed: dict[str, Any] = {
        f"{letter}axis": {
            "range": [float(low[n] - margin[n]), float(high[n] + margin[n])],
            "title": axis_title(n + 1, projected),
        }
        for n, letter in enumerate("xyz"[: paths.shape[2]])
    }

    def named(names: Sequence[str], direction: int) -> dict[str, Any]:
        shown = _text(names[:CORNER])
        ticks = {"tickvals": list(range(len(shown))), "ticktext": shown, "showgrid": False, "zeroline": False}
        return ticks | {"range": [-0.5, len(shown) - 0.5][::direction]}

    if paths.shape[2] == 3:
        camera = {"eye": {"x": 1.4, "y": 1.4, "z": 0.8}, "center": {"z": -0.2}}  # far enough for the axes' titles
        space = {"scene": fixed | {"domain": {"x": [0, 0.36]}, "aspectmode": "cube", "camera": camera}}
    else:
        space = {"xaxis": fixed["xaxis"] | {"domain": [0, 0.34]}, "yaxis": fixed["yaxis"]}
        space["yaxis"]["visible"] = replay.spec.factors > 1
    title = say("Predictions, clipped")
    if max(ratings.shape) > CORNER:
        title = say("Predictions, clipped (the first {count} of each)", count=CORNER)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    return space | {
        "xaxis2": named(ratings.items, 1) | {"domain": [0.43, 0.69], "anchor": "y2", "side": "top", "title": title},
        "yaxis2": named(ratings.users, -1) | {"anchor": "x2"},
        "xaxis3": {"domain": [0.76, 1], "anchor": "y3", "range": [0, max(end, 0.01)], "title": unit},
        "yaxis3": {"anchor": "x3", "range": [0, 1.05 * float(losses.max()) + 1e-9], "title": say("Loss")},
        "legend": legend | {"x": 0},
        "legend2": legend | {"x": 0.76},
        "barmode": "overlay",
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
    }


def _player(times: Vector, is_stop: Mask, unit: str, dimensions: int) -> dict[str, Any]:
    def timing(duration: float) -> dict[str, Any]:
        # Only 3-D needs a slow, full redraw. Without one, bars change their color only in a transition.
        frame = {"duration": duration, "redraw": dimensions == 3}
        return {"frame": frame, "transition": {"duration": 1}, "mode": "immediate"}

    play = timing(min(1000 * SECONDS / len(times), 250)) | {"fromcurrent": True}
    buttons = [
        {"label": say("▶ Play"), "method": "animate", "args": [None, play]},
        {"label": say("Pause"), "method": "animate", "args": [[None], timing(1)]},
    ]
    steps = [
        {"label": f"{times[n]:.4g}", "method": "animate", "args": [[str(n)], timing(1)]}
        for n in np.flatnonzero(is_stop)
    ]
    look = {"type": "buttons", "direction": "left", "showactive": False, "bgcolor": "#dbe9f6"}
    below = {"y": 0, "yanchor": "top"}  # and then past the axes' titles, however tall the charts are
    menu = {"buttons": buttons, "x": 0, "xanchor": "left", "pad": {"t": 90}, "font": {"color": "#1b1b1f"}, **below}
    slider = {"steps": steps, "x": 0.16, "len": 0.84, "pad": {"t": 66}, "transition": {"duration": 0}, **below}
    return {"updatemenus": [look | menu], "sliders": [slider | {"currentvalue": {"prefix": f"{translated(unit)} "}}]}
