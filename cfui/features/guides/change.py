"""The change that a guided lesson asks for. Any other value of the same kind counts too."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cfui.lesson.edits import rate
from cfui.lesson.lesson import Cell, Lesson, get, tidy
from cfui.methods.settings import assign


@dataclass(frozen=True)
class Change:
    place: str | Cell  # a setting's path, or a cell
    value: Any  # the one that the question is about
    like: Callable[[Any], bool] = lambda value: False  # which others are of the same kind

    def counts(self, value: Any) -> bool:
        return bool(value == self.value or (value is not None and self.like(value)))

    def value_in(self, lesson: Lesson) -> Any:
        return get(lesson, self.place) if isinstance(self.place, str) else replace(lesson, cell=self.place).rating

    def made(self, lesson: Lesson, value: Any) -> Lesson:
        place = self.place
        return tidy(assign(lesson, place, value) if isinstance(place, str) else rate(lesson, place, value))
