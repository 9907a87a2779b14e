"""A document as a file, or as text for an address, and back to a document of the latest version."""

import base64
import json
import zlib
from typing import Any

import msgspec

from cfcore.messages import say
from cfui.lesson.links import version_1, version_2
from cfui.lesson.links.version_2 import Document

FORMAT, VERSION = "cflab-lesson", 2
MAX_BYTES = 2_000_000  # of a file, or of a link once unpacked
MAX_LINK = 2_600  # characters of lesson in a link: with the address before it, that still fits a QR code

_DICTIONARIES = {1: version_1.DICTIONARY, 2: version_2.DICTIONARY}


class LessonError(ValueError):
    """A link or file cannot be opened."""


def damaged(cause: object) -> LessonError:
    return LessonError(
        say("This lesson is damaged: {cause}", cause=cause if len(str(cause)) < 300 else str(cause)[:300])
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _entries(document: Document) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(document, enc_hook=str.__str__)}


def to_file(document: Document) -> bytes:
    """JSON with one entry to a line."""
    lines = (f" {_json(name)}: {_json(value)}" for name, value in _entries(document).items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def to_token(document: Document) -> str:
    """The version, a dot, and the compressed document."""
    packer = zlib.compressobj(zdict=_DICTIONARIES[VERSION])
    packed = packer.compress(_json(_entries(document)).encode()) + packer.flush()
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def from_token(token: str) -> Document:
    prefix, _, text = token.strip().partition(".")
    is_version = prefix.isascii() and prefix.isdigit() and len(prefix) < 4
    try:
        unpacker = zlib.decompressobj(zdict=_DICTIONARIES[_known(int(prefix)) if is_version else 1])
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_BYTES + 1)
    except LessonError:
        raise
    except (ValueError, zlib.error):
        raise LessonError(say("This link is damaged: some of its characters were changed or lost.")) from None
    if not unpacker.eof and len(content) <= MAX_BYTES:
        raise LessonError(say("This link is damaged: its end is missing. Copy the whole link again."))
    return from_file(content)


def from_file(content: bytes) -> Document:
    if len(content) > MAX_BYTES:
        raise LessonError(say("This holds more than the limit for a lesson, {size} MB.", size=MAX_BYTES // 1_000_000))
    if not content.strip():
        raise LessonError(say("This file is empty."))
    try:
        entries = json.loads(content)  # unlike msgspec's, it reads the UTF-16 that some editors save
        _json(entries).encode()  # refuses half of a character
    except (ValueError, RecursionError) as error:
        raise LessonError(say("This file is damaged, or is not a CF Lab lesson: {cause}", cause=error)) from None
    if not isinstance(entries, dict) or entries.pop("format", None) != FORMAT:
        raise LessonError(say("This file is not a CF Lab lesson."))
    try:
        if _known(entries.pop("version", None)) == 1:
            entries = version_1.upgraded(msgspec.convert(entries, version_1.Document))
        return msgspec.convert(entries, Document)
    except msgspec.ValidationError as error:
        raise damaged(error) from None


def _known(version: Any) -> Any:
    if version not in list(_DICTIONARIES):
        raise LessonError(
            say(
                "This lesson has format version {version}, but this CF Lab reads versions up to {latest}.",
                version=str(version)[:20],
                latest=VERSION,
            )
        )
    return version
