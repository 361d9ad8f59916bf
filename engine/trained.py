"""Models that are ready to answer: the shipped recogniser, `eight`, and saved ones."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from ..data.dataset import Picture, TableLayout, numbered_columns
from ..data.errors import InputError
from ..data.pictures.classic import CLASSIC_CLASSES, CLASSIC_SHAPE, read_weights
from .classifier import Classifier
from .encoder import Encoder
from .experiments import EXPERIMENTS
from .model import Model
from .problem import load
from .run import Run
from .run_file import is_run_file, read_run

RECOGNISER_FILE = Path(__file__).with_name("recogniser.json")  # `make recogniser` rebuilds it
RECOGNISER_RATE = 1.0


@cache
def recogniser() -> Classifier:
    """The ten-digit recogniser that comes with the program."""
    return read_run(RECOGNISER_FILE).classifier


def personalised(drawings: Iterable[tuple[Picture, int]]) -> Classifier:
    """The recogniser after the updates that the user's labelled drawings caused."""
    classifier = recogniser()
    for picture, digit in drawings:
        with suppress(InputError):
            classifier, _ = classifier.taught(picture, digit, RECOGNISER_RATE)
    return classifier


def load_classifier(name: str) -> Classifier:
    """`digits`, another experiment (trained on the spot), a run file or a weights.csv."""
    if name == "digits":
        return recogniser()
    if name in EXPERIMENTS:
        return Run(load(name)).finish().snapshot().classifier
    from ..data.source import kind_of

    path = Path(name)
    if not path.exists():
        raise InputError(f"{name}: no such file. A model is digits, eight, or a saved file.")
    kind = "run" if is_run_file(path) else kind_of(path)
    if kind == "run":
        return read_run(path).classifier
    if kind == "weights":
        return _from_weights(path)
    raise InputError(f"{name}: this is a {kind}, not a model. Make one with train --save.")


def _from_weights(path: Path) -> Classifier:
    bias, weights = read_weights(path)
    model = Model(weights[None], np.array([bias]), rounding=1e-12 * np.abs(weights).max(initial=0))
    if len(weights) == CLASSIC_SHAPE[0] * CLASSIC_SHAPE[1]:
        return Classifier(Encoder(shape=CLASSIC_SHAPE, features="hashes"), model, CLASSIC_CLASSES)
    columns = numbered_columns(len(weights))
    by_position = TableLayout((*(each.name for each in columns), "label"), (), False, "label", ())
    return Classifier(Encoder(columns), model, ("0", "1"), by_position)
