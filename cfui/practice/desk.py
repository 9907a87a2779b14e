"""What one tab has open: an exercise, and everything typed so far."""

import hashlib
from dataclasses import asdict, dataclass, field
from typing import Annotated

from msgspec import Meta, Struct

from cfcore.messages import say
from cfui.kit.keeping import Document, one_of, salvaged
from cfui.practice.attempt import Attempt, Entries
from cfui.practice.exercise import Exercise
from cfui.practice.topics import TOPICS, Topic

SOURCES = {"drawn": say("New numbers"), "current": say("The current matrix")}
MAX_NUMBER = 1_000_000
FIRST_TOPIC = next(iter(TOPICS))


class _ReleasedAttempt(Struct, frozen=True):
    """Release 1.0.0 kept only the open exercise, and only what had been checked."""

    exercise: str
    entered: Entries = {}
    hints: list[str] = []
    solution: bool = False


class _Kept(Struct):
    topic: Topic = FIRST_TOPIC
    source: Annotated[str, one_of(SOURCES)] = "drawn"
    numbers: dict[Topic, Annotated[int, Meta(ge=1, le=MAX_NUMBER)]] = {}
    attempts: dict[str, Attempt] = {}
    attempt: _ReleasedAttempt = _ReleasedAttempt("")


@dataclass
class Desk:
    topic: str = FIRST_TOPIC
    source: str = "drawn"
    numbers: dict[str, int] = field(default_factory=dict)  # topic → its open exercise
    attempts: dict[str, Attempt] = field(default_factory=dict)  # by exercise id

    @property
    def number(self) -> int:
        return self.numbers.get(self.topic, 1)

    def go_to(self, topic: str, number: int) -> None:
        self.numbers[topic] = (number - 1) % MAX_NUMBER + 1

    def attempt(self, exercise_id: str) -> Attempt:
        return self.attempts.setdefault(exercise_id, Attempt())

    def to_document(self) -> Document:
        begun = {name: asdict(attempt) for name, attempt in self.attempts.items() if attempt != Attempt()}
        place = {"topic": self.topic, "source": self.source, "numbers": self.numbers}
        return place | {"attempts": begun}

    def take_up(self, document: Document) -> None:
        kept = salvaged(document, _Kept)
        self.topic, self.source, self.numbers, self.attempts = kept.topic, kept.source, kept.numbers, kept.attempts
        if (old := kept.attempt).exercise:
            self.attempts[old.exercise] = Attempt(old.entered, dict(old.entered), old.hints, old.solution)


def identify(topic: str, exercise: Exercise, number: int) -> str:
    """An exercise's id. On a learner's own matrix `number` is 0, so that one that comes round again keeps its id."""
    return hashlib.sha256(f"{topic} {exercise.ratings.fingerprint} {exercise.cell} {number}".encode()).hexdigest()[:10]
