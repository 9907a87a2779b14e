"""The one registry of methods. Predictions, Compare, Recommend, links, exports and the contract tests all read it."""

import importlib
import pkgutil
from typing import Any

import cfui.methods
from cfcore import Ratings
from cfcore.model import Model
from cfui.lesson.lesson import Lesson
from cfui.methods.family import Family
from cfui.worked.steps import Step

_SHARED = ("family", "registry", "settings", "saving", "code")  # the modules here that are no family's


def _found() -> list[Family]:
    names = (module.name for module in pkgutil.iter_modules(cfui.methods.__path__) if module.name not in _SHARED)
    families = (importlib.import_module(f"cfui.methods.{name}").FAMILY for name in names)
    return sorted(families, key=lambda family: family.place)


FAMILIES = {family.id: family for family in _found()}
METHODS = {method.id: method for family in FAMILIES.values() for method in family.methods}
CONTENDERS = {contender.id: contender for family in FAMILIES.values() for contender in family.contenders}
_LISTERS = (lister for family in FAMILIES.values() for lister in family.listers)
LISTERS = {lister.id: lister for lister in sorted(_LISTERS, key=lambda lister: lister.place)}

_BY_TYPE: dict[type, Family] = {type(family.default): family for family in FAMILIES.values()}


def family_of(spec: object) -> Family:
    if type(spec) not in _BY_TYPE:
        raise LookupError(f"{type(spec).__name__} has no descriptor in cfui/methods.")
    return _BY_TYPE[type(spec)]


def spec_of(lesson: Lesson, method: str) -> Any:
    return METHODS[method].spec(lesson)


def model_of(lesson: Lesson, spec: object) -> Model[Any]:
    return family_of(spec).model(lesson, spec)


def solution(why: Any, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
    """The worked solution of an explanation that knows its spec."""
    return family_of(why.spec).solution(why, ratings, names)
