"""A class's worksheets: each student's own exercises, as sheets, an answer key and a CSV."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import pandas as pd

from cfcore.messages import joined, say
from cfcore.names import distinct
from cfcore.writing import table_csv
from cfui.locale import translated
from cfui.numbers import fixed, parse_number
from cfui.practice.exercise import Exercise
from cfui.practice.generate import generated
from cfui.practice.printing import Sheet, key_html, sheets_html
from cfui.practice.topics import TOPICS

MAX_STUDENTS = 200
MAX_LENGTH = 100  # of a name or a seed phrase
COLUMNS = "student", "exercise", "topic", "step", "quantity", "answer", "accept from", "accept to"


@dataclass(frozen=True)
class Worksheets:
    students: tuple[str, ...]
    sheets: bytes  # HTML, to hand out
    key: bytes  # HTML
    answers: bytes  # CSV


def make_worksheets(topics: Collection[str], students: Sequence[str] | int, phrase: str) -> Worksheets:
    """`topics` are keys of TOPICS, and `students` is a list of names or a count. Raises ValueError on bad input."""
    sheets, phrase = draw_sheets(topics, students, phrase), _plain(phrase)
    answers = pd.DataFrame([translated(row) for sheet in sheets for row in _answer_rows(sheet)], columns=COLUMNS)
    return Worksheets(
        students=tuple(sheet.student for sheet in sheets),
        sheets=sheets_html(sheets).encode(errors="replace"),
        key=key_html(sheets, phrase).encode(errors="replace"),
        answers=table_csv(answers),
    )


def draw_sheets(topics: Collection[str], students: Sequence[str] | int, phrase: str) -> list[Sheet]:
    """An exercise depends only on its topic, the name and the phrase, so a late student changes no other sheet."""
    if not topics:
        raise ValueError(say("Choose at least one topic."))
    if unknown := [topic for topic in topics if topic not in TOPICS]:
        raise ValueError(
            say("There is no topic “{topic}”. The topics are {ids}.", topic=str(unknown[0]), ids=", ".join(TOPICS))
        )
    phrase, chosen = _plain(phrase), [topic for topic in TOPICS if topic in topics]
    if not 0 < len(phrase) <= MAX_LENGTH:
        raise ValueError(say("Enter a seed phrase of up to {most} characters, such as “Week 3”.", most=MAX_LENGTH))
    return [
        Sheet(name, not isinstance(students, int), [generated(topic, phrase, name) for topic in chosen])
        for name in _class_list(students)
    ]


def _class_list(students: Sequence[str] | int) -> tuple[str, ...]:
    names = [] if isinstance(students, int) else [name for name in map(_plain, students) if name]
    count = students if isinstance(students, int) else len(names)
    if not 1 <= count <= MAX_STUDENTS:
        limit = say(
            "Worksheets are made for 1 to {most} students at a time, not {count:,}.", most=MAX_STUDENTS, count=count
        )
        advice = say("Split a larger class, and give each part its own seed phrase.")
        raise ValueError(joined([limit, advice if count > 0 else ""]))
    for name in names:
        if len(name) > MAX_LENGTH:
            raise ValueError(
                say(
                    "“{name}…” is over {most} characters long. Put each name on its own line.",
                    name=name[:30],
                    most=MAX_LENGTH,
                )
            )
    if names:
        return distinct(names)[0]
    return tuple(say("Sheet {number}", number=n + 1) for n in range(count))  # the English is the seed in any language


def _plain(text: str) -> str:
    """Text that looks the same is the same seed, however it was spaced or composed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _answer_rows(sheet: Sheet) -> Iterator[tuple[object, ...]]:
    for number, exercise in enumerate(sheet.exercises, 1):
        for row in _exercise_rows(exercise):
            yield sheet.student, number, exercise.title, *row


def _exercise_rows(exercise: Exercise) -> Iterator[tuple[object, ...]]:
    for step, part in zip(ascii_lowercase, exercise.parts, strict=False):  # as lettered on the sheet
        if part.ask.choices:
            yield step, part.ask.boxes[0], part.written(part.right), None, None
            continue
        for box, *values in zip(part.ask.boxes, part.right, part.low, part.high, strict=True):
            yield step, box, *(parse_number(fixed(value, 4)) for value in values)
