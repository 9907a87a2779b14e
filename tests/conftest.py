import os

import pytest

from cfcore.fast import compiler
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
    """Under Cloud's settings, which are the harder ones. Tests that start a server of their own use the defaults."""
    with driver.serve(driver.AS_ON_CLOUD) as (address, _):
        yield address


@pytest.fixture
def page(browser, request):
    """A new visitor. Whatever the test does, the page must not fail or ask the internet for anything."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(30_000)
    opened, faults = context.new_page(), []
    local = ("http://127.0.0.1:", "data:", "blob:")
    if "app_url" in request.fixturenames:  # Cloud switches Streamlit's statistics on. The browser cannot reach them
        local += ("https://data.streamlit.io/metrics.json",)
    context.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
    opened.on("pageerror", lambda error: faults.append(str(error)))
    yield opened
    faults += opened.locator("[data-testid=stException]").all_inner_texts()
    context.close()
    assert not faults
