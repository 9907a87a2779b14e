"""Which of the engine's functions run for a k-NN prediction."""

from cfcore.messages import say
from cfcore.methods.knn import measures, peers
from cfcore.methods.knn.deviations import from_baseline
from cfcore.methods.knn.model import KNNModel
from cfcore.methods.knn.similarity import importance_weights
from cfui.methods import baseline
from cfui.methods.family import Source


def source(model: KNNModel) -> Source:
    spec, formula, similarity = model.spec, model.formula, model.spec.similarity
    measure = similarity.definition
    nearest = (peers.keep_nearest,) if spec.peers == "nearest" else ()
    steps: Source = {
        say("The prediction"): (formula.vote, peers.weighted_average, formula.predict),
        say("The importance weights"): (importance_weights,) if similarity.importance else (),
        say("Centering"): (measure.pair_means or measure.deviation,) if similarity.centers else (),
        say("The similarity"): (similarity.comparison, measures.cosine),
        say("The similarity discount"): (measures.discount,) if similarity.significance else (),
        say("The peer group"): (peers.RANKINGS[spec.negatives], *nearest, peers.peer_group),
    }
    if formula.starts_from_baseline or measure.deviation is from_baseline:
        steps |= baseline.FAMILY.source(model.baseline)
    return {title: functions for title, functions in steps.items() if functions}
