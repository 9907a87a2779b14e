"""The work on one exercise."""

from dataclasses import dataclass, field

from cfui.practice.checking import Verdict, check_steps
from cfui.practice.exercise import Exercise
from cfui.practice.progress import HELPED, HINTED, SHOWN, SOLVED, TRIED

MAX_TEXT = 40  # in one box

Entries = dict[str, list[str]]  # step → each box's text, or the chosen names


@dataclass
class Attempt:
    entered: Entries = field(default_factory=dict)
    checked: Entries = field(default_factory=dict)  # what was entered at the last Check
    hints: list[str] = field(default_factory=list)  # the steps whose hint is shown
    solution: bool = False

    def verdicts(self, exercise: Exercise) -> dict[str, Verdict | None]:
        """A step that has been changed since the last Check has none."""
        return {
            step: verdict if self.entered.get(step) == self.checked.get(step) else None
            for step, verdict in check_steps(exercise, self.checked).items()
        }

    def next_hint(self, verdicts: dict[str, Verdict | None]) -> str | None:
        """The first step that is neither done correctly nor hinted at."""
        done = [step for step, verdict in verdicts.items() if verdict and (verdict.right or verdict.carried)]
        return next((step for step in verdicts if step not in (*done, *self.hints)), None)

    def check(self, exercise: Exercise, wants_help: bool = False) -> str | None:
        """Returns the outcome so far. Help is one more hint or, when none is left, the worked solution."""
        self.checked = dict(self.entered)
        verdicts = self.verdicts(exercise)
        if wants_help and (step := self.next_hint(verdicts)):
            self.hints.append(step)
        elif wants_help:
            self.solution = True
        if is_solved(verdicts):
            return HELPED if self.hints else SOLVED
        return SHOWN if self.solution else HINTED if self.hints else TRIED if any(verdicts.values()) else None


def is_solved(verdicts: dict[str, Verdict | None]) -> bool:
    return all(verdict and verdict.right for verdict in verdicts.values())
