import pytest

from cfcore import compiler


@pytest.fixture(params=["python", "compiled"])
def both_ways(request, monkeypatch):
    """Runs a test with the loops uncompiled, and again with them compiled."""
    monkeypatch.setattr(compiler.all_compiled, "is_set", lambda: request.param == "compiled")
