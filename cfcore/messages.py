"""Text for people: whole sentences with named values, so that they can be translated.

A message is a `str` in English. It also remembers its template and values, and is put into a visitor's language only
when it is drawn. So it may be raised, returned and cached freely. An f-string or `+` would leave only the English.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from gettext import NullTranslations
from numbers import Number
from typing import Any

ENGLISH = NullTranslations()


class Message(str):
    template: str
    plural: str | None  # the template for any `count` but 1
    values: Mapping[str, Any]

    def __new__(cls, template: str, plural: str | None, values: Mapping[str, Any]) -> Message:
        english = template if plural is None else ENGLISH.ngettext(template, plural, values["count"])
        message = super().__new__(cls, english.format_map(values))
        message.template, message.plural, message.values = template, plural, values
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, self.plural, self.values

    def __str__(self) -> str:
        return self  # so that str(error) is still a message

    def template_in(self, language: NullTranslations) -> str:
        if self.plural is None:
            return language.gettext(self.template)
        return language.ngettext(self.template, self.plural, self.values["count"])


class _Joined(Message):
    def template_in(self, language: NullTranslations) -> str:
        return self.template  # it has no words of its own


def say(template: str, /, **values: Any) -> Message:
    """say("{user} rated it {rating}.", user=..., rating=...). Babel finds the template, so it must be a literal."""
    return Message(template, None, values)


def say_count(one: str, many: str, /, count: int, **values: Any) -> Message:
    """say_count("{count} rating", "{count:,} ratings", 12)."""
    return Message(one, many, {"count": int(count), **values})


def joined(parts: Iterable[str], separator: str = " ") -> Message:
    """Whole sentences, or the entries of a list, one after the other. Empty ones are left out."""
    values = {f"part{n}": part for n, part in enumerate(parts) if part}
    return _Joined(separator.join(f"{{{name}}}" for name in values), None, values)


def listing(names: Sequence[str], most: int = 6) -> Message:
    """ "Ana, Ben and Dev", or "Ana, Ben and 12 more"."""
    if len(names) > most:
        return say("{names} and {count:,} more", names=joined(names[: most - 1], ", "), count=len(names) - most + 1)
    return say("{names} and {last}", names=joined(names[:-1], ", "), last=names[-1]) if names[1:] else joined(names)


def rendered(text: object, language: NullTranslations, quote: Callable[[object], str] = str) -> str:
    """A message in a language. `quote` makes the template and each value safe for where they are going."""
    if not isinstance(text, Message):
        return quote(text)
    values = {
        name: value if isinstance(value, Number) else rendered(value, language, quote)
        for name, value in text.values.items()
    }
    return str.__str__(quote(text.template_in(language)).format_map(values))
