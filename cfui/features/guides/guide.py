"""A guided lesson loads a matrix, asks for a guess, has the student make one change, and explains the result."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from cfcore.messages import joined, say
from cfui.features.guides.change import Change
from cfui.lesson.edits import without_guide
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import Lesson, Visit, tidy, values_of
from cfui.methods.factors.runs import moment_of, replay_of
from cfui.methods.settings import check_settings

_SCENE = {  # by page: what its numbers depend on
    "neighbors": ("visible", "cell", "knn"),
    "factors": ("factorized", "cell", "mf", "start", "rotation"),
}


def close(lesson: Lesson) -> Lesson:
    return without_guide(lesson, default_lesson())


@dataclass(frozen=True)
class Guide:
    headline: str  # a question that gives nothing away
    title: str  # the conclusion
    page: str
    load: Callable[[], Lesson]
    question: str
    options: tuple[str, ...]
    answer: int
    instruction: str
    change: Change
    explain: Callable[[Lesson, Lesson], str]  # from the lesson before and after the change
    chapter: str  # of the course, by id
    # What to say if the visitor's own value does not show the point. Empty if it does.
    exception: Callable[[Lesson, Lesson], str] = lambda before, after: ""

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
        return self.change.made(lesson, self.change.value)

    def is_done(self, lesson: Lesson) -> bool:
        """The change is on the page now."""
        if not isinstance(self.change.place, str) and lesson.ratings.shape != self.before.ratings.shape:
            return False
        return self.change.counts(self.change.value_in(lesson))

    def has_vote(self, lesson: Lesson) -> bool:
        return lesson.guess is not None and lesson.guess < len(self.options)

    def noted(self, lesson: Lesson) -> Lesson:
        """With the change written down, so that the conclusion outlasts it."""
        if not self.is_done(lesson):
            return lesson
        outcome = json.dumps([lesson.guide, self.change.value_in(lesson)])
        return lesson if outcome == lesson.outcome else replace(lesson, outcome=outcome)

    def after(self, lesson: Lesson) -> Lesson | None:
        """The lesson's own scene under the visitor's change, once that has been made."""
        with suppress(ValueError, TypeError, LookupError, OverflowError, RecursionError):  # none yet, or a damaged one
            name, value = json.loads(self.noted(lesson).outcome)
            if name == lesson.guide and self.change.counts(value):
                scene = self.change.made(self.before, None if self.change.place == "moment" else value)
                check_settings(scene)
                return scene if self.is_done(scene) else None
        return None

    def conclusion(self, after: Lesson) -> str:
        if not (exception := self.exception(self.before, after)):
            return self.explain(self.before, after)
        asked = say("Here is what happens with {value:g}, as the lesson asked.", value=self.change.value)
        return joined([exception, asked, self.explanation])

    def has_strayed(self, lesson: Lesson) -> bool:
        """The page no longer shows the numbers that the lesson speaks of."""
        scene = self.after(lesson) or self.before
        if any(getattr(lesson, name) != getattr(scene, name) for name in _SCENE[self.page]):
            return True
        if self.page != "factors" or lesson.moment == scene.moment:
            return False
        return moment_of(lesson, replay_of(scene)) != moment_of(scene, replay_of(scene))

    def staged(self, lesson: Lesson, scene: Lesson) -> Lesson:
        """The visitor's lesson, put back to one of this guide's scenes."""
        kept = {name: getattr(lesson, name) for name in ("guide", "own", "origin", "guess", "outcome", "tab")}
        return replace(scene, **kept, **values_of(lesson, Visit))
