"""One learner's place and record, and the text in which the browser keeps them."""

import hashlib
import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from cfcore import Ratings
from cfui.practice.checking import Verdict, check
from cfui.practice.exercise import Exercise
from cfui.practice.topics import TOPICS

SOURCES = {"drawn": "New numbers", "current": "The current matrix"}
MAX_NUMBER = 1_000_000
MAX_TEXT = 40  # in one box

# How far an exercise has come. It only ever moves on through these, and stays at any of the last three.
TRIED, HINTED, SHOWN, HELPED, SOLVED = OUTCOMES = "tried", "hinted", "shown", "helped", "solved"


@dataclass
class Attempt:
    """The work on the exercise that is open."""

    exercise: str = ""  # its id
    entered: dict[str, list[str]] = field(default_factory=dict)  # step → each box's text, or the chosen names
    hints: list[str] = field(default_factory=list)  # the steps whose hint is shown
    solution: bool = False


@dataclass
class Progress:
    topic: str = next(iter(TOPICS))
    source: str = "drawn"
    numbers: dict[str, int] = field(default_factory=dict)  # topic → its open exercise
    attempt: Attempt = field(default_factory=Attempt)
    outcomes: dict[str, dict[str, str]] = field(default_factory=dict)  # topic → exercise id → outcome

    @property
    def number(self) -> int:
        return self.numbers.get(self.topic, 1)

    def go_to(self, number: int) -> None:
        self.numbers[self.topic] = (number - 1) % MAX_NUMBER + 1

    def open(self, exercise: Exercise) -> None:
        """Start afresh unless this is the exercise in hand. One that comes round again keeps its id."""
        name = _identity(self.topic, exercise.ratings, exercise.cell, self.number if self.source == "drawn" else 0)
        if self.attempt.exercise != name:
            self.attempt = Attempt(name)

    def verdicts(self, exercise: Exercise) -> dict[str, Verdict | None]:
        return {part.ask.key: check(part, self.attempt.entered.get(part.ask.key, [])) for part in exercise.parts}

    def unsolved(self, exercise: Exercise) -> list[str]:
        return [step for step, verdict in self.verdicts(exercise).items() if not (verdict and verdict.right)]

    def next_hint(self, exercise: Exercise) -> str | None:
        """The first step that is neither right nor hinted at."""
        return next((step for step in self.unsolved(exercise) if step not in self.attempt.hints), None)

    def help(self, exercise: Exercise) -> None:
        """One more hint or, when none is left, the worked solution."""
        if step := self.next_hint(exercise):
            self.attempt.hints.append(step)
        else:
            self.attempt.solution = True

    def record(self, exercise: Exercise) -> None:
        attempt, so_far = self.attempt, self.outcomes.get(self.topic, {}).get(self.attempt.exercise)
        if not self.unsolved(exercise):
            self._advance(self.topic, attempt.exercise, HELPED if attempt.hints or so_far == HINTED else SOLVED)
        elif attempt.solution or attempt.hints or any(self.verdicts(exercise).values()):
            self._advance(
                self.topic, attempt.exercise, SHOWN if attempt.solution else HINTED if attempt.hints else TRIED
            )

    def _advance(self, topic: str, exercise: str, outcome: str) -> None:
        outcomes = self.outcomes.setdefault(topic, {})
        if outcomes.get(exercise, TRIED) in (TRIED, HINTED):
            outcomes[exercise] = max(outcomes.get(exercise, TRIED), outcome, key=OUTCOMES.index)

    def tally(self, topic: str) -> Counter[str]:
        return Counter(self.outcomes.get(topic, {}).values())

    def add_record(self, other: "Progress") -> None:
        """Take in an earlier visit's record, and stay at the open exercise."""
        self.numbers = other.numbers | self.numbers | {self.topic: self.number}
        for topic, outcomes in other.outcomes.items():
            for exercise, outcome in outcomes.items():
                self._advance(topic, exercise, outcome)

    def clear(self) -> None:
        self.outcomes, self.attempt = {}, Attempt()


def _identity(topic: str, ratings: Ratings, cell: tuple[int, int], number: int) -> str:
    return hashlib.sha256(f"{topic} {ratings.fingerprint} {cell} {number}".encode()).hexdigest()[:10]


def to_text(progress: Progress) -> str:
    return json.dumps(asdict(progress), separators=(",", ":"))


def from_text(text: str) -> Progress:
    """Keeps whatever is sound. The text may be damaged, or come from another version."""
    try:
        kept = _mapping(json.loads(text))
    except (ValueError, RecursionError):
        return Progress()
    progress, attempt = Progress(), _mapping(kept.get("attempt"))
    if kept.get("topic") in list(TOPICS) and kept.get("source") in list(SOURCES):
        progress.topic, progress.source = kept["topic"], kept["source"]
    for topic in TOPICS:
        number, outcomes = (_mapping(kept.get(name)).get(topic) for name in ("numbers", "outcomes"))
        if type(number) is int and 1 <= number <= MAX_NUMBER:
            progress.numbers[topic] = number
        if sound := {name: outcome for name, outcome in _mapping(outcomes).items() if outcome in OUTCOMES}:
            progress.outcomes[topic] = sound
    if isinstance(attempt.get("exercise"), str):
        entered = {step: _texts(texts) for step, texts in _mapping(attempt.get("entered")).items()}
        progress.attempt = Attempt(
            attempt["exercise"], entered, _texts(attempt.get("hints")), attempt.get("solution") is True
        )
    return progress


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _texts(value: object) -> list[str]:
    """JSON can hold half of a character, which could not be sent to the browser again."""
    texts = value if isinstance(value, list) else []
    return [text.encode(errors="replace").decode() for text in texts if isinstance(text, str)]
