"""A setting is declared once, as a field of its spec. Its checks, its controls and its place in a link follow."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from cfcore import checks

DOUBLING = (1, 2, 5, 10, 20, 40, 80)


@dataclass(frozen=True)
class Range:
    """The values that are worth trying, and cheap enough for a shared server. Whole numbers if the step is an int."""

    least: float
    most: float
    step: float
    ladder: tuple[float, ...] = ()  # the values that a sweep tries
    label: str = ""  # if the setting goes by another name here
    term: str = ""


@dataclass(frozen=True)
class Setting:
    label: str
    term: str = ""  # its entry in the glossary
    texts: Mapping[Any, tuple[str, str]] = field(default_factory=dict)  # a choice's label, and what it means
    least: int = 0  # what the engine accepts. A float setting may take any size
    most: int = 2**32 - 1
    above_zero: bool = False
    small: Range | None = None  # on a small matrix
    large: Range | Callable[[Any], Range | None] | None = None  # on real data, where it may depend on the spec
    in_old_links: Any = ...  # what a link means that was made before this setting existed

    # From the field's type.
    kind: type = str
    optional: bool = False
    choices: tuple[Any, ...] = ()

    @property
    def options(self) -> dict[Any, tuple[str, str]]:
        return {choice: self.texts.get(choice, (str(choice), "")) for choice in self.choices}

    def check(self, name: str, value: object) -> None:
        if self.choices:
            checks.one_of(name, value, self.choices)
        elif value is None and self.optional:
            return
        elif self.kind is int:
            checks.whole_number(name, value, self.least, self.most)
        elif self.kind is float:
            checks.number(name, value, zero_allowed=not self.above_zero)
        else:
            checks.instance(name, value, self.kind)


def setting(default: Any, label: str, **about: Any) -> Any:
    """A dataclass field. Its type is int, float, bool or a Literal of choices, perhaps with None."""
    return field(default=default, metadata={"setting": Setting(label, **about)})


@cache
def settings_of(kind: Any) -> dict[str, Setting]:
    """A class's settings by name. One that is a spec in its turn has that spec's class as its kind."""
    hints, declared = get_type_hints(kind), {}
    for each in fields(kind):
        hint = hints[each.name]
        forms = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        (main, *_), optional = (form for form in forms if form is not NoneType), NoneType in forms
        choices = (*[None] * optional, *get_args(main)) if get_origin(main) is Literal else ()
        about = each.metadata.get("setting", Setting(each.name))
        declared[each.name] = replace(about, kind=str if choices else main, optional=optional, choices=choices)
    return declared


def settings_by_path(kind: Any) -> dict[str, Setting]:
    """Those of the specs within it too, such as "similarity.measure"."""
    found: dict[str, Setting] = {}
    for name, each in settings_of(kind).items():
        if is_dataclass(each.kind):
            found |= {f"{name}.{path}": inner for path, inner in settings_by_path(each.kind).items()}
        else:
            found[name] = each
    return found


@dataclass(frozen=True)
class Checked:
    """Settings that check themselves."""

    def __post_init__(self) -> None:
        kind: Any = type(self)
        for name, each in settings_of(kind).items():
            each.check(name, getattr(self, name))
