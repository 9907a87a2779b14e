"""The panel that leads through a guided lesson: guess, change, explanation."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from cfcore.messages import joined, say
from cfui import markup
from cfui.features.guides import GUIDES
from cfui.features.guides.guide import close
from cfui.kit import controls
from cfui.kit.browser import storage
from cfui.kit.keeping import Document
from cfui.kit.session import Session
from cfui.lab.reveal import all_revealed
from cfui.lesson.lesson import Lesson
from cfui.lesson.links.packing import LessonError
from cfui.methods.saving import from_token, to_token

OWN = "own_lesson"  # in the browser's storage


@dataclass
class OwnLesson:
    """What the visitor had before the guided lesson. The address holds only the guided one, so the tab keeps this."""

    session: Session
    packed: tuple[Lesson, str] | None = None

    def to_document(self) -> Document:
        if (own := self.session.lesson.own) is None:
            return {}
        if self.packed is None or self.packed[0] is not own:
            self.packed = own, to_token(own)
        return {"lesson": self.packed[1]}

    def take_up(self, document: Document) -> None:
        if self.session.lesson.guide and self.session.lesson.own is None:
            with suppress(LessonError):
                self.session.lesson = replace(self.session.lesson, own=from_token(str(document.get("lesson"))))


def keep_own_lesson(session: Session) -> None:
    if session.lesson.guide or OWN in session.transport.keepers:
        storage.restore(session, OWN, OwnLesson(session), shared=False, untouched="{}")
        storage.exchange(session, OWN, session.transport.keepers[OWN].text, shared=False)


def panel(session: Session) -> None:
    lesson, guide = session.lesson, GUIDES.get(session.lesson.guide or "")
    if guide is None:
        return
    if guide.page != session.page:
        with controls.row("guide", border=True):
            st.html(markup.tag("p", say("This matrix belongs to a guided lesson. Close it to get your own back.")))
            controls.action(session, say("Back to the lesson"), partial(setattr, session, "next_page", guide.page))
            controls.button(session, say("Close"), close, key="close_guide", type="tertiary")
        return
    guessed = lesson.guess is not None and lesson.guess < len(guide.options)
    done = guide.is_done(lesson)
    with controls.row("guide", border=True):
        if done and all_revealed(session):
            verdict = say("You guessed right.") if lesson.guess == guide.answer else say("Not quite.")
            strayed = say("(These numbers are for the lesson's own matrix and settings.)")
            answer = say("The answer: {answer}.", answer=guide.options[guide.answer])
            text = [verdict if guessed else "", answer, guide.explanation, strayed if guide.has_strayed(lesson) else ""]
        elif done:
            text = [guide.question, say("Reveal the answers to find out.")]
        else:
            text = [guide.question, *([say("Now try it."), guide.instruction] if guessed else [say("Make a guess.")])]
        st.html(markup.tag("p", markup.tag("b", guide.title, ". "), joined(text)))
        if not done and not guessed:
            for number, option in enumerate(guide.options):
                controls.button(session, option, partial(replace, guess=number), key=f"guess_{number}", type="primary")
        elif not done:
            controls.button(session, say("Do it for me"), guide.changed, key="do_it")
        controls.button(session, say("Close"), close, key="close_guide", type="tertiary")
