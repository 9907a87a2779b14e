"""The assignment's notebooks run with their solutions, and their checks say where a slip first shows."""

import ast
import json

import pytest

from cfcore.assignment import TASKS, Mismatch, check
from tests.samples import ROOT

FOLDER = ROOT / "notebooks"
_TEXT = (FOLDER / "solutions.py").read_text(encoding="utf-8")
SOLUTIONS = {node.name: ast.get_source_segment(_TEXT, node) for node in ast.parse(_TEXT).body if hasattr(node, "name")}


def run(notebook, solutions):
    """Each code cell in turn, with the blanks filled in where there is a solution."""
    names = {}
    for cell in json.loads((FOLDER / f"{notebook}.ipynb").read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        if "blank" in cell["metadata"].get("tags", ()):
            filled = solutions.get(ast.parse(source).body[0].name, source)
            assert filled.splitlines()[0] == source.splitlines()[0]
            source = filled
        if cell["cell_type"] == "code":
            exec(source, names)


def test_the_notebooks_run_with_their_solutions(capsys):
    for notebook in ("knn", "als", "sgd"):
        run(notebook, SOLUTIONS)
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("✓")] == list(TASKS) == list(SOLUTIONS)


@pytest.mark.parametrize("notebook", ["knn", "als", "sgd"])
def test_a_notebook_as_handed_out_stops_at_its_first_blank(notebook):
    with pytest.raises(Mismatch, match="still to be written"):
        run(notebook, {})


@pytest.mark.parametrize(
    ("notebook", "task", "right", "slip", "message"),
    [
        ("knn", "baseline", "np.nanmean(R)", "np.nan_to_num(R).mean()", r"u = 0 \(Ana\), i = 2 \(The Matrix\)"),
        # Ana and Ben share La La Land and Up, rated 3, 4 and 1, 4: around the shared means, that is a perfect 1.
        (
            "knn",
            "pearson",
            "~np.isnan(R[v])",
            "~np.isnan(R[v]); R = np.where(shared, R, np.nan)",
            r"\(Ben\).\nYou get sim = 1, and cfcore gets 0.90",
        ),
        ("knn", "pearson", "else np.nan", "else 0", r"\(Gus\).\nYou get sim = 0, and cfcore gets nan"),
        ("knn", "peers", "if v != u and", "if v != u and not np.isnan(R[v, i]) and", "You get peers = "),
        ("knn", "predict", "np.abs(weights).sum()", "weights.sum()", "k = 3"),
        ("als", "objective", "+ reg *", "+", "penalty = "),
        ("als", "solve_user", "Q[rated].T @ Q[rated]", "Q.T @ Q", r"ratings of Ana.\nYou get p = .*\n.*QᵀQ \+ λI"),
        ("als", "solve_user", "Q[rated].T @ r[rated]", "Q @ r", "fails on the ratings of Ana: ValueError"),
        (
            "als",
            "als_iteration",
            "solve_user(r, new_P, reg)",
            "solve_user(r, P, reg)",
            r"iteration 1.\nYou get Q\[0\] \(Alien\)",
        ),
        ("als", "als_iteration", "return new_P, new_Q", "return new_P", "must return P, Q"),
        ("sgd", "sgd_update", "(e * p -", "(e * new_p -", "Alien by Ana.\nYou get q = "),
        # With one rating, λ/nᵤ is λ. So the slip first shows with the second.
        ("sgd", "sgd_epoch", "reg / rated[u].sum()", "reg", r"rating 2, of Dune by Ana.\nYou get P\[0\] \(Ana\)"),
    ],
)
def test_a_known_slip_fails_the_check_where_it_first_shows(notebook, task, right, slip, message):
    assert right in SOLUTIONS[task]
    with pytest.raises(Mismatch, match=f"^{task} (?s:.*){message}"):
        run(notebook, SOLUTIONS | {task: SOLUTIONS[task].replace(right, slip)})


def test_an_unknown_task_is_named():
    with pytest.raises(ValueError, match="no task named len"):
        check(len)
