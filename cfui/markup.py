"""HTML in which text stays text. Anything that is not already `Html` is escaped on its way in."""

import html
import re
from collections.abc import Iterable, Sequence

from cfcore.messages import rendered
from cfui.locale import LANGUAGE, translated


class Html(str):
    """Markup that this module built."""


def join(*parts: object) -> Html:
    """A message is translated here. Its values may be markup in their turn."""
    return Html("".join(rendered(part, LANGUAGE.get(), _escaped) for part in parts))


def _escaped(part: object) -> str:
    return part if isinstance(part, Html) else html.escape(str(part))


def tag(name: str, *parts: object, css: str = "", **attributes: str) -> Html:
    written = "".join(
        f' {key}="{html.escape(translated(value))}"' for key, value in {"class": css, **attributes}.items() if value
    )
    return Html(f"<{name}{written}>{join(*parts)}</{name}>")


def table(header: Sequence[object], rows: Iterable[Sequence[object]], marks: Sequence[str] = ()) -> Html:
    """The first cell of each row is its heading. `marks` gives each row a class: "lit", "dim" or "total"."""
    body = [
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest), css=marks[n] if marks else "")
        for n, (first, *rest) in enumerate(rows)
    ]
    head = tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in header)))
    return tag("div", tag("table", head, tag("tbody", *body)), css="cf-table")


def notice(*parts: object, kind: str = "info") -> Html:
    """`kind` is "info", "good" or "problem"."""
    return tag("div", *parts, css=f"cf-notice cf-{kind}", role="alert" if kind == "problem" else "status")


def caption(*parts: object) -> Html:
    return tag("p", *parts, css="cf-caption")


def heading(*parts: object) -> Html:
    return tag("h2", *parts, css="cf-heading")


def plain_label(text: str) -> str:
    """For the label of a button or the like, which Streamlit reads as Markdown."""
    # The word joiner keeps Streamlit from seeing :emoji: and :red[…], which a backslash does not.
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", translated(text)).replace(":", ":\u2060")
