"""Start CF Lab, test it or benchmark it, on a machine that has only Python 3.11 or later.

    python run.py [--server.port=8502 ...]    start the app; options go to Streamlit
    python run.py test [pytest's options]     run the tests
    python run.py check                       run ruff and mypy
    python run.py bench [engine|app|width]    run the benchmarks
    python run.py screenshots                 remake the manual's pictures

Each installs what it needs into its own environment under .venv, and again when the requirements change.
"""

import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
REQUIREMENTS = {
    "app": ["requirements.txt"],
    "test": ["requirements.txt", "tests/requirements.txt"],
    "peers": ["benchmarks/peers.txt"],
}
BENCHMARKS = {"engine": "peers", "app": "test", "width": "test"}


def run(environment: str, *arguments: str) -> None:
    """Run `python -m arguments` in one of the environments, and stop if that fails."""
    folder, files = ROOT / ".venv" / environment, REQUIREMENTS[environment]
    python, installed = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "installed.txt"
    wanted = b"".join((ROOT / file).read_bytes() for file in files) + sys.version.encode()
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing into {folder}. This happens once.", flush=True)
        venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
        subprocess.run(
            [python, "-m", "pip", "install", "--quiet", *(f"-r{file}" for file in files)], cwd=ROOT, check=True
        )
        installed.write_bytes(wanted)
    subprocess.run([python, "-m", *arguments], cwd=ROOT, check=True)


def main(arguments: list[str]) -> None:
    if (sys.platform, platform.machine()) == ("darwin", "x86_64") and sys.version_info >= (3, 15):
        sys.exit("On an Intel Mac, CF Lab needs Python 3.11 to 3.14, because numba has no build there for a later one.")
    command, rest = arguments[0] if arguments else "", arguments[1:]
    if command == "test":
        run("test", "pytest", *rest)
    elif command == "check":
        run("test", "ruff", "check")
        run("test", "ruff", "format", "--check")
        run("test", "mypy")
    elif command == "screenshots":
        run("test", "docs.screenshots")
    elif command == "bench" and (not rest or rest[0] in BENCHMARKS):
        for name in rest[:1] or BENCHMARKS:
            run(BENCHMARKS[name], f"benchmarks.{name}", *rest[1:])
    elif not command or (command.startswith("--") and command != "--help"):
        run("app", "cfui.launcher", *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("CF Lab needs Python 3.11 or later.")
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
