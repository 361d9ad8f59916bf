"""Weights and evidence laid out as pictures."""

import numpy as np

from ...data.dataset import Floats, Picture, Values
from ..features import strokes, vision
from ..features.encoder import Encoder
from ..features.framing import SIDE
from ..model.model import Model
from ..rules.network import SLOPES
from .classifier import Classifier


def picture_shape(encoder: Encoder) -> tuple[int, int]:
    assert encoder.shape is not None
    return encoder.shape if encoder.needs_grid else (SIDE, SIDE)


def weight_pictures(encoder: Encoder, weights: Floats) -> Floats:
    """Each unit's weights on a picture's features, laid out where they look."""
    weights = weights[:, : encoder.base_width]
    if encoder.features == "strokes":
        return strokes.stroke_picture(weights)
    if encoder.features == "directions":
        return vision.direction_picture(weights)
    return weights.reshape(-1, *picture_shape(encoder))


def linear_weights(classifier: Classifier) -> Floats:
    """Units x terms, from the layer nearest the inputs. A kernel's are its landmarks' blend."""
    kernel, model = classifier.encoder.kernel, classifier.model
    if kernel:
        return model.weights @ kernel.landmarks
    return model.hidden[0].weights if model.hidden else model.weights


def pull(classifier: Classifier, inputs: Floats, answer: int) -> Floats:
    """How each term bears on `answer`: its weight or, in a network, the score's slope.

    With one unit it is toward the positive class; with more, toward `answer` over the average.
    """
    model: Model = classifier.model
    weights = linear_weights(classifier) if classifier.encoder.kernel else model.weights
    toward = weights[0] if model.units == 1 else weights[answer] - weights.mean(axis=0)
    if model.has_targets:
        toward = model.targets(np.array(answer)) @ weights
    for depth in range(len(model.hidden), 0, -1):
        slope = SLOPES[model.activation](model.hidden_activations(inputs, depth))
        toward = (toward * slope) @ model.hidden[depth - 1].weights
    return toward


def evidence(classifier: Classifier, picture: Picture, answer: int) -> Floats:
    """Weight times input, traced back to each pixel of a picture that fits the classifier."""
    encoder = classifier.encoder
    toward = pull(classifier, encoder.encode(picture[None])[0], answer)
    if encoder.spread is not None:
        toward = toward / encoder.spread
    toward = toward[: encoder.base_width]
    if encoder.needs_grid:
        return toward.reshape(picture.shape) * as_seen(encoder, picture)
    if encoder.features == "normalised":
        return vision.normalised_evidence(picture, toward)
    if encoder.features == "strokes":
        return strokes.stroke_evidence(picture, toward)
    return vision.direction_evidence(picture, toward)


def as_seen(encoder: Encoder, picture: Picture) -> Values:
    """The picture as the model gets it, in ink from 0 to 1."""
    if encoder.needs_grid:
        return encoder.as_read(picture[None]).reshape(picture.shape)
    normalised = vision.normalise(picture[None])[0]
    return normalised / np.maximum(normalised.max(), 1e-9)
