"""A guided lesson loads a matrix, asks for a guess, has the student make one change, and explains the result."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cfui.lesson.edits import rate, without_guide
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import Cell, Lesson, Visit, get, tidy, values_of
from cfui.methods.settings import assign


def close(lesson: Lesson) -> Lesson:
    return without_guide(lesson, default_lesson())


@dataclass(frozen=True)
class Guide:
    title: str
    page: str
    load: Callable[[], Lesson]
    question: str
    options: tuple[str, ...]
    answer: int
    instruction: str
    change: tuple[str, Any] | tuple[Cell, float]  # a setting and its value, or a cell and its rating
    explain: Callable[[Lesson, Lesson], str]  # from the lesson before and after the change
    chapter: str = ""  # of the course, by id

    @property
    def headline(self) -> str:
        """What it is called before the vote."""
        return self.title

    @cached_property
    def before(self) -> Lesson:
        return tidy(self.load())

    @cached_property
    def explanation(self) -> str:
        return self.explain(self.before, self.changed(self.before))

    def begin(self, lesson: Lesson, name: str) -> Lesson:
        begun = replace(self.before, guide=name, own=close(lesson), origin=object(), **values_of(lesson, Visit))
        return replace(begun, projector=replace(lesson.projector, revealed=0))

    def changed(self, lesson: Lesson) -> Lesson:
        place, value = self.change
        return tidy(assign(lesson, place, value) if isinstance(place, str) else rate(lesson, place, value))

    def is_done(self, lesson: Lesson) -> bool:
        place, value = self.change
        if isinstance(place, str):
            return bool(get(lesson, place) == value)
        return lesson.ratings.shape == self.before.ratings.shape and replace(lesson, cell=place).rating == value

    def has_strayed(self, lesson: Lesson) -> bool:
        """Other changes were made too, so the explanation's numbers are no longer those on the page."""
        expected = self.changed(self.before) if self.is_done(lesson) else self.before
        return any(getattr(lesson, name) != getattr(expected, name) for name in ("factorized", "knn", "mf", "start"))
