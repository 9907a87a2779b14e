"""The panel that leads through a guided lesson: guess, change, explanation."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from cfcore.messages import joined, say
from cfui import markup
from cfui.features.guides import GUIDES, vote_is_open
from cfui.features.guides.guide import Guide, close
from cfui.frame import guide_controls
from cfui.kit import controls
from cfui.kit.browser import storage
from cfui.kit.browser.components import mount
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


def note_outcome(session: Session) -> None:
    """Before the address is written. It is no change of the visitor's, so it clears no message."""
    if guide := GUIDES.get(session.lesson.guide or ""):
        session.lesson = guide.noted(session.lesson)


def keep_own_lesson(session: Session) -> None:
    if session.lesson.guide or OWN in session.transport.keepers:
        storage.restore(session, OWN, OwnLesson(session), shared=False, untouched="{}")
        storage.exchange(session, OWN, session.transport.keepers[OWN].text, shared=False)


def begin(session: Session, lesson: Lesson, name: str) -> Lesson:
    """From the start, even if it is the one that is open."""
    session.next_page = GUIDES[name].page
    return GUIDES[name].begin(lesson, name)


def panel(session: Session) -> None:
    guide = GUIDES.get(session.lesson.guide or "")
    if guide is None:
        return
    lesson = session.lesson
    if guide.page != session.page:
        with controls.row("guide", border=True):
            st.html(markup.tag("p", say("This matrix belongs to a guided lesson. Close it to get your own back.")))
            controls.action(session, say("Back to the lesson"), partial(setattr, session, "next_page", guide.page))
            controls.button(session, say("Close"), close, key="close_guide", type="tertiary")
        return
    after, is_voting, strayed = guide.after(lesson), vote_is_open(lesson), guide.has_strayed(lesson)
    concluded = after if all_revealed(session) else None
    with controls.row("guide", border=True):
        title = joined([guide.title, "."], "") if concluded else guide.headline
        if concluded:
            text = _conclusion(guide, lesson, concluded)
        elif after:
            text = joined([guide.question, say("Reveal the answers to find out.")])
        else:
            task = [say("Make a guess.")] if is_voting else [say("Now try it."), guide.instruction]
            text = joined([guide.question, *task])
        note = markup.tag("i", say("The page has moved on, so its numbers may differ from the lesson's."))
        parts = markup.tag("b", title), " ", text, " ", note if strayed else ""
        st.html(markup.tag("p", *parts, css="cf-voting" * is_voting, role="status"))
        with controls.row("lesson_steps", width="content"):
            if is_voting:
                for number, option in enumerate(guide.options):
                    vote = partial(replace, guess=number)
                    controls.button(session, option, vote, key=f"guess_{number}", type="primary")
            else:
                guide_controls.draw(session, guide.change)
            if not after and not is_voting:
                controls.button(session, say("Do it for me"), partial(_do_it, guide), key="do_it")
            if strayed:
                back = partial(guide.staged, scene=after or guide.before)
                controls.button(session, say("Put it back"), back, key="put_back")
            if concluded:
                _ways_on(session, guide)
            controls.button(session, say("Close"), close, key="close_guide", type="tertiary")
        _clicker(session, guide, after is not None, strayed)


def _conclusion(guide: Guide, lesson: Lesson, after: Lesson) -> str:
    verdict = say("You guessed right.") if lesson.guess == guide.answer else say("Not quite.")
    answer = say("The answer: {answer}.", answer=guide.options[guide.answer])
    return joined([verdict if guide.has_vote(lesson) else "", answer, guide.conclusion(after)])


def _do_it(guide: Guide, lesson: Lesson) -> Lesson:
    return guide.staged(lesson, guide.changed(guide.before))


def _take_back(guide: Guide, lesson: Lesson) -> Lesson:
    return replace(guide.staged(lesson, guide.before), outcome="")


def _ways_on(session: Session, guide: Guide) -> None:
    def read() -> None:
        session.change(close)
        session.next_page, session.chapter = "learn", guide.chapter

    controls.action(session, say("Read its chapter"), read, key="read_chapter")
    if later := list(GUIDES)[list(GUIDES.values()).index(guide) + 1 :]:
        onward = partial(begin, session, name=later[0])
        controls.button(session, say("Next lesson"), onward, key="next_guide", type="primary")


def _clicker(session: Session, guide: Guide, is_changed: bool, strayed: bool) -> None:
    """Forward reveals the page and then makes the change. Back takes the change back. The rest is the page's."""
    if not session.lesson.projector.on:
        return
    session.widgets.buttons["guide_forward"] = partial(session.change, partial(_do_it, guide))
    session.widgets.buttons["guide_back"] = partial(session.change, partial(_take_back, guide))
    forward = [] if is_changed else ["reveal", "guide_forward"]
    back = ["conceal"] if not is_changed else [] if strayed else ["guide_back"]
    mount("guide", "lesson_clicker", {"forward": forward, "back": back})
