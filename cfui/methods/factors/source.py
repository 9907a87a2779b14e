"""Which of the engine's functions run for a factor model."""

from cfcore.messages import say
from cfcore.methods.factors import als, parameters, sgd
from cfcore.methods.factors.model import MFModel
from cfui.methods.family import Source


def source(model: MFModel) -> Source:
    training: dict[str, Source] = {
        "als": {say("An ALS solve"): (als.solve_rows.function, als.normal_equations, als.solve_system)},
        "sgd": {say("An SGD epoch"): (sgd.run_epoch.function,)},
    }
    return training[model.spec.solver] | {
        say("The prediction"): (parameters.predictions, parameters.interactions),
        say("The objective J"): (parameters.loss, parameters.penalty),
    }
