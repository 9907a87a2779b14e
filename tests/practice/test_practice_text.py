"""Exercises are shared among visitors, so all of their words are messages until they are drawn or printed."""

import html
import re
from contextvars import copy_context
from gettext import NullTranslations

import pytest

from cfcore.messages import joined
from cfui import markup
from cfui.locale import LANGUAGE
from cfui.practice.checking import check_steps
from cfui.practice.exercise import Unsuitable
from cfui.practice.generate import from_ratings, generated
from cfui.practice.matrices import ITEMS, USERS
from cfui.practice.slips import Slip
from cfui.practice.topics import TOPICS
from cfui.practice.worksheets import make_worksheets
from tests.practice.test_practice import AWKWARD, typed
from tests.practice.test_worksheets import rows_of


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


def in_brackets(function, *arguments):
    context = copy_context()
    context.run(LANGUAGE.set, Bracketed())
    return context.run(function, *arguments)


def unmarked(document):
    text = html.unescape(re.sub("<style>.*?</style>|<[^>]*>", " ", document, flags=re.DOTALL))
    while (outside := re.sub("⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = outside
    return set(re.findall("[A-Za-z][a-z]{2,}", text)) - {*USERS, *ITEMS, "Lab", "sim", "what", "min"}


@pytest.mark.parametrize("topic", TOPICS)
def test_hints_verdicts_and_refusals_are_messages(topic):
    exercise = generated(topic, 1)
    entries = [typed(topic, exercise, slip) for slip in (None, *exercise.slips)]
    entries += [{ask.key: [text] * len(ask.boxes) for ask in exercise.asks()} for text in ("x", "77")]
    texts = [verdict.message for each in entries for verdict in check_steps(exercise, each).values() if verdict]
    texts += [text for ask in exercise.asks() for text in (ask.hint, *ask.boxes)] + [exercise.needs]
    with pytest.raises(Unsuitable) as refusal:
        from_ratings(topic, AWKWARD["empty"], 1)
    assert not unmarked(in_brackets(markup.join, joined([*texts, str(refusal.value)])))


def test_slips_that_come_to_the_same_are_offered_as_alternatives():
    exercise = generated("user", 1)
    message = check_steps(exercise, typed("user", exercise, Slip.ZERO_VOTE))["peers"].message
    assert "one of these slips: used a neighbor's −1 as a rating; used 0 as a neighbor's rating." in message


def test_worksheets_change_their_words_and_not_their_numbers():
    english, other = make_worksheets(list(TOPICS), 1, "7"), in_brackets(make_worksheets, list(TOPICS), 1, "7")
    assert not unmarked(other.sheets.decode()) and not unmarked(other.key.decode())
    assert (rows_of(other)[0]["student"], rows_of(other)[0]["topic"]) == ("⟦Sheet 1⟧", "⟦Biases⟧")
    assert re.sub("[⟦⟧]", "", other.answers.decode()) == english.answers.decode()
