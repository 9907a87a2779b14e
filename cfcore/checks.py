"""How a spec checks its own settings."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

from cfcore.errors import SettingError


def one_of(spec: object, name: str, options: Sequence[str | None]) -> None:
    value = getattr(spec, name)
    if not isinstance(value, str | None) or value not in options:
        raise SettingError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")


def whole_number(name: str, value: object, least: int, most: int = 2**32 - 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise SettingError(f"{name} must be a whole number of {least} or more (at most {most:,}), not {value!r}.")


def number(name: str, value: object, zero_allowed: bool = True) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not 0 <= value < math.inf or (value == 0 and not zero_allowed):  # type: ignore[operator]
        raise SettingError(f"{name} must be a number {'of 0 or more' if zero_allowed else 'above 0'}, not {value!r}.")


def instance(spec: object, name: str, kind: type) -> None:
    if not isinstance(getattr(spec, name), kind):
        raise SettingError(f"{name} must be a cfcore.{kind.__name__}, not {getattr(spec, name)!r}.")
