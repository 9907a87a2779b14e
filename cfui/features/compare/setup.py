"""The controls of the Compare page: the split, and the methods with their settings."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import streamlit as st

from cfcore import Ratings
from cfcore.evaluation.splits import LEAVE_ONE_OUT
from cfcore.messages import joined, say
from cfui.features.compare.methods import LABELS, STANDARD, dials, has_settings, switches
from cfui.features.compare.state import Comparison
from cfui.features.compare.stored import FOLDS, HELD_OUT_PERCENTS, SEEDS, SPLITS
from cfui.kit import controls, page_state
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.lesson.lesson import get, put
from cfui.locale import translated
from cfui.runtime.limits import MOST_LEFT_OUT


def split(session: Session, state: Comparison, ratings: Ratings) -> None:
    kinds: dict[str, str] = {
        kind: label for kind, label in SPLITS.items() if kind != LEAVE_ONE_OUT or len(ratings) <= MOST_LEFT_OUT
    }
    limit = say("Leave-one-out is offered for up to {most} ratings.", most=MOST_LEFT_OUT)
    hint = joined([tooltip("cross-validation") or "", limit])
    page_state.select(session, state, "split_kind", say("Split"), kinds, width=160, help=hint)
    shown = partial(page_state.bound, session, state)
    if state.split_kind == "folds":
        controls.number(say("Folds"), FOLDS, **shown("folds"), width=125)
    elif state.split_kind == "holdout":
        controls.number(say("Held out (%)"), HELD_OUT_PERCENTS, **shown("held_out_percent"), width=125)
    controls.number(say("Seed"), SEEDS, **shown("seed"), width=125)


def pick_methods(session: Session, state: Comparison, name: str, label: str, among: Iterable[str], **look: Any) -> None:
    """The control for a field of the state that lists methods."""
    labels = {method: translated(LABELS[method]) for method in among}
    look |= page_state.bound(session, state, name, "default")
    st.pills(translated(label), list(labels), format_func=labels.__getitem__, selection_mode="multi", wrap=True, **look)


def methods(session: Session, state: Comparison) -> None:
    pick_methods(session, state, "chosen", say("Methods"), state.methods(session.lesson))
    with controls.row():
        editable = {method: LABELS[method] for method, spec in state.specs.items() if has_settings(spec)}
        page_state.select(session, state, "edited", say("Settings of"), editable, width=200)
        method = state.edited
        restore = partial(state.specs.update, {method: STANDARD[method]})
        untouched = state.specs[method] == STANDARD[method]
        controls.action(session, say("Reset"), restore, key="reset_method", disabled=untouched)
    with controls.row():
        _settings(session, state, method)


def _settings(session: Session, state: Comparison, method: str) -> None:
    spec = state.specs[method]

    def writer(path: str) -> controls.Write:
        return page_state.calling(lambda value: state.specs.update({method: put(state.specs[method], path, value)}))

    for path, dial in dials(spec).items():
        kind, value = type(dial.bounds.step), get(spec, path)
        binding = session, f"compare {method} {path}", None if value is None else kind(value), writer(path)
        if dial.can_be_off:
            look: dict[str, Any] = {"key": controls.clearable(*binding), "value": None, "placeholder": say("Off")}
        else:
            look = controls.bound(*binding)
        controls.number(dial.label, dial.bounds, help=tooltip(dial.term), width=195, **look)
    for path, setting in switches(spec).items():
        key, value = f"compare {method} {path}", get(spec, path)
        if setting.choices:
            options = {option: label for option, (label, _) in setting.options.items()}
            look = {"filter_mode": None, "width": 195}
            controls.choose(session, st.selectbox, setting.label, key, options, value, writer(path), **look)
        else:
            controls.toggle(session, setting.label, key, value, writer(path), width=195)
