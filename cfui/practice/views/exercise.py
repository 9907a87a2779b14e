"""The open exercise: its question, a line for each step, the hints and the worked solution."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from cfcore import Ratings
from cfui import controls, markup
from cfui.glossary import tooltip
from cfui.page_state import calling, setting
from cfui.practice.checking import Verdict
from cfui.practice.exercise import ROUNDING, Ask, Exercise, Unsuitable
from cfui.practice.generate import from_ratings, generated
from cfui.practice.givens import BLANKS, blank_mark, tables_html
from cfui.practice.progress import HELPED, MAX_NUMBER, MAX_TEXT, SOLVED, SOURCES, Attempt, Progress
from cfui.practice.topics import TOPICS
from cfui.state.session import Session
from cfui.views import answer


def show(session: Session, progress: Progress) -> None:
    choosers = controls.row("practice_choosers")
    with choosers:
        _choosers(session, progress)
    ratings = session.lesson.ratings if progress.source == "current" else None
    try:
        exercise = _exercise(progress.topic, progress.number, ratings)
    except Unsuitable as reason:
        st.html(markup.notice(reason, f" Choose another topic, or “{SOURCES['drawn']}”."))
        return
    progress.open(exercise)
    progress.record(exercise)
    tally = progress.tally(progress.topic)
    choosers.html(markup.caption(f"Solved in this topic: {tally[SOLVED] + tally[HELPED]}"), width="content")

    problem, work = st.columns(2, gap="medium")
    problem.html(_problem(exercise))
    with work, st.form("practice_steps"):
        verdicts = progress.verdicts(exercise)
        for number, part in enumerate(exercise.parts, 1):
            _step(session, progress.attempt, number, part.ask, verdicts[part.ask.key])
        _buttons(session, progress, exercise)
    if progress.attempt.solution:
        answer.steps(exercise.solution())


@lru_cache(maxsize=256)
def _exercise(topic: str, number: int, ratings: Ratings | None) -> Exercise:
    return generated(topic, number) if ratings is None else from_ratings(topic, ratings, number)


def _choosers(session: Session, progress: Progress) -> None:
    controls.choose(
        session,
        st.selectbox,
        "Topic",
        "practice_topic",
        {topic: kind.title for topic, kind in TOPICS.items()},
        progress.topic,
        setting(progress, "topic"),
        help=tooltip(TOPICS[progress.topic].term),
        filter_mode=None,
        width=220,
    )
    number = controls.bound(session, "practice_number", progress.number, calling(progress.go_to))
    st.number_input("Exercise", 1, MAX_NUMBER, **number, width=125)
    source = setting(progress, "source")
    controls.choose(session, st.radio, "Ratings", "practice_source", SOURCES, progress.source, source, horizontal=True)


def _problem(exercise: Exercise) -> markup.Html:
    return markup.join(
        markup.heading(exercise.question()),
        markup.notice(exercise.remark) if exercise.remark else "",
        tables_html(exercise.givens()),
        markup.caption(markup.tag("b", "Lecture convention. "), exercise.convention),
        markup.caption(BLANKS.format(blank_mark(exercise.ratings)), " ", ROUNDING),
    )


def _step(session: Session, attempt: Attempt, number: int, ask: Ask, verdict: Verdict | None) -> None:
    with controls.row(gap="xsmall"):
        st.html(markup.tag("p", markup.tag("b", f"{number}. "), ask.prompt), width=250)
        (_choices if ask.choices else _boxes)(session, attempt, ask)
        if verdict and verdict.right:
            style = "color:var(--cf-what);font-weight:600"
            st.html(markup.tag("p", f"✓ {verdict.message}", role="status", style=style), width="content")
    with st.container():  # always there, so that the next box keeps its place and its focus
        if verdict and not verdict.right:
            st.html(markup.notice(verdict.message, kind="problem"))
        if ask.key in attempt.hints and not (verdict and verdict.right):
            st.html(markup.notice(markup.tag("b", "Hint. "), ask.hint))


def _buttons(session: Session, progress: Progress, exercise: Exercise) -> None:
    """Each of them submits the form, so that nothing typed is lost. Enter presses the first."""
    is_solved = not progress.unsolved(exercise)

    def button(label: str, key: str, act: Callable[[], None], **look: Any) -> None:
        st.form_submit_button(label, key=key, on_click=session.actions.append, args=(act,), **look)

    with controls.row():
        st.form_submit_button("Check", type="secondary" if is_solved else "primary", key="practice_check")
        label = "Hint" if progress.next_hint(exercise) else "Worked solution"
        button(label, "practice_help", partial(progress.help, exercise))
        onward = partial(progress.go_to, progress.number + 1)
        button("Next exercise", "practice_next", onward, type="primary" if is_solved else "secondary")
    if is_solved:
        st.html(markup.notice(markup.tag("b", "Solved."), " Every step is right.", kind="good"))
    if progress.attempt.solution:
        st.html(markup.caption("The worked solution is below."))


def _boxes(session: Session, attempt: Attempt, ask: Ask) -> None:
    texts = attempt.entered.get(ask.key, [])
    texts = texts if len(texts) == len(ask.boxes) else [""] * len(ask.boxes)

    def write(position: int, text: str) -> None:
        texts[position] = text
        attempt.entered[ask.key] = texts

    for n, box in enumerate(ask.boxes):
        name = f"practice_{attempt.exercise}_{ask.key}_{n}"
        shown = controls.bound(session, name, texts[n][:MAX_TEXT], calling(partial(write, n)))
        st.text_input(markup.plain_label(box), **shown, max_chars=MAX_TEXT, autocomplete="off", width=88)


def _choices(session: Session, attempt: Attempt, ask: Ask) -> None:
    chosen = [name for name in attempt.entered.get(ask.key, []) if name in ask.choices]
    write = calling(partial(attempt.entered.__setitem__, ask.key))
    shown = controls.bound(session, f"practice_{attempt.exercise}_{ask.key}", chosen, write, "default")
    st.multiselect(ask.boxes[0], ask.choices, **shown, placeholder="Choose names", select_all=False, width=272)
