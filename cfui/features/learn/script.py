"""A chapter's text: Markdown with {{ facts }}, $formulas$, and fenced blocks for what the reader can touch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from cfui.features.learn.chapter import Chapter
from cfui.locale import LANGUAGE, translated
from cfui.markup import Html
from cfui.numbers import fixed, short
from cfui.worked.steps import SYMBOLS
from cfui.worked.typesetting import formula_html

TEXTS = Path(__file__).parent / "text" / "en"

_FENCE = re.compile(r"^```(\w+) *([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_OPTION = re.compile(r"^- \[([ x])\] ", re.MULTILINE)
_COLORED = dict(zip((r"\mu", r"\beta_u", r"\beta_i", r"\text{what}"), SYMBOLS.values(), strict=True))
_SYMBOL = re.compile("|".join(map(re.escape, _COLORED)))


@dataclass(frozen=True)
class Option:
    label: Html
    reply: Html
    is_right: bool


@dataclass(frozen=True)
class Block:
    kind: str  # "prose", or a fence's first word: "figure", "question" or "exercise"
    name: str  # the rest of the fence's first line
    html: Html
    options: tuple[Option, ...] = ()


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    colored = _SYMBOL.sub(lambda symbol: f"{{{_COLORED[symbol[0]]}}}", latex)
    return formula_html(colored, inline=not options["display_mode"])


def _written(fact: Any) -> Any:
    if isinstance(fact, float):
        return fixed(fact)
    return f"{fact:,}" if isinstance(fact, int) else translated(fact)


_MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin, renderer=_formula)  # this preset leaves HTML as text
_FILLER = Environment(undefined=StrictUndefined, finalize=_written)
_FILLER.filters |= {"fixed": fixed, "short": short}


def _source(chapter: Chapter) -> str:
    return (TEXTS / f"{chapter.id}.md").read_text(encoding="utf-8-sig")


def heading_of(chapter: Chapter) -> tuple[str, str]:
    """The text's title, and the question on the line after it."""
    title, question, _ = _source(chapter).split("\n\n", 2)
    return title.removeprefix("# "), " ".join(question.split())


def blocks_of(chapter: Chapter) -> list[Block]:
    return _blocks(chapter, _source(chapter).split("\n\n", 2)[2], LANGUAGE.get())


@lru_cache(64)
def _blocks(chapter: Chapter, text: str, language: object) -> list[Block]:
    parts = _FENCE.split(_FILLER.from_string(text).render(chapter.facts))
    blocks = [Block("prose", "", Html(_MARKDOWN.render(parts[0])))]
    for kind, name, content, after in zip(*(parts[n::4] for n in range(1, 5)), strict=True):
        lead, *rest = _OPTION.split(content)
        options = tuple(_option(text, mark == "x") for mark, text in zip(rest[::2], rest[1::2], strict=True))
        blocks.append(Block(kind, name.strip(), Html(_MARKDOWN.render(lead)), options))
        blocks.append(Block("prose", "", Html(_MARKDOWN.render(after))))
    return blocks


def _option(text: str, is_right: bool) -> Option:
    """Its first line is the label, and the rest is the reply."""
    label, _, reply = text.partition("\n")
    return Option(Html(_MARKDOWN.renderInline(label)), Html(_MARKDOWN.renderInline(" ".join(reply.split()))), is_right)
