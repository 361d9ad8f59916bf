"""The inputs that speak most for a class, alone or against another."""

from ...data.dataset import Floats
from ...data.errors import InputError
from .classifier import Classifier


def check_has_weights(classifier: Classifier) -> None:
    if classifier.model.hidden or classifier.model.voters or classifier.encoder.kernel:
        raise InputError("A kernel, a network or a vote has no one weight for each input.")


def weights_for(classifier: Classifier, label: int, against: int | None = None) -> Floats:
    """On the inputs as the learner saw them, so that scaled ones can be compared."""
    check_has_weights(classifier)
    weights = classifier.model.weights
    if len(weights) == 1:
        return weights[0] if label else -weights[0]
    return weights[label] if against is None else weights[label] - weights[against]
