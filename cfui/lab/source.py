"""“Show the code”: the engine's real source for a step, and a snippet that reproduces the number."""

import inspect
from collections.abc import Callable
from functools import cache
from itertools import groupby
from textwrap import dedent
from typing import Any

import streamlit as st

from cfcore import Moment
from cfcore.messages import say
from cfcore.model import MethodSpec
from cfui.lesson.lesson import Lesson
from cfui.locale import translated
from cfui.methods.code import snippet
from cfui.methods.registry import family_of, model_of


@cache
def listing_of(functions: tuple[Callable[..., Any], ...]) -> str:
    """The functions' source, under the name of each one's module."""
    return "\n".join(
        f"# {module}\n" + "\n".join(dedent(inspect.getsource(function)) for function in group)
        for module, group in groupby(functions, key=lambda function: function.__module__)
    )


def show_code(lesson: Lesson, spec: MethodSpec, moment: Moment | None = None) -> None:
    reproduce, engine = st.columns([2, 3])  # the formulas are in the longest lines
    with reproduce:
        st.caption(translated(say("Run this to get the same number, before clipping.")))
        st.code(snippet(lesson, spec, moment), wrap_lines=True, height=460)
    with engine:
        steps = {translated(title): ran for title, ran in family_of(spec).source(model_of(lesson, spec)).items()}
        label = translated(say("The engine's own source for"))
        step = st.selectbox(label, list(steps), filter_mode=None)
        st.code(listing_of(steps[step]), wrap_lines=True)
