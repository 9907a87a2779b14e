"""What the browser's events do to a session. Events name users and items, because positions shift under quick edits."""

from dataclasses import replace
from typing import Any

from cfcore import Moment
from cfui.state import edits
from cfui.state.lesson import Cell, Lesson
from cfui.state.models import moment_of, replay_of
from cfui.state.session import Session

MAX_REFUSALS = 200


def apply_events(session: Session, message: dict[str, Any] | None) -> None:
    """The browser sends its whole numbered queue until it is acknowledged, so skip what was applied before."""
    if not message or message["session"] != session.id:
        return
    for event in message["events"]:
        if event["number"] > session.acknowledged:
            session.acknowledged = event["number"]
            _apply(session, event)


def _apply(session: Session, event: dict[str, Any]) -> None:
    match event["type"]:
        case "stored":
            session.stored.setdefault(event["name"], []).append((event["text"], event["base"]))
            session.heard[event["name"]] = event["number"]
        case "press":  # the first of these buttons that can be pressed
            next((session.buttons[key] for key in event["buttons"] if key in session.buttons), lambda: None)()
        case "page":
            session.next_page, session.problem, session.news = event["label"], None, ()
        case "tab":
            session.change(lambda lesson: replace(lesson, tab=event["label"]))
        case "scrub":
            session.change(lambda lesson: replace(lesson, moment=Moment(event["step"])))
        case "undo":
            session.undo()
        case "redo":
            session.redo()
        case "select":
            session.change(lambda lesson: _select(session, lesson, event))
        case "remove":
            session.change(lambda lesson: edits.remove(lesson, *_header(session, event)))
        case "rename":
            _refusable(session, event, _rename)
        case "type" if event["grid"] in ("P", "Q"):
            _refusable(session, event, _type_factors)
        case "type":
            _return_to_question(session, event)
            session.change(lambda lesson: _type_ratings(session, lesson, event))


def _position(session: Session, axis: int, name: str) -> int:
    names = edits.names_along(session.lesson, axis)
    current = name if name in names else session.renamed.get((axis, name))
    if current not in names:
        raise ValueError(f"The {edits.KINDS[axis]} “{name}” is no longer in the matrix.")
    return names.index(current)


def _cell(session: Session, event: dict[str, Any]) -> Cell:
    return _position(session, 0, event["row"]), _position(session, 1, event["column"])


def _header(session: Session, event: dict[str, Any]) -> tuple[int, int]:
    axis = int(event["row"] is None)
    return axis, _position(session, axis, event["column" if axis else "row"])


def _refusable(session: Session, event: dict[str, Any], change: Any) -> None:
    """Make a change whose refusal is shown at its cell."""
    place = event["grid"], event["row"], event["column"]
    session.refusals.pop(place, None)
    session.change(lambda lesson: change(session, lesson, event))
    if session.problem:
        session.refusals[place], session.problem = session.problem, None


def _select(session: Session, lesson: Lesson, event: dict[str, Any]) -> Lesson:
    if (cell := _cell(session, event)) == lesson.cell:
        return lesson
    session.earlier_cell = lesson.cell
    return replace(lesson, cell=cell, hide_cell=False)


def _rename(session: Session, lesson: Lesson, event: dict[str, Any]) -> Lesson:
    axis, position = _header(session, event)
    renamed = edits.rename(lesson, axis, position, event["block"][0][0])
    old, new = edits.names_along(lesson, axis)[position], edits.names_along(renamed, axis)[position]
    session.renamed = {key: new if (key[0], name) == (axis, old) else name for key, name in session.renamed.items()}
    session.renamed[axis, old] = new
    return renamed


def _return_to_question(session: Session, event: dict[str, Any]) -> None:
    """A cell that was clicked in order to type in it is not the question. That is the cell selected before."""
    if (cell := session.earlier_cell) and (event["row"], event["column"]) == session.lesson.names:
        session.change(lambda lesson: replace(lesson, cell=cell, hide_cell=False))
        session.earlier_cell = None


def _type_ratings(session: Session, lesson: Lesson, event: dict[str, Any]) -> Lesson:
    lesson, refusals = edits.type_ratings(lesson, _cell(session, event), event["block"])
    for (row, column), reason in refusals.items():
        place = "ratings", lesson.ratings.users[row], lesson.ratings.items[column]
        session.refusals.pop(place, None)
        if reason:
            session.refusals[place] = reason
    session.refusals = dict(list(session.refusals.items())[-MAX_REFUSALS:])
    return lesson


def _type_factors(session: Session, lesson: Lesson, event: dict[str, Any]) -> Lesson:
    axis, replay = "PQ".index(event["grid"]), replay_of(lesson)
    shown = replay.factors_at(moment_of(lesson, replay))
    corner = _position(session, axis, event["row"]), int(event["column"]) - 1
    return edits.type_factors(lesson, (shown.P, shown.Q), axis, corner, event["block"])
