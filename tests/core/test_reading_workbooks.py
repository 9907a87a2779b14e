"""Workbooks, and the limits on every kind of file."""

import datetime
import io
import zipfile

import pytest
import xlsxwriter

from cfcore.errors import RatingsError
from cfcore.reading import MAX_BYTES, MAX_RATINGS, preview, read_ratings
from tests.samples import ROOT

INPUTS = ROOT / "tests/inputs"
CLUB = [["Name", "Alien", "Up"], ["Ana", 5, 2.5], ["Ben", 4, 1]]


def workbook(sheets, stray=None, hidden=()):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "m/d/yy h:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if stray:
                sheet.write(stray, 1)
            if name in hidden:
                sheet.hide()
            else:
                sheet.activate()
    return file


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr(name, content)
    return file


@pytest.mark.parametrize("name", ["old_workbook.xls", "open_document.ods"])
def test_workbooks_are_known_by_their_content(name):
    ratings = read_ratings(io.BytesIO((INPUTS / name).read_bytes()))
    assert (ratings.users, ratings.items) == (("Ana", "007", "NA"), ("Alien", "1648"))
    assert ratings.values.tolist() == [5, 2.5, 4, 1, 3]


def test_the_first_visible_sheet_with_ratings_is_read_unless_another_is_chosen():
    other = [["Name", "Heat"], ["Cy", 3]]
    file = workbook({"Read me": [["Top score", 5]], "Old": CLUB, "Club": CLUB, "Other": other}, hidden=["Old"])
    seen = preview(file)
    assert (seen.sheets, seen.sheet, seen.encoding) == (("Read me", "Old", "Club", "Other"), "Club", None)
    assert "“Club”" in seen.ratings.notes[0]
    assert read_ratings(file, sheet="Other").users == read_ratings(file, sheet=3).users == ("Cy",)
    assert "no sheet “Nope”" in preview(file, sheet="Nope").error


def test_a_rating_that_became_a_date_is_an_error():
    file = workbook({"Club": [*CLUB, ["Cy", 3, datetime.date(2026, 5, 2)]]})
    with pytest.raises(RatingsError, match=r"2026-05-02.*row 4.*“Up”"):
        read_ratings(file)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook({"Club": CLUB}, stray="XFD1048576"), "2,000,000 cells"),
        (lambda: workbook({"Club": CLUB}, stray="CA1000000"), "2,000,000 cells"),
        (lambda: INPUTS / "far_cell.xls", "2,000,000 cells"),
        (lambda: INPUTS / "repeated_rows.ods", "2,000,000 cells"),
        (lambda: archive("content.xml", bytes(MAX_BYTES + 1)), "Unpacked.*50 MB"),
        (lambda: io.BytesIO(bytes(MAX_BYTES + 1)), "50 MB"),
        (lambda: io.BytesIO(b"1,2,3\n" * 2 * MAX_RATINGS), "1,200,000 ratings"),
        (lambda: io.BytesIO((b"1," * 1200 + b"2\n") * 1000), "1,200,000 ratings"),
        (lambda: io.BytesIO(b"a,1\n" * 5000 + b"," * 5000), "10,000,000 cells"),
        (lambda: io.BytesIO(b"1 " * 2_000_000), "line that is longer"),
        (lambda: archive("ratings.zip", archive("ratings.csv", "a,b,1").getvalue()), "zip archive"),
        (lambda: io.BytesIO(workbook({"Club": CLUB}).getvalue()[:2000]), "damaged"),
        (lambda: workbook({"Club": []}), "empty"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(RatingsError, match=message):
        read_ratings(make())
