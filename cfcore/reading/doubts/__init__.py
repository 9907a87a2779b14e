"""A matrix's reading is checked before it is trusted. What is surely working is left out, and a doubt is a question."""

from cfcore.reading.doubts.blocks import ask_about_second_table, leave_out_working
from cfcore.reading.doubts.columns import ask_about_columns
from cfcore.reading.doubts.reading import Reading
from cfcore.reading.doubts.rows import ask_about_names, ask_about_rows

__all__ = [
    "Reading",
    "ask_about_columns",
    "ask_about_names",
    "ask_about_rows",
    "ask_about_second_table",
    "leave_out_working",
]
