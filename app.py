"""The home page: Ratings."""

import streamlit as st

from cfcore.messages import say
from cfui.features.learn.views import asked_cell, invitation
from cfui.features.ratings import editor, importer
from cfui.frame.page import open_page
from cfui.kit import controls
from cfui.lab import matrices

session = open_page(
    "ratings", say("Collaborative filtering predicts what you will like from what people with similar taste liked.")
)
is_asked = not session.lesson.projector.on and invitation(session)
matrix, tools = st.columns([6, 5], gap="large")
with matrix:
    matrices.ratings_grid(session, asked_cell() if is_asked else None, structure=True)
    if controls.shows(session, "editing"):
        editor.toolbar(session)
    importer.large_import(session)
with tools:
    if controls.shows(session, "examples"):
        controls.tabs(
            session,
            {
                "start": (say("Start here"), editor.introduction),
                "generate": (say("Generate"), lambda: editor.generator(session)),
                "import": (say("Import"), lambda: importer.importer(session)),
                "open": (say("Open a lesson"), lambda: editor.lesson_opener(session)),
            },
        )
