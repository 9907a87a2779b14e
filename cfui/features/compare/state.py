"""What a visitor has set up on the Compare page, and the trials that follow from it."""

from dataclasses import dataclass, field, replace

from cfcore import Ratings
from cfcore.evaluation.splits import LEAVE_ONE_OUT, Split
from cfcore.evaluation.trials import Trial
from cfcore.model import MethodSpec
from cfui.features.compare import stored
from cfui.features.compare.methods import LABELS, SHARE, STANDARD, YARDSTICKS, Dial, dials, from_lesson
from cfui.features.compare.questions import QUESTIONS
from cfui.features.compare.runs import Plan, Run
from cfui.kit.keeping import Document
from cfui.lesson.lesson import Lesson, put
from cfui.runtime.worker import WORKER


@dataclass
class Comparison:
    """Methods, questions, splits and settings are all held by id."""

    source: str | None = None
    split_kind: str = "folds"
    folds: int = 5
    held_out_percent: int = 20
    seed: int = 0
    top_n: int = 10
    chosen: list[str] = field(default_factory=lambda: list(STANDARD))
    specs: dict[str, MethodSpec] = field(default_factory=lambda: dict(STANDARD))
    edited: str = "lecture"
    question: str = next(iter(QUESTIONS))
    swept_method: str = "als"
    swept_setting: str = "reg"
    charted: list[str] = field(default_factory=lambda: ["baseline", "user", "item", "als"])
    runs: dict[str, Run] = field(default_factory=dict)  # the latest of "comparison", "question" and "sweep"

    def split(self, ratings: Ratings) -> Split:
        if self.split_kind == "holdout":
            return Split(seed=self.seed, holdout=self.held_out_percent / 100)
        return Split(LEAVE_ONE_OUT if self.split_kind == LEAVE_ONE_OUT else min(self.folds, len(ratings)), self.seed)

    def methods(self, lesson: Lesson) -> dict[str, MethodSpec]:
        return self.specs | from_lesson(lesson)

    def chosen_methods(self, lesson: Lesson) -> dict[str, MethodSpec]:
        return {method: spec for method, spec in self.methods(lesson).items() if method in self.chosen}

    def comparison_plan(self, lesson: Lesson, ratings: Ratings) -> Plan:
        specs, split = self.chosen_methods(lesson) | YARDSTICKS, self.split(ratings)
        return Plan({method: Trial(spec, split, top_n=self.top_n) for method, spec in specs.items()}, LABELS)

    def question_plan(self, ratings: Ratings) -> Plan:
        contenders, split = QUESTIONS[self.question].contenders, self.split(ratings)
        return Plan(
            {each.id: Trial(each.spec, split) for each in contenders}, {each.id: each.label for each in contenders}
        )

    def sweepable(self, lesson: Lesson) -> dict[str, Dial]:
        spec = self.methods(lesson)[self.swept_method]
        return {path: dial for path, dial in dials(spec).items() if dial.bounds.ladder} | {"share": SHARE}

    def sweep_plan(self, lesson: Lesson, ratings: Ratings) -> Plan:
        """A trial's value of the setting is both its id and its label."""
        trial = Trial(self.methods(lesson)[self.swept_method], self.split(ratings), training_error=True)
        trials = {
            f"{value:g}": replace(trial, split=replace(trial.split, share=value / 100))
            if self.swept_setting == "share"
            else put(trial, f"spec.{self.swept_setting}", value)
            for value in self.sweepable(lesson)[self.swept_setting].bounds.ladder
        }
        return Plan(trials, {value: value for value in trials})

    def forget(self, purpose: str) -> None:
        """The page starts whatever run it needs and lacks, so this is how a run is started afresh."""
        if run := self.runs.pop(purpose, None):
            WORKER.stop(run.job)

    def to_document(self) -> Document:
        changed = {
            method: stored.changes(STANDARD[method], spec)
            for method, spec in self.specs.items()
            if spec != STANDARD[method]
        }
        return {name: getattr(self, name) for name in stored.SET_UP} | {"specs": changed}

    def take_up(self, kept: Document) -> None:
        before = self.to_document()
        for name, value in stored.sound(kept, stored.SET_UP | {"specs": dict}).items():
            if name == "specs":
                value = {method: stored.with_changes(spec, value.get(method)) for method, spec in STANDARD.items()}
            setattr(self, name, value)
        if self.to_document() != before:  # it was started on the defaults, before the browser had answered
            self.forget("comparison")
