"""The fewest pixels to flip so that a model of pixels changes its answer."""

from typing import NamedTuple

import numpy as np

from ...data.dataset import Picture
from ...data.pictures.ascii import BLANK, FULL
from .classifier import Classifier


class Flips(NamedTuple):
    picture: Picture  # with them made
    answer: int


def has_a_weight_per_pixel(classifier: Classifier) -> bool:
    encoder = classifier.encoder
    is_linear = classifier.is_linear and encoder.extra == "none"
    return bool(encoder.shape) and encoder.needs_grid and is_linear


def fewest_flips(classifier: Classifier, picture: Picture) -> Flips | None:
    """Each flip adds its own amount to the scores, so taking the largest first is exact."""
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
