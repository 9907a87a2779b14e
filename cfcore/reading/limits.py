"""How much a file may hold. Visitors share one small server, so each limit is checked before the memory is spent."""

from cfcore.errors import RatingsError
from cfcore.messages import say

MAX_BYTES = 50 * 1024 * 1024  # of a file, and of what it unpacks to
MAX_RATINGS = 1_200_000
MAX_LINES = MAX_RATINGS + 1_000  # room for titles, a header and empty lines
MAX_LINE_BYTES = 1024 * 1024
MAX_CELLS = 10_000_000  # rows × columns of a text file, blanks included
MAX_WORKBOOK_CELLS = 2_000_000  # lower, because a workbook's cell takes far more memory
MAX_JSON_VALUES = 2_000_000  # as does a value in JSON


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RatingsError(say("The file is larger than the limit of {megabytes} MB.", megabytes=MAX_BYTES >> 20))


def check_unpacked_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RatingsError(
            say("Unpacked, the file is larger than the limit of {megabytes} MB.", megabytes=MAX_BYTES >> 20)
        )


def check_ratings(count: int) -> None:
    if count > MAX_RATINGS:
        raise RatingsError(say("The file holds more than the limit of {limit:,} ratings.", limit=MAX_RATINGS))


def check_json_values(count: int) -> None:
    if count > MAX_JSON_VALUES:
        raise RatingsError(
            say(
                "The JSON holds more than the limit of {limit:,} values. Save it as CSV with one rating a line.",
                limit=MAX_JSON_VALUES,
            )
        )


def check_lines(data: bytes) -> None:
    count = max(data.count(b"\n"), data.count(b"\r"))
    if count > MAX_LINES:
        raise RatingsError(
            say("The file has {count:,} lines, but the limit is {limit:,} ratings.", count=count, limit=MAX_RATINGS)
        )
    for end in range(MAX_LINE_BYTES, len(data), MAX_LINE_BYTES):
        stretch = data[end - MAX_LINE_BYTES : end]
        if b"\n" not in stretch and b"\r" not in stretch:
            raise RatingsError(
                say(
                    "The file has a line that is longer than the limit of {megabytes} MB.",
                    megabytes=MAX_LINE_BYTES >> 20,
                )
            )


def check_cells(count: int, limit: int) -> None:
    if count > limit:
        raise RatingsError(
            say(
                "The file is too large: counting blanks, it spans more than the limit of {limit:,} cells. Delete "
                "any stray cells far from the table, or save it as CSV with one rating a line.",
                limit=limit,
            )
        )
