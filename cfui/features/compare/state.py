"""What a visitor has set up on the Compare page, and the trials that follow from it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

from cfcore import Ratings
from cfcore.evaluation.splits import LEAVE_ONE_OUT, Split
from cfcore.evaluation.trials import Trial
from cfcore.model import Spec
from cfui.features.compare.methods import FROM_LESSON, SHARE, STANDARD, YARDSTICK, Dial, dials, from_lesson, switches
from cfui.features.compare.questions import QUESTIONS
from cfui.features.compare.runs import Run
from cfui.kit.keeping import Document
from cfui.lab.sources import KINDS
from cfui.lesson.lesson import Lesson, put
from cfui.runtime.worker import WORKER

SPLITS = {"folds": "k-fold", "holdout": "Hold-out", LEAVE_ONE_OUT: "Leave-one-out"}
FOLDS, HELD_OUT_PERCENTS, SEEDS = range(2, 11), range(5, 51), range(100_000)
LIST_LENGTHS = (1, 3, 5, 10, 20, 50)
_METHODS = (*STANDARD, *FROM_LESSON)

# The fields that the browser keeps, with the values that their controls offer.
_CHOICES: dict[str, Any] = {
    "source": KINDS,
    "split_kind": SPLITS,
    "folds": FOLDS,
    "held_out_percent": HELD_OUT_PERCENTS,
    "seed": SEEDS,
    "top_n": LIST_LENGTHS,
    "edited": STANDARD,
    "question": QUESTIONS,
    "swept_method": _METHODS,
    "swept_setting": {"share", *(path for spec in STANDARD.values() for path in dials(spec))},
}
_LISTS_OF_METHODS = ("chosen", "charted")


@dataclass
class Comparison:
    source: str | None = None
    split_kind: str = "folds"
    folds: int = 5
    held_out_percent: int = 20
    seed: int = 0
    top_n: int = 10
    chosen: list[str] = field(default_factory=lambda: list(STANDARD))
    specs: dict[str, Spec] = field(default_factory=lambda: dict(STANDARD))
    edited: str = "Lecture k-NN"
    question: str = next(iter(QUESTIONS))
    swept_method: str = "ALS"
    swept_setting: str = "reg"
    charted: list[str] = field(default_factory=lambda: ["Baseline", "User k-NN", "Item k-NN", "ALS"])
    runs: dict[str, Run] = field(default_factory=dict)  # the latest of "comparison", "question" and "sweep"

    def split(self, ratings: Ratings) -> Split:
        if self.split_kind == "holdout":
            return Split(seed=self.seed, holdout=self.held_out_percent / 100)
        return Split(LEAVE_ONE_OUT if self.split_kind == LEAVE_ONE_OUT else min(self.folds, len(ratings)), self.seed)

    def methods(self, lesson: Lesson) -> dict[str, Spec]:
        return self.specs | from_lesson(lesson)

    def comparison_trials(self, lesson: Lesson, ratings: Ratings) -> dict[str, Trial]:
        specs = {name: spec for name, spec in self.methods(lesson).items() if name in self.chosen} | YARDSTICK
        return {name: Trial(spec, self.split(ratings), top_n=self.top_n) for name, spec in specs.items()}

    def question_trials(self, ratings: Ratings) -> dict[str, Trial]:
        return {name: Trial(spec, self.split(ratings)) for name, spec in QUESTIONS[self.question].methods.items()}

    def sweepable(self, lesson: Lesson) -> dict[str, Dial]:
        spec = self.methods(lesson)[self.swept_method]
        return {path: dial for path, dial in dials(spec).items() if dial.ladder} | {"share": SHARE}

    def sweep_trials(self, lesson: Lesson, ratings: Ratings) -> dict[str, Trial]:
        """Each is named by its value of the setting."""
        trial = Trial(self.methods(lesson)[self.swept_method], self.split(ratings), training_error=True)
        ladder = self.sweepable(lesson)[self.swept_setting].ladder
        if self.swept_setting == "share":
            return {f"{value:g}": replace(trial, split=replace(trial.split, share=value / 100)) for value in ladder}
        return {f"{value:g}": put(trial, f"spec.{self.swept_setting}", value) for value in ladder}

    def forget(self, name: str) -> None:
        """The page starts whatever run it needs and lacks, so this is how a run is started afresh."""
        if run := self.runs.pop(name, None):
            WORKER.stop(run.job)

    def to_document(self) -> Document:
        changed = {name: _changes(STANDARD[name], spec) for name, spec in self.specs.items() if spec != STANDARD[name]}
        return {name: getattr(self, name) for name in (*_CHOICES, *_LISTS_OF_METHODS)} | {"specs": changed}

    def take_up(self, kept: Document) -> None:
        before = self.to_document()
        for name, offered in _CHOICES.items():
            if type(kept.get(name)) in (int, str) and kept[name] in offered:
                setattr(self, name, kept[name])
        for name in _LISTS_OF_METHODS:
            if isinstance(kept.get(name), list):
                setattr(self, name, [method for method in kept[name] if method in _METHODS])
        if isinstance(changed := kept.get("specs"), dict):
            self.specs = {name: _changed(spec, changed.get(name)) for name, spec in STANDARD.items()}
        if self.to_document() != before:  # it was started on the defaults, before the browser had answered
            self.forget("comparison")


def _changes(standard: Spec, spec: Spec) -> Document:
    values = {path: attrgetter(path)(spec) for path in (*dials(spec), *switches(spec))}
    return {path: value for path, value in values.items() if value != attrgetter(path)(standard)}


def _changed(spec: Spec, changes: object) -> Spec:
    """With those of the stored changes that the controls could have made."""
    if not isinstance(changes, dict):
        return spec
    sound = [path for path, dial in dials(spec).items() if changes.get(path) is None or dial.allows(changes[path])]
    for path in (*sound, *reversed(switches(spec))):  # the norms before the measure, which may refuse the old norms
        with suppress(KeyError, ValueError):  # not changed, or refused by the spec itself
            spec = put(spec, path, changes[path])
    return spec
