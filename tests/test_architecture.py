"""Imports run down the layers, never up or in a circle. Features keep to themselves."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.samples import ROOT

LAYERS = [  # from the top. Within a layer, any order that makes no circle will do
    ("app", "pages"),
    ("cfui.frame",),
    ("cfui.features", "cfui.practice"),
    ("cfui.lab",),
    ("cfui.kit",),
    ("cfui.methods",),
    ("cfui.runtime",),
    ("cfui.lesson", "cfui.worked"),
    ("cfui.markup", "cfui.numbers", "cfui.palette", "cfui.locale", "cfui.home", "cfui.launcher"),
    ("cfcore",),
]
DRAWING = ("streamlit", "altair", "plotly")
NEVER_DRAW = ("cfcore", "cfui.lesson", "cfui.worked", "cfui.runtime", "cfui.methods", "cfui.features.guides")

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in [ROOT / "app.py", *(file for top in ("pages", "cfui", "cfcore") for file in (ROOT / top).rglob("*.py"))]
}


def imported_by(path):
    """Also those inside functions, and those for the type checker alone."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imported_by(path)) for module, path in FILES.items() if module != "cfui"}
PAIRS = [(module, name) for module, names in IMPORTS.items() for name in names]


def within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def layer_of(module):
    (layer,) = (number for number, packages in enumerate(LAYERS) if within(module, *packages))
    return layer


def feature_of(module):
    parts = module.split(".")
    return ".".join(parts[: 3 if within(module, "cfui.features") else 2]) if layer_of(module) == 2 else None


def test_imports_run_down_the_layers():
    assert len(PAIRS) > 500 and {layer_of(module) for module in IMPORTS} == set(range(len(LAYERS)))
    assert not [(module, name) for module, name in PAIRS if name in IMPORTS and layer_of(name) < layer_of(module)]
    assert not [(module, name) for module, name in PAIRS if within(name, "app", "pages", "tests", "benchmarks")]


def test_a_feature_uses_only_what_another_offers_at_its_top():
    between = [(module, name) for module, name in PAIRS if name in IMPORTS and feature_of(module) and feature_of(name)]
    assert not [(module, name) for module, name in between if feature_of(name) not in (name, feature_of(module))]


def test_what_computes_does_not_draw():
    assert not [(module, name) for module, name in PAIRS if within(module, *NEVER_DRAW) and within(name, *DRAWING)]


@pytest.mark.parametrize("package", ["cfcore", "cfui"])
def test_no_files_import_each_other_in_a_circle(package):
    graph = {module: {name for name in IMPORTS[module] if within(name, package)} for module in IMPORTS}
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)
