"""The glossary's entries, each with a link to a live example."""

from functools import cache

import streamlit as st

from cfui import markup
from cfui.glossary import SECTIONS, TERMS, Term
from cfui.state.examples import default_lesson
from cfui.state.lesson import put, tidy
from cfui.state.saving import to_token


@cache
def example_link(key: str) -> str:
    """Relative, so that it works wherever the app is served."""
    term, lesson = TERMS[key], default_lesson()
    for path, value in term.settings.items():
        lesson = put(lesson, path, value)
    return f"./{'' if term.page == 'Ratings' else term.page.lower()}?lesson={to_token(tidy(lesson))}"


def _matches(term: Term, search: str) -> bool:
    return search.strip().casefold() in f"{term.name} {term.korean} {term.meaning}".casefold()


def entries() -> None:
    search = st.text_input("Search", placeholder="Search in English or Korean", label_visibility="collapsed", width=360)
    if not any(_matches(term, search) for term in TERMS.values()):
        st.html(markup.notice("No entry has those words."))
    for title, section in SECTIONS.items():
        found = {key: term for key, term in section.items() if _matches(term, search)}
        if found:
            st.subheader(title, anchor=False, divider="gray")
        for key, term in found.items():
            # A new tab, so that the visitor's own lesson stays as it is.
            link = markup.tag("a", "See it live", href=example_link(key), target="_blank")
            name = markup.join(markup.tag("b", term.name), " · ", markup.tag("span", term.korean, lang="ko"))
            words, formula = st.columns([3, 2], vertical_alignment="center", gap="medium")
            words.html(markup.join(markup.tag("div", name), markup.tag("p", term.meaning, " ", link)))
            formula.latex(term.formula)
