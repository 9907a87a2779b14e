"""“Show the code”: the engine's real source for a step, and a snippet that reproduces the number."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from cfcore import KNN, MF, Baseline, Moment, als, baseline, factors, knn, neighbor_loops, sgd, similarity
from cfui.state.lesson import Lesson
from cfui.worked.code import snippet

Functions = tuple[Callable[..., Any], ...]


def _steps(spec: Baseline | KNN | MF) -> dict[str, Functions]:
    if isinstance(spec, Baseline):
        biases = baseline.mean_biases if spec.method == "means" else baseline.least_squares_biases
        return {"The biases": (biases, baseline.BaselineModel.at)}
    if isinstance(spec, KNN):
        loops, preparation = neighbor_loops, "Centering" if spec.similarity.centers else "The importance weights"
        return {
            "The prediction": (loops.average_peers.function, knn.KNNModel.reference, knn.KNNModel.estimate),
            preparation: (similarity.importance_weights, similarity.center),
            "The similarity": (loops.sum_shared_items, loops.add_shared_item, loops.compare_with_everyone),
            "The peer group": (loops.mark_nearest, loops.choose_peers, loops.keep_best),
        } | _steps(spec.baseline)
    training: dict[str, Functions] = {"An SGD epoch": (sgd.run_epoch.function,)}
    if spec.solver == "als":
        training = {"An ALS solve": (als.solve_rows.function, als.normal_equations, als.solve_system)}
    return training | {
        "The prediction": (factors.predictions, factors.interactions),
        "The objective J": (factors.loss, factors.penalty),
    }


@cache
def _source(functions: Functions) -> str:
    return "\n".join(f"# {function.__module__}\n{inspect.getsource(function)}" for function in functions)


def show_code(lesson: Lesson, spec: Baseline | KNN | MF, moment: Moment | None = None) -> None:
    reproduce, engine = st.columns(2)
    with reproduce:
        st.caption("Run this to get the same number, before clipping.")
        st.code(snippet(lesson, spec, moment), wrap_lines=True, height=460)
    with engine:
        steps = _steps(spec)
        step = st.selectbox("The engine's own source for", list(steps), filter_mode=None)
        st.code(_source(steps[step]), height=420)
