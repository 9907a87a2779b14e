"""Packed files, JSON, Markdown and web pages."""

import gzip
import io
import json
import zipfile

import pandas as pd
import pytest

from cfcore.errors import RatingsError
from cfcore.reading import MAX_BYTES, preview, read_ratings
from tests.core.test_reading import CLUB, LINES, cells, pasted
from tests.core.test_reading_workbooks import workbook

NESTED = {"Ana": {"Alien": 5, "Up": 2.5}, "Ben": {"Alien": "4", "Up": None}, "Cy": {"Alien": 1.0, "Up": 3}}
FRAME = pd.DataFrame([(*pair, rating) for pair, rating in CLUB.items()], columns=["user", "item", "rating"])
BY_ID = LINES.replace("Alien", "31").replace("Up", "47")
BOOK = workbook({"Club": [["Name", "Alien", "Up"], ["Ana", 5, 2.5], ["Ben", 4], ["Cy", 1, 3]]}).getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


SAME_CLUB = {
    "gzip": gzip.compress(LINES.encode("utf-16")),
    "gzip of JSON": gzip.compress(json.dumps(NESTED).encode()),
    "zip from a Mac": zipped({"club/": "", "club/a.csv": LINES, "__MACOSX/club/._a.csv": "\0" * 999}),
    "zip of a workbook": zipped({"club.xlsx": BOOK}),
    "zip with a header": zipped(
        {
            "ml/README.txt": "Words. " * 99,
            "ml/tags.csv": "userId,movieId,tag\n" + "Ana,31,dark\n" * 99,
            "ml/movies.csv": "movieId,genres,title\n47,Family,Up\n31,Horror,Alien\n50,Crime,Heat\n",
            "ml/ratings.csv": "userId,movieId,rating\n" + BY_ID,
        }
    ),
    "zip with colons": zipped({"ratings.dat": BY_ID.replace(",", "::"), "movies.dat": "31::Alien::X|Y\n47::Up::Z\n"}),
    "zip with bars": zipped({"u1.base": BY_ID * 2, "u.data": BY_ID, "u.item": "31|Alien|0|1\n47|Up|1|0\n"}),
    "JSON": json.dumps(NESTED, indent=2).encode("utf-8-sig"),
    "JSON in a wrapper": json.dumps({"critics": NESTED}).encode(),
    "JSON records": FRAME.to_json(orient="records").encode(),
    "JSON lines": FRAME.to_json(orient="records", lines=True).encode(),
    "JSON columns": FRAME.to_json().encode(),
    "JSON lists": json.dumps(FRAME.to_dict("list")).encode(),
    "JSON rows": FRAME.to_json(orient="values").encode(),
    "Markdown": "|Name|Alien|Up|\n|-|:-:|-:|\n|**Ana**|5|2.5|\n|Ben&nbsp;|\xa04|&nbsp;|\n|Cy|1|&#160;3|\n".encode(),
    "Markdown, long": ("user|item|rating\n---|---|---\n" + LINES.replace(",", " | ")).encode(),
}


@pytest.mark.parametrize("kind", SAME_CLUB)
def test_one_table_in_many_formats(kind):
    ratings = read_ratings(io.BytesIO(SAME_CLUB[kind]))
    assert (ratings.users, ratings.items, cells(ratings)) == (("Ana", "Ben", "Cy"), ("Alien", "Up"), CLUB)


def test_another_file_of_an_archive_can_be_chosen():
    file = io.BytesIO(zipped({"d/ratings.csv": LINES, "d/spring.csv": "user,Heat\nDee,4\n"}))
    seen = preview(file)
    assert (seen.sheets, seen.sheet) == (("d/ratings.csv", "d/spring.csv"), "d/ratings.csv")
    assert "“d/ratings.csv”, one of 2" in seen.ratings.notes[0]
    assert read_ratings(file, sheet="spring.csv").users == ("Dee",)
    assert "no file “x”" in preview(file, sheet="x").error


def test_items_with_one_title_or_none_stay_apart():
    files = {"ratings.csv": "user,item,rating\n1,31,5\n1,47,3\n1,50,1\n", "movies.csv": "id,title\n31,Emma\n47,Emma\n"}
    assert read_ratings(io.BytesIO(zipped(files))).items == ("Emma", "Emma (2)", "50")


def test_json_may_name_the_items_first_and_keeps_a_user_without_ratings():
    assert read_ratings(pasted(json.dumps(NESTED)), layout="items").users == ("Alien", "Up")
    assert read_ratings(pasted('{"Ana": {"Up": 4}, "Ben": {}}')).users == ("Ana", "Ben")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gzip.compress(bytes(1 << 20)) * 5000, "Unpacked.*50 MB"),
        (lambda: zipped({"a.csv": bytes(MAX_BYTES), "b.csv": "1"}), "Unpacked.*50 MB"),
        (lambda: gzip.compress(b"1,2,3\n" * 1_300_000, 1), "1,200,000 ratings"),
        (lambda: gzip.compress(LINES.encode())[:-9], "damaged"),
        (lambda: zipped({"a.csv": LINES}, zipfile.ZIP_BZIP2), "unusual way"),
        (lambda: zipped({"README": "Words"}), "no file of ratings"),
        (lambda: b"[" + b"[]," * 1_000_001, "2,000,000 values"),
        (lambda: b"[" * 100_000, "known shape"),
        (lambda: b'{"Ana": 5}', "known shape"),
        (lambda: b'{"Ana": {"Up": 5},\n"Ben": {"Up": 4,}}', "line 2"),
        (lambda: b'{"Sam": {"Up": 5}, "Sam": {"Up": 4}}', "“Sam” twice"),
        (lambda: b'{"Ana": {"Up": "4o", "Heat": 3}}', "“4o”.*“Ana”, “Up”"),
        (lambda: b"\n<!-- x -->\n<HTML><body>1,2,3\n4,5,6", "web page"),
        (lambda: "<!doctype html><p>Sign in".encode("utf-16"), "web page"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(RatingsError, match=message):
        read_ratings(io.BytesIO(make()))
