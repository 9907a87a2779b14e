"""A chapter as its reader meets it, for the tests of its claims."""

import html
import re

from cfui.features.learn.board import Board
from cfui.features.learn.chapters import CHAPTERS
from cfui.features.learn.script import blocks_of
from cfui.lesson.examples import example_ratings

# The film club as the oracle takes it.
MATRIX = [[None if r != r else r for r in row] for row in example_ratings("film_club").to_matrix().tolist()]


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def board(chapter, **dials):
    return Board(chapter, CHAPTERS[chapter].dials, {f"{chapter}.{name}": value for name, value in dials.items()})


def figure(chapter, name, **dials):
    """Its words and numbers, with those dials set."""
    return plain(CHAPTERS[chapter].figures[name](board(chapter, **dials)))


def prose(chapter):
    blocks = blocks_of(CHAPTERS[chapter])
    return plain(" ".join(" ".join([each.html, *(option.reply for option in each.options)]) for each in blocks))


def right_answer(chapter, question):
    (block,) = (each for each in blocks_of(CHAPTERS[chapter]) if (each.kind, each.name) == ("question", question))
    (option,) = (each for each in block.options if each.is_right)
    return plain(option.label)
