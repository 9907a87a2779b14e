"""Installing and deploying. The tests that build new environments take minutes, so they run only with CI set."""

import importlib.metadata
import os
import subprocess
import sys
import tomllib
import venv

import psutil
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from playwright.sync_api import expect

from tests.driver import free_port, select, serve, settle
from tests.samples import ROOT

only_in_ci = pytest.mark.skipif(not os.environ.get("CI"), reason="Builds a new environment. Set CI=true to run it.")


def test_requirements_pin_just_what_pyproject_needs():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    listed = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all([each.operator for each in pin.specifier] == ["=="] and not pin.url for pin in listed)
    pins = {
        canonicalize_name(pin.name): next(iter(pin.specifier)).version
        for pin in listed
        if not pin.marker or pin.marker.evaluate()
    }
    waiting, needed = (
        tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"],
        set(),
    )
    while waiting:
        requirement = Requirement(waiting.pop())
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            name = canonicalize_name(requirement.name)
            assert pins[name] in requirement.specifier
            waiting += (importlib.metadata.requires(name) or []) * (name not in needed)
            needed.add(name)
    assert set(pins) == needed
    assert not (ROOT / "uv.lock").exists(), "Community Cloud would install from it, ahead of requirements.txt"


def new_environment(folder, *packages):
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", *packages], check=True)
    return programs


def tour(page, address):
    """The app has its pages, data, scripts and settings."""
    page.goto(f"{address}/neighbors")
    expect(page.locator(".cf-prediction")).to_have_text("3.62", timeout=60_000)
    expect(page.locator("[data-testid=stSidebarNav]")).to_have_count(0)
    settle(page)
    select(page, "Example", "MovieLens slice")
    expect(page.locator(".cf-grid")).to_contain_text("Forrest Gump")
    page.goto("about:blank")


def test_the_launcher_listens_on_localhost_only_and_passes_options_through():
    port = free_port()
    with serve(port=port, address=None) as (_, pid):
        listening = [each.laddr for each in psutil.Process(pid).net_connections() if each.status == psutil.CONN_LISTEN]
    assert listening and set(listening) <= {("127.0.0.1", port), ("::1", port)}


@only_in_ci
def test_the_wheel_runs_from_any_folder_and_writes_nothing_where_it_cannot(page, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    programs = new_environment(tmp_path / "environment", *tmp_path.glob("*.whl"), f"-c{ROOT / 'requirements.txt'}")
    # Root may write anywhere. A file where each cache folder should go stops root too.
    engine = next((tmp_path / "environment").rglob("site-packages/cfcore"))
    (engine / "__pycache__").rename(engine / "unused")
    for blocker in engine / "__pycache__", tmp_path / "home":
        blocker.touch()
    stuck = {
        "cwd": tmp_path,
        "env": os.environ | dict.fromkeys(("XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home")),
    }
    script = (
        "import sys, cfcore; cfcore.KNN().fit(cfcore.Ratings.from_matrix([[1, 2] * 60] * 2)).fill(); "
        "print('streamlit' in sys.modules)"
    )
    assert subprocess.check_output([programs / "python", "-c", script], text=True, **stuck).strip() == "False"
    with serve([programs / "cflab"], **stuck) as (address, _):
        tour(page, address)


@only_in_ci
def test_a_fresh_clone_runs_as_it_would_on_community_cloud(page, tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    programs = new_environment(tmp_path / "environment", f"-r{tmp_path / 'clone/requirements.txt'}")
    with serve([programs / "streamlit", "run", "app.py"], cwd=tmp_path / "clone") as (address, _):
        tour(page, address)
