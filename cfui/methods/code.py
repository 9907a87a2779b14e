"""Python that reproduces a lesson with cfcore. Names enter it only through repr, as string literals."""

import json

from cfcore import Moment, Ratings
from cfcore.messages import say
from cfcore.model import MethodSpec
from cfui.lesson.lesson import Lesson
from cfui.locale import translated
from cfui.methods.factors.runs import factor_method, replay_of
from cfui.methods.registry import METHODS, family_of, spec_of

IMPORTS = "from cfcore import KNN, MF, Baseline, Moment, Ratings, Replay, Similarity"


def _imports(*specs: MethodSpec) -> str:
    others = {type(spec): None for spec in specs if type(spec).__name__ not in IMPORTS.replace(",", " ").split()}
    return "\n".join([IMPORTS, *(f"from {kind.__module__} import {kind.__name__}" for kind in others)])


def ratings_code(ratings: Ratings) -> str:
    rows = "".join(
        f"        [{', '.join('None' if r != r else repr(r).removesuffix('.0') for r in row)}],\n"
        for row in ratings.to_matrix().tolist()
    )
    return (
        f"ratings = Ratings.from_matrix(\n    [\n{rows}    ],\n    users={list(ratings.users)!r},\n"
        f"    items={list(ratings.items)!r},\n    scale={ratings.scale!r},\n    missing=None,\n)"
    )


def model_code(lesson: Lesson, spec: MethodSpec, moment: Moment | None = None) -> str:
    """Fits `model` to `ratings`, and explains the selected cell. Every setting is written out."""
    lines = family_of(spec).code(lesson, spec, moment)
    user, item = lesson.names
    return "\n".join(
        [*lines, f"why = model.explain({user!r}, {item!r})", 'print(f"{why.prediction:.3f}", why.terms)  # unclipped']
    )


def snippet(lesson: Lesson, spec: MethodSpec, moment: Moment | None = None) -> str:
    return f"{_imports(spec)}\n\n{ratings_code(family_of(spec).ratings(lesson))}\n{model_code(lesson, spec, moment)}\n"


def notebook(lesson: Lesson) -> bytes:
    intro = say("# A CF Lab lesson\n\nIt needs `cfcore`: run `pip install .` in a copy of the CF Lab repository.")
    methods = dict.fromkeys(("baseline", lesson.knn.by, factor_method(lesson), lesson.left, lesson.right))
    cells = [("markdown", intro), ("code", _imports(*(spec_of(lesson, method) for method in methods)))]
    loaded = None
    for method in methods:
        spec = spec_of(lesson, method)
        if family_of(spec).ratings(lesson) != loaded:
            loaded = family_of(spec).ratings(lesson)
            cells.append(("code", ratings_code(loaded)))
        cells += [
            ("markdown", f"## {translated(METHODS[method].label)}"),
            ("code", f"{model_code(lesson, spec)}\nmodel.fill().round(2)"),
        ]
        if method == factor_method(lesson) and lesson.moment:
            moment = replay_of(lesson).move(lesson.moment, 0)
            cells += [
                ("markdown", say("At the step that the lesson shows:")),
                ("code", model_code(lesson, spec, moment)),
            ]
    document = {
        "cells": [
            {"cell_type": kind, "id": f"cell-{n}", "metadata": {}, "source": translated(source)}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for n, (kind, source) in enumerate(cells)
        ],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1).encode()
