"""What the reader and the importer say is still a message when it is drawn, and names stay as they are."""

import io
import pickle
from gettext import NullTranslations

import pytest

from cfcore import read_ratings
from cfcore.errors import RatingsError
from cfcore.messages import rendered
from cfcore.reading import preview
from cfui.kit.terms import TERMS, tooltip
from tests.features.test_importing import imported, with_file
from tests.lessons import lesson_with, open_app, text_of


class Marked(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"


def marked(text):
    return rendered(text, Marked())


def test_an_error_is_one_sentence_with_the_cells_place_as_values():
    with pytest.raises(RatingsError) as raised:
        read_ratings(io.BytesIO(b"user,item,rating\n{a},Up,9\nBen,Up,3"), scale=(1, 5))
    assert marked(str(raised.value)) == (
        "«The rating 9 in row 2 («“{a}”», «“Up”»), column “rating” is outside the scale 1 to 5.»"
    )


def test_a_question_its_answers_and_the_notes_are_messages():
    table = b"user,Up,Alien\nAna,0,4\nBen,3,5\nMean,1.5,4.5"
    asked = preview(io.BytesIO(table))
    assert marked(asked.error).startswith("«The matrix has no missing cell") and "» «If 0 means" in marked(asked.error)
    assert [marked(label) for label, _ in asked.choices] == ["«0 means not rated»", "«0 is a rating»"]
    notes = pickle.loads(pickle.dumps(read_ratings(io.BytesIO(table), missing=0))).notes
    assert list(map(marked, notes)) == ["«Left out the row(s) «“Mean”».»", "«Read 0 as “not rated” in 1 cell(s).»"]


def test_only_the_words_of_a_formula_and_no_korean_name_are_translated():
    assert marked(TERMS["coverage"].formula) == r"1 - \dfrac{\text{«fallbacks»}}{\text{«predictions»}}"
    assert marked(tooltip("μ")) == "«The mean of all known ratings.» (전체 평균)"


@pytest.mark.parametrize("typed", ["-2 to 8", "-2to8", "-2-8", "−2–8", "-2 8", "-2..8", "-2~8", "-2에서 8", "-2 bis 8"])
def test_a_scale_may_be_typed_in_any_language(typed):
    app = with_file(b"user,Up,Alien\nAna,1,4\nBen,3,5")
    assert "on a scale of −2 to 8" in text_of(app.text_input("import_scale").set_value(typed).run())


def test_a_large_pasted_table_is_not_called_a_file():
    table = "\n".join(["user,item,rating", *(f"u{n},i{n % 3},4" for n in range(130))])
    app = open_app(lesson=lesson_with(tab="import"))
    app.session_state["draft"].paste(table)
    text = text_of(app.run().button(key="accept_import").click().run())
    assert "Imported the pasted table." in text and "The pasted table has 130 users and 3 items." in text

    app = imported(table.encode(), "club.csv")
    assert "club.csv has 130 users and 3 items." in text_of(app)
    app.number_input("slice_users").set_value(7)
    assert app.button("take_slice").click().run().session_state["session"].lesson.ratings.shape == (7, 3)
