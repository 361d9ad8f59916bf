"""These models are ready to answer: the shipped recogniser, experiments, and saved ones."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...data.classic import parse_weights
from ...data.dataset import Picture
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..classifying.classifier import Classifier
from ..classifying.reading import DoubtingClassifier
from ..classifying.teaching import taught
from ..experiments import EXPERIMENTS
from ..training.loading import load
from ..training.run import Run
from .run_file import read_run
from .weights_file import from_weights

RECOGNISER_FILE = Path(__file__).with_name("recogniser.json")  # `make recogniser` rebuilds it


@cache
def recogniser() -> Classifier:
    """Load the ten-digit recogniser that comes with the program."""
    return DoubtingClassifier(**vars(read_run(RECOGNISER_FILE).classifier))


def is_shipped(name: str) -> bool:
    return name in EXPERIMENTS and EXPERIMENTS[name].is_shipped


def personalised(drawings: Iterable[tuple[Picture, int]]) -> Classifier:
    """Teach the recogniser each drawing that the user has labelled."""
    classifier = recogniser()
    for picture, digit in drawings:
        with suppress(InputError):
            classifier, _ = taught(classifier, picture, digit)
    return classifier


def load_classifier(name: str) -> Classifier:
    """Load `digits`, another experiment (trained on the spot), a run file or a weights.csv."""
    if is_shipped(name):
        return recogniser()
    if name in EXPERIMENTS:
        return Run(load(name)).finish().snapshot().classifier
    from ...data.detect import detect

    path = Path(name)
    if not path.exists():
        raise InputError(f"{name}: no such file. A model is digits, eight, or a saved file.")
    file, format, *_ = detect(path)[0]
    if format.holds == "run":
        saved = read_run(path)
        return saved.classifier if saved.sources[0].experiment else saved.completed()
    if format.holds == "weights":
        return from_weights(*parse_weights(file.text, name))
    raise InputError(f"{name}: it holds {format.holds}, not a model. Make one with train --save.")


def with_training_record(
    classifier: Classifier, name: str, source: str, progress: Progress = silent
) -> Classifier:
    """An older run file may not say what it trained on, but its data may be at hand.

    `name` is the model's, and `source` is another place where that data may be.
    """
    if classifier.trained_on is not None:
        return classifier
    try:
        saved = read_run(name)
    except InputError:  # a weights.csv
        return classifier
    if saved.sources[0].experiment:  # which `load_classifier` had no need to make
        classifier = saved.completed(None, progress)
    if classifier.trained_on is None and source != "-":
        classifier = saved.completed(source, progress)
    return classifier
