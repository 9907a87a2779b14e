"""Imports run pages → cfui → cfcore, never back."""

import ast

import pytest

from tests.samples import ROOT

DRAWING = {"streamlit", "altair", "plotly"}


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("cfcore", {"cfui", *DRAWING}),
        ("cfui", set()),
        ("cfui/state", {"cfui.views", "cfui.charts", "cfui.controls", "cfui.worked", "cfui.browser", *DRAWING}),
        ("cfui/worked", {"cfui.views", "cfui.charts", "cfui.controls", *DRAWING}),
        ("cfui/guides", {"cfui.views", "cfui.charts", "cfui.controls", *DRAWING}),
        ("cfui/charts", {"cfui.views", "cfui.controls"}),
        ("pages", set()),
    ],
)
def test_the_direction_of_imports(folder, forbidden):
    forbidden = {*forbidden, "app", "pages", "tests", "benchmarks"}
    imports = list(imports_of(folder))
    assert imports
    assert not [(file, name) for file, name in imports if any(f"{name}.".startswith(f"{each}.") for each in forbidden)]
