"""Numbers as people read and type them."""

import math
import re
import unicodedata

from cfcore.messages import say

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)"
_AS_TYPED = str.maketrans("−–—,", "---.")  # a phone's keyboard may turn a minus into a dash


def fixed(value: float, decimals: int = 2) -> str:
    """With a real minus sign, never as −0.00, and never as a bare NaN."""
    if not math.isfinite(value):
        return say("undefined")
    # 3.125 is 3.13 on paper, whichever side of the half its binary form falls on.
    return f"{value + math.copysign(1e-11, value):z.{decimals}f}".replace("-", "−")


def signed(value: float, decimals: int = 2) -> str:
    """A difference: +0.25, −0.25 or 0.00."""
    return f"+{fixed(value, decimals)}" if value >= 0.5 / 10**decimals else fixed(value, decimals)


def short(value: float, decimals: int = 3) -> str:
    """Without trailing zeros: 4, 2.5, 0.333."""
    text = fixed(value, decimals)
    return text.rstrip("0").rstrip(".") if "." in text else text


def exact(value: float) -> str:
    """All of a number that someone typed: 4, 2.5, 3.14159."""
    return short(value, 8)


def parse_number(text: str) -> float:
    """Reads 3.5, 3,5, 7/2, −1 and full-width digits."""
    plain = unicodedata.normalize("NFKC", text.strip()).translate(_AS_TYPED)
    match = re.fullmatch(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", plain) if len(plain) <= 40 else None
    if not match or float(match[2] or 1) == 0:
        raise ValueError(say("“{text}” is not a number.", text=text.strip()[:40]))
    return float(match[1]) / float(match[2] or 1)
