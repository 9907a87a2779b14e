"""A data set such as GroupLens's rates items by their ids, and gives their titles in a file of its own."""

from dataclasses import replace

from cfcore.errors import RatingsError
from cfcore.messages import say, say_count
from cfcore.names import distinct
from cfcore.ratings import Ratings
from cfcore.reading.cells import WORD, kinds_of
from cfcore.reading.text import detect_encoding, text_grid
from cfcore.words import name_in, role_of


def with_titles(ratings: Ratings, file: str, data: bytes) -> Ratings:
    try:
        titles = _titles(data)
    except RatingsError:
        note = say("“{file}” could not be read, so it gave no titles.", file=file)
        return replace(ratings, notes=(*ratings.notes, note))
    count = sum(item in titles for item in ratings.items)
    if not count:
        return ratings
    items, namesakes = distinct(titles.get(item, item) for item in ratings.items)
    note = say_count(
        "Took the title of {count} item from “{file}”.",
        "Took the titles of {count:,} items from “{file}”.",
        count,
        file=file,
    )
    return replace(ratings, items=items, notes=(*ratings.notes, note, *namesakes))


def _titles(data: bytes) -> dict[str, str]:
    """By id. The ids come first, each once, and the titles are the first column of words unless one is named so."""
    cells = text_grid(data, detect_encoding(data)).cells
    if not cells.size:
        return {}
    cells = cells[cells[:, 0] != ""]
    words = [n for n in range(1, cells.shape[1]) if 2 * (kinds_of(cells[:100, n]) == WORD).sum() > len(cells[:100])]
    if not words or len(set(cells[:, 0])) < len(cells):
        return {}
    column = next((n for n in words if role_of(cells[0, n]) in ("item", "name")), words[0])
    return {name_in(item): name_in(title) for item, title in cells[:, [0, column]] if title}
