"""Messages are made in English, and put into the visitor's language here, at the moment that they are drawn."""

from contextvars import ContextVar
from gettext import NullTranslations
from typing import Any

from cfcore.messages import ENGLISH, Message, rendered

LANGUAGE: ContextVar[NullTranslations] = ContextVar("language", default=ENGLISH)


def translated(text: Any) -> Any:
    """A message as plain text. In lists and dictionaries, each message is translated, and all else is left as it is."""
    if isinstance(text, Message):
        return rendered(text, LANGUAGE.get())
    if isinstance(text, dict):
        return {key: translated(value) for key, value in text.items()}
    return [translated(each) for each in text] if isinstance(text, list | tuple) else text
