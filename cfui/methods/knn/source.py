"""Which of the engine's functions run for a k-NN prediction."""

from cfcore.messages import say
from cfcore.methods.knn import loops, similarity
from cfcore.methods.knn.model import KNNModel
from cfui.methods import baseline
from cfui.methods.family import Source


def source(model: KNNModel) -> Source:
    preparation = say("Centering") if model.spec.similarity.centers else say("The importance weights")
    steps: Source = {
        say("The prediction"): (loops.average_peers.function, KNNModel.reference, KNNModel.estimate),
        preparation: (similarity.importance_weights, similarity.center),
        say("The similarity"): (loops.sum_shared_items, loops.add_shared_item, loops.compare_with_everyone),
        say("The peer group"): (loops.mark_nearest, loops.choose_peers, loops.keep_best),
    }
    return steps | baseline.FAMILY.source(model.baseline)
