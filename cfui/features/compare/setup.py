"""The controls of the Compare page: the split, and the methods with their settings."""

from functools import partial
from operator import attrgetter
from typing import Any

import streamlit as st

from cfcore import Ratings
from cfcore.evaluation.splits import LEAVE_ONE_OUT
from cfui.features.compare.methods import STANDARD, dials, switches
from cfui.features.compare.state import FOLDS, HELD_OUT_PERCENTS, SEEDS, SPLITS, Comparison
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.lesson.lesson import put
from cfui.runtime.limits import MOST_LEFT_OUT


def split(session: Session, state: Comparison, ratings: Ratings) -> None:
    kinds = {kind: label for kind, label in SPLITS.items() if kind != LEAVE_ONE_OUT or len(ratings) <= MOST_LEFT_OUT}
    hint = f"{tooltip('cross-validation')} Leave-one-out is offered for up to {MOST_LEFT_OUT} ratings."
    page_state.select(session, state, "split_kind", "Split", kinds, width=160, help=hint)
    if state.split_kind == "folds":
        st.number_input("Folds", FOLDS[0], FOLDS[-1], **page_state.bound(session, state, "folds"), width=125)
    elif state.split_kind == "holdout":
        shown = page_state.bound(session, state, "held_out_percent")
        st.number_input("Held out (%)", HELD_OUT_PERCENTS[0], HELD_OUT_PERCENTS[-1], step=5, **shown, width=125)
    st.number_input("Seed", SEEDS[0], SEEDS[-1], **page_state.bound(session, state, "seed"), width=125)


def methods(session: Session, state: Comparison) -> None:
    shown = page_state.bound(session, state, "chosen", "default")
    st.pills("Methods", list(state.methods(session.lesson)), selection_mode="multi", **shown, wrap=True)
    with controls.row():
        editable = {name: name for name, spec in state.specs.items() if dials(spec)}
        page_state.select(session, state, "edited", "Settings of", editable, width=200)
        name = state.edited
        restore = partial(state.specs.update, {name: STANDARD[name]})
        controls.action(session, "Reset", restore, key="reset_method", disabled=state.specs[name] == STANDARD[name])
    with controls.row():
        _settings(session, state, name)


def _settings(session: Session, state: Comparison, name: str) -> None:
    spec = state.specs[name]

    def writer(path: str) -> controls.Write:
        return page_state.calling(lambda value: state.specs.update({name: put(state.specs[name], path, value)}))

    for path, dial in dials(spec).items():
        kind, value = type(dial.bounds[2]), attrgetter(path)(spec)
        least, most, step = map(kind, dial.bounds)
        binding = session, f"compare {name} {path}", None if value is None else kind(value), writer(path)
        if path == "similarity.significance":
            look: dict[str, Any] = {"key": controls.clearable(*binding), "value": None, "placeholder": "Off"}
        else:
            look = controls.bound(*binding)
        look |= {} if kind is int else {"format": "%g"}
        st.number_input(dial.label, least, most, step=step, help=tooltip(dial.term), width=195, **look)
    for path, (label, options) in switches(spec).items():
        key, look = f"compare {name} {path}", {"filter_mode": None, "width": 195}
        controls.choose(session, st.selectbox, label, key, options, attrgetter(path)(spec), writer(path), **look)
