"""k nearest neighbors, by users or by items."""

from dataclasses import replace
from typing import ClassVar

from cfcore import KNN, TUNED, Ratings, tuned
from cfcore.messages import listing, say
from cfcore.methods.knn.deviations import Deviation, as_given, from_baseline, from_user_mean
from cfcore.methods.knn.explanation import NeighborExplanation
from cfcore.methods.knn.formulas import FORMULAS
from cfcore.methods.knn.model import KNNModel
from cfcore.model import Explanation
from cfui.methods.baseline.steps import baseline_steps
from cfui.methods.family import Contender, Family, Lister, Method, Source, What
from cfui.methods.knn.pair import pair_steps
from cfui.methods.knn.source import source
from cfui.methods.knn.steps import double_count, neighbor_steps
from cfui.worked.documents import Sections
from cfui.worked.solution import adding_up
from cfui.worked.steps import Step

MAX_PAIRS = 10  # similarities that an exported solution spells out
_FROM_MEANS = {
    "user": say(
        "“what” is the personal part: how far the peers rated it from their own means, weighted by similarity."
    ),
    "item": say(
        "“what” is the personal part: how far the user rated the peers from their means, weighted by similarity."
    ),
}
_FROM_BASELINES = say(
    "“what” is the personal part: how far the peers' ratings are from their baselines, weighted by similarity."
)
_AS_GIVEN = say("“what” is the whole prediction here: the average of the peers' ratings, weighted by similarity.")


class Neighbors(Family):
    place = 2
    groups: ClassVar = {"by": "side", "k": "k", "baseline": "baseline"}
    not_compared = ("by", "baseline.reg_user", "baseline.reg_item")

    @property
    def methods(self) -> list[Method]:
        return [
            Method(
                "user",
                say("User-based k-NN"),
                say("Ask the most similar users."),
                lambda lesson: replace(lesson.knn, by="user"),
            ),
            Method(
                "item",
                say("Item-based k-NN"),
                say("Look at the user's ratings of the most similar items."),
                lambda lesson: replace(lesson.knn, by="item"),
            ),
        ]

    @property
    def contenders(self) -> list[Contender]:
        return [
            Contender("lecture", say("Lecture k-NN"), KNN(k=40)),
            Contender("user", say("User k-NN"), TUNED["User k-NN"]),
            Contender("item", say("Item k-NN"), TUNED["Item k-NN"]),
        ]

    @property
    def listers(self) -> list[Lister]:
        return [
            Lister("user", say("User k-NN"), say("What similar people liked"), lambda _: tuned.USER_KNN, 1),
            Lister("item", say("Item k-NN"), say("Most like what was rated well"), lambda _: tuned.ITEM_KNN, 2),
        ]

    def solution(self, why: NeighborExplanation, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
        steps = [
            *baseline_steps(why.baseline, ratings, names, why.terms),
            *neighbor_steps(why),
            adding_up(why, ratings),
        ]
        counts_twice = why.spec.formula == "lecture" and not why.fallback
        return [*steps, double_count(why, ratings, names)] if counts_twice else steps

    def what(self, why: NeighborExplanation) -> What:
        meanings: dict[Deviation, str] = {
            from_user_mean: _FROM_MEANS[why.spec.by],
            from_baseline: _FROM_BASELINES,
            as_given: _AS_GIVEN,
        }
        return What(meanings[FORMULAS[why.spec.formula].vote])

    def appendix(self, model: KNNModel, why: NeighborExplanation, names: tuple[str, str]) -> Sections:
        own = names[model.by_item]
        return [
            (
                say("The similarity of {one} and {other}", one=own, other=peer),
                pair_steps(model.spec, model.explain_similarity(own, peer)),
            )
            for peer in why.peer_names[:MAX_PAIRS]
        ]

    def changes(self, old: Explanation, new: NeighborExplanation) -> list[str]:
        if not isinstance(old, NeighborExplanation) or old.spec.by != new.spec.by:
            return []
        before, now = old.peer_names, new.peer_names
        if set(old.candidates.positions) == set(new.candidates.positions):  # the same rows, but one may have a new name
            name_at = dict(zip(new.candidates.positions, new.candidates.names, strict=True))
            before = [name_at[position] for position in old.candidates.positions[old.candidates.peer]]
        came, left = [name for name in now if name not in before], [name for name in before if name not in now]
        return [
            *([say("{names} joined the peer group.", names=listing(came, 4))] if came else []),
            *([say("{names} left the peer group.", names=listing(left, 4))] if left else []),
        ]

    def source(self, model: KNNModel) -> Source:
        return source(model)


FAMILY = Neighbors("knn", say("k-NN"), say("Ask those who are most alike."), KNN())
