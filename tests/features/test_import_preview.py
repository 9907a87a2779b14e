"""The sheet in the importer's preview, and what is typed to correct it."""

import re

import pytest

from cfui.features.ratings.draft import Corrections
from cfui.features.ratings.typed import rows_in, rows_text
from tests.features.test_importing import with_file
from tests.lessons import text_of

CLEAN = b"user,Up,Alien\nAna,1,4\nBen,3,5\nZoe,2,"


def sheet_of(app):
    return next(each.proto.body for each in app.get("html") if 'class="cf-table cf-sheet"' in each.proto.body)


def box(app, label):
    return next(each for each in app.text_input if each.label == label)


def folded(app):
    return [each.label for each in app.expander[0].text_input]


@pytest.mark.parametrize("typed", ["2, 4-6", "2 4 5 6", "6–4;2", "2,4 ~ 6,5", "２，4:6"])
def test_rows_are_typed_as_people_list_them(typed):
    assert rows_in(typed, 6) == [2, 4, 5, 6]
    assert rows_text(rows_in(typed, 6)) == "2, 4-6"


@pytest.mark.parametrize(
    "label, typed, cause",
    [
        ("Rows to drop", "Ben", "by their numbers"),
        ("Rows to drop", "2-999999999", "no row 999999999"),
        ("Rows to keep", "0", "no row 0"),
        ("Scale", "stars", "two numbers"),
        ("Range", "B3", "not a range"),
    ],
)
def test_a_mistyped_correction_stays_beside_its_error_and_holds_the_import_back(label, typed, cause):
    app = with_file(CLEAN)
    assert label in folded(app)
    box(app, label).set_value(typed).run()
    assert cause in text_of(app) and box(app, label).value == typed and label not in folded(app)
    assert "Use these ratings" not in [button.label for button in app.button]
    assert "Understood: 5 ratings" in text_of(box(app, label).set_value("").run())


def test_clearing_the_corrections_reads_the_file_as_at_first():
    app = with_file(CLEAN)
    text = text_of(box(app, "Rows to drop").set_value("2").run())
    assert "Understood: 3 ratings" in text and "Corrected: Rows to drop" in text
    assert "Understood: 5 ratings" in text_of(app.button("clear_corrections").click().run())
    assert box(app, "Rows to drop").value == ""


def test_rows_of_one_sheet_are_not_dropped_from_another():
    corrections = Corrections({"drop_rows": [3], "cells": "B:D", "missing": [0]})
    corrections.change("sheet", "Other")
    assert corrections.options == {"missing": [0], "sheet": "Other"}


def test_a_long_sheet_shows_its_last_rows_and_where_rows_are_skipped():
    app = with_file("\n".join(["user,Up,Alien", *(f"u{n},{n % 5 + 1},3" for n in range(2, 91))]).encode())
    numbers = re.findall(r"<tr[^>]*><th[^>]*>([^<]+)</th>", sheet_of(app))
    assert numbers[:3] == ["1", "2", "3"] and numbers[-4:] == ["⋮", "88", "89", "90"]
    assert ">u90<" in sheet_of(app)


def test_cells_stay_text_in_the_sheet_and_in_labels():
    app = with_file(b'user,<b>Up</b>,Alien\n"<i x=""y"">Ana Maria</i>",1,**so** :red[so]\nBen,3,5\nZoe,2,4')
    assert "<b>" not in sheet_of(app) and "<i " not in sheet_of(app) and 'x="y"' not in sheet_of(app)
    assert "&lt;b&gt;Up" in sheet_of(app)
    assert "Value of “\\*\\*so\\*\\* \\:\u2060red\\[so\\]”" in [each.label for each in app.text_input]


@pytest.mark.parametrize(
    "label, option, understood, column",
    [
        ("User column", "None: one person", "3 ratings by 1 user of 3 items", "user"),
        ("Rating column", "None: clicks", "3 ratings by 2 users of 3 items", "rating"),
    ],
)
def test_a_list_may_do_without_its_users_or_its_ratings(label, option, understood, column):
    def pick(text):
        return text_of(next(each for each in app.selectbox if each.label == label).select(text).run())

    app = with_file(b"user,item,rating\nAna,Up,4\nAna,Big,2\nBen,Heat,5")
    assert understood in (text := pick(option))
    assert ("on a scale of 1 to 5" in text) == (column == "user")
    assert "3 ratings by 2 users of 3 items, on a scale of 1 to 5" in pick(column)
