"""A lesson to and from its stored document. Settings go by name, so a new one needs no new format."""

from dataclasses import asdict, astuple, is_dataclass
from typing import Any

import msgspec

from cfcore import Moment, Ratings
from cfcore.messages import say
from cfcore.settings import Setting, settings_of
from cfcore.synthetic import Recipe
from cfui.lesson.examples import TITLES
from cfui.lesson.lesson import MAX_SIDE, Lesson, Projector, tidy, with_values
from cfui.lesson.links import packing, version_1
from cfui.lesson.links.packing import LessonError
from cfui.lesson.links.version_2 import Document
from cfui.methods.registry import FAMILIES, family_of, spec_of
from cfui.methods.settings import GROUPS, OWN_SETTINGS, check_settings

_AS_THEY_ARE = ("example", "upload", "cell", "hide_cell", "pair", "tab", "guide", "guess")


def to_file(lesson: Lesson) -> bytes:
    return packing.to_file(_document(lesson))


def to_token(lesson: Lesson) -> str:
    return packing.to_token(_document(lesson))


def from_file(content: bytes) -> Lesson:
    return _opened(packing.from_file(content))


def from_token(token: str) -> Lesson:
    return _opened(packing.from_token(token))


def _document(lesson: Lesson) -> Document:
    """Every setting of every family in use is written out, so that a changed default never changes an old lesson."""
    ratings, in_use = lesson.ratings, (family_of(spec_of(lesson, method)) for method in (lesson.left, lesson.right))
    specs = {family.id: family.default for family in in_use if family.settings} | dict(lesson.methods)
    rows = [[None if r != r else int(r) if r.is_integer() else r for r in row] for row in ratings.to_matrix().tolist()]
    entries: dict[str, Any] = {name: getattr(lesson, name) for name in (*_AS_THEY_ARE, "held_out", "start", "moment")}
    return Document(
        ratings=version_1.Matrix(list(ratings.users), list(ratings.items), ratings.scale, rows),
        recipe=None if lesson.recipe is None else version_1.Recipe(*astuple(lesson.recipe)),
        methods={family: asdict(specs[family]) for family in sorted(specs)},
        settings={name: getattr(lesson, name) for name in OWN_SETTINGS},
        projector=version_1.Projector(*astuple(lesson.projector)),
        **entries,
    )


def _opened(document: Document) -> Lesson:
    try:
        lesson = tidy(_lesson(document))
        check_settings(lesson)
    except LessonError:
        raise
    except (ValueError, TypeError, OverflowError) as error:
        raise packing.damaged(str(error)) from None
    return lesson


def _lesson(saved: Document) -> Lesson:
    users, items, scale, rows = msgspec.structs.astuple(saved.ratings)
    if not (0 < len(users) <= MAX_SIDE and 0 < len(items) <= MAX_SIDE):
        raise ValueError(
            say(
                "A lesson has 1 to {most} users and items, not {users} × {items}.",
                most=MAX_SIDE,
                users=len(users),
                items=len(items),
            )
        )
    _expect_known([*saved.methods], FAMILIES)
    _expect_known([saved.example], [None, *TITLES])
    on, controls, page, revealed = msgspec.structs.astuple(saved.projector)
    lesson = Lesson(
        Ratings.from_matrix(rows, users, items, scale, missing=None),
        recipe=None if saved.recipe is None else Recipe(*msgspec.structs.astuple(saved.recipe)),
        held_out=tuple(dict.fromkeys(saved.held_out)),
        start=saved.start and (tuple(map(tuple, saved.start[0])), tuple(map(tuple, saved.start[1]))),
        moment=saved.moment and Moment(*saved.moment),
        projector=Projector(on, tuple(name for name in GROUPS if name in controls), page, revealed),
        **{name: getattr(saved, name) for name in _AS_THEY_ARE} | _values(OWN_SETTINGS, saved.settings),
    )
    specs = {family: _spec(type(FAMILIES[family].default), values) for family, values in saved.methods.items()}
    lesson = with_values(lesson, **specs)
    if lesson.sgd.solver != "sgd":
        raise ValueError(say("It has the settings of SGD under another solver."))
    return lesson


def _spec(kind: Any, saved: Any) -> Any:
    return kind(**_values(settings_of(kind), msgspec.convert(saved, dict[str, Any])))


def _values(settings: dict[str, Setting], saved: dict[str, Any]) -> dict[str, Any]:
    _expect_known([*saved], settings)
    earlier = {name: each.in_old_links for name, each in settings.items() if each.in_old_links is not ...}
    return earlier | {
        name: _spec(settings[name].kind, value) if is_dataclass(settings[name].kind) else value
        for name, value in saved.items()
    }


def _expect_known(names: list[Any], known: Any) -> None:
    if unknown := [name for name in names if name not in known]:
        raise LessonError(
            say(
                "This lesson uses “{name}”, which this CF Lab does not have. It is from a later release, or damaged.",
                name=unknown[0][:40],
            )
        )
