"""From the bytes of a text file to its grid."""

import csv
import html
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.reading.cells import DECIMAL
from cfcore.reading.grid import Grid, grid_of
from cfcore.reading.json_text import is_json, json_rows
from cfcore.reading.limits import check_lines

# Guessing among all the world's encodings garbles short names such as Inès and Muñoz.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp949", "cp932", "gb18030", "cp1251")

NOT_TEXT = say("This file is neither text (such as CSV) in a known encoding, nor a workbook (xlsx, xls or ods).")
SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 200_000
SAMPLE_LINES = 40
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"')
_SPACED_NUMBERS = re.compile(rf"[^\t;]*?(?:(?:^| +)(?:{DECIMAL}|NA|NaN|[-?])){{2}}")
_NUMBERED_NAME = re.compile(r"\b(User|Item) \d+\b")
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_WEB_PAGE = re.compile(r"\s*(<[?!][^<>]*>\s*)*<(!doctype html|html|head|body|meta|table|script|div)\b", re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:\s]+")
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_MARKDOWN_BOLD = re.compile(r"\*\*([^*]+)\*\*")


def detect_encoding(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1, compat_names=False)[
        "encoding"
    ]
    if encoding is None:
        raise RatingsError(NOT_TEXT)
    return encoding


def text_grid(data: bytes, encoding: str, as_matrix: bool = False) -> Grid:
    try:
        start = _open(data, encoding).read(SAMPLE_CHARACTERS)
        if _WEB_PAGE.match(start):
            raise RatingsError(
                say(
                    "This is a web page, not a file of ratings. Perhaps a sign-in or preview page was saved in its "
                    "place. Download the file itself, or copy the table and paste it."
                )
            )
        if is_json(start):
            return grid_of(json_rows(_open(data, encoding).read(), as_matrix))
        check_lines(data)
        sample = _sample(start)
        if _is_markdown(sample):
            return grid_of(_markdown_rows(_open(data, encoding)), "|")
        separator = _separator(sample)
        return grid_of(_split(_open(data, encoding), separator, sample), separator)
    except (UnicodeError, LookupError):
        raise RatingsError(
            say("The file cannot be read in the encoding “{encoding}”. Choose another encoding.", encoding=encoding)
        ) from None


def _open(data: bytes, encoding: str) -> io.TextIOWrapper:
    """Decode line by line, so that a large file is never in memory as text too."""
    stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    if stream.read(1) != "\ufeff":  # a byte order mark is no part of the first cell
        stream.seek(0)
    return stream


def _sample(text: str) -> list[str]:
    """The first lines, with a plain word for each quoted name: whatever is in a name separates nothing."""
    if "\0" in text:
        raise RatingsError(NOT_TEXT)
    return list(islice(filter(str.strip, _QUOTED.sub("name", text).split("\n")), SAMPLE_LINES))


def _is_markdown(sample: list[str]) -> bool:
    """Whether a rule such as |---|:-:| stands under the first line with bars."""
    barred = [line for line in sample if "|" in line]
    return len(barred) > 1 and bool(_MARKDOWN_RULE.fullmatch(barred[1]))


def _markdown_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """Editors fill an empty cell with &nbsp;. The rule becomes an empty row, so that rows keep their numbers."""
    for line in lines:
        is_drawing = _MARKDOWN_RULE.fullmatch(line) or line.startswith("```")
        cells = [] if is_drawing else _MARKDOWN_BAR.split(line)
        texts = (html.unescape(cell).replace("\\|", "|").replace("\xa0", " ") for cell in cells)
        yield [_MARKDOWN_BOLD.sub(r"\1", text) for text in texts]


def _separator(sample: list[str]) -> str:
    from clevercsv import Sniffer

    # Two forms of rating table are no CSV dialect: MovieLens's "::", and numbers lined up with spaces.
    if _most(line.count("::") >= 2 for line in sample):
        return "::"
    if _most(bool(_SPACED_NUMBERS.fullmatch(line.strip()[-200:])) and not {"\t", ";"} & set(line) for line in sample):
        return " "
    dialect = Sniffer().sniff("\n".join(sample), delimiters=list(SEPARATORS))
    if dialect is None:
        raise RatingsError(
            say("It is not clear what separates the cells. Use only commas, only semicolons or only tabs.")
        )
    return dialect.delimiter or " "


def _split(lines: Iterable[str], separator: str, sample: list[str]) -> Iterable[list[str]]:
    if separator == "::":
        return (line.split("::") for line in lines)
    if separator != " ":
        return _records(lines, separator)
    if _most(bool(_NUMBERED_NAME.match(line.strip())) for line in sample):
        lines = (_NUMBERED_NAME.sub(r'"\g<0>"', line) for line in lines)
    elif _names_have_spaces(sample):
        lines = (_WIDE_GAP.sub("\t", line.strip()) for line in lines)
        return _records(lines, "\t")
    return _records((" ".join(line.split()) for line in lines), " ")


def _names_have_spaces(sample: list[str]) -> bool:
    """Whether it takes two spaces to part the columns, as in "Ana Lopez   5   3"."""
    rows = [_WIDE_GAP.split(line.strip()) for line in sample]
    numbers_touch = any(_SPACED_NUMBERS.fullmatch(cell) for row in rows for cell in row)
    return _most(len(row) > 1 for row in rows) and not numbers_touch


def _records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    # An empty line is added at the end. It comes out as an empty row, unless an open quotation mark swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    number, row = 0, [""]
    try:
        for row in reader:
            number += 1
            yield row
    except csv.Error:
        raise RatingsError(
            say("Row {row} has a very long cell, or a quotation mark that is not closed.", row=number + 1)
        ) from None
    if row:
        raise RatingsError(say("Row {row} has a quotation mark that is not closed.", row=number))


def _most(answers: Iterable[bool]) -> bool:
    given = list(answers)
    return 2 * sum(given) > len(given)
