"""A new method takes two files, and nothing unknown passes for something else."""

import shutil
import subprocess
import sys

import pytest

from cfcore.settings import settings_by_path
from cfui.lesson.examples import default_lesson
from cfui.methods.registry import FAMILIES, family_of, spec_of
from cfui.runtime.limits import check_affordable
from tests.samples import ROOT, film_club

ENGINE = """
from dataclasses import dataclass

import numpy as np

from cfcore.arrays import lookup
from cfcore.model import Cost, Estimates, Explanation, MethodSpec, Model
from cfcore.settings import Range, setting


class GenerousModel(Model):
    def estimate(self, rows, columns):
        means = lookup(self.ratings.item_means, columns, self.ratings.mean)
        return Estimates(means + self.bonus, np.zeros(len(rows), bool))

    def explain_cell(self, row, column):
        mean = self.estimate([row], [column]).values[0] - self.bonus
        return Explanation(terms={"item's <mean>": mean, "bonus": self.bonus}, fallback=None)


@dataclass(frozen=True)
class Generous(MethodSpec):
    bonus: float = setting(0.25, "Bonus", small=Range(0, 2, 0.25), large=Range(0, 2, 0.25, (0, 1)))

    def fit(self, ratings):
        model = GenerousModel(ratings)
        model.bonus = self.bonus
        return model

    def cost(self, ratings):
        return Cost(len(ratings))
"""
DESCRIPTOR = """
from cfcore.methods.generous import Generous
from cfui.methods.family import Family

FAMILY = Family("generous", "Generous mean", "The item's mean, and a little more.", Generous())
"""
# The Matrix was rated 3, 5, 1 and 2, so its mean is 2.75.
VISIT = """
from cfui.frame import exports
from cfui.methods.code import snippet
from cfui.methods.saving import from_token, to_token
from tests.features.test_compare_page import finish
from tests.features.test_pages import assert_sound, change_lesson
from tests.lessons import open_app, tabs_of, text_of

app = open_app("predictions")
app.selectbox("left").set_value("Generous mean").run()
assert "3.00" in text_of(app) and "item's <mean>" in text_of(app)
app.session_state["generous_menu"] = True
app.run().number_input("generous.bonus").set_value(1.5)
app.session_state["generous_menu"] = True
assert "4.25" in text_of(app.run())
for tab in tabs_of(app):
    assert_sound(change_lesson(app, tab=tab), tab)

lesson = from_token(to_token(app.session_state["session"].lesson))
assert (lesson.left, lesson.methods["generous"].bonus) == ("generous", 1.5)
offered = exports.available(lesson, "predictions")
files = {label: make().decode(errors="replace") for label, (_, make) in offered.items()}
assert '"Ana",5,5,4.25,' in files["Generous mean predictions (.csv)"]
assert "4.25" in files["Worked solution (Markdown)"] and "Generous(bonus=1.5)" in files["Notebook"]
exec(snippet(lesson, lesson.methods["generous"]))
assert why.prediction == 4.25

app = open_app("compare", lesson)
next(box for box in app.selectbox if box.label == "Data").select_index(1).run()
assert "Generous mean" in finish(app)
app.session_state["compare_methods"] = True
next(box for box in app.run().selectbox if box.label == "Settings of").set_value("Generous mean")
app.session_state["compare_methods"] = True
assert [box.value for box in app.run().number_input if box.label == "Bonus"] == [0.25]
"""


def test_a_toy_method_in_two_files_is_on_predictions_and_compare_and_in_links_and_exports(tmp_path):
    for name in ("cfcore", "cfui", "pages", "data", "tests", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / "cfcore/methods/generous.py").write_text(ENGINE, encoding="utf-8")
    (tmp_path / "cfui/methods/generous.py").write_text(DESCRIPTOR, encoding="utf-8")
    ran = subprocess.run([sys.executable, "-c", VISIT], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-3000:]


def test_an_unknown_case_is_an_error():
    with pytest.raises(KeyError):
        spec_of(default_lesson(), "no such method")
    with pytest.raises(LookupError, match="no descriptor"):
        family_of(object())
    with pytest.raises(TypeError, match="declares no cost"):
        check_affordable(object(), film_club())


@pytest.mark.parametrize("family", FAMILIES.values(), ids=list(FAMILIES))
def test_every_choice_has_its_text_and_every_number_its_range(family):
    assert family.default.cost(film_club()).operations > 0
    for path, setting in settings_by_path(type(family.default)).items():
        assert set(setting.texts) == set(setting.choices), path
        assert setting.choices or setting.kind is bool or setting.small, path
