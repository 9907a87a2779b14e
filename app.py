"""The home page: Ratings."""

import streamlit as st

from cfui import controls
from cfui.page import open_page
from cfui.views import editor, importer, matrices

session = open_page(
    "Ratings",
    "Collaborative filtering predicts what you will like from what people with similar taste liked.",
)
matrix, tools = st.columns([6, 5], gap="large")
with matrix:
    matrices.ratings_grid(session, structure=True)
    if controls.shows(session, "editing"):
        editor.toolbar(session)
    importer.large_import(session)
with tools:
    if controls.shows(session, "examples"):
        controls.tabs(
            session,
            {
                "Start here": editor.introduction,
                "Generate": lambda: editor.generator(session),
                "Import": lambda: importer.importer(session),
                "Open a lesson": lambda: editor.lesson_opener(session),
            },
        )
