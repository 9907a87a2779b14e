"""Formulas as HTML, and their words in the visitor's language."""

import html
import re
from gettext import NullTranslations

import pytest

from cfcore import Moment
from cfcore.messages import say
from cfui.lesson.examples import default_lesson
from cfui.locale import LANGUAGE
from cfui.methods.factors.runs import replay_of
from cfui.methods.factors.updates import solve_steps
from cfui.worked.documents import to_latex, to_markdown
from cfui.worked.steps import equation, fraction, in_words
from cfui.worked.typesetting import formula_html


def text(latex):
    return " ".join(html.unescape(re.sub("<.*?>", "", formula_html(latex))).split())


READINGS = {
    r"\sigma_u^2 = \frac{\sum (r - \bar r_u)^2}{n_u - 1}": "σ2u = Σ(r − ru)2nu − 1",
    r"c = 1 + \alpha x,\quad g = 1 / (1 + \exp(-x))": "c = 1 + αx, g = 1/(1 + exp(−x))",
    r"|I_u \cup I_v| \ne \emptyset,\ -1 \le -\cos \theta < 1": "|Iu ∪ Iv| ≠ ∅, −1 ≤ −cos θ < 1",
    r"\arg\min_{P} \left( R - \tilde R \right) \approx 5\%": "arg minP(R − R) ≈ 5%",
    r"\operatorname{diag} G \in \mathbb{R}^{n \times n'}": "diag G ∈ ℝn × n′",
    r"\sum_{k=1}^K \mathrm{dev} \prod \overline{xy}": "ΣKk = 1devΠxy",
    r"x = \begin{cases} 1 & \text{rated \& seen} \\ 0 & \text{else} \end{cases}": "x = 1rated & seen0else",
    r"\underbrace{\mu + \beta}_{b} - \begin{bmatrix} 1 & 2 \\ 3 & -4 \end{bmatrix}": "μ + βb − 123−4",
}


@pytest.mark.parametrize("latex", READINGS)
def test_a_courses_formulas_are_typeset(latex):
    assert text(latex) == READINGS[latex]


@pytest.mark.parametrize("latex", [r"\frac{1}", "{1", "1} + 2", "1 & 2", r"\begin{array} 1 \end{array}", r"\mathbb{Z}"])
def test_a_faulty_formula_is_refused_and_not_cut_short(latex):
    with pytest.raises(ValueError, match="cannot be typeset"):
        formula_html(latex)


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"


@pytest.fixture
def change_language():
    token = LANGUAGE.set(LANGUAGE.get())
    yield lambda: LANGUAGE.set(Bracketed())
    LANGUAGE.reset(token)


def test_one_visitors_words_are_not_kept_for_the_next(change_language):
    formula = equation("x", fraction(0, in_words(say("each {item} once", item=r"\beta_j"))))
    assert text(formula) == "x = 0each βj once"
    change_language()
    assert text(formula) == "x = 0«each βj once»"


@pytest.mark.parametrize("write", [to_markdown, to_latex])
def test_a_document_is_translated_when_it_is_written(write, change_language):
    replay = replay_of(default_lesson())
    steps = solve_steps(replay.last_update(replay.move(Moment(0), 1)), replay.spec, replay.training.ratings)
    change_language()
    document = write(say("Factors"), [(say("Training"), steps)])
    for words in ("«Factors»", "«Training»", "«Solve for Ana, with Q frozen»", "«Rated item»", r"\text{«was }("):
        assert words in document
