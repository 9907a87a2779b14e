"""Worksheets and their key as HTML files that need no script and no internet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cfcore.messages import joined, say
from cfui import markup
from cfui.locale import LANGUAGE
from cfui.markup import Html, tag
from cfui.practice.exercise import Exercise, Part
from cfui.practice.givens import blanks_note, tables_html
from cfui.worked.steps import Step
from cfui.worked.typesetting import STYLE, formula_html


@dataclass(frozen=True)
class Sheet:
    student: str
    is_named: bool  # or only numbered
    exercises: list[Exercise]


def sheets_html(sheets: Sequence[Sheet]) -> str:
    """The seed phrase is left out, since it leads to the answers."""
    note = joined([blanks_note("−1"), say("This is for practice, not a secure exam.")])
    return _document(say("Worksheets"), (_sheet(sheet, note, solved=False) for sheet in sheets))


def key_html(sheets: Sequence[Sheet], phrase: str) -> str:
    note = say("Seed phrase: “{phrase}”. The CSV of answers has the range that rounding explains.", phrase=phrase)
    return _document(say("Answer key"), (_sheet(sheet, note, solved=True) for sheet in sheets))


def _document(title: str, sheets: Iterable[Html]) -> str:
    style = Html(STYLE + (Path(__file__).parent / "print.css").read_text(encoding="utf-8"))
    metadata = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    head = tag("head", metadata, tag("title", title, " · CF Lab"), tag("style", style))
    language = LANGUAGE.get().info().get("language", "en").replace("_", "-")
    return f"<!doctype html>\n{tag('html', head, tag('body', *sheets), lang=language)}\n"


def _sheet(sheet: Sheet, note: str, solved: bool) -> Html:
    name_line = "" if sheet.is_named or solved else tag("span", say("Name"), " ", tag("span", css="line wide"))
    title = tag("span", say("Answer key") if solved else say("Collaborative filtering"))
    header = tag("header", tag("h1", sheet.student), name_line, title)
    exercises = (_exercise(exercise, n, sheet.student, solved) for n, exercise in enumerate(sheet.exercises, 1))
    return tag("article", header, markup.caption(note), *exercises, css="key" * solved)


def _exercise(exercise: Exercise, number: int, student: str, solved: bool) -> Html:
    problem = tag(
        "div",
        tag("h2", f"{number}. ", exercise.title, tag("small", student)),  # so that a loose page finds its owner
        tag("p", exercise.question()),
        markup.caption(exercise.convention, " ", exercise.rounding()),
        tables_html(exercise.givens()),
        tag("ol", *map(_answer if solved else _blank, exercise.parts)),
        "" if solved else tag("div", css="room"),
        css="together",
    )
    return tag("section", problem, *([*map(_step, exercise.solution()), _slips(exercise.parts[-1])] if solved else []))


def _blank(part: Part) -> Html:
    if part.ask.choices:
        boxes = [tag("span", tag("span", css="tick"), name) for name in part.ask.choices]
    else:
        boxes = [tag("span", f"{box} = ", tag("span", css="line")) for box in part.ask.boxes]
    return tag("li", tag("div", tag("span", part.ask.prompt), tag("div", *boxes), css="boxes"))


def _answer(part: Part) -> Html:
    return tag("li", part.ask.prompt, ": ", tag("b", part.written(part.right)))


def _slips(part: Part) -> Html:
    """For marking: the last answer alone shows most slips."""
    lines = (tag("li", part.written(values), ": ", slip.deed) for slip, values in part.slips.items())
    return tag("div", tag("h3", say("Known slips, by the last answer")), tag("ul", *lines), css="together")


def _step(step: Step) -> Html:
    return tag(
        "div",
        tag("h3", step.title),
        step.text and tag("p", step.text),
        tables_html([step.table]) if step.table else "",
        *map(formula_html, step.formulas),
        css="together",
    )
