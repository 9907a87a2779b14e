"""Matrix factorization: ALS, SGD and the two forms of SVD++."""

from dataclasses import replace
from typing import Any, ClassVar

from cfcore import MF, TUNED, Moment, Ratings
from cfcore.messages import joined, say
from cfcore.methods.factors.model import FactorExplanation, MFModel
from cfcore.recommending.factors import als_for
from cfui.lesson.lesson import Lesson
from cfui.methods.factors import verdicts
from cfui.methods.factors.runs import replay_of
from cfui.methods.factors.source import source
from cfui.methods.factors.steps import LONG_PRODUCT, factor_steps
from cfui.methods.family import Contender, Family, Lister, Method, Source, What
from cfui.numbers import fixed
from cfui.worked.solution import adding_up
from cfui.worked.steps import Step


def _sgd(method: str, label: str, meaning: str, implicit: Any) -> Method:
    """Each form of SVD++ is a method of its own, whatever the switch on the Factors page says."""
    return Method(method, label, meaning, lambda lesson: replace(lesson.sgd, implicit=implicit))


def _operand(value: float) -> str:
    text = fixed(value, 3)
    return f"({text})" if text.startswith("−") else text


class Factorizations(Family):
    place = 3
    groups: ClassVar = dict.fromkeys(
        ("factors", "reg", "learning_rate", "seed", "steps", "biases", "implicit"), "factors"
    )
    not_compared = ("solver", "biases", "penalty", "implicit", "order")

    @property
    def methods(self) -> list[Method]:
        return [
            Method("als", "ALS", say("Latent factors, by alternating least squares."), lambda lesson: lesson.als),
            _sgd("sgd", "SGD", say("Latent factors, by stochastic gradient descent."), None),
            _sgd(
                "shared",
                say("SVD++ (Lecture)"),
                say("SGD, where the rated items' own factors pull on the user."),
                "shared",
            ),
            _sgd(
                "separate",
                say("SVD++ (Koren)"),
                say("SGD, where each rated item pulls on the user with a second vector."),
                "separate",
            ),
        ]

    @property
    def contenders(self) -> list[Contender]:
        return [Contender(id, name, TUNED[name]) for id, name in (("als", "ALS"), ("sgd", "SGD"), ("svdpp", "SVD++"))]

    @property
    def listers(self) -> list[Lister]:
        return [Lister("factors", say("Factors (ALS)"), say("The best match in taste"), als_for, 3)]

    def ratings(self, lesson: Lesson) -> Ratings:
        return lesson.factorized

    def known(self, lesson: Lesson) -> Ratings:
        return lesson.visible.without(lesson.held_out)

    def model(self, lesson: Lesson, spec: MF) -> MFModel:
        """Fully trained, or as far as training got before it diverged."""
        replay = replay_of(lesson, spec)
        return replay.model_at(replay.end)

    def problem(self, lesson: Lesson, spec: MF) -> str | None:
        replay = replay_of(lesson, spec)
        return verdicts.divergence(lesson, replay) if replay.divergence else None

    def remarks(self, lesson: Lesson) -> list[str]:
        notes = {
            say("Blanks are being treated as ratings of 0, as set on the Factors page."): lesson.blanks_as_zeros,
            say("Training starts from the P and Q that were typed on the Factors page."): lesson.start,
            say(
                "Ratings hidden from this method on the Factors page: {count}.", count=len(lesson.held_out)
            ): lesson.held_out,
        }
        return [note for note, applies in notes.items() if applies]

    def solution(self, why: FactorExplanation, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
        return [*factor_steps(why, ratings, names), adding_up(why, ratings)]

    def what(self, why: FactorExplanation) -> What:
        meaning = (
            say("“what” is the personal part: the user's factors times the item's, added up.")
            if why.spec.biases
            else say(
                "“what” is the user's factors times the item's, added up. With no biases, it is the whole prediction."
            )
        )
        pulled = say("zᵤ is pᵤ plus the pull of the rated items.") if why.spec.implicit else ""
        products = (
            [f"{_operand(z)}\u00a0×\u00a0{_operand(q)}" for z, q in zip(why.z, why.q, strict=True)]
            if len(why.q) <= LONG_PRODUCT
            else [_operand(product) for product in why.products]
        )
        return What(joined([meaning, pulled]), "zᵤ · qᵢ" if why.spec.implicit else "pᵤ · qᵢ", " + ".join(products))

    def source(self, model: MFModel) -> Source:
        return source(model)

    def code(self, lesson: Lesson, spec: MF, moment: Moment | None = None) -> list[str]:
        replay, start, lines = replay_of(lesson, spec), "", []
        moment = moment or replay.end
        if lesson.start or lesson.rotation:
            lines = [f"P = {replay.training.start.P.tolist()!r}", f"Q = {replay.training.start.Q.tolist()!r}"]
            start = ", start=(P, Q)"
        if replay.divergence and moment == replay.end:
            lines.append("# This run diverges, so it is stopped at the last update before J blows up.")
        if moment.update:
            return [*lines, f"spec = {spec!r}", f"model = Replay(spec, ratings{start}).model_at({moment!r})"]
        return [*lines, f"spec = {replace(spec, steps=moment.step)!r}", f"model = spec.fit(ratings{start})"]


FAMILY = Factorizations(
    "sgd", say("Latent factors"), say("Learn a few numbers for each user and item."), MF("sgd", steps=50)
)
