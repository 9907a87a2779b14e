"""What a chapter has beside its text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cfui.features.learn.board import Board, Dial
from cfui.lesson.lesson import Lesson
from cfui.markup import Html


@dataclass(frozen=True, eq=False)
class Chapter:
    id: str  # in its address, in what browsers keep, and the name of its text
    number: int
    work_out: Callable[[], Mapping[str, Any]]  # every number that the text quotes
    figures: Mapping[str, Callable[[Board], Html]]
    scene: Callable[[Board], tuple[str, Lesson]]  # the page of the lab, and the lesson, that show the same
    dials: Mapping[str, Dial] = field(default_factory=dict)
    prediction: Callable[[], tuple[str, float]] | None = None  # its method's name, and its answer for Ana

    @cached_property
    def facts(self) -> Mapping[str, Any]:
        return self.work_out()
