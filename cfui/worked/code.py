"""Python that reproduces a lesson with cfcore. Names enter it only through repr, as string literals."""

import json
from dataclasses import replace

from cfcore import KNN, MF, Baseline, Moment, Ratings
from cfui.state.lesson import Lesson
from cfui.state.models import factor_method, replay_of, spec_of
from cfui.state.settings import METHODS

IMPORTS = "from cfcore import KNN, MF, Baseline, Moment, Ratings, Replay, Similarity"


def ratings_code(ratings: Ratings) -> str:
    rows = "".join(
        f"        [{', '.join('None' if r != r else repr(r).removesuffix('.0') for r in row)}],\n"
        for row in ratings.to_matrix().tolist()
    )
    return (
        f"ratings = Ratings.from_matrix(\n    [\n{rows}    ],\n    users={list(ratings.users)!r},\n"
        f"    items={list(ratings.items)!r},\n    scale={ratings.scale!r},\n    missing=None,\n)"
    )


def model_code(lesson: Lesson, spec: Baseline | KNN | MF, moment: Moment | None = None) -> str:
    """Fits `model` to `ratings`, and explains the selected cell. Every setting is written out."""
    lines = [f"spec = {spec!r}", "model = spec.fit(ratings)"]
    if isinstance(spec, MF):
        replay, start = replay_of(lesson, spec), ""
        moment, lines = moment or replay.end, []
        if lesson.start or lesson.rotation:
            lines, start = (
                [f"P = {replay.training.start.P.tolist()!r}", f"Q = {replay.training.start.Q.tolist()!r}"],
                ", start=(P, Q)",
            )
        if replay.divergence and moment == replay.end:
            lines.append("# This run diverges, so it is stopped at the last update before J blows up.")
        if moment.update:
            lines += [f"spec = {spec!r}", f"model = Replay(spec, ratings{start}).model_at({moment!r})"]
        else:
            lines += [f"spec = {replace(spec, steps=moment.step)!r}", f"model = spec.fit(ratings{start})"]
    user, item = lesson.names
    return "\n".join(
        [*lines, f"why = model.explain({user!r}, {item!r})", 'print(f"{why.prediction:.3f}", why.terms)  # unclipped']
    )


def _training_ratings(lesson: Lesson, spec: Baseline | KNN | MF) -> Ratings:
    return lesson.factorized if isinstance(spec, MF) else lesson.visible


def snippet(lesson: Lesson, spec: Baseline | KNN | MF, moment: Moment | None = None) -> str:
    return f"{IMPORTS}\n\n{ratings_code(_training_ratings(lesson, spec))}\n{model_code(lesson, spec, moment)}\n"


def notebook(lesson: Lesson) -> bytes:
    intro = "# A CF Lab lesson\n\nIt needs `cfcore`: run `pip install .` in a copy of the CF Lab repository."
    cells, loaded = [("markdown", intro), ("code", IMPORTS)], None
    methods = dict.fromkeys(("baseline", lesson.knn.by, factor_method(lesson), lesson.left, lesson.right))
    for method in methods:
        spec = spec_of(lesson, method)
        if _training_ratings(lesson, spec) != loaded:
            loaded = _training_ratings(lesson, spec)
            cells.append(("code", ratings_code(loaded)))
        cells += [
            ("markdown", f"## {METHODS[method][0]}"),
            ("code", f"{model_code(lesson, spec)}\nmodel.fill().round(2)"),
        ]
        if method == factor_method(lesson) and lesson.moment and isinstance(spec, MF):
            moment = replay_of(lesson).move(lesson.moment, 0)
            cells += [("markdown", "At the step that the lesson shows:"), ("code", model_code(lesson, spec, moment))]
    document = {
        "cells": [
            {"cell_type": kind, "id": f"cell-{n}", "metadata": {}, "source": source}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for n, (kind, source) in enumerate(cells)
        ],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1).encode()
