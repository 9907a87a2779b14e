"""A training run as a Plotly animation. Every frame is sent at once, so playing costs the server nothing."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cfcore import Replay
from cfcore.arrays import Matrix
from cfui import palette
from cfui.charts.base import shorten

MAX_CELLS = 300_000  # in all frames together
FEW = 30  # up to this many points have names and trails
Trace = dict[str, Any]


def _text(names: Sequence[str]) -> list[str]:
    return [html.escape(shorten(name), quote=False) for name in names]  # Plotly reads HTML tags


def animation(replay: Replay, dimensions: int, unit: str) -> go.Figure:
    """The map, the reconstructed matrix and the loss, moving together."""
    ratings = replay.training.ratings
    (users, items), kind = ratings.shape, "scatter3d" if dimensions == 3 else "scatter"
    chosen = np.unique(
        np.linspace(0, len(replay.frames) - 1, min(len(replay.frames), MAX_CELLS // (users * items))).round()
    )
    moments = [replay.frames[int(n)] for n in chosen]
    models, times = [replay.model_at(moment) for moment in moments], [replay.time_of(moment) for moment in moments]
    paths = np.array(
        [np.vstack([model.P, model.Q]) @ replay.projection(dimensions) for model in models], dtype=np.float32
    )
    losses = np.array([[loss.objective, *loss] for loss in (replay.training.loss(model.factors) for model in models)])
    few = users + items <= FEW
    trailed = slice(None) if few else slice(None, None, (users + items) // 12)

    def at(points: Matrix) -> Trace:
        return {"type": kind, **dict(zip("xyz", points.T, strict=False))}

    def moving(n: int) -> list[Trace]:
        gaps = np.full((1, *paths.shape[1:]), np.nan, dtype=np.float32)  # a gap ends each point's trail
        trails = np.concatenate([paths[: n + 1], gaps])[:, trailed].swapaxes(0, 1).reshape(-1, dimensions)
        matrix = models[n].clip(models[n].estimate_all().values).astype(np.float32)
        curves = [{"type": "scatter", "x": times[: n + 1], "y": values[: n + 1]} for values in losses.T]
        return [at(trails), at(paths[n, :users]), at(paths[n, users:]), {"type": "heatmap", "z": matrix}, *curves]

    def dots(name: str, names: Sequence[str], color: str, symbol: str, position: str) -> Trace:
        marker = {"color": color, "symbol": symbol, "size": 10 if dimensions == 2 else 5}
        mode = "markers+text" if few else "markers"
        return {
            "name": name,
            "text": _text(names),
            "mode": mode,
            "marker": marker,
            "textposition": position,
            "textfont": {"color": color},
            "hoverinfo": "text",
        }

    looks = [
        {
            "mode": "lines",
            "line": {"color": palette.MEAN, "width": 1},
            "opacity": 0.5,
            "hoverinfo": "skip",
            "showlegend": False,
        },
        dots("users", ratings.users, palette.USER, "circle", "top center"),
        dots("items", ratings.items, palette.ITEM, "square", "bottom center"),
        {
            **{"xaxis": "x2", "yaxis": "y2", "zmin": ratings.scale[0], "zmax": ratings.scale[1], "showscale": False},
            **{"colorscale": [[0, "#f4f4f4"], [1, "#3b8fd4"]], "hovertemplate": "%{z:.2f}<extra></extra>"},
            "texttemplate": "%{z:.1f}" if max(users, items) <= 12 else "",
        },
        *(
            {"name": name, "mode": "lines", "line": {"color": color, "dash": dash}, "xaxis": "x3", "yaxis": "y3"}
            for name, color, dash in zip(
                ("J", "error", "penalty"), palette.SERIES, ("solid", "dash", "dot"), strict=False
            )
        ),
    ]
    frames = [{"name": str(n), "data": moving(n)} for n in range(len(moments))]
    layout = _axes(replay, paths, losses, times[-1], unit) | _player(times, unit)
    first = [trace | look for trace, look in zip(moving(0), looks, strict=True)]
    return go.Figure({"data": first, "layout": layout, "frames": frames})


def _axes(replay: Replay, paths: Matrix, losses: Matrix, end: float, unit: str) -> dict[str, Any]:
    ratings, low, high = replay.training.ratings, paths.min(axis=(0, 1)), paths.max(axis=(0, 1))
    margin, word = 0.15 * (high - low) + 0.05, "Factor" if replay.spec.factors <= paths.shape[2] else "Direction"
    fixed: dict[str, Any] = {
        f"{letter}axis": {
            "range": [float(low[n] - margin[n]), float(high[n] + margin[n])],
            "title": {"text": f"{word} {n + 1}"},
        }
        for n, letter in enumerate("xyz"[: paths.shape[2]])
    }

    def named(names: Sequence[str]) -> dict[str, Any]:
        return {
            "tickvals": list(range(len(names))),
            "ticktext": _text(names),
            "showticklabels": len(names) <= 15,
            "showgrid": False,
        }

    if paths.shape[2] == 3:
        space = {"scene": fixed | {"domain": {"x": [0, 0.36]}, "aspectmode": "cube"}}
    else:
        space = {"xaxis": fixed["xaxis"] | {"domain": [0, 0.34]}, "yaxis": fixed["yaxis"]}
    return space | {
        "xaxis2": named(ratings.items) | {"domain": [0.43, 0.69], "anchor": "y2", "side": "top"},
        "yaxis2": named(ratings.users) | {"anchor": "x2", "autorange": "reversed"},
        "xaxis3": {"domain": [0.75, 1], "anchor": "y3", "range": [0, max(end, 0.01)], "title": {"text": unit.title()}},
        "yaxis3": {"anchor": "x3", "range": [0, 1.05 * float(losses.max()) + 1e-9]},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
    }


def _player(times: Sequence[float], unit: str) -> dict[str, Any]:
    def timing(duration: float) -> dict[str, Any]:
        return {"frame": {"duration": duration, "redraw": True}, "transition": {"duration": 0}, "mode": "immediate"}

    play = timing(min(3_000 / len(times), 250)) | {"fromcurrent": True}
    buttons = [
        {"label": "▶ Play", "method": "animate", "args": [None, play]},
        {"label": "Pause", "method": "animate", "args": [[None], timing(0)]},
    ]
    steps = [
        {"label": f"{time:.4g}", "method": "animate", "args": [[str(n)], timing(0)]} for n, time in enumerate(times)
    ]
    menu = {
        "type": "buttons",
        "direction": "left",
        "showactive": False,
        "bgcolor": "#dbe9f6",
        "font": {"color": "#1b1b1f"},
    }
    return {
        "updatemenus": [menu | {"buttons": buttons, "x": 0, "xanchor": "left", "y": -0.24, "yanchor": "top"}],
        "sliders": [
            {
                "steps": steps,
                "x": 0.16,
                "len": 0.84,
                "y": -0.14,
                "currentvalue": {"prefix": f"{unit.title()} "},
                "transition": {"duration": 0},
            }
        ],
    }
