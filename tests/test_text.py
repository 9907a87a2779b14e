"""Every word that a user sees is a whole message, which Babel can find and a language can replace."""

import ast
import html
import json
import re
from gettext import NullTranslations
from string import Formatter

import pyarrow as pa
import pytest
from babel.messages.extract import extract_from_dir

from cfcore import KNN, Ratings
from cfcore.messages import joined, listing, rendered, say, say_count
from cfui import markup
from cfui.frame import page as frame
from cfui.kit.pages import PAGES
from cfui.lesson.examples import default_lesson
from cfui.locale import LANGUAGE
from tests.features.test_pages import change_lesson
from tests.lessons import components_of, lesson_with, open_app, tabs_of
from tests.samples import ROOT
from tests.test_architecture import FILES

MARKERS = {"say": None, "say_count": (1, 2)}


class Bracketed(NullTranslations):
    """A language in which every message shows."""

    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


def is_message(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in MARKERS


NODES = [(name, node) for name, path in FILES.items() for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
CALLS = [(name, node) for name, node in NODES if is_message(node)]


def test_babel_finds_every_message():
    folders = [ROOT / name for name in ("cfcore", "cfui", "pages")]
    found = {text for folder in folders for _, _, text, *_ in extract_from_dir(folder, keywords=MARKERS)}
    found = {text if isinstance(text, str) else text[0] for text in found}
    assert len(found) > 900
    assert not [(name, call.lineno) for name, call in CALLS if name != "app" and call.args[0].value not in found]


def test_a_message_names_its_values_and_is_given_them():
    for name, call in CALLS:
        templates = [each.value for each in call.args[: 1 + (call.func.id == "say_count")]]
        wanted = {field for text in templates for _, field, _, _ in Formatter().parse(text) if field is not None}
        given = {keyword.arg for keyword in call.keywords}
        assert all(field.isidentifier() for field in wanted), (name, call.lineno)
        assert None in given or wanted | {"count"} == given | {"count"}, (name, call.lineno)
        assert all(text == text.strip() for text in templates), (name, call.lineno)


def test_no_message_is_glued_into_a_plain_string():
    parts = {ast.FormattedValue: ("value",), ast.BinOp: ("left", "right"), ast.AugAssign: ("value",)}
    glued = [
        (name, node.lineno)
        for name, node in NODES
        for part in parts.get(type(node), ())
        if is_message(getattr(node, part))
    ]
    assert not glued


def test_the_engine_speaks_plain_english_that_can_still_be_translated():
    with pytest.raises(ValueError) as raised:
        KNN(k=0)
    fallback = KNN().fit(Ratings.from_matrix([[5, -1]])).explain("User 1", "Item 2").fallback
    for text in str(raised.value), fallback:
        assert isinstance(text, str) and rendered(text, Bracketed()).startswith("⟦")
    assert str(raised.value).startswith("k must be a whole number")


def test_values_stay_text_and_messages_nest():
    names = listing(["<b>{a}", "Ben", "Dev"])
    text = joined([say("{names} agree.", names=names), "", say_count("{count} film", "{count:,} films", 1200)])
    assert text == "<b>{a}, Ben and Dev agree. 1,200 films"
    assert rendered(text, Bracketed()) == "⟦⟦<b>{a}, Ben and Dev⟧ agree.⟧ ⟦1,200 films⟧"
    assert markup.join(say("{one} & {two}", one=markup.tag("b", "<"), two="<")) == "<b>&lt;</b> &amp; &lt;"


def words_on(app):
    """Of the page's HTML, widgets, charts and components."""
    texts = [each.proto.body for each in app.get("html") if not each.proto.body.startswith("<style")]
    texts = [html.unescape(re.sub("<[^>]*>", " ", text)) for text in texts]
    texts += [each.value for kind in ("caption", "markdown") for each in app.get(kind)]
    for kind in ("button", "radio", "selectbox", "toggle", "number_input", "text_input", "text_area", "multiselect"):
        for widget in app.get(kind):
            texts += [widget.label, widget.help, getattr(widget, "placeholder", ""), *getattr(widget, "options", ())]
    texts += [text for group in app.get("button_group") for text in (group.label, *group.options)]
    texts += [text for data in components_of(app) for text in (*data.get("labels", ()), data.get("label", ""))]
    for chart in app.get("vega_lite_chart"):
        texts += map(json.loads, re.findall(r'"title": ("(?:[^"\\]|\\.)*")', chart.proto.spec))
        for rows in chart.proto.datasets:
            table = pa.ipc.open_stream(rows.data.data).read_all().to_pydict()
            texts += [str(text) for name in ("name", "label", "series", "kind") for text in table.get(name, ()) if text]
    return texts


def unmarked(text):
    while (outside := re.sub("⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = outside
    return set(re.findall("[A-Za-z][a-z]{3,}", text))


# Names: of the data, of the books' authors and of the term `what`. And the words of code and of formulas.
NAMES = set(re.findall(r"\w+", " ".join(default_lesson().ratings.users + default_lesson().ratings.items)))
NAMES |= {"Aggarwal", "Jannach", "Zafarani", "Stanford", "Surprise", "what", "Brave", "Coco"}


@pytest.mark.parametrize("page", [page for page in PAGES if page not in ("compare", "recommend")])
def test_no_word_on_a_page_is_left_unmarked_or_kept_from_another_visitor(page, monkeypatch):
    lesson = lesson_with(knn__similarity__significance=5, held_out=((0, 0),))
    english = open_app(page, lesson)
    tabs = tabs_of(english) or [""]
    before = [words_on(change_lesson(english, tab=tab)) for tab in tabs]
    with monkeypatch.context() as patch:
        language = Bracketed()
        patch.setattr(frame, "language_of_visitor", lambda: language)
        app = open_app(page, lesson)
        words = {word for tab in tabs for text in words_on(change_lesson(app, tab=tab)) for word in unmarked(text)}
    assert words <= NAMES, words - NAMES
    assert [words_on(change_lesson(english, tab=tab)) for tab in tabs] == before
    assert LANGUAGE.get().gettext("a") == "a"
