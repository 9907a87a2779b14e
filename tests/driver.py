"""Starts the real app on a free local port, and drives it in Chromium. The benchmarks use this too."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).parent.parent
LAUNCHER = (sys.executable, "-m", "cfui.launcher")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
AS_ON_CLOUD = (  # what Community Cloud forces, whatever config.toml says
    *LAUNCHER,
    "--runner.fastReruns=true",
    "--client.showErrorDetails=false",
    "--server.runOnSave=true",
    "--server.enableXsrfProtection=true",
    "--browser.gatherUsageStats=true",
)


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("CFLAB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def serve(
    command: Sequence[str] = LAUNCHER,
    port: int | None = None,
    address: str | None = "127.0.0.1",
    health: str = "",
    **how: Any,
) -> Iterator[tuple[str, int]]:
    """Yields the address and the process id. The health check runs no page, so the server is still cold."""
    port = port or free_port()
    options = [f"--server.port={port}", "--server.headless=true", *([f"--server.address={address}"] if address else [])]
    process = subprocess.Popen([*command, *options], **{"cwd": ROOT, "stdout": subprocess.DEVNULL, **how})
    url = f"http://{address or 'localhost'}:{port}"
    try:
        for _ in range(1200):
            with contextlib.suppress(OSError):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                    f"{url}{health}/_stcore/health"
                ).close()
                break
            if process.poll() is not None:
                raise RuntimeError("The server stopped at once.")
            time.sleep(0.05)
        yield url, process.pid
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for compiling in psutil.Process(process.pid).children():
                compiling.kill()
        process.kill()
        process.wait()


@contextlib.contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET + OFFLINE)
        yield browser
        browser.close()


def settle(page: Any) -> None:
    """Wait until the server has answered everything, and the page has been still for a moment."""
    page.wait_for_function(
        """() => {
            const busy = !document.querySelector('[data-test-script-state=notRunning] .cf-title')
                || window.cflab?.pending.length || window.cflab?.isShut
                || document.querySelector('[data-testid=stSkeleton]')
                || document.querySelector('[class*=st-key-grid_]:not(:has(td))')
            if (busy || !window.stillSince) window.stillSince = performance.now()
            if (performance.now() - window.stillSince < 250) return false
            window.stillSince = 0
            return true
        }""",
        timeout=60_000,
    )


def delay(page: Any, milliseconds: int) -> None:
    """Hold back whatever the page sends to the server. Call it before the page is opened."""
    page.add_init_script(
        f"""const send = WebSocket.prototype.send
        WebSocket.prototype.send = function (data) {{ setTimeout(() => send.call(this, data), {milliseconds}) }}"""
    )


def cell(page: Any, row: int, column: int, grid: str = "ratings") -> Any:
    """Row or column −1 is a heading."""
    return page.locator(f'.st-key-grid_{grid} [data-row="{row}"][data-column="{column}"]')


def select(page: Any, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


@contextlib.contextmanager
def unfolded(page: Any, label: str = "More settings") -> Iterator[None]:
    """Opens a fold, and shuts it again. Without a browser, set `app.session_state[its key] = True` before each run."""
    page.get_by_role("button", name=label).click()
    page.locator("[data-testid=stPopoverBody] .stElementContainer").first.wait_for()
    settle(page)
    yield
    page.get_by_role("button", name=label).click()
    page.locator("[data-testid=stPopoverBody]").wait_for(state="hidden")
    settle(page)
