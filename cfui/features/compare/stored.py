"""What the browser keeps of Compare's set-up, as msgspec schemas. They allow only what a control could have set."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec

from cfcore.evaluation.splits import LEAVE_ONE_OUT
from cfcore.messages import say
from cfcore.model import MethodSpec
from cfcore.settings import Range
from cfui.features.compare.methods import LABELS, STANDARD, YARDSTICKS, dials, switches
from cfui.features.compare.questions import QUESTIONS
from cfui.kit.keeping import Document
from cfui.lab.sources import KINDS
from cfui.lesson.lesson import get, put

SPLITS = {"folds": say("k-fold"), "holdout": say("Hold-out"), LEAVE_ONE_OUT: say("Leave-one-out")}
FOLDS, HELD_OUT_PERCENTS, SEEDS = Range(2, 10, 1), Range(5, 50, 5), Range(0, 99_999, 1)
LIST_LENGTHS = (1, 3, 5, 10, 20, 50)


def _one_of(options: Iterable[object]) -> Any:
    return Literal[tuple(options)]


def _within(bounds: Range) -> Any:
    return Annotated[type(bounds.step), msgspec.Meta(ge=bounds.least, le=bounds.most)]


_METHOD: Any = _one_of(method for method in LABELS if method not in YARDSTICKS)
SET_UP: dict[str, Any] = {
    "source": _one_of(KINDS),
    "split_kind": _one_of(SPLITS),
    "folds": _within(FOLDS),
    "held_out_percent": _within(HELD_OUT_PERCENTS),
    "seed": _within(SEEDS),
    "top_n": _one_of(LIST_LENGTHS),
    "chosen": list[_METHOD],
    "edited": _one_of(STANDARD),
    "question": _one_of(QUESTIONS),
    "swept_method": _METHOD,
    "swept_setting": _one_of({"share", *(path for spec in STANDARD.values() for path in dials(spec))}),
    "charted": list[_METHOD],
}


def sound(kept: object, schema: Mapping[str, Any]) -> Document:
    """The entries that fit the schema. Each is judged alone, so that a damaged one costs no other."""
    found = {}
    for name, kind in schema.items():
        with suppress(KeyError, msgspec.ValidationError):
            found[name] = msgspec.convert(msgspec.convert(kept, dict)[name], kind)
    return found


def changes(standard: MethodSpec, spec: MethodSpec) -> Document:
    values = {path: get(spec, path) for path in (*dials(spec), *switches(spec))}
    return {path: value for path, value in values.items() if value != get(standard, path)}


def with_changes(spec: MethodSpec, kept: object) -> MethodSpec:
    """The switches come first, since they may move a dial's bounds."""
    choices = {path: _one_of(each.choices) if each.choices else bool for path, each in switches(spec).items()}
    spec = _with_all(spec, sound(kept, choices))
    numbers = {
        path: _within(dial.bounds) | None if dial.can_be_off else _within(dial.bounds)
        for path, dial in dials(spec).items()
    }
    return _with_all(spec, sound(kept, numbers))


def _with_all(spec: MethodSpec, values: Document) -> MethodSpec:
    for path in [*values] * 2:  # a spec may refuse one change until another is made: a measure, under the old norms
        with suppress(ValueError):
            spec = put(spec, path, values[path])
    return spec
