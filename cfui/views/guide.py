"""The panel that leads through a guided lesson: guess, change, explanation."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cfui import controls, markup
from cfui.guides import GUIDES
from cfui.state.session import Session
from cfui.views.reveal import all_revealed


def panel(session: Session) -> None:
    lesson, guide = session.lesson, GUIDES.get(session.lesson.guide or "")
    if guide is None or guide.page != session.page:
        return
    guessed = lesson.guess is not None and lesson.guess < len(guide.options)
    done = guide.is_done(lesson)
    with controls.row("guide", border=True):
        if done and all_revealed(session):
            verdict = "" if not guessed else "You guessed right. " if lesson.guess == guide.answer else "Not quite. "
            strayed = " (These numbers are for the lesson's own matrix and settings.)" * guide.has_strayed(lesson)
            text = f"{verdict}The answer: {guide.options[guide.answer]}. {guide.explanation}{strayed}"
        elif done:
            text = f"{guide.question} Reveal the answers to find out."
        else:
            text = f"{guide.question} Now try it. {guide.instruction}" if guessed else f"{guide.question} Make a guess."
        st.html(markup.tag("p", markup.tag("b", f"{guide.title}. "), text))
        if not done and not guessed:
            for number, option in enumerate(guide.options):
                controls.button(session, option, partial(replace, guess=number), key=f"guess_{number}", type="primary")
        elif not done:
            controls.button(session, "Do it for me", guide.changed, key="do_it")
        controls.button(session, "Close", partial(replace, guide=None, guess=None), key="close_guide", type="tertiary")
