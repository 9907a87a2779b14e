"""Files as people save them. Every expected value is written out here or in inputs/expected.json."""

import io
import json

import pandas as pd
import pytest

from cfcore.errors import RatingsError
from cfcore.reading import preview, read_ratings
from tests.samples import ROOT

INPUTS = ROOT / "tests/inputs"
CASES = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
CLUB = {("Ana", "Alien"): 5, ("Ana", "Up"): 2.5, ("Ben", "Alien"): 4, ("Cy", "Alien"): 1, ("Cy", "Up"): 3}


def pasted(text, encoding="utf-8"):
    return io.BytesIO(text.encode(encoding))


def cells(ratings):
    return {(user, item): rating for user, item, rating in ratings.to_frame().itertuples(index=False)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_sample_files(case):
    path, options = INPUTS / case["file"], case.get("arguments", {})
    if "error_mentions" in case:
        with pytest.raises(RatingsError) as error:
            read_ratings(path, **options)
        assert all(word in str(error.value) for word in case["error_mentions"])
        return
    ratings = read_ratings(path, **options)
    assert (list(ratings.users), list(ratings.items), len(ratings)) == (case["users"], case["items"], case["count"])
    assert ratings.mean == pytest.approx(case["mean"])
    assert all(word in " ".join(ratings.notes) for word in case.get("notes_mention", []))


LINES = "Ana,Alien,5\nAna,Up,2.5\nBen,Alien,4\nCy,Alien,1\nCy,Up,3\n"
ROWS = "Ana,5,2.5\nBen,4,\nCy,1,3\n"
SAME_CLUB = {
    "unknown corner": "Wer?,Alien,Up\n" + ROWS,
    "no corner": "Alien,Up\n" + ROWS,
    "both axes in the corner": "Movie \\ User,Ana,Ben,Cy\nAlien,5,4,1\nUp,2.5,,3\n",
    "title with commas": "Film club, spring, 2026, room 4\nName,Alien,Up\n" + ROWS,
    "title and blank corner": "Film club\n\n,Alien,Up\n" + ROWS,
    "details above": "Title:,Film club\nTop score:,5\n# Exported today\n,Alien,Up\n" + ROWS,
    "two header rows": "Student,Films,\nName,Alien,Up\n" + ROWS,
    "sep line": "sep=;\nName;Alien;Up\nAna;5;2,5\nBen;4;\nCy;1;3\n",
    "old Mac line ends": "Name,Alien,Up\rAna,5,2.5\rBen,4,\rCy,1,3",
    "double spacing": "Name,Alien,Up\r\r\nAna,5,2.5\r\r\nBen,4,\r\r\nCy,1,3\r\r\n",
    "short row": "Name,Alien,Up\nAna,5,2.5\nBen,4\nCy,1,3\n",
    "trailing separators": "Name,Alien,Up\nAna,5,2.5,\nBen,4,,\nCy,1,3,\n",
    "stray spaces": 'Name , Alien, "Up" \n Ana\u00a0, 5 ,"2,5"\nBen,4, \nCy,1,3\n',
    "names last": "Alien,Up,Name\n5,2.5,Ana\n4,,Ben\n1,3,Cy\n",
    "spacer column": "Name,,Alien,Up\nAna,,5,2.5\nBen,,4,\nCy,,1,3\n",
    "scratch beside": "Name,Alien,Up,,Best,\nAna,5,2.5,,Alien,3.3\nBen,4,,,,\nCy,1,3,,,\n",
    "scratch below": "Name,Alien,Up\n" + ROWS + "\nBest film,Alien,\n,,17\nChecked by Dee\n",
    "summaries": "Name,Alien,Up,Avg. rating,Max\nAna,5,2.5,3.75,5\nBen,4,,4,4\nCy,1,3,2,3\n"
    "Min,1,2.5,,\nMax,5,3,,\nTotal,10,5.5,,\n",
    "unlabeled means": "Name,Alien,Up,\nAna,5,2.5,3.75\nBen,4,,4\nCy,1,3,2\n,3.33,2.75,\n",
    "R write.csv": '"","Alien","Up"\n"Ana",5,2.5\n"Ben",4,NA\n"Cy",1,3\n',
    "R write.csv2": '"";"Alien";"Up"\n"Ana";5;2,5\n"Ben";4;NA\n"Cy";1;3\n',
    "R write.table": '"Alien" "Up"\n"Ana" 5 2.5\n"Ben" 4 NA\n"Cy" 1 3\n',
    "R write.table, long": '"user" "item" "rating"\n"1" "Ana" "Alien" 5\n"2" "Ana" "Up" 2.5\n"3" "Ben" "Alien" 4\n'
    '"4" "Cy" "Alien" 1\n"5" "Cy" "Up" 3\n',
    "pandas index": ",name,Alien,Up\n0,Ana,5.0,2.5\n1,Ben,4.0,\n2,Cy,1.0,3.0\n",
    "pandas pivot": ",rating,rating\nitem,Alien,Up\nuser,,\n" + ROWS,
    "aligned": "      Alien   Up\nAna       5  2,5\nBen       4    -\nCy        1    3\n",
    "pasted range": "\tAlien\tUp\r\nAna\t5\t2,5\r\nBen\t4\t\r\nCy\t1\t3\r\n",
    "films with details": "movieId,title,year,genres,Ana,Ben,Cy\n1,Alien,1979,Horror,5,4,1\n2,Up,2009,Family,2.5,,3\n",
    "Google Forms": "Timestamp,Email Address,What is your name?,Rate [Alien],Rate [Up],Films a month?,Anything else?\n"
    "1/2/2026 9:00:00,a@x.org,Ana,5 - Great,2.5,7,\n1/2/2026 9:01:00,b@x.org,Ben,4 stars,Haven't seen it,2,10/10\n"
    '1/2/2026 9:02:00,c@x.org,Cy,1 (awful),3,1,"two\nlines"\n',
    "Microsoft Forms": "ID,Start time,Completion time,Email,Name,Your name,Alien,Up\n"
    "1,1/2/26 9:00,1/2/26 9:01,anonymous,,Ana,5,2.5\n2,1/2/26 9:00,1/2/26 9:01,anonymous,,Ben,4,0 - Not seen\n"
    "3,1/2/26 9:00,1/2/26 9:01,anonymous,,Cy,1,3\n",
    "form in another language": "Tidsstämpel,Vad heter du?,Betyg [Alien],Betyg [Up]\n2026-01-02 09.00.00,Ana,5,2.5\n"
    "2026-01-02 09.01.00,Ben,4,\n2026-01-02 09.02.00,Cy,1,3\n",
    "total under the timestamps": "Timestamp,Name,Alien,Up\n9:00,Ana,5,2.5\n9:01,Ben,4,\n9:02,Cy,1,3\nTotal,,10,5.5\n",
    "units": "Name,Alien,Up\n,stars,stars\n" + ROWS,
    "free text and seconds": "Name,Alien,Up,Why?,Sent\nAna,5,2.5,fun,1767225600\nBen,4,,2,1767225601\n"
    "Cy,1,3,long,1767225602\n",
    "numbers beside": "Name,Alien,Up,,Scale\nAna,5,2.5,,1\nBen,4,,,5\nCy,1,3,,\n",
    "Markdown": "| Name | Alien | Up |\n|---|---|---|\n| Ana | 5 | 2.5 |\n| Ben | 4 | |\n| Cy | 1 | 3 |\n",
    "long, French": "Nom;Film;Note\n" + LINES.replace(",", ";").replace(".", ","),
    "long, space after commas": "user, item, rating, timestamp\n" + LINES.replace("\n", ",9\n").replace(",", ", "),
    "long, no header": LINES,
    "long, unusual header": "wie,wat,cijfer\n" + LINES,
    "long, usual names": "User ID,Movie_Title,Rating (1-5)\n" + LINES + "Ben,Up,NA\nAverage,,3.1\n",
    "long, spaces": LINES.replace(",", " "),
    "long, title": "Film club\n\n" + LINES,
    "long, pandas index": pd.read_csv(io.StringIO("u,i,r\n" + LINES)).to_csv(),
}


@pytest.mark.parametrize("kind", SAME_CLUB)
def test_one_table_saved_in_many_ways(kind):
    ratings = read_ratings(pasted(SAME_CLUB[kind]))
    assert (ratings.users, ratings.items, cells(ratings)) == (("Ana", "Ben", "Cy"), ("Alien", "Up"), CLUB)


@pytest.mark.parametrize(
    ("text", "users", "items", "count"),
    [
        ("userId,1,2,3\n7,5,,3\n9,4,2,\n", "7|9", "1|2|3", 4),
        (",0,1,2\n0,5,,3\n1,4,2,\n", "0|1", "0|1|2", 4),
        ("0,1,2\n5,,3\n4,2,\n", "User 1|User 2", "0|1|2", 4),
        (",3,1\nAna,5,\nBen,4,2\n", "Ana|Ben", "3|1", 3),
        ("Elev,1917,300\nAna,5,\nBen,4,2\n", "Ana|Ben", "1917|300", 3),
        (",Alien,9,Up\nAna,5,,1\nBen,4,2,1\n", "Ana|Ben", "Alien|9|Up", 5),
        (",Alien\nAna,5\nBen,4\n", "Ana|Ben", "Alien", 2),
        (",3,4\n5,2,1\n4,,2\n", "User 1|User 2|User 3", "Item 1|Item 2|Item 3", 7),
        ("5,3,1\n4,2,1\n1,1,5\n", "User 1|User 2|User 3", "Item 1|Item 2|Item 3", 9),
        ("5\t\t3\n4\t\t\n", "User 1|User 2", "Item 1|Item 2|Item 3", 3),
        ("5 2,5 1\n4 3,5 1\n", "User 1|User 2", "Item 1|Item 2|Item 3", 6),
        ("1,5;2,5\n3,5;4,5\n", "User 1|User 2", "Item 1|Item 2", 4),
        ("Ana,5,3\nBen,4,2\n", "Ana|Ben", "Item 1|Item 2", 4),
        ("Alien,Up,Heat\n5,3,1\n4,,2\n", "User 1|User 2", "Alien|Up|Heat", 5),
        ("Matrikel,Alien,Up\n20261,5,\n20262,4,2\n", "20261|20262", "Alien|Up", 3),
        ("1,1,5\n1,2,3\n2,1,4\n3,2,2\n", "1|2|3", "1|2", 4),
        ("1,10,5\n2,20,3\n1,20,4\n", "1|2", "10|20", 3),
        ("V1,V2,V3\n1,1,5\n1,2,3\n2,1,4\n2,3,1\n", "1|2", "1|2|3", 4),
        ("User 1  5 3 1\nUser 2  4 2 1\n", "User 1|User 2", "Item 1|Item 2|Item 3", 6),
        ("Zoë,a,5\nZoe\u0308,b,3\n", "Zoë", "a|b", 2),
        ("Name,Book,Song\nSam,5,3\nBen,1,2\n", "Sam|Ben", "Book|Song", 4),
        ("1,034545104X,5\n2,0155061224,3\n", "1|2", "034545104X|0155061224", 2),
        ("user_id:token\titem_id:token\trating:float\n196\t242\t3\n", "196", "242", 1),
        ("Name,Rate [1-5] it [Alien [1979]],Rate [1-5] it [Up]\nAna,5,3\n", "Ana", "Alien [1979]|Up", 2),
        ("Title,Ana,Ben\nTimestamp,9:00,9:05\nTime,4,2\n", "Ana|Ben", "Time", 2),
        ("Name,Alien,,Up\nAna,5,,3\nBen,4,,2\n", "Ana|Ben", "Alien|Up", 4),
        ("1,31,2.5\n7,1029,3\n", "1|7", "31|1029", 2),
        ("1::0120735::9::1363245118\n", "1", "0120735", 1),
        (
            "Name       The Matrix  Up\nAna Lopez  5           3\nBen        4           ?\n",
            "Ana Lopez|Ben",
            "The Matrix|Up",
            3,
        ),
        ("Name,Mean Girls,Total Recall\nMin,1,1\nMax,5,5\n", "Min|Max", "Mean Girls|Total Recall", 4),
        ("Name,Alien [1979],'71\nAna,5,1\n", "Ana", "Alien [1979]|'71", 2),
        ("Last name,First name,Q [A],Q [B]\nLopez,Ana,5,1\nKim,Ben,,\n", "Ana Lopez|Ben Kim", "A|B", 2),
        ("Timestamp,Q [A],Q [B]\n1/2/26 9:00,5,1\n1/2/26 9:05,,\n", "User 1|User 2", "A|B", 2),
        ('Name,"The\nMatrix",Up\nAna,5,\nBen,4,\n', "Ana|Ben", "The Matrix|Up", 2),
    ],
)
def test_names(text, users, items, count):
    ratings = read_ratings(pasted(text))
    assert ("|".join(ratings.users), "|".join(ratings.items), len(ratings)) == (users, items, count)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ("Inès", "Muñoz")),
        ("utf-8-sig", ("Zoë", "민준")),
        ("utf-16", ("Zoë", "민준")),
        ("cp949", ("민준", "서연")),
        ("cp932", ("さくら", "田中")),
        ("gb18030", ("王小明", "张伟")),
        ("cp1251", ("Мария", "Дмитрий")),
    ],
)
def test_encodings(encoding, names):
    assert read_ratings(pasted("user,Alien\n{},5\n{},4\n".format(*names), encoding)).users == names


@pytest.mark.parametrize(
    ("row", "options", "values"),
    [
        ("5,-1,3", {}, [5, 3]),
        ("2,−1,-2", {}, [2, -1, -2]),
        ("1,-1,1", {"scale": (-1, 1)}, [1, -1, 1]),
        ("1,-1,0", {"missing": 0}, [1, -1]),
        ("2,-1,-2", {"missing": -1}, [2, -2]),
        ("0,,3", {}, [0, 3]),
        ("5,x,3", {"missing": "x"}, [5, 3]),
        ("5,99,3", {"missing": "99"}, [5, 3]),
        ("20,55,100", {}, [20, 55, 100]),
    ],
)
def test_missing_markers(row, options, values):
    ratings = read_ratings(pasted(f"user,a,b,c\nAna,{row}\n"), **options)
    assert (ratings.values.tolist(), ratings.items) == (values, ("a", "b", "c"))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no ratings"),
        ("Dear all,\nplease rate the films.\n", {}, "no ratings"),
        ("user,a,b\nAna,good,bad\n", {}, "no ratings"),
        ("user,a,b\nAna,5,4o\nBen,3,\n", {}, "“4o” in row 2 .“Ana”., column “b”"),
        ("user,a,b\nAna,5,1\n\nBen,4o,\n", {}, "“4o” in row 4"),
        ("5,4o,3\n1,2,3\n", {}, "“4o” in row 1"),
        ("user,item,rating\nAna,Up,5\nBen,Up,fine\n", {}, "“fine” in row 3.*column “rating”"),
        ("user,item,rating\nAna,Up,5\n,Heat,3\n", {}, "Row 3.*“user” is blank"),
        ("movieId,rating\nUp,5\nUp,3\n", {}, "needs a user, an item and a rating"),
        ("user,a,b\nAna,O,3\nBen,l,2\nCy,4,2\n", {}, "“O” in row 2"),
        ("5,3,1\n44,2,1\n1,4,5\n", {}, "44 is far from the other ratings"),
        ("user,a,b\nAna,2,5,3\nBen,4,1\nCy,1,1\n", {}, "Row 2.*4 cells"),
        ("5 3 1 2\n4 2 1\n1 1 5 2\n", {}, "Row 2.*3 cells"),
        ('user,a\nAna,5\n"Ben,4\nCy,1\n', {}, "Row 3.*quotation mark"),
        ("user,a,b\nAna,5,1e999\n", {}, "outside the scale"),
        ("user,a\nZoë,5\n", {"encoding": "ascii"}, "encoding “ascii”"),
        ("user,a\nAna,5\n", {"encoding": "nonsense"}, "encoding “nonsense”"),
        ("user,a\nAna,5\n", {"layout": "wide"}, "layout must be"),
        ("user,a\nAna,5\n", {"layout": "long"}, "needs a user, an item and a rating"),
        ("user,a\nAna,5\n", {"columns": ["b"]}, "no column “b”"),
        ("user,a\nAna,5\n", {"scale": (5, 1)}, "lower to a higher"),
        ("\x89PNG\0\0\0\1\2\3\0\0\4", {}, "neither text"),
    ],
)
def test_errors_name_their_cause(text, options, message):
    with pytest.raises(RatingsError, match=message):
        read_ratings(pasted(text), **options)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("user,a,b\nAna,5,0\nBen,0,3\n", [2, 4]),
        ("5,99,3\n99,4,2\n", [4, 6]),
        ("user,a,b\nAna,5,-9\nBen,-9,3\n", [2, 4]),
        ("1,1,5\n1,2,3\n2,1,4\n", [3, 9]),
        ("user,a,b\nAna,5,x\nBen,4,3\n", [3]),
        ("user,item,rating,score\nAna,Up,5,1\nBen,Up,,2\n", [1, 2]),
    ],
)
def test_each_choice_settles_an_ambiguous_file(text, counts):
    file = pasted(text)
    seen = preview(file)
    assert seen.ratings is None
    assert [len(read_ratings(file, **options)) for _, options in seen.choices] == counts


def test_preview_keeps_what_it_understood_before_an_error():
    seen = preview(INPUTS / "zeros.csv")
    assert (seen.layout, seen.encoding, seen.columns) == ("users", "utf-8", ("Alien", "Amélie", "Up"))
    assert seen.head[:2] == (("user", "Alien", "Amélie", "Up"), ("Ana", "5", "2.5", "0"))
    assert seen.labels == seen.head[0]
    assert seen.choices == (("0 means not rated", {"missing": 0}), ("0 is a rating", {"scale": (0, 5)}))


def test_options_overrule_the_reader():
    assert read_ratings(INPUTS / "clean.csv", layout="items").items == ("Ana", "Ben", "Zoë")
    assert read_ratings(INPUTS / "with_averages.csv", columns=["Up", "Mean"]).items == ("Up", "Mean")
    swapped = read_ratings(pasted("5,Up,Ana\n"), layout="long", columns=["Column 3", "Column 2", "Column 1"])
    assert cells(swapped) == {("Ana", "Up"): 5}


def test_whatever_is_left_out_is_reported():
    assert "Checked by Dee" in " ".join(read_ratings(pasted(SAME_CLUB["scratch below"])).notes)
    assert "Best" in " ".join(read_ratings(pasted(SAME_CLUB["scratch beside"])).notes)
    assert read_ratings(pasted(SAME_CLUB["R write.table"])).notes == ()


def test_full_width_characters_are_read_as_the_plain_ones():
    assert cells(read_ratings(pasted("user,Alien,Up\nAna,５,２．５\nBen,４,？\nCy,１,３\n"))) == CLUB


def test_names_that_look_alike_stay_apart_and_are_reported():
    ratings = read_ratings(pasted("user,item,rating\nAna,Alien,5\nBen,ALIEN,4\nana,Up,3\n"))
    assert (ratings.users, ratings.items) == (("Ana", "Ben", "ana"), ("Alien", "ALIEN", "Up"))
    assert ["“Ana”" in note or "“ALIEN”" in note for note in ratings.notes] == [True, True]
    assert not read_ratings(pasted(f"user,item,rating\n{LINES}")).notes
