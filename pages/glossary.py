"""Every symbol and term."""

from cfui.page import open_page
from cfui.views import glossary

open_page("Glossary", "What does each symbol and term mean, and what is it called in Korean?")
glossary.entries()
