"""The visitor's own ratings. Each belongs to the data that it was given for, and all tabs of a browser share them."""

from dataclasses import dataclass, field

from cfcore import Ratings
from cfcore.messages import say
from cfui.features.recommend import stored
from cfui.features.recommend.likeness import Sketch, likeness, sketch_of
from cfui.kit.keeping import Document
from cfui.lab.sources import Source
from cfui.lesson.lesson import Lesson

MOST_RATED = 300
_TOO_MANY = say("The limit is {limit} ratings. Take some away first.", limit=MOST_RATED)

Rated = dict[str, float]  # by item name


@dataclass
class OwnRatings:
    """Data go by a key: "movielens", "example:film_club", or "import:" or "lesson:" and a fingerprint.

    Release 1.0 had the bare keys "import" and "lesson". Their ratings go to the first such data that have the item.
    """

    rated: dict[str, Rated] = field(default_factory=dict)
    cleared: dict[str, Rated] = field(default_factory=dict)  # what the last Clear took away
    sketches: dict[str, Sketch] = field(default_factory=dict)  # of the lesson matrices, which edits change
    source: str | None = None  # the choice of data, which release 1.0 kept here
    _sketched: str = ""  # the fingerprint that this tab sketched last
    _known: dict[object, str] = field(default_factory=dict)  # keys by `Lesson.origin`, which lasts until a refresh

    def open(self, source: Source, lesson: Lesson) -> str:
        """The key of these data."""
        key, ratings = self._key_of(source, lesson), source.ratings
        if key != source.kind and (unclaimed := _fitting(self.of(source.kind), ratings)):
            self.rated[key] = unclaimed | self.of(key)
            self.rated[source.kind] = {item: r for item, r in self.of(source.kind).items() if item not in unclaimed}
        if key.startswith("lesson:") and key in self.rated:
            self._known[lesson.origin] = key
            # Only after an edit in this tab, or two tabs with two versions would rewrite each other's sketch for ever.
            if key not in self.sketches or self._sketched != ratings.fingerprint:
                self.sketches[key], self._sketched = sketch_of(ratings), ratings.fingerprint
        return key

    def _key_of(self, source: Source, lesson: Lesson) -> str:
        if source.kind == "movielens":
            return source.kind
        if source.kind == "lesson":
            if lesson.example:
                return f"example:{lesson.example}"
            if lesson.origin in self._known:
                return self._known[lesson.origin]
            alike = {key: likeness(sketch, source.ratings) for key, sketch in self.sketches.items()}
            if any(alike.values()):
                return max(sorted(alike), key=alike.__getitem__)
        return f"{source.kind}:{source.ratings.fingerprint[:16]}"

    def of(self, key: str) -> Rated:
        return self.rated.get(key, {})

    def elsewhere(self, key: str, ratings: Ratings) -> Rated:
        """What was given for other data to items of the same names, such as for this file before it was corrected."""
        return max(
            (_fitting(rated, ratings) for other, rated in self.rated.items() if other != key), key=len, default={}
        )

    def rate(self, key: str, item: str, rating: float | None) -> None:
        if rating is None:
            self.of(key).pop(item, None)
        elif item in self.of(key) or len(self.of(key)) < MOST_RATED:
            self.rated.setdefault(key, {})[item] = float(rating)
        else:
            raise ValueError(_TOO_MANY)

    def add(self, key: str, earlier: Rated) -> None:
        """A rating that is there already stays."""
        if len(both := earlier | self.of(key)) > max(MOST_RATED, len(earlier)):
            raise ValueError(_TOO_MANY)
        self.rated[key] = both

    def clear(self, key: str) -> None:
        if self.of(key):  # a double click must not replace what can be brought back with nothing
            self.cleared[key], self.rated[key] = self.rated[key], {}

    def undo_clear(self, key: str) -> None:
        self.add(key, self.cleared.get(key, {}))
        self.cleared.pop(key, None)

    def to_document(self) -> Document:
        return {"source": self.source, "rated": self.rated, "cleared": self.cleared, "sketches": self.sketches}

    def take_up(self, kept: Document) -> None:
        self.source = stored.sound(kept.get("source"), stored.SourceKind)
        self.rated, self.cleared = (
            {key: stored.sound_entries(rated, stored.Rating) for key, rated in by_data.items()}
            for by_data in (stored.sound_entries(kept.get(name), dict) for name in ("rated", "cleared"))
        )
        self.sketches = stored.sound_entries(kept.get("sketches"), stored.Sketch)


def _fitting(rated: Rated, ratings: Ratings) -> Rated:
    low, high = ratings.scale
    return {item: rating for item, rating in rated.items() if item in ratings.item_index and low <= rating <= high}
