"""The glossary's entries, each with links to its chapter and to a live example."""

from functools import cache
from pathlib import Path

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.kit.address import link_to, page_link
from cfui.kit.browser.components import mount
from cfui.kit.terms import SECTION_TITLES, SECTIONS, TERMS, Term
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import put, tidy
from cfui.locale import translated
from cfui.methods.saving import to_token
from cfui.worked.typesetting import formula_html


@cache
def example_link(key: str) -> str:
    term, lesson = TERMS[key], default_lesson()
    for path, value in term.settings.items():
        lesson = put(lesson, path, value)
    return link_to(term.page, {"lesson": to_token(tidy(lesson))})


def entries() -> None:
    """The browser filters them as one types."""
    words = {
        "label": say("Search"),
        "hint": say("Search in English or Korean"),
        "none": say("No entry has those words."),
    }
    mount("glossary", "glossary_search", translated(words))
    st.html(f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>")
    parts = []
    for name, section in SECTIONS.items():
        parts += [markup.tag("h3", SECTION_TITLES[name]), *(_entry(key, term) for key, term in section.items())]
    st.html(markup.tag("div", *parts, css="cf-glossary"))


def _searchable(*texts: str) -> str:
    """English finds an entry in any language."""
    return " | ".join(dict.fromkeys([*texts, *translated(list(texts))]))


def _entry(key: str, term: Term) -> markup.Html:
    # A new tab leaves the visitor's lesson alone.
    live = markup.tag("a", say("See it live"), href=example_link(key), target="_blank")
    chapter = page_link(say("Read its chapter"), "learn", term.chapter)
    name = markup.tag("div", markup.tag("b", term.name), " · ", markup.tag("span", term.korean, lang="ko"))
    words = markup.tag("div", name, markup.tag("p", term.meaning, " ", markup.tag("span", chapter, " · ", live)))
    index = {
        "data-names": _searchable(term.name, term.korean, term.synonyms),
        "data-meaning": _searchable(term.meaning),
    }
    return markup.tag("div", words, formula_html(translated(term.formula)), css="cf-entry", **index)
