"""The glossary's entries, each with a link to a live example."""

from functools import cache

import streamlit as st

from cfcore.messages import say
from cfui import markup
from cfui.kit.address import link_to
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


def _matches(term: Term, search: str) -> bool:
    words = [term.name, term.korean, term.meaning]
    return search.strip().casefold() in " ".join([*words, *translated(words)]).casefold()


def entries() -> None:
    label, hint = translated([say("Search"), say("Search in English or Korean")])
    search = st.text_input(label, placeholder=hint, label_visibility="collapsed", width=360)
    parts = []
    for name, section in SECTIONS.items():
        found = [_entry(key, term) for key, term in section.items() if _matches(term, search)]
        parts += [markup.tag("h3", SECTION_TITLES[name]), *found] if found else []
    st.html(markup.join(*parts) or markup.notice(say("No entry has those words.")))


def _entry(key: str, term: Term) -> markup.Html:
    # A new tab leaves the visitor's lesson alone.
    link = markup.tag("a", say("See it live"), href=example_link(key), target="_blank")
    name = markup.tag("div", markup.tag("b", term.name), " · ", markup.tag("span", term.korean, lang="ko"))
    words = markup.tag("div", name, markup.tag("p", term.meaning, " ", link))
    return markup.tag("div", words, formula_html(translated(term.formula)), css="cf-entry")
