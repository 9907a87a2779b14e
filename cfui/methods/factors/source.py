"""Which of the engine's functions run for a factor model."""

from collections.abc import Callable

from cfcore.messages import say
from cfcore.methods.factors import als, epochs, parameters, sgd, svdpp
from cfcore.methods.factors.model import MFModel
from cfcore.methods.factors.settings import MFSettings
from cfui.methods.family import Source


def _als(spec: MFSettings) -> Source:
    return {
        say("An ALS solve"): (als.solve_user, als.solve_users.function, als.POSINGS[spec.biases]),
        say("An ALS iteration"): (als.ALS.advance, als.solve_half),
    }


def _sgd(spec: MFSettings) -> Source:
    shrinks = spec.implicit == "separate" and spec.penalty == "plain"
    steps: Source = {say("An SGD epoch"): (sgd.EPOCHS[spec.implicit].function,)}
    if spec.implicit:
        steps[say("The factors' update")] = (svdpp.update_factors, *[svdpp.shrink_once] * shrinks)
    if spec.biases:
        steps[say("The biases")] = (epochs.baseline, *[epochs.update_biases] * (spec.biases == "learned"))
    return steps


TRAINING: dict[str, Callable[[MFSettings], Source]] = {"als": _als, "sgd": _sgd}


def source(model: MFModel) -> Source:
    spec = model.spec
    return TRAINING[spec.solver](spec) | {
        say("The prediction"): (parameters.INTERACTIONS[spec.implicit], MFModel.estimate),
        say("The objective J"): (parameters.loss, *parameters.penalty_terms(spec)),
    }
