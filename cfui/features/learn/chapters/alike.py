"""Chapter 3: Pearson compares ups and downs, and cosine compares directions."""

from collections import defaultdict
from typing import Any

import numpy as np

from cfcore import KNN, Ratings, Similarity
from cfcore.messages import joined, say, say_count
from cfcore.methods.knn.pair import PairWorking
from cfui import palette
from cfui.features.learn.board import Board, Dial, controls, readout, side_by_side, strong
from cfui.features.learn.chapter import Chapter
from cfui.features.learn.club import ANA, CLUB, ROW, scene
from cfui.features.learn.picture import FAINT, Picture
from cfui.kit.charts.labels import label_offsets
from cfui.markup import Html, join
from cfui.numbers import exact, fixed
from cfui.runtime.fitting import fitted

PEARSON, COSINE = KNN(), KNN(similarity=Similarity("cosine"))

# A guest who has seen just the films that Ana has, so that a similarity of 1 or −1 is within the reader's reach.
GUS = "Gus"
SEEN, ANAS = CLUB.columns[CLUB.span(ROW)], CLUB.values[CLUB.span(ROW)]
FILMS = [CLUB.items[column] for column in SEEN]
STARS = {f"stars_{n}": Dial(start, 1, 5, 0.5) for n, start in enumerate((4, 2, 3, 1.5, 4, 4.5))}
HARSH, OPPOSITE, FLAT = (ANAS + 1) / 2, 6 - ANAS, np.full(len(SEEN), 4)

TWO_FILMS = "Dune", "Titanic"
ANAS_TWO = [ANAS[FILMS.index(film)] for film in TWO_FILMS]


def _on_two_films(gus: object) -> float:
    return fitted(COSINE, Ratings.from_matrix([ANAS_TWO, gus], (ANA, GUS), TWO_FILMS)).similarity(ANA, GUS)


def facts() -> dict[str, Any]:
    pearson, cosine = fitted(PEARSON, CLUB), fitted(COSINE, CLUB)
    dev, plain = (model.explain_similarity(ANA, "Dev") for model in (pearson, cosine))
    return {
        "anas": list(zip(FILMS, ANAS, HARSH, strict=True)),
        "ana_mean": CLUB.user_means[ROW],
        "dev_mean": CLUB.user_means[CLUB.user_index["Dev"]],
        "dev": dev,
        "shared": list(zip(dev.shared_names, dev.own.centered, dev.other.centered, dev.products, strict=True)),
        "plain": plain,
        "plain_pairs": list(zip(plain.own.ratings, plain.other.ratings, strict=True)),
        "club": [
            (name, pearson.similarity(ANA, name), cosine.similarity(ANA, name)) for name in CLUB.users if name != ANA
        ],
        "reversed": _on_two_films(ANAS_TWO[::-1]),
    }


def _with_gus(board: Board) -> Ratings:
    row = np.full(len(CLUB.items), np.nan)
    row[SEEN] = [board.number(dial) for dial in STARS]
    return Ratings.from_matrix(np.vstack([CLUB.to_matrix(), row]), (*CLUB.users, GUS), CLUB.items, CLUB.scale)


def _profiles(board: Board, pair: PairWorking) -> Html:
    last = len(FILMS) - 1
    picture = Picture(
        say("Ana's and Gus's ratings, film by film"), (-0.4, last + 0.4), (0.6, 5.4), 240, margins=(24, 6, 22, 36)
    )
    picture.y_axis(range(1, 6), say("Stars"))
    for side, color, shape, left in (pair.own, palette.USER, "square", 0), (pair.other, palette.ACCENT, "circle", 3):
        mean = side.centers[0]
        picture.line((-0.4, mean), (last + 0.4, mean), color, 1.2, dashed=True)
        picture.path(enumerate(side.ratings), color, 2.5)
        picture.dot((left - 0.2, 5.8), color, shape)
        key = say("{user}, mean {mean}", user=side.name, mean=fixed(mean))
        picture.text((left - 0.2, 5.8), key, dx=10, anchor="start", color=color, css="bold")
    for n, (film, dial) in enumerate(zip(FILMS, STARS, strict=True)):
        picture.text((n, 0.6), film, dy=12, css="soft")
        picture.dot((n, ANAS[n]), palette.USER, "square")
        picture.handle(board, dial, say("Gus's rating of {item}", item=film), palette.ACCENT, x=n)
    return picture.html


def _scatter(pair: PairWorking) -> Html:
    wide, high = 3.4, 3.6  # nobody can be further than 3⅓ from their mean
    picture = Picture(
        say("Each film, placed by Ana's deviation and by Gus's"),
        (-wide, wide),
        (-high, high),
        240,
        margins=(4, 6, 38, 40),
    )
    picture.x_axis((-2, 0, 2), say("Ana: stars above her mean"))
    picture.y_axis((-2, 0, 2), say("Gus: stars above his mean"))
    picture.line((-wide, 0), (wide, 0), palette.MEAN, 1)
    picture.line((0, -high), (0, high), palette.MEAN, 1)
    for x, y in (1, 1), (-1, -1), (1, -1), (-1, 1):
        word = say("agree") if x == y else say("disagree")
        if (y * pair.other.centered).max() < 2.5:  # or a film's name needs the room
            picture.text((x * 0.15, y * high), word, dy=8 * y, anchor="start" if x > 0 else "end", css="soft")
    films_at = defaultdict(list)
    for film, x, y in zip(FILMS, pair.own.centered, pair.other.centered, strict=True):
        picture.box((0, 0), (x, y), palette.USER if x * y > 0 else palette.WARNING, 0.2)
        films_at[x, y].append(film)
    labels = [", ".join(films) for films in films_at.values()]
    offsets = label_offsets(np.array([picture.pixel(at) for at in films_at]), labels, picture.width - 40)
    for at, label, (dx, dy) in zip(films_at, labels, offsets, strict=True):
        picture.dot(at, palette.ITEM, size=4)
        picture.text(at, label, dx, dy)
    return picture.html


def _gauge(similarity: float) -> Html:
    """A bar on a ruler, with no knob: it is read, not dragged."""
    picture = Picture(say("The similarity, from −1 to 1"), (-1, 1), (0, 1), 70, margins=(28, 44, 28, 44))
    picture.line((-1, 0), (1, 0), palette.MEAN, 1)
    for value, word in (-1, say("−1 opposite")), (0, say("0 unrelated")), (1, say("1 alike")):
        picture.line((value, -0.4), (value, 0), palette.MEAN, 1)
        picture.text((value, 0), word, dy=17, css="soft")
    end = np.nan_to_num(similarity), 1
    picture.box((0, 0), end, palette.USER if similarity > 0 else palette.WARNING, 0.7)
    picture.text(end, fixed(similarity), dy=-13, css="large")
    return picture.html


def _verdict(pair: PairWorking) -> str:
    if pair.undefined:
        return say("Gus rates every film the same. With no ups and downs to compare, the similarity is undefined.")
    agreed = int((pair.products > 1e-9).sum())
    return joined(
        [
            say("The similarity is {value}.", value=strong(fixed(pair.similarity))),
            say_count(
                "They are on the same side of their means for {count} film of {total}.",
                "They are on the same side of their means for {count} films of {total}.",
                agreed,
                total=len(FILMS),
            ),
        ]
    )


def profiles(board: Board) -> Html:
    pair = fitted(PEARSON, _with_gus(board)).explain_similarity(ANA, GUS)
    presets = (
        board.button(
            label, dict(zip(STARS, stars.tolist(), strict=True)), pressed=bool((stars == pair.other.ratings).all())
        )
        for label, stars in ((say("Harsh"), HARSH), (say("Opposite"), OPPOSITE), (say("All the same"), FLAT))
    )
    return join(
        side_by_side(_profiles(board, pair), _scatter(pair)),
        _gauge(pair.similarity),
        controls(*presets),
        readout(_verdict(pair)),
    )


def directions(board: Board) -> Html:
    gus = board.point("arrow")
    picture = Picture(say("Ana and Gus as two arrows"), (0, 5.5), (0, 5.5), 270, 270, margins=(6, 6, 40, 40))
    picture.x_axis(range(6), say("Stars for {item}", item=TWO_FILMS[0]))
    picture.y_axis(range(6), say("Stars for {item}", item=TWO_FILMS[1]))
    first, last = (np.arctan2(y, x) for x, y in (ANAS_TWO, gus))
    angles = np.linspace(first, last, 16)
    picture.path([(0, 0), *1.3 * np.column_stack([np.cos(angles), np.sin(angles)])], palette.MEAN, 1, fill=FAINT)
    picture.arrow((0, 0), ANAS_TWO, palette.USER, 3)
    picture.text(ANAS_TWO, ANA, dy=22, color=palette.USER, css="bold")
    picture.line((0, 0), gus, palette.ACCENT, 3, follows=board.name("arrow"))
    picture.handle(board, "arrow", say("Gus's ratings of the two films"), palette.ACCENT, label=GUS)
    words = say(
        "Ana gives {ana_first} and {ana_second}, and Gus gives {first} and {second}. The cosine is {cosine}.",
        ana_first=exact(ANAS_TWO[0]),
        ana_second=exact(ANAS_TWO[1]),
        first=exact(gus[0]),
        second=exact(gus[1]),
        cosine=strong(fixed(_on_two_films(gus))),
    )
    return join(picture.html, readout(words))


CHAPTER = Chapter(
    "alike",
    3,
    facts,
    {"profiles": profiles, "directions": directions},
    lambda board: scene("neighbors", ratings=_with_gus(board), example=None, pair=len(CLUB.users), tab="pair"),
    {**STARS, "arrow": Dial((3, 4), 1, 5, 0.5)},
)
