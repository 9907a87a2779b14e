"""The course's contents, a chapter, and the invitation on the home page."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import streamlit as st

from cfcore.arrays import Mask
from cfcore.messages import say
from cfui import palette
from cfui.features.guides import GUIDES
from cfui.features.learn import progress as keeping
from cfui.features.learn.board import Board
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.chapters import CHAPTERS, blank
from cfui.features.learn.club import ANA, CLUB, COLUMN, ROW, THE_MATRIX
from cfui.features.learn.picture import Picture
from cfui.features.learn.progress import Progress
from cfui.features.learn.script import Block, blocks_of, heading_of
from cfui.kit.address import link_to, page_link
from cfui.kit.browser.components import mount
from cfui.kit.session import Session
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import Lesson
from cfui.markup import Html, join, notice, tag
from cfui.methods.saving import to_token
from cfui.numbers import fixed
from cfui.practice import open_exercises


@cache
def _style() -> str:
    return f"<style>{(Path(__file__).parent / 'course.css').read_text(encoding='utf-8')}</style>"


def _live(session: Session, key: str, subject: str, *parts: object, css: str = "") -> None:
    html = tag("div", *parts, css=f"cf-course {css}")
    data = {
        "html": html,
        "subject": subject,
        "isTop": key == "course_0",
        "acknowledged": session.transport.acknowledged,
    }
    mount("live", key, data)


def course(session: Session) -> None:
    progress = keeping.restored(session)
    st.html(_style())
    show = open_exercises(session)
    with st.container(key="course"):
        if chapter := CHAPTERS.get(session.chapter):
            progress.open(chapter)
            _chapter(session, progress, chapter, show)
        else:
            lost = notice(say("There is no chapter at that address. These are the ones there are."))
            _live(session, "course_0", "contents", lost if session.chapter else "", _contents(progress))
    keeping.keep(session)


def _onward(progress: Progress) -> Html:
    """The one click that starts the course, or goes on with it."""
    chapter = progress.to_go_on_with
    if chapter is None:
        return page_link(say("You have finished the course. Try it all in the lab →"), "neighbors", css="main")
    if not progress.last:
        return page_link(say("Start the course →"), "learn", chapter.id, "main")
    label = say("Go on with chapter {number}: {title} →", number=chapter.number, title=heading_of(chapter)[0])
    return page_link(label, "learn", chapter.id, "main")


def _contents(progress: Progress) -> Html:
    def entry(chapter: Chapter) -> Html:
        title, question = heading_of(chapter)
        done = tag("span", say("✓ done"), css="done") if progress.is_done(chapter) else ""
        words = tag("span", tag("b", title), " ", done, tag("small", question))
        return tag("li", page_link(join(tag("span", chapter.number, css="number"), words), "learn", chapter.id))

    about = say(
        "How can a computer know which film you will like, when it knows nothing about films? This course finds out, "
        "one idea and one figure at a time. You need averages and a little algebra. A chapter takes five to ten "
        "minutes."
    )
    return join(
        tag("h2", say("From one blank to a recommender"), css="title"),
        tag("p", about),
        tag("p", _onward(progress)),
        tag("ol", *map(entry, CHAPTERS.values()), css="contents"),
        tag("p", say("Your answers and your place stay in this browser."), css="small"),
    )


def _chapter(session: Session, progress: Progress, chapter: Chapter, show: Callable[[str, int], bool]) -> None:
    """The text runs in stretches between the exercises. Those come first, since solving one finishes the chapter."""
    board, (title, question) = progress.board(chapter), heading_of(chapter)
    stretches = [(st.container(), [tag("h2", title, css="title"), tag("p", question, css="lead")])]
    for block in blocks_of(chapter):
        stretches[-1][1].append(_block(block, chapter, board))
        if block.kind == "exercise":
            if show(block.name, board.whole(f"exercise_{len(stretches)}")):
                progress.finish(chapter)
            again = board.button(say("Try other numbers"), by={f"exercise_{len(stretches)}": 1})
            stretches.append((st.container(), [tag("p", again)]))
    stretches[0][1].insert(0, _trail(progress, chapter))
    stretches[-1][1].append(_ending(chapter, board))
    for number, (place, parts) in enumerate(stretches):
        with place:
            _live(session, f"course_{number}", chapter.id, *parts)


def _trail(progress: Progress, current: Chapter) -> Html:
    def stop(chapter: Chapter) -> Html:
        state = {"aria-current": "step" * (chapter is current), "title": heading_of(chapter)[0]}
        return page_link(chapter.number, "learn", chapter.id, "done" * progress.is_done(chapter), **state)

    return tag("nav", page_link(say("Contents"), "learn", css="all"), *map(stop, CHAPTERS.values()), css="trail")


def _block(block: Block, chapter: Chapter, board: Board) -> Html:
    match block.kind:
        case "prose" | "exercise":
            return tag("div", block.html)
        case "figure":
            drawn = _so_far(chapter, board) if block.name == "so_far" else chapter.figures[block.name](board)
            return tag("figure", tag("figcaption", block.html), drawn, id=f"figure-{block.name}")
        case "question":
            return _question(block, board)
    raise LookupError(f"{chapter.id}.md has a block of the unknown kind “{block.kind}”.")


def _question(block: Block, board: Board) -> Html:
    name = f"answer_{block.name}"
    chosen = next((each for n, each in enumerate(block.options) if board.values.get(board.name(name)) == n), None)
    buttons = (board.button(each.label, {name: n}, pressed=each is chosen) for n, each in enumerate(block.options))
    reply = tag("p", role="status")
    if chosen:
        verdict = say("✓ Yes.") if chosen.is_right else say("Not quite.")
        reply = tag(
            "p", tag("b", verdict), " ", chosen.reply, role="status", css="right" if chosen.is_right else "wrong"
        )
    return tag(
        "div", block.html, tag("div", *buttons, css="options"), reply, css="question", id=f"question-{block.name}"
    )


def _so_far(current: Chapter, board: Board) -> Html:
    """The reader's guess, and what each method up to this chapter says."""
    rows = [each.prediction() for each in CHAPTERS.values() if each.prediction and each.number <= current.number]
    own, low_and_high = board.of(blank.CHAPTER.id, blank.CHAPTER.dials), CLUB.scale
    rows = [(say("Your guess"), own.number("guess"))] * own.is_set("guess") + rows
    picture = Picture(
        say("Each answer so far, on the rating scale"),
        low_and_high,
        (len(rows) - 0.5, -0.5),
        28 * len(rows) + 30,
        margins=(4, 14, 26, 120),
    )
    picture.x_axis(range(1, 6))
    for n, (label, value) in enumerate(rows):
        is_guess, is_new = n == 0 and own.is_set("guess"), n == len(rows) - 1
        color = palette.ACCENT if is_guess else palette.WHAT if is_new else palette.MEAN
        picture.text((1, n), label, dx=-10, anchor="end", css="bold" * is_new)
        picture.dot((value, n), color, "diamond" if is_guess else "circle", 6)
        side = -1 if value > 4.2 else 1
        picture.text((value, n), fixed(value), dx=11 * side, anchor="end" if side < 0 else "start", css="bold" * is_new)
    return picture.html


def _in_the_lab(label: str, page: str, lesson: Lesson) -> Html:
    """In a new tab, which leaves the visitor's own matrix alone."""
    return tag("a", label, " ↗", href=link_to(page, {"lesson": to_token(lesson)}), target="_blank")


def _ending(chapter: Chapter, board: Board) -> Html:
    later: Sequence[Chapter] = [each for each in CHAPTERS.values() if each.number > chapter.number]
    label = say("Next: {title} →", title=heading_of(later[0])[0]) if later else say("Finish the course →")
    onward = page_link(label, "learn", later[0].id if later else "", "main", **board.change({"done": 1}))
    lessons = [
        tag("li", _in_the_lab(guide.headline, guide.page, guide.begin(default_lesson(), name)))
        for name, guide in GUIDES.items()
        if guide.chapter == chapter.id
    ]
    further = tag(
        "div", tag("b", say("Go further, with a short experiment in the lab")), tag("ul", *lessons), css="further"
    )
    lab = _in_the_lab(say("Open this scene in the lab"), *chapter.scene(board))
    return tag("div", tag("div", onward, lab, css="ending"), further if lessons else "")


def invitation(session: Session) -> bool:
    """On the home page. Returns whether it asks for a guess, which it does only while the film club is on show."""
    progress = keeping.restored(session)
    board, asks = progress.board(blank.CHAPTER), not progress.last and session.lesson.ratings == CLUB
    if progress.last:
        words = tag("span", tag("b", say("Welcome back.")))
    elif not asks:
        words = tag("span", tag("b", say("New to this?")), " ", say("A short course builds it up from nothing."))
    else:
        question = say("{user} has not seen {item}. How would she rate it?", user=ANA, item=THE_MATRIX)
        thanks = say("Start the course to see how a computer works it out.") if board.is_set("guess") else ""
        words = join(tag("b", question), blank.guess_buttons(board), tag("span", thanks, role="status"))
    with st.container(key="invitation", gap=None):
        st.html(_style())
        _live(session, "invitation_text", "invitation", words, _onward(progress), css="invitation")
        keeping.keep(session)
    return asks


def asked_cell() -> dict[str, tuple[Mask, str]]:
    """How the home page's matrix marks the blank that the invitation asks about."""
    mask = np.zeros(CLUB.shape, dtype=bool)
    mask[ROW, COLUMN] = True
    return {"shared": (mask, say("the blank to guess"))}
