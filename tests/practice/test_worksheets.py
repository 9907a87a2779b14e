import csv
import hashlib
import html
import io
import re
import unicodedata

import numpy as np
import pytest

from cfui.practice.topics import TOPICS
from cfui.practice.worksheets import draw_sheets, make_worksheets
from cfui.worked.typesetting import formula_html

ODD_NAMES = ["=1+1", "**a** $x$ :red[b]", "<b>c</b> ![i](x.png)", "</style><script>x()</script>", "김민지"]


def numbers_of(sheet):
    return [
        (each.ratings.to_matrix().tolist(), each.cell, [f"{value + 1e-9:.4f}" for value in each.parts[-1].right])
        for each in sheet.exercises
    ]


def rows_of(made):
    return list(csv.DictReader(io.StringIO(made.answers.decode("utf-8-sig"))))


def test_a_known_sheet_and_its_answers():
    (exercise,) = draw_sheets(["biases"], ["Ana"], "Week 1")[0].exercises
    matrix = np.nan_to_num(exercise.ratings.to_matrix(), nan=-1).tolist()
    assert matrix == [[-1, 4, 1, 1], [1, 3, -1, 4], [2, -1, 4, 2], [3, -1, 2, 5]]
    made = make_worksheets(["biases"], ["Ana"], "Week 1")
    assert b"Predict how Ben would rate Coco" in made.sheets
    # μ = 32/12, Ben's mean is 8/3, and Coco's is 7/3.
    answers = [(row["step"], row["quantity"], float(row["answer"])) for row in rows_of(made)]
    assert answers == [("a", "μ", 2.6667), ("b", "βᵤ", 0), ("b", "βᵢ", -0.3333), ("c", "b", 2.3333)]
    assert "<b>b = 2.33</b>" in made.key.decode()
    assert "2.33" not in made.sheets.decode() and "Week 1" not in made.sheets.decode()


def test_sheets_that_were_handed_out_never_change(both_ways):
    """A record of what is drawn. If this fails, a teacher's old answer key no longer fits the same inputs."""
    drawn = [numbers for sheet in draw_sheets(list(TOPICS), 10, "Week 1") for numbers in numbers_of(sheet)]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "b37b4f697dd1fb8d"


def test_a_sheet_depends_on_its_name_and_the_phrase_alone():
    zoe, sam, other_sam = draw_sheets(["pearson", "sgd"], ["Zoë", "Sam", "", " Sam "], "Week 1")
    assert (sam.student, other_sam.student) == ("Sam", "Sam (2)")
    assert all(repr(a) != repr(b) for a, b in zip(numbers_of(sam), numbers_of(other_sam), strict=True))
    _, again = draw_sheets(["sgd", "biases", "pearson"], ["Late", unicodedata.normalize("NFD", "Zoë")], " Week  1")
    assert repr(numbers_of(again)[1:]) == repr(numbers_of(zoe))
    assert repr(numbers_of(draw_sheets(["pearson", "sgd"], ["Zoë"], "Week 2")[0])) != repr(numbers_of(zoe))


def test_the_files_are_self_contained_and_names_stay_text():
    made = make_worksheets(list(TOPICS), ODD_NAMES, "<i>x</i> & $y$")
    assert made == make_worksheets(list(TOPICS), ODD_NAMES, "<i>x</i> & $y$")
    for document in made.sheets.decode(), made.key.decode():
        assert not re.search(r"<script|<link|<img|https?:|url\(|@import|\\[a-z]|\bnan\b|undefined<", document)
        assert re.findall("<h1>(.*?)</h1>", document) == [html.escape(name) for name in ODD_NAMES]
        assert document.count("<section>") == len(ODD_NAMES) * len(TOPICS)
    assert "not a secure exam" in made.sheets.decode()
    assert "&lt;i&gt;x&lt;/i&gt; &amp; $y$" in made.key.decode()
    assert list(dict.fromkeys(row["student"] for row in rows_of(made))) == ["'=1+1", *ODD_NAMES[1:]]


@pytest.mark.parametrize(
    ("topics", "students", "phrase", "message"),
    [
        ([], 3, "x", "at least one topic"),
        (["svd"], 3, "x", "no topic “svd”"),
        (["sgd"], 3, " ", "seed phrase"),
        (["sgd"], 0, "x", "1 to 200 students"),
        (["sgd"], [" ", ""], "x", "not 0"),
        (["sgd"], 10**9, "x", "Split a larger class"),
        (["sgd"], ["Sam"] * 201, "x", "not 201"),
        (["sgd"], ["Sam, " * 30], "x", "its own line"),
    ],
)
def test_bad_input_is_refused_with_a_reason(topics, students, phrase, message):
    with pytest.raises(ValueError, match=message):
        make_worksheets(topics, students, phrase)


def test_formulas_are_typeset():
    def text(latex):
        return " ".join(re.sub("<.*?>", "", formula_html(latex)).split())

    assert text(r"\textcolor{#2b83c9}{\beta_u} = -2 \cdot (-3) - \text{a b}") == "βu = −2 · (−3) − a b"
    assert '<span class="fraction"><span>1</span><span>23</span></span>' in formula_html(r"\dfrac{1}{23}")
    assert "repeat(2,auto)" in formula_html(r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \\ 5 & 6 \end{pmatrix}")
    with pytest.raises(ValueError, match="cannot be typeset"):
        formula_html(r"\oint")


def test_each_student_is_printed_on_a_new_page(page):
    page.set_content(make_worksheets(["cosine"], ODD_NAMES, "Week 1").sheets.decode())
    assert page.locator("h1").all_inner_texts() == ODD_NAMES
    for paper in "A4", "Letter":
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == len(ODD_NAMES)
