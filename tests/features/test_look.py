"""What the lab's pages put out, what they fold away, and what their answer says."""

from cfui.lesson.examples import default_lesson
from cfui.methods.settings import SETTINGS, departures
from tests.lessons import lesson_with


def test_only_settings_off_their_default_are_named():
    assert departures(default_lesson(), SETTINGS) == []
    lesson = lesson_with(sgd__reg=0.5, knn__peers="raters", blanks_as_zeros=True, knn__k=2)
    assert departures(lesson, ["sgd.reg", "sgd.seed", "knn.peers", "blanks_as_zeros"]) == [
        "λ = 0.5",
        "Peer group: Raters first",
        "Treat blanks as zeros",
    ]
