"""A descriptor: what the app needs in order to offer a family of methods. Everything but its name has a default."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from cfcore import Moment, Ratings
from cfcore.messages import say
from cfcore.model import Explanation, MethodSpec, Model
from cfcore.settings import Setting, settings_by_path
from cfui.lesson.lesson import Lesson
from cfui.runtime.fitting import fitted
from cfui.worked.documents import Sections
from cfui.worked.solution import adding_up
from cfui.worked.steps import Step

Source = dict[str, tuple[Callable[..., Any], ...]]  # a step's title → the functions that ran for it


@dataclass(frozen=True)
class Method:
    """An entry of the menu on the Predictions page."""

    id: str  # links hold it, so it never changes
    label: str
    meaning: str
    spec: Callable[[Lesson], Any]  # under the lesson's settings


@dataclass(frozen=True)
class Contender:
    """An entry of the menu on the Compare page."""

    id: str
    label: str
    spec: Any


@dataclass(frozen=True)
class Lister:
    """A list on the Recommend page. Its spec folds a new user in."""

    id: str
    label: str
    idea: str
    spec: Callable[[Ratings], Any]  # suited to those data
    place: int = 100  # from the left


@dataclass(frozen=True)
class What:
    """What the term `what` stands for in one prediction."""

    meaning: str  # a sentence
    symbols: str = ""  # its formula, and the same with this cell's numbers, if they are short enough for the answer
    numbers: str = ""


@dataclass(frozen=True)
class Family:
    id: str  # under which a lesson, and so a link, holds the family's settings
    label: str
    meaning: str
    default: MethodSpec  # suited to a small matrix

    place: ClassVar[int] = 100  # in menus
    groups: ClassVar[Mapping[str, str]] = {}  # setting → the projector's group of controls, if not "switches"
    not_compared: ClassVar[tuple[str, ...]] = ()  # settings that Compare does not offer

    @property
    def methods(self) -> Sequence[Method]:
        """A family that only ranks fills in no matrix."""
        return [Method(self.id, self.label, self.meaning, self.settings_in)] if self.default.rates else []

    @property
    def contenders(self) -> Sequence[Contender]:
        return [Contender(self.id, self.label, self.default)]

    @property
    def listers(self) -> Sequence[Lister]:
        return [Lister(self.id, self.label, self.meaning, lambda _: self.default)] if self.default.folds_in else []

    @property
    def settings(self) -> dict[str, Setting]:
        """Those that a lesson holds, by their path in the spec."""
        return settings_by_path(type(self.default))

    def settings_in(self, lesson: Lesson) -> Any:
        return lesson.methods.get(self.id, self.default)

    def ratings(self, lesson: Lesson) -> Ratings:
        """What the family trains on."""
        return lesson.visible

    def known(self, lesson: Lesson) -> Ratings:
        """The real ratings among those."""
        return lesson.visible

    def model(self, lesson: Lesson, spec: Any) -> Model[Any]:
        return fitted(spec, self.ratings(lesson))

    def problem(self, lesson: Lesson, spec: Any) -> str | None:
        """Why the model is of no use, if so."""
        return None

    def remarks(self, lesson: Lesson) -> list[str]:
        """What changes the family's numbers, though the Predictions page has no control for it."""
        return []

    def solution(self, why: Any, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
        """One cell, worked out from the `ratings` that the model was fitted to."""
        return [adding_up(why, ratings)]

    def what(self, why: Any) -> What:
        """Asked only of an explanation that has the term, and is no fallback."""
        return What(say("“what” is the part that belongs to this user and this item together."))

    def appendix(self, model: Any, why: Any, names: tuple[str, str]) -> Sections:
        """What an exported solution spells out further."""
        return []

    def changes(self, old: Explanation, new: Any) -> list[str]:
        """Sentences on how an explanation differs from the one before, which may be another family's."""
        return []

    def source(self, model: Any) -> Source:
        return {say("The prediction"): (type(model).estimate,)}

    def code(self, lesson: Lesson, spec: Any, moment: Moment | None = None) -> list[str]:
        """Lines of Python that fit `model` to `ratings`."""
        return [f"spec = {spec!r}", "model = spec.fit(ratings)"]
