"""Lets a kernel call the helper that a setting picks from a table, and still be compiled only once."""

from collections.abc import Callable, Sequence
from typing import Any

from cfcore.fast.compiler import helper


def switch(options: Sequence[Callable[..., None]]) -> Callable[..., None]:
    """A helper for which run(n, …) is options[n](…). Any other n is an error."""
    if not options:
        return _no_such_option
    first, otherwise = options[0], switch(options[1:])

    def run(n: int, *arguments: Any) -> None:
        if n == 0:
            first(*arguments)
        else:
            otherwise(n - 1, *arguments)

    run.__qualname__ = f"{first.__name__}_or_another"  # machine code is linked by name
    return helper(run)


@helper
def _no_such_option(n: int, *arguments: Any) -> None:
    raise LookupError("The table has no such option.")
