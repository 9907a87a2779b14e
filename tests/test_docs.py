"""The manual's code runs, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from cfui.methods.saving import from_token
from tests.lessons import open_app
from tests.samples import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
TEXTS = {path: path.read_text(encoding="utf-8") for path in sorted(PAGES)}
CODE = {path.name: code for path, text in TEXTS.items() if (code := re.findall(r"```python\n(.*?)```", text, re.S))}
LESSON_LINKS = [link for text in TEXTS.values() for link in re.findall(r"localhost:8501/(\w*)\?lesson=([\w.-]+)", text)]


@pytest.mark.parametrize("name", CODE)
def test_the_code_runs(name, tmp_path):
    shutil.copytree(ROOT / "tests/inputs", tmp_path / "tests/inputs")
    code, environment = "\n".join(CODE[name]).encode(), os.environ | {"PYTHONPATH": str(ROOT)}
    ran = subprocess.run([sys.executable, "-"], input=code, cwd=tmp_path, env=environment, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()


@pytest.mark.parametrize(("page", "token"), LESSON_LINKS, ids=[page or "ratings" for page, _ in LESSON_LINKS])
def test_the_lesson_links_open(page, token):
    app = open_app(page or "ratings", from_token(token))
    assert not app.exception and app.session_state["session"].problem is None


def test_links_between_pages_lead_to_a_file_and_a_heading():
    assert len(LESSON_LINKS) >= 10 and "api.md" in CODE
    for path, text in TEXTS.items():
        for target, heading in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text):
            assert (path.parent / target).exists(), (path.name, target)
            if heading:
                assert f"# {heading.replace('-', ' ')}\n" in (path.parent / target).read_text(encoding="utf-8").lower()
