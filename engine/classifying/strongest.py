"""The inputs that speak most for a class, alone or against another."""

import numpy as np

from ...data.dataset import Floats
from ...data.errors import InputError
from .classifier import NOT_LINEAR, Classifier


def check_has_weights(classifier: Classifier) -> None:
    if not classifier.is_linear:
        raise InputError(NOT_LINEAR)


def weights_for(classifier: Classifier, label: int, against: int | None = None) -> Floats:
    """On the inputs as the learner saw them, so that scaled ones can be compared."""
    check_has_weights(classifier)
    weights = classifier.model.weights
    if classifier.model.has_targets:  # a pattern's score is the sum of its units', signed
        signs = classifier.model.targets(np.array(label))
        rival = 0 if against is None else classifier.model.targets(np.array(against))
        return (signs - rival) @ weights
    if len(weights) == 1:
        return weights[0] if label else -weights[0]
    return weights[label] if against is None else weights[label] - weights[against]
