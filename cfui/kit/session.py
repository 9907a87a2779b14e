"""All that the server holds for one visitor: the lesson's history, the page's widgets, and the line to the browser."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

from cfui.kit.keeping import Keeper
from cfui.lesson.history import History
from cfui.lesson.lesson import Lesson

Event = dict[str, Any]


@dataclass
class Widgets:
    actions: list[Callable[[], None]] = field(default_factory=list)  # buttons that were pressed
    buttons: dict[str, Callable[[], None]] = field(default_factory=dict)  # the enabled ones, for the keyboard
    bindings: dict[str, tuple[Any, Callable[[Any], None]]] = field(default_factory=dict)  # widget → shown, write
    keys: dict[str, str] = field(default_factory=dict)


@dataclass
class Transport:
    id: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    acknowledged: int = 0  # the number of the last browser event that was received
    waiting: list[Event] = field(default_factory=list)  # received, but not applied yet
    threads: list[Thread] = field(default_factory=list)  # that run this visitor's page, oldest first

    keepers: dict[str, Keeper] = field(default_factory=dict)
    stored: dict[str, list[tuple[str, str | None]]] = field(default_factory=dict)  # the browser's answers: text, base
    heard: dict[str, int] = field(default_factory=dict)  # the event that brought each name's latest answer
    storage_key: str = ""  # under which the browser keeps a lesson that is too large for a link
    restoring: bool = False
    published: tuple[Lesson, str] | None = None  # the lesson in the address bar, and its token


@dataclass
class Session(History):
    page: str = ""
    next_page: str | None = None
    chapter: str = ""  # of the course
    values: list[Event] = field(default_factory=list)  # what was done to the course's figures, until it is taken up
    imported: dict[str, str] = field(default_factory=dict)  # page → the kind of data to show when it is next opened
    widgets: Widgets = field(default_factory=Widgets)
    transport: Transport = field(default_factory=Transport)
