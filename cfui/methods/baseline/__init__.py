"""The baseline μ + βᵤ + βᵢ."""

from cfcore import TUNED, Baseline, Ratings, tuned
from cfcore.messages import say
from cfcore.methods import baseline
from cfcore.methods.baseline import BaselineExplanation, BaselineModel
from cfcore.settings import Setting
from cfui.lesson.lesson import Lesson
from cfui.methods.baseline.steps import baseline_steps
from cfui.methods.family import Contender, Family, Lister, Source
from cfui.worked.solution import adding_up
from cfui.worked.steps import Step


class Baselines(Family):
    place = 1
    not_compared = ("method",)

    @property
    def contenders(self) -> list[Contender]:
        return [
            Contender("baseline", say("Baseline"), Baseline()),
            Contender("least_squares", say("Least-squares baseline"), TUNED["Least-squares baseline"]),
        ]

    @property
    def listers(self) -> list[Lister]:
        return [Lister("baseline", say("Baseline"), say("One order for everybody"), lambda _: tuned.BASELINE, 4)]

    @property
    def settings(self) -> dict[str, Setting]:
        return {}  # k-NN starts from the same baseline, so a lesson holds it among that family's settings

    def settings_in(self, lesson: Lesson) -> Baseline:
        return lesson.knn.baseline

    def solution(self, why: BaselineExplanation, ratings: Ratings, names: tuple[str, str]) -> list[Step]:
        return [*baseline_steps(why, ratings, names, why.terms), adding_up(why, ratings)]

    def source(self, model: BaselineModel) -> Source:
        biases: Source = {
            "means": (baseline.mean_biases,),
            "least_squares": (baseline.least_squares_biases, baseline.shrunk_mean),
        }
        return {say("The biases"): (*biases[model.spec.method], BaselineModel.at)}


FAMILY = Baselines("baseline", say("Baseline"), say("μ + βᵤ + βᵢ alone."), Baseline())
