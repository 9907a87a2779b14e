"""Every symbol and term."""

from cfcore.messages import say
from cfui.features.glossary.entries import entries
from cfui.frame.page import open_page

open_page("glossary", say("What does each symbol and term mean, and what is it called in Korean?"))
entries()
