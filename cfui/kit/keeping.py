"""What the visitor's browser keeps, and how the changes of two tabs are merged."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from typing import Any, Protocol, TypeVar, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct, ValidationError, convert

Document = dict[str, Any]
Settle = Callable[[Any, Any], Any]  # this tab's value and the other's → the one to keep

Schema = TypeVar("Schema")

_ABSENT: Any = object()


class Keepable(Protocol):
    def to_document(self) -> Document:
        """Plain JSON values. Entries of a dictionary are merged one by one, and anything else as a whole."""

    def take_up(self, document: Document) -> None:
        """Become what the document says. It may be damaged or from an earlier release: keep whatever is sound."""


def one_of(ids: Iterable[str]) -> Meta:
    """For a schema: Annotated[str, one_of(ids)]."""
    return Meta(pattern=rf"\A({'|'.join(map(re.escape, ids))})\Z")


def salvaged(value: Any, schema: type[Schema]) -> Schema:
    """Like msgspec.convert, but a damaged field, entry or element is left out, and does not cost the rest."""
    origin, inner = get_origin(schema), get_args(schema)
    if isinstance(value, str):  # JSON can hold half of a character, which could not be sent to the browser again
        value = value.encode(errors="replace").decode()
    elif isinstance(value, list) and (origin is list or inner[1:] == (...,)):
        value = [sound for each in value for sound in _if_sound(each, inner[0])]
    elif isinstance(value, dict) and origin is dict:
        keys = {key: name for key in value for name in _if_sound(key, inner[0])}
        value = {name: sound for key, name in keys.items() for sound in _if_sound(value[key], inner[1])}
    elif isinstance(value, dict) and (is_dataclass(schema) or type(schema) is type(Struct)):
        fields = get_type_hints(schema, include_extras=True)
        value = {name: sound for name in fields if name in value for sound in _if_sound(value[name], fields[name])}
    return convert(value, schema)


def _if_sound(value: Any, schema: Any) -> list[Any]:
    with suppress(ValidationError):
        return [salvaged(value, schema)]
    return []


def this_tab(ours: Any, theirs: Any) -> Any:
    return ours


def merged(base: Any, ours: Any, theirs: Any, settle: Settle = this_tab) -> Any:
    """Both sides' changes since `base`, removals included."""
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    if any(isinstance(side, dict) for side in (ours, theirs)):
        base, ours, theirs = (side if isinstance(side, dict) else {} for side in (base, ours, theirs))
        entries = {
            key: merged(base.get(key, _ABSENT), ours.get(key, _ABSENT), theirs.get(key, _ABSENT), settle)
            for key in theirs | ours
        }
        return {key: value for key, value in entries.items() if value is not _ABSENT}
    return ours if _ABSENT in (ours, theirs) else settle(ours, theirs)


def _document_in(text: str | None) -> Document | None:
    try:
        document = json.loads(text or "")
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _text_of(state: Keepable) -> str:
    return json.dumps(state.to_document(), separators=(",", ":"))


@dataclass
class Keeper:
    """Keeps one state and the browser's copy of it in step."""

    state: Keepable
    shared: bool = True  # among this browser's tabs. If not, each tab has its own, and a new tab starts from the latest
    private: bool = False  # to this tab, and gone when it closes: for other people's names, on a shared computer
    settle: Settle = this_tab
    untouched: str = ""  # the state's text before the visitor did anything. By default, as it is now
    heard: str | None = None  # what the browser last said that it holds
    page: str | None = None  # the one that shows the state
    sent: str | None = None  # by that page, when it was last drawn

    def __post_init__(self) -> None:
        self.untouched = self.untouched or _text_of(self.state)

    def hear(self, text: str, base: str | None) -> None:
        """The browser holds `text`, where this tab last saw `base`."""
        common = self.untouched if self.heard is None else base
        self.heard = text
        if (theirs := _document_in(text)) is not None:
            ours = json.loads(_text_of(self.state))
            self.state.take_up(merged(_document_in(common or self.untouched), ours, theirs, self.settle))

    @property
    def text(self) -> str | None:
        """What the browser should hold. None until it has answered, or a refresh would overwrite the visitor's work."""
        if self.heard is None:
            return None
        text = _text_of(self.state)
        # The same entries in another order are no news, or two tabs would rewrite each other's for ever.
        return self.heard if json.loads(text) == _document_in(self.heard or self.untouched) else text
