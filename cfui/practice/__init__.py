"""Exercises that diagnose mistakes, and worksheets made of them. Only `views` imports Streamlit."""

from collections.abc import Callable

from cfui.kit.session import Session


def open_exercises(session: Session) -> Callable[[str, int], bool]:
    """Call it once in every run of a page with exercises, even one that shows none, or a last answer may be lost.

    Returns show(topic, number), which draws that exercise and tells whether every step is right. A page may show
    several, each once. Answers and progress are the same as on the Practice page.
    """
    from cfui.practice.views import exercise, state  # here, so that worksheets can be made without Streamlit

    practice = state.restored(session, "practice_steps")
    state.keep(session)
    return lambda topic, number: exercise.show(session, practice, topic, number)
