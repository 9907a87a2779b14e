"""The glossary's entries, each with a link to a live example."""

from functools import cache

import streamlit as st

from cfui import markup
from cfui.kit.address import link_to
from cfui.kit.terms import SECTIONS, TERMS, Term
from cfui.lesson.examples import default_lesson
from cfui.lesson.lesson import put, tidy
from cfui.methods.saving import to_token
from cfui.worked.typesetting import formula_html


@cache
def example_link(key: str) -> str:
    term, lesson = TERMS[key], default_lesson()
    for path, value in term.settings.items():
        lesson = put(lesson, path, value)
    return link_to(term.page, {"lesson": to_token(tidy(lesson))})


def _matches(term: Term, search: str) -> bool:
    return search.strip().casefold() in f"{term.name} {term.korean} {term.meaning}".casefold()


def entries() -> None:
    search = st.text_input("Search", placeholder="Search in English or Korean", label_visibility="collapsed", width=360)
    parts = []
    for title, section in SECTIONS.items():
        found = [_entry(key, term) for key, term in section.items() if _matches(term, search)]
        parts += [markup.tag("h3", title), *found] if found else []
    st.html(markup.join(*parts) or markup.notice("No entry has those words."))


def _entry(key: str, term: Term) -> markup.Html:
    link = markup.tag("a", "See it live", href=example_link(key), target="_blank")  # leaves the visitor's lesson alone
    name = markup.tag("div", markup.tag("b", term.name), " · ", markup.tag("span", term.korean, lang="ko"))
    words = markup.tag("div", name, markup.tag("p", term.meaning, " ", link))
    return markup.tag("div", words, formula_html(term.formula), css="cf-entry")
