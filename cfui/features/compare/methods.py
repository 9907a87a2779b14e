"""The registry's methods as Compare offers them, and the settings of theirs that can be changed or swept."""

from dataclasses import dataclass

from cfcore.messages import say
from cfcore.model import MethodSpec
from cfcore.settings import Range, Setting, settings_by_path
from cfui.lesson.lesson import Lesson, get
from cfui.methods.registry import CONTENDERS, family_of


@dataclass(frozen=True)
class Dial:
    """A setting that is a number."""

    label: str
    term: str  # its entry in the glossary
    bounds: Range
    can_be_off: bool = False


SHARE = Dial(say("Share of the data (%)"), "", Range(1, 100, 1, (10, 20, 40, 60, 80, 100)))


def _offered(spec: MethodSpec) -> dict[str, Setting]:
    left_out = family_of(spec).not_compared
    return {path: setting for path, setting in settings_by_path(type(spec)).items() if path not in left_out}


def dials(spec: MethodSpec) -> dict[str, Dial]:
    """By their path in the spec. One can be switched off if a contender of the family has it off."""
    found = {}
    for path, setting in _offered(spec).items():
        within = path.rpartition(".")[0]
        holder = get(spec, within) if within else spec
        if bounds := setting.large(holder) if callable(setting.large) else setting.large:
            can_be_off = any(get(contender.spec, path) is None for contender in family_of(spec).contenders)
            found[path] = Dial(bounds.label or setting.label, bounds.term or setting.term, bounds, can_be_off)
    return found


def switches(spec: MethodSpec) -> dict[str, Setting]:
    """The settings that are a choice, or on and off, by their path in the spec."""
    return {path: setting for path, setting in _offered(spec).items() if setting.choices or setting.kind is bool}


def has_settings(spec: MethodSpec) -> bool:
    return bool(dials(spec) or switches(spec))


_SPECS: dict[str, MethodSpec] = {method: contender.spec for method, contender in CONTENDERS.items()}
# What only ranks and has nothing to set is a yardstick for the lists, and joins every comparison.
YARDSTICKS = {method: spec for method, spec in _SPECS.items() if not spec.rates and not has_settings(spec)}
STANDARD = {method: spec for method, spec in _SPECS.items() if method not in YARDSTICKS}

LABELS = {method: contender.label for method, contender in CONTENDERS.items()} | {
    "lesson_knn": say("As on Neighbors"),
    "lesson_mf": say("As on Factors"),
}


def from_lesson(lesson: Lesson) -> dict[str, MethodSpec]:
    return {"lesson_knn": lesson.knn, "lesson_mf": lesson.mf}
