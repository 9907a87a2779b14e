"""Lessons as files and as links. Both hold one JSON document, with a format version and every setting.

Links sit in slides for years. To change the document, add a version with a migration, and keep reading this one.
"""

import base64
import json
import zlib
from dataclasses import asdict, fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

from cfcore import KNN, MF, Baseline, Moment, Ratings, Similarity
from cfcore.synthetic import Recipe
from cfui.state.edits import MAX_FACTOR
from cfui.state.examples import TITLES
from cfui.state.lesson import MAX_SIDE, Lesson, Projector, tidy
from cfui.state.link_dictionary import VERSION_1
from cfui.state.settings import GROUPS, check_settings

FORMAT, VERSION = "cflab-lesson", 1
MAX_BYTES = 2_000_000  # of a file, or of a link once unpacked
MAX_LINK = 2_600  # characters of lesson in a link: with the address before it, that still fits a QR code

Value = TypeVar("Value")


class LessonError(ValueError):
    """A link or file cannot be opened."""


def to_file(lesson: Lesson) -> bytes:
    """JSON with one setting to a line."""
    lines = (f" {_json(name)}: {_json(value)}" for name, value in _document(lesson).items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def to_token(lesson: Lesson) -> str:
    """The lesson as text for an address: the version, a dot, and the compressed document."""
    packer = zlib.compressobj(zdict=VERSION_1)
    packed = packer.compress(_json(_document(lesson)).encode()) + packer.flush()
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def from_token(token: str) -> Lesson:
    version, _, text = token.strip().partition(".")
    if version.isascii() and version.isdigit() and len(version) < 4:
        _check_version(int(version), "link")
    try:
        unpacker = zlib.decompressobj(zdict=VERSION_1)
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        raise LessonError("This link is damaged: some of its characters were changed or lost.") from None
    if not unpacker.eof and len(content) <= MAX_BYTES:
        raise LessonError("This link is damaged: its end is missing. Copy the whole link again.")
    return from_file(content, "link")


def from_file(content: bytes, kind: str = "file") -> Lesson:
    if len(content) > MAX_BYTES:
        raise LessonError(f"This {kind} holds more than the limit for a lesson, {MAX_BYTES // 1_000_000} MB.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LessonError(f"This {kind} is damaged, or is not a CF Lab lesson: {error}") from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise LessonError(f"This {kind} is not a CF Lab lesson.")
    _check_version(document.pop("version", None), kind)
    try:
        return _lesson(document)
    except KeyError as error:
        raise LessonError(f"This {kind} is damaged: {error} is missing.") from None
    except (ValueError, TypeError, OverflowError) as error:
        raise LessonError(f"This {kind} is damaged: {str(error)[:300]}") from None


def _check_version(version: object, kind: str) -> None:
    if version != VERSION:
        raise LessonError(f"This {kind} has format version {version}, but this CF Lab reads version {VERSION}.")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _document(lesson: Lesson) -> dict[str, Any]:
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    for field in (field for field in fields(Lesson) if field.compare):
        value = getattr(lesson, field.name)
        if isinstance(value, Ratings):
            rows = [
                [None if r != r else int(r) if r.is_integer() else r for r in row] for row in value.to_matrix().tolist()
            ]
            value = {"users": value.users, "items": value.items, "scale": value.scale, "rows": rows}
        document[field.name] = asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
    return document


def _build(kind: Any, values: dict[str, Any], **parts: Any) -> Any:
    """Every setting must be present: a default may have changed since the lesson was saved."""
    return kind(**{field.name: values[field.name] for field in fields(kind) if field.compare} | parts)


def _lesson(saved: dict[str, Any]) -> Lesson:
    knn, projector = saved["knn"], saved["projector"]
    lesson = _build(
        Lesson,
        saved,
        ratings=_ratings(saved["ratings"]),
        cell=_pair(saved["cell"]),
        recipe=None if saved["recipe"] is None else _build(Recipe, saved["recipe"]),
        knn=_build(
            KNN, knn, similarity=_build(Similarity, knn["similarity"]), baseline=_build(Baseline, knn["baseline"])
        ),
        sgd=_build(MF, saved["sgd"]),
        start=None if saved["start"] is None else tuple(_factor_rows(rows) for rows in saved["start"]),
        held_out=tuple(dict.fromkeys(_pair(cell) for cell in saved["held_out"])),
        moment=None if saved["moment"] is None else Moment(*_pair(saved["moment"])),
        projector=_build(
            Projector, projector, controls=tuple(name for name in GROUPS if name in projector["controls"])
        ),
    )
    for kind, values in (
        (bool, [lesson.hide_cell, lesson.blanks_as_zeros, lesson.projector.on]),
        (str, [lesson.tab, lesson.projector.page, *(v for v in (lesson.upload, lesson.guide) if v is not None)]),
        (int, [lesson.projector.revealed, *(v for v in (lesson.pair, lesson.guess) if v is not None)]),
    ):
        for value in values:
            _expect(kind, value)
    if lesson.example not in (None, *TITLES) or lesson.sgd.solver != "sgd":
        raise ValueError("it names an unknown example or solver.")
    lesson = tidy(lesson)
    check_settings(lesson)
    return lesson


def _expect(kind: type[Value], value: object) -> Value:
    if type(value) is not kind or (isinstance(value, int) and not 0 <= value < 10**9):
        raise ValueError(f"{value!r} stands where {'text' if kind is str else 'a switch or a count'} belongs.")
    str(value).encode()  # refuses half of a character
    return value


def _pair(values: list[Any]) -> tuple[int, int]:
    first, second = values
    return _expect(int, first), _expect(int, second)


def _ratings(saved: dict[str, Any]) -> Ratings:
    users, items = ([_expect(str, name) for name in saved[side]] for side in ("users", "items"))
    if not (0 < len(users) <= MAX_SIDE and 0 < len(items) <= MAX_SIDE):
        raise ValueError(f"a lesson has 1 to {MAX_SIDE} users and items, not {len(users)} × {len(items)}.")
    return Ratings.from_matrix(saved["rows"], users, items, saved["scale"], missing=None)


def _factor_rows(rows: list[Any]) -> tuple[tuple[float, ...], ...]:
    matrix = np.array(rows, dtype=float)
    if matrix.ndim != 2 or not (np.abs(matrix) <= MAX_FACTOR).all():
        raise ValueError(f"P and Q must be tables of numbers within ±{MAX_FACTOR:,}.")
    return tuple(map(tuple, matrix.tolist()))
