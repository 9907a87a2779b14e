"""“Show the code”: the engine's real source for a step, and a snippet that reproduces the number."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from cfcore import Moment
from cfcore.model import MethodSpec
from cfui.lesson.lesson import Lesson
from cfui.locale import translated
from cfui.methods.code import snippet
from cfui.methods.registry import family_of, model_of


@cache
def _source(functions: tuple[Callable[..., Any], ...]) -> str:
    return "\n".join(f"# {function.__module__}\n{inspect.getsource(function)}" for function in functions)


def show_code(lesson: Lesson, spec: MethodSpec, moment: Moment | None = None) -> None:
    reproduce, engine = st.columns(2)
    with reproduce:
        st.caption("Run this to get the same number, before clipping.")
        st.code(snippet(lesson, spec, moment), wrap_lines=True, height=460)
    with engine:
        steps = family_of(spec).source(model_of(lesson, spec))
        step = st.selectbox("The engine's own source for", list(steps), format_func=translated, filter_mode=None)
        st.code(_source(steps[step]), height=420)
