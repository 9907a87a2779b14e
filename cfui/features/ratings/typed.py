"""Between what is typed in the importer's boxes and the reader's arguments."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from cfcore.messages import say
from cfui.numbers import exact, parse_number


def marker_in(text: str) -> float | str:
    try:
        return parse_number(text)
    except ValueError:
        return text.strip()


def marker_text(text: str) -> str:
    """The reader's "-9.0" is shown as "−9"."""
    return marker if isinstance(marker := marker_in(text), str) else exact(marker)


def scale_in(text: str) -> tuple[float, ...]:
    """Between the ends stands a dash, a space, or the word for "to" in any language."""
    if not (ends := re.fullmatch(r"\s*(\S+?)\s*(?:to|[^\W\d]+\s|\.\.|[-–~\s])\s*(\S+)\s*", text)):
        raise ValueError(say("Give the scale as two numbers, such as 1 to 5."))
    return tuple(map(parse_number, ends.groups()))


def rows_in(text: str, last: int) -> list[int]:
    """Reads "7, 9-12" for a sheet whose last row is `last`."""
    rows: set[int] = set()
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–−~:]\s*", "-", unicodedata.normalize("NFKC", text))):
        if not re.fullmatch(r"\d{1,9}(-\d{1,9})?", part):
            raise ValueError(say("Give the rows by their numbers, such as 7, 9-12."))
        ends = [int(end) for end in part.split("-")]
        if outside := [end for end in ends if not 1 <= end <= last]:
            raise ValueError(say("There is no row {row}. The sheet has rows 1 to {last}.", row=outside[0], last=last))
        rows.update(range(min(ends), max(ends) + 1))
    return sorted(rows)


def rows_text(rows: Iterable[int]) -> str:
    runs = [[row for _, row in run] for _, run in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
