"""From JSON to rows of text: user → item → rating, a list of records or of rows, or one record a line."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.names import name_of
from cfcore.reading.limits import check_json_values
from cfcore.words import role_of

_START = re.compile(r'\s*(\{\s*["\'}]|\[\s*[\[{\]])')
_NEXT_RECORD = re.compile(r"(?<=\})(?=\s*\n\{)")
_OTHER_SHAPE = say(
    "This JSON is not in a known shape. It must give each user's rating of each item, as in {example}, "
    "or be a list of records.",
    example='{"Ana": {"Alien": 5}}',
)


def is_json(start: str) -> bool:
    return bool(_START.match(start))


def json_rows(text: str, as_matrix: bool) -> Iterable[list[str]]:
    """With `as_matrix`, each outer name gets a row. Otherwise each rating does, which suits sparse data."""
    content = _parse(text)
    while isinstance(content, dict) and len(content) == 1 and _is_wrapper(*content.values()):
        (content,) = content.values()  # {"ratings": …}
    entries = list(content.values()) if isinstance(content, dict) else content
    kinds = set(map(type, entries))
    if isinstance(content, list) and kinds <= {list}:
        return (_texts(row) for row in content)
    if isinstance(content, list) and kinds == {dict}:
        return _table(content)
    if isinstance(content, dict) and {"user", "item"} <= set(map(role_of, content)):  # column by column
        if kinds == {list} and len(set(map(len, entries))) == 1:
            return map(_texts, [content, *zip(*entries, strict=True)])
        if kinds == {dict}:
            lines = dict.fromkeys(line for column in entries for line in column)
            return _table([{label: column.get(line) for label, column in content.items()} for line in lines])
    if not isinstance(content, dict) or not kinds <= {dict}:
        raise RatingsError(_OTHER_SHAPE)
    if as_matrix:
        return _table([{None: name, **rated} for name, rated in content.items()])
    return _lines(content)


def _parse(text: str) -> Any:
    check_json_values(sum(map(text.count, ",[{")))
    try:
        try:
            return json.loads(text, object_pairs_hook=_object)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return json.loads(f"[{_NEXT_RECORD.sub(',', text)}]", object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise RatingsError(
            say("The JSON has a mistake in line {line} ({detail}).", line=error.lineno, detail=error.msg)
        ) from None
    except RatingsError:
        raise
    except (RecursionError, ValueError):  # nested without end, or a number of thousands of digits
        raise RatingsError(_OTHER_SHAPE) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The library would keep only the last of two users with one name."""
    if len(content := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise RatingsError(say("The JSON gives “{name}” twice in one place. Rename or remove one.", name=_text(name)))
    return content


def _is_wrapper(inner: Any) -> bool:
    if isinstance(inner, dict):
        return bool(inner) and all(isinstance(value, dict) for value in inner.values())
    return isinstance(inner, list)


def _lines(users: dict[str, dict[str, Any]]) -> Iterable[list[str]]:
    yield ["user", "item", "rating"]
    any_item = next((item for rated in users.values() for item in rated), "")
    for user, rated in users.items():
        for item, rating in (rated or {any_item: None}).items():  # a user who rated nothing stays
            if isinstance(rating, dict | list):
                raise RatingsError(_OTHER_SHAPE)
            yield _texts([user, item, rating])


def _table(records: list[dict[Any, Any]]) -> Iterable[list[str]]:
    labels = dict.fromkeys(label for record in records for label in record)
    yield _texts(labels)
    for record in records:
        yield _texts(map(record.get, labels))


def _texts(values: Iterable[Any]) -> list[str]:
    return list(map(_text, values))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can spell half a character
    return "" if value is None else name_of(value)
