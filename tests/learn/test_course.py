"""What holds for every chapter, and for the reader's progress."""

import json
import re

import numpy as np
import pytest

from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.progress import Progress
from cfui.features.learn.script import blocks_of, heading_of
from cfui.kit.keeping import Keeper
from cfui.kit.pages import PAGES
from cfui.lesson.examples import default_lesson
from cfui.methods.saving import from_token, to_token
from cfui.practice.topics import TOPICS
from tests.learn.reading import board, figure, plain, prose
from tests.lessons import components_of, of_matrix, open_app


def random_dials(chapter, random):
    def number(dial):
        return random.choice([dial.least, dial.most, *random.uniform(dial.least, dial.most, 3)])

    dials = chapter.dials.items()
    return {
        name: (number(dial), number(dial)) if isinstance(dial.start, tuple) else number(dial) for name, dial in dials
    }


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_all_its_parts(name):
    blocks = blocks_of(chapter := CHAPTERS[name])
    named = {
        kind: [block.name for block in blocks if block.kind == kind] for kind in ("figure", "question", "exercise")
    }
    assert heading_of(chapter)[1].endswith("?") and "What to remember" in prose(name)
    assert set(named["figure"]) - {"so_far"} == set(chapter.figures) and set(named["exercise"]) <= set(TOPICS)
    assert len(set(named["question"])) == len(named["question"]) >= (1 if named["exercise"] else 2)
    for question in (block for block in blocks if block.kind == "question"):
        assert sum(option.is_right for option in question.options) == 1 and all(each.reply for each in question.options)
    assert not re.search(r"[$\\]|\{\{|```|\bnan\b", prose(name))


@pytest.mark.parametrize("name", CHAPTERS)
def test_the_figures_and_the_scene_hold_wherever_the_dials_are(name):
    chapter, random = CHAPTERS[name], np.random.RandomState(0)
    for dials in [{}, *(random_dials(chapter, random) for _ in range(12))]:
        for each, draw in chapter.figures.items():
            assert not re.search(r"\b(nan|inf)\b", draw(board(name, **dials))), (each, dials)
            assert figure(name, each, **dials)
        page, lesson = chapter.scene(board(name, **dials))
        assert page in PAGES and from_token(to_token(lesson)) == lesson


def text_in(app):
    return plain(" ".join(data.get("html", "") for data in components_of(app)))


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_is_the_same_whatever_the_visitors_matrix_and_leaves_it_alone(name):
    texts = []
    for lesson in default_lesson(), of_matrix([[4, 1]]):
        app = open_app("learn", lesson)
        app.session_state["session"].chapter = name
        assert not app.run().exception and app.session_state["session"].lesson == lesson
        texts.append(text_in(app))
    assert texts[0] == texts[1] and heading_of(CHAPTERS[name])[0] in texts[0]


def test_the_home_page_asks_about_ana_only_while_she_is_on_show():
    assert "Ana has not seen The Matrix" in text_in(open_app())
    other = text_in(open_app("ratings", of_matrix([[4, 1]])))
    assert "Ana" not in other and "Start the course" in other


def test_one_goes_on_with_the_first_unfinished_chapter():
    progress, (first, second, *_) = Progress(), CHAPTERS.values()
    progress.open(first)
    assert progress.to_go_on_with is first
    progress.finish(first)
    assert progress.to_go_on_with is second
    for chapter in CHAPTERS.values():
        progress.finish(chapter)
    assert progress.to_go_on_with is None


def test_damaged_storage_costs_only_what_is_damaged():
    stored = {"blank.guess": 4, "blank.zeros": [1, 2], "averages.user": 99, "a": "x", "b": float("nan"), "c": 10**400}
    Keeper(progress := Progress()).hear(json.dumps({"values": stored, "last": []}), None)
    blank, averages = progress.board(CHAPTERS["blank"]), progress.board(CHAPTERS["averages"])
    assert (blank.number("guess"), blank.number("zeros"), averages.whole("user"), progress.last) == (4, 0, 5, "")
