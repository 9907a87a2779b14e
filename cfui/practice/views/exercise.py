"""The open exercise: its question, a line for each step, the hints and the worked solution."""

from functools import lru_cache, partial

import streamlit as st

from cfcore import Ratings
from cfui import markup
from cfui.kit import controls
from cfui.kit.page_state import calling, setting
from cfui.kit.session import Session
from cfui.kit.terms import tooltip
from cfui.lab import answer
from cfui.practice.attempt import MAX_TEXT, is_solved
from cfui.practice.checking import Verdict
from cfui.practice.desk import MAX_NUMBER, SOURCES, Desk
from cfui.practice.exercise import Ask, Exercise, Unsuitable
from cfui.practice.generate import from_ratings, generated
from cfui.practice.givens import BLANKS, blank_mark, tables_html
from cfui.practice.progress import HELPED, SOLVED
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import Practice


def show(session: Session, practice: Practice) -> None:
    desk, choosers = practice.desk, controls.row("practice_choosers")
    with choosers:
        _choosers(session, desk)
    ratings = session.lesson.ratings if desk.source == "current" else None
    try:
        exercise = _exercise(desk.topic, desk.number, ratings)
    except Unsuitable as reason:
        st.html(markup.notice(reason, f" Choose another topic, or “{SOURCES['drawn']}”."))
        return
    name, tally = desk.identify(exercise), practice.record.tally(desk.topic)
    choosers.html(markup.caption(f"Solved in this topic: {tally[SOLVED] + tally[HELPED]}"), width="content")

    problem, work = st.columns(2, gap="medium")
    problem.html(_problem(exercise))
    verdicts = desk.attempt(name).verdicts(exercise)
    with work, st.container(key="practice_steps", border=True):
        for number, part in enumerate(exercise.parts, 1):
            _step(session, desk, name, number, part.ask, verdicts[part.ask.key])
        _buttons(session, practice, exercise, verdicts)
    if desk.attempt(name).solution:
        answer.steps(exercise.solution())


@lru_cache(maxsize=256)
def _exercise(topic: str, number: int, ratings: Ratings | None) -> Exercise:
    return generated(topic, number) if ratings is None else from_ratings(topic, ratings, number)


def _choosers(session: Session, desk: Desk) -> None:
    controls.choose(
        session,
        st.selectbox,
        "Topic",
        "practice_topic",
        {topic: kind.title for topic, kind in TOPICS.items()},
        desk.topic,
        setting(desk, "topic"),
        help=tooltip(TOPICS[desk.topic].term),
        filter_mode=None,
        width=220,
    )
    # Each topic has its own box, or a browser could hand a restarted server one topic's number for another's.
    go_to = calling(partial(desk.go_to, desk.topic))
    number = controls.bound(session, f"practice_number_{desk.topic}", desk.number, go_to)
    st.number_input("Exercise", 1, MAX_NUMBER, **number, width=125)
    source = setting(desk, "source")
    controls.choose(session, st.radio, "Ratings", "practice_source", SOURCES, desk.source, source, horizontal=True)


def _problem(exercise: Exercise) -> markup.Html:
    return markup.join(
        markup.heading(exercise.question()),
        markup.notice(exercise.remark) if exercise.remark else "",
        tables_html(exercise.givens()),
        markup.caption(markup.tag("b", "Lecture convention. "), exercise.convention),
        markup.caption(BLANKS.format(blank_mark(exercise.ratings)), " ", exercise.rounding()),
    )


def _step(session: Session, desk: Desk, name: str, number: int, ask: Ask, verdict: Verdict | None) -> None:
    with controls.row(gap="xsmall"):
        st.html(markup.tag("p", markup.tag("b", f"{number}. "), ask.prompt), width=250)
        (_choices if ask.choices else _boxes)(session, desk, name, ask)
        if verdict and verdict.right:
            style = "color:var(--cf-what);font-weight:600"
            st.html(markup.tag("p", f"✓ {verdict.message}", role="status", style=style), width="content")
    with st.container():  # always there, so that the next box keeps its place and its focus
        if verdict and not verdict.right:
            st.html(markup.notice(verdict.message, kind="info" if verdict.carried else "problem"))
        if ask.key in desk.attempt(name).hints and not (verdict and verdict.right):
            st.html(markup.notice(markup.tag("b", "Hint. "), ask.hint))


def _buttons(session: Session, practice: Practice, exercise: Exercise, verdicts: dict[str, Verdict | None]) -> None:
    """Enter in a box presses Check: see browser/practice.js."""
    desk, topic, name, solved = (
        practice.desk,
        practice.desk.topic,
        practice.desk.identify(exercise),
        is_solved(verdicts),
    )

    def check(wants_help: bool = False) -> None:
        if outcome := desk.attempt(name).check(exercise, wants_help):
            practice.record.advance(topic, name, outcome)

    with controls.row():
        controls.action(session, "Check", check, key="practice_check", type="secondary" if solved else "primary")
        label = "Hint" if desk.attempt(name).next_hint(verdicts) else "Worked solution"
        controls.action(session, label, partial(check, wants_help=True), key="practice_help")
        onward = partial(desk.go_to, topic, desk.number + 1)
        controls.action(
            session, "Next exercise", onward, key="practice_next", type="primary" if solved else "secondary"
        )
    if solved:
        st.html(markup.notice(markup.tag("b", "Solved."), " Every step is right.", kind="good"))
    if desk.attempt(name).solution:
        st.html(markup.caption("The worked solution is below."))


def _boxes(session: Session, desk: Desk, name: str, ask: Ask) -> None:
    def texts() -> list[str]:
        entered = desk.attempt(name).entered.get(ask.key, [])
        return entered if len(entered) == len(ask.boxes) else [""] * len(ask.boxes)

    def write(position: int, text: str) -> None:
        desk.attempt(name).entered[ask.key] = [text if n == position else old for n, old in enumerate(texts())]

    for n, (box, text) in enumerate(zip(ask.boxes, texts(), strict=True)):
        shown = controls.bound(session, f"practice_{name}_{ask.key}_{n}", text[:MAX_TEXT], calling(partial(write, n)))
        st.text_input(markup.plain_label(box), **shown, live=True, max_chars=MAX_TEXT, autocomplete="off", width=88)


def _choices(session: Session, desk: Desk, name: str, ask: Ask) -> None:
    chosen = [each for each in desk.attempt(name).entered.get(ask.key, []) if each in ask.choices]
    write = calling(lambda names: desk.attempt(name).entered.update({ask.key: names}))
    shown = controls.bound(session, f"practice_{name}_{ask.key}", chosen, write, "default")
    st.multiselect(ask.boxes[0], ask.choices, **shown, placeholder="Choose names", select_all=False, width=272)
