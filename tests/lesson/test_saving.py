"""Links and lesson files. The samples in tests/version_1 must open unchanged for good: never edit them."""

import base64
import json
import zlib

import numpy as np
import pytest

from cfui.lesson.examples import default_lesson
from cfui.lesson.links.packing import LessonError
from cfui.methods.factors.runs import model_on_show
from cfui.methods.saving import from_file, from_token, to_file, to_token
from cfui.runtime.fitting import fitted
from tests.lessons import AWKWARD, random_lesson
from tests.samples import ROOT, pick

SAMPLES = sorted((ROOT / "tests/version_1").glob("*.json"))


def test_any_lesson_comes_back_whole():
    for lesson in [
        *(make() for make in AWKWARD.values()),
        *(random_lesson(np.random.RandomState(n)) for n in range(100)),
    ]:
        assert from_token(to_token(lesson)) == from_file(to_file(lesson)) == lesson


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_version_1_opens_with_every_setting(path):
    lesson, saved = from_file(path.read_bytes()), json.loads(path.read_bytes())
    assert from_token(path.with_suffix(".link").read_text()) == lesson
    again = json.loads(to_file(lesson))
    again |= again.pop("methods") | again.pop("settings")
    again["tab"] = {"": "", "race": "Race", "pair": "One pair"}[again["tab"]]  # these two are now ids
    again["projector"]["page"] = again["projector"]["page"].title()
    assert again | {"version": 1} == saved | {"outcome": ""}


def test_version_1_gives_the_recorded_numbers():
    default, by_hand = (
        from_token((ROOT / f"tests/version_1/{name}.link").read_text()) for name in ("default", "by_hand")
    )
    assert fitted(default.knn, default.visible).explain(*default.names).prediction == pytest.approx(3.622305937)
    assert model_on_show(by_hand).explain(*by_hand.names).prediction == pytest.approx(2.695930641)


def test_a_file_saved_again_by_an_editor_opens():
    text = to_file(default_lesson()).decode().replace("\n", "\r\n")
    assert from_file(text.encode("utf-8-sig")) == from_file(text.encode("utf-16")) == default_lesson()


def test_a_damaged_link_never_opens_as_another_lesson():
    lesson = random_lesson(np.random.RandomState(0))
    token = to_token(lesson)
    for damaged in [
        *(token[:n] for n in range(len(token))),
        *(f"{token[:n]}A{token[n + 1 :]}" for n in range(len(token))),
    ]:
        try:
            assert from_token(damaged) == lesson
        except LessonError as error:
            assert "damaged" in str(error)


def changed(**parts):
    return json.dumps(json.loads((ROOT / "tests/version_1/default.json").read_bytes()) | parts).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"user,Alien\nAna,5", "not a CF Lab lesson"),
        (b"[" * 100_000, "damaged"),
        (changed(version=3), "format version 3"),
        (changed(iterations=10**9), "Iterations must be a whole number from 1 to 200"),
        (changed(knn={}), "missing required field `by`"),
        (changed(cell=[-1, 0]), "damaged"),
        (changed(ratings={"users": ["a"] * 101, "items": ["b"], "scale": [1, 5], "rows": [[1]] * 101}), "101 × 1"),
        (b" " * 2_000_001, "limit"),
        (changed(start=[[[10**400]], [[1]]]), "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_its_fault(content, message):
    with pytest.raises(LessonError, match=message):
        from_file(content)


def test_a_link_that_unpacks_to_a_huge_size_is_refused():
    with pytest.raises(LessonError, match="limit"):
        from_token("1." + base64.urlsafe_b64encode(zlib.compress(b" " * 50_000_000)).decode())


def test_any_wrong_value_is_refused_or_harmless():
    random, refused = np.random.RandomState(0), 0
    for _ in range(1500):
        document = holder = json.loads(to_file(default_lesson()))
        name = pick(random, list(holder))
        while isinstance(holder[name], dict) and random.rand() < 0.9:
            holder, name = holder[name], pick(random, list(holder[name]))
        holder[name] = pick(random, [None, -1, 10**30, 1.5, float("nan"), "x", "\ud800", [], [[]], [1, 2], {}, True])
        try:
            lesson = from_file(json.dumps(document).encode())
        except LessonError:
            refused += 1
        else:
            assert from_token(to_token(lesson)) == lesson
            assert np.isfinite(fitted(lesson.knn, lesson.visible).explain(*lesson.names).prediction)
    assert refused > 1000
