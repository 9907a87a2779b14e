"""One exercise: its question, a line for each step, the hints and the worked solution."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import streamlit as st

from cfcore import Ratings
from cfcore.messages import say
from cfui import markup
from cfui.kit import controls
from cfui.kit.page_state import calling
from cfui.kit.session import Session
from cfui.lab import answer
from cfui.locale import translated
from cfui.practice.attempt import MAX_TEXT, Attempt, is_solved
from cfui.practice.checking import Verdict
from cfui.practice.desk import identify
from cfui.practice.exercise import Ask, Exercise
from cfui.practice.generate import from_ratings, generated
from cfui.practice.givens import blank_mark, blanks_note, tables_html
from cfui.practice.views.state import Practice


@lru_cache(maxsize=256)
def _exercise(topic: str, number: int, ratings: Ratings | None) -> Exercise:
    """All visitors share these, so their text is in messages."""
    return generated(topic, number) if ratings is None else from_ratings(topic, ratings, number)


def show(
    session: Session,
    practice: Practice,
    topic: str,
    number: int,
    ratings: Ratings | None = None,
    onward: Callable[[], None] | None = None,
) -> bool:
    """Returns whether every step is right. Raises Unsuitable if `ratings` make no exercise. `onward` is for Next."""
    exercise = _exercise(topic, number, ratings)
    work = _Work(session, practice, topic, exercise, identify(topic, exercise, number if ratings is None else 0))
    # With Next, the buttons stay as the exercise changes, and keep the focus. Without it, a page may have several sets.
    suffix = "" if onward else f"_{work.name}"
    problem, steps = st.columns(2, gap="medium")
    problem.html(_problem(exercise, on_own_page=bool(onward)))
    verdicts = work.attempt.verdicts(exercise)
    with steps, st.container(key=f"practice_steps{suffix}", border=True):
        for position, part in enumerate(exercise.parts, 1):
            _step(work, position, part.ask, verdicts[part.ask.key])
        _buttons(work, verdicts, suffix, onward)
    if work.attempt.solution:
        with st.container(key=f"practice_solution{suffix}"):
            answer.steps(exercise.solution())
    return is_solved(verdicts)


@dataclass(frozen=True)
class _Work:
    session: Session
    practice: Practice
    topic: str
    exercise: Exercise
    name: str

    @property
    def attempt(self) -> Attempt:
        """Looked up at each use, since news from the browser replaces it."""
        return self.practice.desk.attempt(self.name)

    def check(self, wants_help: bool = False) -> None:
        if outcome := self.attempt.check(self.exercise, wants_help):
            self.practice.record.advance(self.topic, self.name, outcome)


def _problem(exercise: Exercise, on_own_page: bool) -> markup.Html:
    """The course knows of no other convention, and leaves a blank empty."""
    return markup.join(
        markup.heading(exercise.question()),
        markup.notice(exercise.remark) if exercise.remark else "",
        tables_html(exercise.givens()),
        markup.caption(markup.tag("b", say("Lecture convention."), " ") if on_own_page else "", exercise.convention),
        markup.caption(
            blanks_note(blank_mark(exercise.ratings)) if on_own_page else "",
            " ",
            "" if all(part.ask.choices for part in exercise.parts) else exercise.rounding(),
        ),
    )


def _step(work: _Work, number: int, ask: Ask, verdict: Verdict | None) -> None:
    with controls.row(gap="xsmall"):
        st.html(markup.tag("p", markup.tag("b", f"{number}. "), ask.prompt), width=250)
        (_choices if ask.choices else _boxes)(work, ask)
        if verdict and verdict.right:
            style = "color:var(--cf-what);font-weight:600"
            st.html(markup.tag("p", "✓ ", verdict.message, role="status", style=style), width="content")
    with st.container():  # always there, so that the next box keeps its place and its focus
        if verdict and not verdict.right:
            st.html(markup.notice(verdict.message, kind="info" if verdict.carried else "problem"))
        if ask.key in work.attempt.hints and not (verdict and verdict.right):
            st.html(markup.notice(markup.tag("b", say("Hint."), " "), ask.hint))


def _buttons(work: _Work, verdicts: dict[str, Verdict | None], suffix: str, onward: Callable[[], None] | None) -> None:
    """Enter in a box presses Check: see browser/practice.js."""
    button, solved = partial(controls.action, work.session), is_solved(verdicts)
    with controls.row():
        button(say("Check"), work.check, key=f"practice_check{suffix}", type="secondary" if solved else "primary")
        label = say("Hint") if work.attempt.next_hint(verdicts) else say("Worked solution")
        button(label, partial(work.check, wants_help=True), key=f"practice_help{suffix}")
        if onward:
            button(say("Next exercise"), onward, key="practice_next", type="primary" if solved else "secondary")
    if solved:
        st.html(markup.notice(markup.tag("b", say("Solved.")), " ", say("Every step is right."), kind="good"))
    if work.attempt.solution:
        st.html(markup.caption(say("The worked solution is below.")))


def _boxes(work: _Work, ask: Ask) -> None:
    def texts() -> list[str]:
        entered = work.attempt.entered.get(ask.key, [])
        return entered if len(entered) == len(ask.boxes) else [""] * len(ask.boxes)

    def write(position: int, text: str) -> None:
        work.attempt.entered[ask.key] = [text if n == position else old for n, old in enumerate(texts())]

    for n, (box, text) in enumerate(zip(ask.boxes, texts(), strict=True)):
        key = f"practice_{work.name}_{ask.key}_{n}"
        shown = controls.bound(work.session, key, text[:MAX_TEXT], calling(partial(write, n)))
        st.text_input(markup.plain_label(box), **shown, live=True, max_chars=MAX_TEXT, autocomplete="off", width=88)


def _choices(work: _Work, ask: Ask) -> None:
    chosen = [each for each in work.attempt.entered.get(ask.key, []) if each in ask.choices]
    write = calling(lambda names: work.attempt.entered.update({ask.key: names}))
    shown = controls.bound(work.session, f"practice_{work.name}_{ask.key}", chosen, write, "default")
    label, placeholder = translated([ask.boxes[0], say("Choose names")])
    st.multiselect(label, ask.choices, **shown, placeholder=placeholder, select_all=False, width=272)
