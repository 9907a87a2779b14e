"""Every setting that a control can change, by its path in the lesson. A link or file is held to the same bounds."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from cfcore.messages import say
from cfcore.settings import Setting, settings_of
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import Lesson, get, put, with_values
from cfui.methods.registry import FAMILIES, METHODS
from cfui.numbers import exact

# What a lecturer can choose to show in the projector view.
GROUPS = {
    "examples": say("Examples and undo"),
    "editing": say("Editing ratings"),
    "convention": say("Convention"),
    "side": say("User- or item-based"),
    "measure": say("Pearson or cosine"),
    "k": "k",
    "discounts": say("Discounts"),
    "baseline": say("Baseline"),
    "solver": say("ALS or SGD"),
    "factors": say("K, λ and other factor settings"),
    "stepping": say("Stepping"),
    "methods": say("Methods"),
    "switches": say("Further switches"),
}
_LESSON_GROUPS = {
    **dict.fromkeys(("beta", "importance_form"), "discounts"),
    **dict.fromkeys(("left", "right"), "methods"),
    "solver": "solver",
    "iterations": "factors",
}
_ALONE = {"knn.similarity.significance": say("Discount similarity, β")}  # labels that need their switch beside them

_MENU = {"choices": tuple(METHODS), "texts": {id: (method.label, method.meaning) for id, method in METHODS.items()}}
OWN_SETTINGS = {each.name: settings_of(Lesson)[each.name] for each in fields(Lesson) if "setting" in each.metadata}
OWN_SETTINGS |= {side: replace(OWN_SETTINGS[side], **_MENU) for side in ("left", "right")}  # type: ignore[arg-type]
SETTINGS: dict[str, Setting] = OWN_SETTINGS | {
    f"{family.id}.{path}": each for family in FAMILIES.values() for path, each in family.settings.items()
}


def group_of(path: str) -> str:
    """Which of GROUPS a setting's control is in."""
    holder, _, rest = path.partition(".")
    groups = FAMILIES[holder].groups if rest else _LESSON_GROUPS
    return groups.get(rest.partition(".")[0] or holder, "switches")


def _holding(lesson: Lesson, path: str) -> Lesson:
    """A family's settings enter a lesson when they are first needed."""
    family, _, rest = path.partition(".")
    return (
        with_values(lesson, **{family: FAMILIES[family].default}) if rest and family not in lesson.methods else lesson
    )


def value_of(lesson: Lesson, path: str) -> Any:
    return get(_holding(lesson, path), path)


def departures(lesson: Lesson, paths: Iterable[str]) -> list[str]:
    """Those of these settings that are not at their default, each with its value: "λ = 0.5", "Biases: Learned"."""
    found: list[str] = []
    defaults = default_lesson()
    for path in paths:
        setting, value = SETTINGS[path], value_of(lesson, path)
        if value == value_of(defaults, path):
            continue
        if setting.options:
            found.append(say("{setting}: {choice}", setting=setting.label, choice=setting.options[value][0]))
        elif value is None or value is False:
            found.append(say("{setting}: off", setting=setting.label))
        elif value is True:
            found.append(setting.label)
        else:
            found.append(say("{setting} = {value}", setting=_ALONE.get(path, setting.label), value=exact(value)))
    return found


def assign(lesson: Lesson, path: str, value: Any) -> Lesson:
    """Change one setting, and whatever has to follow it."""
    similarity = lesson.knn.similarity
    match path:
        case "knn.similarity.measure" if value == "pearson_shared" and similarity.norms == "all":
            lesson = put(lesson, "knn.similarity.norms", None)
        case "beta" if similarity.significance:
            lesson = put(lesson, "knn.similarity.significance", value)
        case "importance_form" if similarity.importance:
            lesson = put(lesson, "knn.similarity.importance", value)
        case "knn.by":
            lesson = replace(lesson, pair=None)
        case "solver" if lesson.moment:  # the two solvers count their single updates differently
            lesson = replace(lesson, moment=lesson.moment._replace(update=0))
        case "sgd.seed":  # a new seed asks for a new random start
            lesson = replace(lesson, start=None)
    return put(_holding(lesson, path), path, value)


def check_settings(lesson: Lesson) -> None:
    for path, setting in SETTINGS.items():
        value, bounds = value_of(lesson, path), setting.small
        if bounds is None:
            setting.check(setting.label, value)
        elif value is not None or not setting.optional:
            whole, limits = (
                isinstance(bounds.step, int),
                {"label": setting.label, "least": bounds.least, "most": bounds.most},
            )
            if type(value) not in (int, int if whole else float) or not bounds.least <= value <= bounds.most:
                raise ValueError(
                    say("{label} must be a whole number from {least:g} to {most:g}.", **limits)
                    if whole
                    else say("{label} must be a number from {least:g} to {most:g}.", **limits)
                )
