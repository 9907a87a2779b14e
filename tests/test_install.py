"""Installing and deploying. The tests that use the package index take minutes, so they run only with CI set."""

import contextlib
import importlib.metadata
import json
import os
import subprocess
import sys
import tomllib
import venv
from unittest import mock

import psutil
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version
from playwright.sync_api import expect

import run
from tests.driver import free_port, select, serve, settle
from tests.samples import ROOT

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]  # those on which every package has a wheel
only_in_ci = pytest.mark.skipif(not os.environ.get("CI"), reason="Needs the package index. Set CI=true to run it.")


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


def pins_on(system, machine, python):
    """The version of each package that requirements.txt gives to such a computer. It must suit pyproject.toml."""
    computer = {
        "sys_platform": system,
        "platform_machine": machine,
        "python_version": python,
        "python_full_version": f"{python}.0",
    }

    def applying(lines):
        listed = [Requirement(line) for line in lines if not line.startswith("#")]
        return [each for each in listed if not each.marker or each.marker.evaluate(computer)]

    pinned = applying((ROOT / "requirements.txt").read_text().splitlines())
    pins = {pin.name: next(iter(pin.specifier)).version for pin in pinned}
    assert len(pins) == len(pinned)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = applying(project["dependencies"])
    assert {"numba", "numpy"} <= {need.name for need in needs}
    assert all(pins[need.name] in need.specifier for need in needs)
    return pins


@pytest.mark.parametrize("python", PYTHONS)
def test_only_intel_macs_are_held_at_their_last_numba(python):
    intel = pins_on("darwin", "x86_64", python)
    last = ("0.63.0b1", "0.46.0b1") if python == "3.14" else ("0.62.1", "0.45.1")
    assert (intel["numba"], intel["llvmlite"]) == last
    assert Version(intel["numpy"]) < Version("2.4")
    for other in ("darwin", "arm64"), ("linux", "x86_64"), ("win32", "AMD64"):
        assert Version(pins_on(*other, python)["numba"]) >= Version("0.68")


@only_in_ci
@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("platform", ["x86_64-apple-darwin", "aarch64-apple-darwin", "windows", "linux"])
def test_the_app_and_its_tests_install_without_a_compiler(platform, python):
    target = [f"--python-platform={platform}", f"--python-version={python}", f"--python={sys.executable}"]
    command = [sys.executable, "-m", "uv", "pip", "compile", *run.REQUIREMENTS["test"], *target, "--only-binary=:all:"]
    resolved = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert resolved.returncode == 0, resolved.stderr


@only_in_ci
@pytest.mark.skipif(sys.version_info >= (3, 15) or os.name == "nt", reason="Those versions do not install here.")
def test_the_engine_is_right_with_the_versions_that_an_intel_mac_gets(tmp_path):
    pins = pins_on("darwin", "x86_64", f"{sys.version_info.major}.{sys.version_info.minor}")
    programs = new_environment(tmp_path, "pytest", "psutil", *(f"{name}=={version}" for name, version in pins.items()))
    tests = [f"tests/core/test_{name}.py" for name in ("cases", "properties", "edge_cases")]
    own_cache = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
    subprocess.run([programs / "python", "-m", "pytest", "-q", *tests], cwd=ROOT, env=own_cache, check=True)


@pytest.mark.parametrize(
    ("machine", "python", "starts"), [("x86_64", (3, 15), False), ("x86_64", (3, 14), True), ("arm64", (3, 15), True)]
)
def test_a_python_too_new_for_an_intel_mac_is_refused_before_installing(monkeypatch, machine, python, starts):
    monkeypatch.setattr(run, "sys", mock.Mock(platform="darwin", version_info=(*python, 0), exit=sys.exit))
    monkeypatch.setattr(run, "platform", mock.Mock(machine=lambda: machine))
    monkeypatch.setattr(run, "run", mock.Mock())
    with contextlib.nullcontext() if starts else pytest.raises(SystemExit, match=r"Intel Mac.*3\.11 to 3\.14"):
        run.main([])
    assert run.run.called == starts


def without_a_network(program, *options):
    """What tests/no_network.py saw: the greeting, and its report."""
    command = [sys.executable, "-m", "tests.no_network", program, "--server.headless=true", *options]
    *greeting, report = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    return "\n".join(greeting), json.loads(report)


@pytest.mark.parametrize("address", ["localhost", "0.0.0.0"])
def test_the_launcher_asks_the_internet_for_nothing_and_still_checks_origins(address):
    greeting, report = without_a_network("cflab", f"--server.address={address}")
    assert report == {"asked at the start": False, "asked at all": False, "allowed": ["own"]}
    assert ("http://192.0.2.1:8501" in greeting) == (address == "0.0.0.0")


def test_a_proxy_is_let_in_by_naming_its_address():
    _, report = without_a_network("cflab", "--server.address=0.0.0.0", "--browser.serverAddress=203.0.113.1")
    assert report == {"asked at the start": False, "asked at all": False, "allowed": ["own", "foreign"]}


@pytest.mark.parametrize(("options", "at_the_start"), [([], True), (["--server.address=localhost"], False)])
def test_plain_streamlit_looks_its_address_up_when_the_manual_says_so(options, at_the_start):
    _, report = without_a_network("streamlit", *options)
    assert report == {"asked at the start": at_the_start, "asked at all": True, "allowed": ["own"]}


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
        "assert len(cfcore.load_movielens()) == 100_004; print('streamlit' in sys.modules)"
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
