"""What a visitor has set up on the Compare page, and the trials that follow from it."""

from dataclasses import dataclass, field, replace

from cfcore import Ratings
from cfcore.evaluation import Trial
from cfcore.model import Spec
from cfcore.splits import LEAVE_ONE_OUT, Split
from cfui.compare.methods import SHARE, STANDARD, YARDSTICK, Dial, dials, from_lesson
from cfui.compare.questions import QUESTIONS
from cfui.compare.runs import Run
from cfui.heavy.worker import WORKER
from cfui.state.lesson import Lesson, put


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
