"""One rating a line, among other columns and under any header: it is read rightly, or the reader asks."""

import csv
import io
import random

import pytest

from cfcore.reading import preview, read_ratings
from tests.core.test_reading import CLUB, INPUTS, LINES, cells, pasted

PEOPLE = ["Orla", "Pim", "Quin", "Rui", "Sol", "Tam", "Uma", "Vik", "Wen"]
FILMS = ["Red Kite", "Low Tide", "Stars", "Salt Road", "Total", "Ninth Door", "Song", "Fog", "1917"]
UNKNOWN = ["wie", "wat", "cijfer", "kto", "co", "ocena", "vem", "vad", "betyg", "kuka", "mita", "arvo"]


def readings(text):
    """What the file gives at once, or else what each answer to the question gives."""
    seen = preview(pasted(text))
    if seen.ratings is not None:
        return [cells(seen.ratings)]
    answers = [(options, preview(pasted(text), **options)) for _, options in seen.choices]
    assert all(after.ratings is not None or after.choices for _, after in answers), text
    return [cells(after.ratings) for _, after in answers if after.ratings is not None]


def buried(draw):
    """A random table of one rating a line, as text, and the ratings in it."""
    people, films = draw.randint(4, 9), draw.randint(4, 9)
    users = draw.choice([PEOPLE, [f"U{n}" for n in range(9)], [str(n) for n in range(501, 510)], list("123456789")])[
        :people
    ]
    items = draw.choice([FILMS, [str(n) for n in range(7301, 7310)], [str(n) for n in range(1, 10)]])[:films]
    pairs = [(user, item) for user in users for item in draw.sample(items, draw.randint(3, films))]
    if draw.random() < 0.5:
        draw.shuffle(pairs)
    truth = {pair: draw.randint(1, 5) for pair in pairs}

    def detail(side, values):
        value_of = {name: draw.choice(values) for name in (users, items)[side]}
        return [value_of[pair[side]] for pair in pairs]

    extras = [
        detail(0, ["North", "South", "West"]),
        detail(0, range(18, 60)),
        detail(0, [1, 2, 3]),
        detail(1, range(1980, 2020)),
        detail(1, ["Drama", "Comedy", "Horror"]),
        detail(1, [6.1, 7.4, 8.2, 5.9]),
        [1_700_000_000 + draw.randrange(10**6) for _ in pairs],
        [f"2024-03-{draw.randint(10, 28)}" for _ in pairs],
        [draw.choice(["", "", "fine", "too long"]) for _ in pairs],
        [draw.randint(0, 3) for _ in pairs],
        [draw.choice(["phone", "web"]) for _ in pairs],
        list(range(1, len(pairs) + 1)),
    ]
    words = draw.sample(UNKNOWN, len(UNKNOWN))
    core = zip(["user", "item", "rating"], [*zip(*pairs, strict=True), truth.values()], strict=True)
    columns = [[usual if draw.random() < 0.5 else words.pop(), *column] for usual, column in core]
    for extra in draw.sample(extras, draw.randint(1, 4)):
        columns.insert(draw.randint(0, len(columns)), [words.pop(), *extra])
    text = io.StringIO()
    csv.writer(text).writerows(list(zip(*columns, strict=True))[draw.random() < 0.2 :])
    return text.getvalue(), truth


def test_a_buried_table_is_never_silently_misread():
    draw, answered = random.Random(15), 0
    for _ in range(300):
        text, truth = buried(draw)
        seen = preview(pasted(text))
        assert cells(seen.ratings) == truth if seen.ratings is not None else seen.choices, text
        answered += truth in readings(text)
    assert answered >= 294  # where many columns look alike, a few answers cannot cover them all


def test_a_matrix_with_details_is_not_taken_for_one_rating_a_line():
    draw, asked = random.Random(16), 0
    for _ in range(150):
        header = [
            draw.choice(["Name", "wie"]),
            *draw.sample(UNKNOWN[1:], 2),
            *draw.sample(FILMS[:4], draw.randint(2, 4)),
        ]
        rows = [
            [name, draw.choice(["North", "South"]), draw.choice(["red", "blue", "green"])]
            + [str(draw.randint(1, 5)) for _ in header[3:]]
            for name in [*PEOPLE[: draw.randint(4, 9)], draw.choice(["Orla", "Zed"])]
        ]
        text = "\n".join(map(",".join, [header, *rows]))
        seen = preview(pasted(text))
        if seen.layout != "users":
            assert seen.choices[-1][1] == {"layout": "users"}, text
            asked += 1
    assert asked <= 3  # two details may, by chance, tell a few rows apart


@pytest.mark.parametrize(
    ("file", "shape", "mean"),
    [
        ("long_unknown_item_word.csv", (3, 3, 6), 2),
        ("long_certificate_column.csv", (3, 2, 5), 3),
        ("one_person_name_is_title.csv", (1, 4, 4), 3.625),
        ("one_person_your_rating.csv", (1, 4, 4), 7),
        ("item_named_stars.csv", (4, 4, 12), 3.25),
        ("clicks.csv", (3, 3, 4), 1),
    ],
)
def test_files_that_need_no_question(file, shape, mean):
    ratings = read_ratings(INPUTS / "harder" / file)
    assert ((*ratings.shape, len(ratings)), ratings.mean) == (shape, mean)


CLICKS = dict.fromkeys(CLUB, 1)
PAIRS = "".join(f"{user},{item}\n" for user, item in CLUB)
MINE = {("User 1", "Emma"): 4, ("User 1", "Dune"): 5}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("user,item,timestamp\n" + (PAIRS * 2).replace("\n", ",1700000000\n"), CLICKS),
        ("userId,movieId\n1,1\n1,2\n2,1\n", {("1", "1"): 1, ("1", "2"): 1, ("2", "1"): 1}),
        ("user,item,count\n" + LINES, CLUB),
        ("user,artist,song,rating\nAna,X,a,5\nAna,X,b,3\n", {("Ana", "a"): 5, ("Ana", "b"): 3}),
        (
            "Book Id,Title,Author,ISBN,My Rating,Average Rating,Publisher,Pages,Year Published,Date Read,Shelf,"
            "Read Count\n11,Emma,Austen,,4,4.02,P,474,2003,2024/01/02,read,1\n"
            "12,Persuasion,Austen,,0,4.15,P,249,2004,,to-read,0\n13,Dune,Herbert,,5,4.27,Q,658,2005,,read,2\n",
            MINE,
        ),
        ("Title,Rating\nEmma,4\nDune,5\n", MINE),
        (
            "Name,Year,Rating\nDune,1984,2\nDune,2021,4\nUp,2009,3\n",
            {("User 1", "Dune (1984)"): 2, ("User 1", "Dune (2021)"): 4, ("User 1", "Up"): 3},
        ),
        ("Name,Rating\nAna,4\nBen,5\n", {("Ana", "Rating"): 4, ("Ben", "Rating"): 5}),
        ("User,Song,Stars,Up\nAna,1,2,\nBen,,,4\n", {("Ana", "Song"): 1, ("Ana", "Stars"): 2, ("Ben", "Up"): 4}),
        ("Title,Rating,Ana\nUp,7.9,4\nFog,6.1,2\n", {("Ana", "Up"): 4, ("Ana", "Fog"): 2}),
    ],
)
def test_shapes_that_are_clear(text, expected):
    assert cells(read_ratings(pasted(text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PAIRS, CLICKS),
        ("wie,wat\n" + PAIRS, CLICKS),
        ("user,item,rating\nAna,Up,1\nBen,Up,-1\n", {("Ana", "Up"): 1, ("Ben", "Up"): -1}),
        ("user,item,rating\nAna,Up,1\nBen,Up,-1\n", {("Ana", "Up"): 1}),
        ("user,item,review\n" + LINES, CLUB),
        ("user,item,rating,mine\nAna,Alien,8,5\nAna,Up,7,2.5\nBen,Alien,8,4\nCy,Alien,8,1\nCy,Up,7,3\n", CLUB),
        ("Ana,Alien,31,5\nAna,Up,31,2.5\nBen,Alien,24,4\nCy,Alien,40,1\nCy,Up,40,3\n", CLUB),
        ("Title,Score\nEmma,4\nFog,0\nDune,5\n", MINE),
        ("Title,Author,Rating\nEmma,Austen,4\nPersuasion,Austen,\nDune,Herbert,5\n", MINE),
    ],
)
def test_shapes_that_are_asked_about(text, expected):
    assert preview(pasted(text)).ratings is None
    assert expected in readings(text)


def test_words_beside_a_user_and_an_item_are_not_passed_over_as_clicks():
    text = "user,item,verdict\nAna,Up,Good\nAna,Fog,Bad\nBen,Up,Bad\n"
    assert preview(pasted(text)).words == ("Good", "Bad")
    assert readings(text) == [{("Ana", "Up"): 1, ("Ana", "Fog"): 1, ("Ben", "Up"): 1}]
    assert read_ratings(pasted(text), values={"Good": 2, "Bad": 1}).values.tolist() == [2, 1, 1]


@pytest.mark.parametrize("file", ["clicks.csv", "one_person_your_rating.csv"])
def test_the_columns_of_a_preview_can_be_given_back(file):
    seen = preview(INPUTS / "harder" / file)
    assert read_ratings(INPUTS / "harder" / file, columns=seen.columns) == seen.ratings
