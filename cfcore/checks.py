"""Checks of settings and arguments, whose errors name what is accepted."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

from cfcore.errors import SettingError
from cfcore.messages import say


def one_of(name: str, value: object, options: Sequence[str | None]) -> None:
    if not isinstance(value, str | None) or value not in options:
        listed = ", ".join(map(repr, options))
        raise SettingError(
            say("{name} must be one of {options}, not {value}.", name=name, options=listed, value=repr(value))
        )


def whole_number(name: str, value: object, least: int, most: int = 2**32 - 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise SettingError(
            say(
                "{name} must be a whole number of {least} or more (at most {most:,}), not {value}.",
                name=name,
                least=least,
                most=most,
                value=repr(value),
            )
        )


def number(name: str, value: object, zero_allowed: bool = True) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not 0 <= value < math.inf or (value == 0 and not zero_allowed):  # type: ignore[operator]
        raise SettingError(
            say("{name} must be a number of 0 or more, not {value}.", name=name, value=repr(value))
            if zero_allowed
            else say("{name} must be a number above 0, not {value}.", name=name, value=repr(value))
        )


def instance(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        wanted = f"cfcore.{kind.__name__}" if kind.__module__.startswith("cfcore") else kind.__name__
        raise SettingError(say("{name} must be a {kind}, not {value}.", name=name, kind=wanted, value=repr(value)))
