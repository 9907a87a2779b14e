"""Version 2 takes new methods and settings by name. The samples in tests/version_2 must open for good."""

import json
from dataclasses import dataclass, replace

import pytest

from cfcore import MF
from cfcore.settings import setting, settings_by_path
from cfui.lesson.examples import default_lesson
from cfui.lesson.links.packing import LessonError
from cfui.methods.registry import FAMILIES
from cfui.methods.saving import from_file, from_token, to_file, to_token
from cfui.methods.settings import OWN_SETTINGS
from tests.samples import ROOT

NAMES = sorted(path.stem for path in (ROOT / "tests/version_2").glob("*.json"))


def sample(version, name, suffix=".json"):
    return (ROOT / f"tests/version_{version}/{name}{suffix}").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_both_versions_of_a_sample_are_one_lesson(name):
    links = [from_token(sample(version, name, ".link")) for version in (1, 2)]
    assert links[0] == links[1] == from_file(sample(2, name).encode())


def test_a_setting_that_the_samples_lack_says_what_old_links_mean():
    """Or they would follow its default, which may change."""
    saved = json.loads(sample(2, "default"))
    holders = [(OWN_SETTINGS, saved["settings"])]
    holders += [(settings_by_path(type(FAMILIES[id].default)), values) for id, values in saved["methods"].items()]
    for settings, values in holders:
        for path, declared in settings.items():
            outer, _, name = path.rpartition(".")
            assert name in values.get(outer, values) or declared.in_old_links is not ..., path


@pytest.mark.parametrize("version", [1, 2])
def test_a_new_setting_leaves_old_links_as_they_were(version, monkeypatch):
    @dataclass(frozen=True)
    class Later(MF):
        momentum: float = setting(0.9, "Momentum", in_old_links=0)

    monkeypatch.setitem(FAMILIES, "sgd", replace(FAMILIES["sgd"], default=Later("sgd")))
    assert from_token(sample(version, "default", ".link")).sgd == Later("sgd", steps=50, momentum=0)


@pytest.mark.parametrize("place", ["methods", "settings"])
def test_a_link_from_a_later_release_says_what_it_needs(place):
    document = json.loads(to_file(default_lesson()))
    document[place]["hologram"] = {}
    with pytest.raises(LessonError, match=r"“hologram”.*later release"):
        from_file(json.dumps(document).encode())


def test_the_default_link_is_short():
    assert len(to_token(default_lesson())) < 60
