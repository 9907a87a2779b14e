"""The open exercise: its question, a line for each step, the hints and the worked solution."""

from functools import lru_cache, partial

import streamlit as st

from cfcore import Ratings
from cfui import controls, markup
from cfui.glossary import tooltip
from cfui.practice.checking import Verdict
from cfui.practice.exercise import ROUNDING, Ask, Exercise, Unsuitable
from cfui.practice.generate import from_ratings, generated
from cfui.practice.givens import BLANKS, blank_mark, tables_html
from cfui.practice.progress import HELPED, MAX_NUMBER, MAX_TEXT, SOLVED, SOURCES, Attempt, Progress
from cfui.practice.topics import TOPICS
from cfui.practice.views.state import beside_lesson, field_of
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
        _steps(session, progress, exercise)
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
        field_of(progress, "topic"),
        help=tooltip(TOPICS[progress.topic].term),
        filter_mode=None,
        width=220,
    )
    number = controls.bind(session, "practice_number", progress.number, beside_lesson(progress.go_to))
    st.number_input("Exercise", 1, MAX_NUMBER, key=number, width=125)
    source = field_of(progress, "source")
    controls.choose(session, st.radio, "Ratings", "practice_source", SOURCES, progress.source, source, horizontal=True)


def _problem(exercise: Exercise) -> markup.Html:
    return markup.join(
        markup.heading(exercise.question()),
        markup.notice(exercise.remark) if exercise.remark else "",
        tables_html(exercise.givens()),
        markup.caption(markup.tag("b", "Lecture convention. "), exercise.convention),
        markup.caption(BLANKS.format(blank_mark(exercise.ratings)), " ", ROUNDING),
    )


def _steps(session: Session, progress: Progress, exercise: Exercise) -> None:
    attempt, verdicts, is_solved = progress.attempt, progress.verdicts(exercise), not progress.unsolved(exercise)
    for number, part in enumerate(exercise.parts, 1):
        ask = part.ask
        with controls.row(f"practice_step_{number}", gap="xsmall"):
            prompt = markup.tag("p", markup.tag("b", f"{number}. "), ask.prompt, style="min-width:9rem")
            st.html(prompt)
            (_choices if ask.choices else _boxes)(session, attempt, ask)
        with st.container(key=f"practice_feedback_{number}"):  # always there, so that the next box keeps its focus
            if feedback := _feedback(ask, verdicts[ask.key], ask.key in attempt.hints):
                st.html(feedback)

    def button(label: str, key: str, act: partial[None], primary: bool = False) -> None:
        st.form_submit_button(
            label, key=key, on_click=session.actions.append, args=(act,), type="primary" if primary else "secondary"
        )

    with controls.row():
        st.form_submit_button("Check", type="secondary" if is_solved else "primary", key="practice_check")
        label = "Hint" if progress.next_hint(exercise) else "Worked solution"
        button(label, "practice_help", partial(progress.help, exercise))
        button("Next exercise", "practice_next", partial(progress.go_to, progress.number + 1), primary=is_solved)
    if is_solved:
        st.html(markup.notice(markup.tag("b", "Solved."), " Every step is right.", kind="good"))


def _boxes(session: Session, attempt: Attempt, ask: Ask) -> None:
    texts = attempt.entered.get(ask.key, [])
    texts = texts if len(texts) == len(ask.boxes) else [""] * len(ask.boxes)

    def write(position: int, text: str) -> None:
        texts[position] = text
        attempt.entered[ask.key] = texts

    for n, box in enumerate(ask.boxes):
        key = f"practice_{attempt.exercise}_{ask.key}_{n}"
        controls.bind(session, key, texts[n][:MAX_TEXT], beside_lesson(partial(write, n)))
        st.text_input(markup.plain_label(box), key=key, max_chars=MAX_TEXT, autocomplete="off", width=88)


def _choices(session: Session, attempt: Attempt, ask: Ask) -> None:
    chosen = [name for name in attempt.entered.get(ask.key, []) if name in ask.choices]
    write = beside_lesson(partial(attempt.entered.__setitem__, ask.key))
    key = controls.bind(session, f"practice_{attempt.exercise}_{ask.key}", chosen, write)
    st.multiselect(ask.boxes[0], ask.choices, key=key, placeholder="Choose names", width=320)


def _feedback(ask: Ask, verdict: Verdict | None, hinted: bool) -> markup.Html:
    hint = markup.notice(markup.tag("b", "Hint. "), ask.hint) if hinted else ""
    if verdict is None:
        return markup.join(hint)
    if verdict.right:
        return markup.tag("div", f"✓ {verdict.message}", role="status", style="color:var(--cf-what);text-align:right")
    return markup.join(markup.notice(f"✗ {verdict.message}", kind="problem"), hint)
