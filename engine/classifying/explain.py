"""A model is explained by its weights: where they look, what they favour, and what fools them."""

from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices, Picture, Values
from ...data.errors import InputError
from ...data.pictures.ascii import BLANK, FULL
from ..features import strokes, vision
from ..features.encoder import Encoder
from ..features.framing import SIDE
from ..model.model import Model
from ..rules.network import SLOPES
from .classifier import NOT_LINEAR, Classifier


def picture_shape(encoder: Encoder) -> tuple[int, int]:
    assert encoder.shape is not None
    return encoder.shape if encoder.needs_grid else (SIDE, SIDE)


def weight_pictures(encoder: Encoder, weights: Floats) -> Floats:
    """Lay out each unit's weights as a picture, each at the place that its feature looks at."""
    weights = weights[:, : encoder.base_width]
    if encoder.features == "strokes":
        return strokes.stroke_picture(weights)
    if encoder.features == "directions":
        return vision.direction_picture(weights)
    return weights.reshape(-1, *picture_shape(encoder))


def linear_weights(classifier: Classifier) -> Floats:
    """Return the first layer's weights or, for a kernel, its samples summed by their alphas."""
    kernel, model = classifier.encoder.kernel, classifier.model
    if kernel:
        return model.weights @ kernel.landmarks
    return model.hidden[0].weights if model.hidden else model.weights


def pull(classifier: Classifier, inputs: Floats, answer: int) -> Floats:
    """Say how each term bears on `answer`: by its weight or, in a network, by the score's slope.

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
    """Trace weight times input back to each pixel of a picture that fits the classifier."""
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
    """Return the picture as the model gets it, in ink from 0 to 1."""
    if encoder.needs_grid:
        return encoder.as_read(picture[None]).reshape(picture.shape)
    normalised = vision.normalise(picture[None])[0]
    return normalised / np.maximum(normalised.max(), 1e-9)


def weights_for(classifier: Classifier, label: int, against: int | None = None) -> Floats:
    """Return a class's weights, less its rival's. They are on the scaled inputs, if any are."""
    if not classifier.is_linear:
        raise InputError(NOT_LINEAR)
    weights = classifier.model.weights
    if classifier.model.has_targets:  # a pattern's score is the sum of its units', signed
        signs = classifier.model.targets(np.array(label))
        rival = 0 if against is None else classifier.model.targets(np.array(against))
        return (signs - rival) @ weights
    if len(weights) == 1:
        return weights[0] if label else -weights[0]
    return weights[label] if against is None else weights[label] - weights[against]


class Flips(NamedTuple):
    picture: Picture  # with them made
    answer: int


def has_a_weight_per_pixel(classifier: Classifier) -> bool:
    encoder = classifier.encoder
    is_linear = classifier.is_linear and encoder.extra == "none"
    return bool(encoder.shape) and encoder.needs_grid and is_linear


def fewest_flips(classifier: Classifier, picture: Picture) -> Flips | None:
    """Find the fewest pixels to flip so that the answer changes.

    Each flip adds its own amount to the scores, so taking the largest first is exact.
    """
    model, (x,) = classifier.model, classifier.encoder.as_read(picture[None])
    (scores,) = classifier.scores(picture[None])
    ink = 2 if classifier.encoder.is_bipolar else 1  # how far a full pixel is from a blank one
    effects = (classifier.in_file_units()[0] * ((x == 0) - x) * ink).T
    answer, best = model.answer(scores), None
    if model.units == 1:
        gains = [effects[:, 0] * (-1 if answer else 1)]
    else:
        gains = [effects[:, at] - effects[:, answer] for at in range(model.units) if at != answer]
    for gain in gains:
        order = np.argsort(-gain, kind="stable")
        after = scores + effects[order].cumsum(axis=0)
        answers = model.answers(np.where(np.abs(after) <= model.tolerance, 0, after))
        for last in np.flatnonzero(answers != answer)[:1].tolist():
            if best is None or last + 1 < len(best[0]):
                best = order[: last + 1], int(answers[last])
    if best is None:
        return None
    flipped = picture.flatten()
    flipped[best[0]] = np.where(x[best[0]] == 0, FULL, BLANK)
    return Flips(flipped.reshape(picture.shape), best[1])


class VotedVector(NamedTuple):
    number: int  # counted from 1, in the order in which they arose
    votes: int
    rows: Floats  # of its whole epoch, which its vectors share
    members: Indices

    @property
    def with_bias(self) -> Floats:
        """Return each unit's weights, and then its bias."""
        return self.rows[self.members]


def voted_vectors(model: Model) -> list[VotedVector]:
    """List a voted perceptron's vectors in order, each once even if it outlasts an epoch."""
    vectors: list[VotedVector] = []
    for epoch in model.voters:
        for members, votes in zip(epoch.members, epoch.votes.tolist(), strict=True):
            vector = VotedVector(len(vectors) + 1, votes, epoch.rows, members)
            if vectors and np.array_equal(vectors[-1].with_bias, vector.with_bias):
                vectors[-1] = vectors[-1]._replace(votes=vectors[-1].votes + votes)
            else:
                vectors.append(vector)
    return vectors
