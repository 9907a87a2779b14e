"""What the browser's events do to a session. They call rows and columns by key, since names and positions change."""

from dataclasses import replace
from typing import Any

from cfcore import Moment
from cfcore.messages import say
from cfui.kit.session import Event, Session
from cfui.lesson import edits, pasting
from cfui.lesson.history import Place
from cfui.lesson.lesson import Cell, Key, Lesson
from cfui.lesson.pasting import HEADING
from cfui.methods.factors.runs import moment_of, replay_of

MAX_REFUSALS = 200
_GONE = (  # these have no cell to be shown at
    say("That user is no longer in the matrix, so nothing was changed."),
    say("That item is no longer in the matrix, so nothing was changed."),
)

Refusals = dict[Place, str | None]  # None takes a place's refusal away


def apply_events(session: Session, message: dict[str, Any] | None) -> None:
    """The browser sends its whole numbered queue until it is acknowledged, so skip what was received before."""
    for event in message["events"] if message and message["session"] == session.transport.id else ():
        if event["number"] <= session.transport.acknowledged:
            continue
        session.transport.acknowledged = event["number"]
        if event["type"] == "stored":
            session.transport.stored.setdefault(event["name"], []).append((event["text"], event["base"]))
            session.transport.heard[event["name"]] = event["number"]
        else:
            session.transport.waiting.append(event)
    apply_waiting(session)


def apply_waiting(session: Session) -> None:
    """Edits to a lesson that the browser kept must wait until it is back."""
    while session.transport.waiting and not session.transport.restoring:
        _apply(session, session.transport.waiting.pop(0))


def _apply(session: Session, event: Event) -> None:
    match event["type"]:
        case "press":  # the first of these buttons that can be pressed
            next(
                (session.widgets.buttons[key] for key in event["buttons"] if key in session.widgets.buttons),
                lambda: None,
            )()
        case "page":
            session.next_page, session.chapter = event["id"], event.get("chapter", "")
        case "chapter":
            session.chapter = event["chapter"]
        case "values":
            session.values.append(event)
        case "tab":
            session.change(lambda lesson: replace(lesson, tab=event["id"]))
        case "scrub":
            session.change(lambda lesson: replace(lesson, moment=Moment(event["step"])))
        case "undo":
            session.undo()
        case "redo":
            session.redo()
        case "select":
            session.change(lambda lesson: _select(session, lesson, event), in_grid=True)
        case "remove":
            session.change(lambda lesson: edits.remove(lesson, *_heading(lesson, event)))
        case "type" | "rename" | "paste":
            _enter(session, event)


def _position(lesson: Lesson, axis: int, key: Key | None) -> int:
    if key is None:
        return HEADING
    if key not in lesson.keys_along(axis):
        raise ValueError(_GONE[axis])
    return lesson.keys_along(axis).index(key)


def _cell(lesson: Lesson, event: Event) -> Cell:
    return _position(lesson, 0, event["row"]), _position(lesson, 1, event["column"])


def _heading(lesson: Lesson, event: Event) -> tuple[int, int]:
    axis = int(event["row"] is None)
    return axis, _cell(lesson, event)[axis]


def _select(session: Session, lesson: Lesson, event: Event) -> Lesson:
    if (cell := _cell(lesson, event)) == lesson.cell:
        return lesson
    session.earlier_cell = lesson.cell
    return replace(lesson, cell=cell, hide_cell=False)


def _enter(session: Session, event: Event) -> None:
    """What cannot be entered is refused at its cell."""
    place = event["grid"], event["row"], event["column"]
    refusals: Refusals = {place: None}

    def entered(lesson: Lesson) -> Lesson:
        block = pasting.cells_in(event["block"]) if event["type"] == "paste" else event["block"]
        if event["grid"] in ("P", "Q"):
            axis, replay = "PQ".index(event["grid"]), replay_of(lesson)
            shown = replay.factors_at(moment_of(lesson, replay))
            corner = _position(lesson, axis, event["row"]), int(event["column"]) - 1
            return edits.type_factors(lesson, (shown.P, shown.Q), axis, corner, block)
        corner = _cell(lesson, event)
        if len(block) > 1 or len(block[0]) > 1:
            lesson, reasons = pasting.paste(lesson, corner, block)
        elif HEADING in corner:
            lesson, reasons = edits.rename(lesson, *_heading(lesson, event), block[0]), {}
            refusals.update({other: None for other in session.refusals if None in other})  # a name may be free now
        else:
            lesson, reasons = edits.type_ratings(lesson, {corner: block[0][0]})
        users, items = lesson.keys_along(0), lesson.keys_along(1)
        refusals.update({("ratings", users[row], items[column]): why for (row, column), why in reasons.items()})
        return lesson

    _return_to_question(session, event)
    before = session.lesson
    session.change(entered, in_grid=True)
    if session.lesson.origin is not before.origin:
        session.news = (say("The pasted table took the place of the matrix. Undo brings that back."),)
    if session.problem and session.problem not in _GONE and event["type"] != "paste":
        refusals[place], session.problem = session.problem, None
    standing = {other: why for other, why in session.refusals.items() if other not in refusals}
    standing |= {other: why for other, why in refusals.items() if why}
    session.refusals = dict(list(standing.items())[-MAX_REFUSALS:])


def _return_to_question(session: Session, event: Event) -> None:
    """A cell that was clicked in order to type in it is not the question. That is the cell selected before."""
    selected = [session.lesson.keys_along(axis)[position] for axis, position in enumerate(session.lesson.cell)]
    if (cell := session.earlier_cell) and [event["row"], event["column"]] == selected:
        session.change(lambda lesson: replace(lesson, cell=cell, hide_cell=False), in_grid=True)
        session.earlier_cell = None
