import os

import pytest

from cfcore import compiler
from tests import driver


@pytest.fixture(params=["python", "compiled"])
def both_ways(request, monkeypatch):
    """Runs a test with the loops uncompiled, and again with them compiled."""
    monkeypatch.setattr(compiler.all_compiled, "is_set", lambda: request.param == "compiled")


@pytest.fixture(scope="session")
def browser():
    if driver.find_chromium() is None:
        reason = "There is no Chromium on the PATH. Install it, or set CFLAB_CHROMIUM to a Chrome or Edge program."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def app_url(browser):
    with driver.serve() as (address, _):
        yield address


@pytest.fixture
def page(browser):
    """A new visitor. Whatever the test does, the page must not fail or ask the internet for anything."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(30_000)
    opened, faults = context.new_page(), []
    local = ("http://127.0.0.1:", "data:", "blob:")
    context.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    opened.on("pageerror", lambda error: faults.append(str(error)))
    yield opened
    faults += opened.locator("[data-testid=stException]").all_inner_texts()
    context.close()
    assert not faults
