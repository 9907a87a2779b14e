"""Messages are made in English, and put into the visitor's language here, at the moment that they are drawn."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from gettext import NullTranslations
from typing import Any, TypeVar

from cfcore.messages import ENGLISH, Message, rendered

Result = TypeVar("Result")

LANGUAGE: ContextVar[NullTranslations] = ContextVar("language", default=ENGLISH)


def translated(text: Any) -> Any:
    """A message as plain text. In lists and dictionaries, each message is translated, and all else is left as it is."""
    if isinstance(text, Message):
        return rendered(text, LANGUAGE.get())
    if isinstance(text, dict):
        return {key: translated(value) for key, value in text.items()}
    return [translated(each) for each in text] if isinstance(text, list | tuple) else text


def in_this_language(act: Callable[[], Result]) -> Callable[[], Result]:
    """Streamlit calls a download or a fragment later, on a thread where the page has chosen no language."""
    language = LANGUAGE.get()

    @wraps(act)
    def later() -> Result:
        before = LANGUAGE.set(language)
        try:
            return act()
        finally:
            LANGUAGE.reset(before)

    return later
