"""An export states its scale in a heading. Ratings alone do not tell it, nor whether −1 is one of them."""

import re

from cfcore.reading.cells import DECIMAL, number_in
from cfcore.reading.grid import Grid
from cfcore.scale import Scale

_STATED = re.compile(rf"(.+) \(scale ({DECIMAL}) to ({DECIMAL})\)")


def with_scale(heading: str, scale: Scale) -> str:
    low, high = (repr(float(end)).removesuffix(".0") for end in scale)
    return f"{heading} (scale {low} to {high})"


def take_scale(grid: Grid) -> Scale | None:
    """The scale that a matrix's corner or a list's rating column states. The plain heading is left in its place."""
    for header in grid.cells[:1]:
        column = 2 if header[:2].tolist() == ["user", "item"] else 0
        if column < len(header) and (stated := _STATED.fullmatch(header[column])):
            header[column] = stated[1]
            return number_in(stated[2]), number_in(stated[3])
    return None
