"""Reading what a browser kept. It may be damaged, so anything of the wrong kind counts as empty."""

from typing import Any


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def text(value: object, otherwise: str = "") -> str:
    """JSON can hold half of a character, which could not be sent to the browser again."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else otherwise


def texts(value: object) -> list[str]:
    return [text(each) for each in value if isinstance(each, str)] if isinstance(value, list) else []


def count(value: object, most: int, otherwise: int) -> int:
    return value if type(value) is int and 1 <= value <= most else otherwise
