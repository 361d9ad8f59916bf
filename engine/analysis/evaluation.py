"""A trained model's answers about a labelled source."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...data.dataset import Dataset, Indices
from ...data.progress import Progress, silent
from ...data.schema import ReadOptions
from ...data.split import find_class
from ..classifying.classifier import NO_NOTATION, Classifier
from ..classifying.matching import match_classes, on_grid, read_like, side_names
from ..model.digests import digests
from ..training.metrics import Confusion


class Evaluation(NamedTuple):
    confusion: Confusion  # of every sample
    unseen: Confusion | None  # of those it did not train on; None if the model does not know
    notes: list[str]  # on how the source was read


def evaluate(
    classifier: Classifier, source: str, options: ReadOptions, progress: Progress = silent
) -> Evaluation:
    dataset = read_like(source, classifier.schema, options, progress)
    encoder, notes = (
        classifier.encoder,
        [*dataset.notes, *[NO_NOTATION] * classifier.lacks_notation],
    )
    known, counted_as = _classes_asked_about(classifier, dataset, notes)
    labels, classes = match_classes(dataset, known, notes)
    if strangers := classes[len(known) :]:
        notes.append(f"The model has no class {', '.join(strangers)}: those count as wrong.")
    values, forms = dataset.values, [dataset]
    if encoder.shape and dataset.shape:
        shape = encoder.shape if encoder.needs_grid else dataset.shape
        if shape != dataset.shape:  # it may have trained on a picture before it was moved, or after
            forms.append(replace(dataset, values=on_grid(dataset, shape), shape=shape))
        values = forms[-1].values.reshape(-1, *shape)
    answers = counted_as[classifier.model.answers(classifier.scores(values, progress))]
    listed = np.unique(labels).tolist() if classifier.model.has_targets else range(len(classes))
    unseen = None
    if classifier.trained_on is not None:
        found = [digests(form, np.arange(len(dataset))) for form in forms]
        is_new = ~np.isin(found, classifier.trained_on).any(axis=0)
        unseen = Confusion.of(classes, labels[is_new], answers[is_new]).without_absent(listed)
    return Evaluation(Confusion.of(classes, labels, answers).without_absent(listed), unseen, notes)


def _classes_asked_about(
    classifier: Classifier, dataset: Dataset, notes: list[str]
) -> tuple[tuple[str, ...], Indices]:
    """The classes to count in, and which of them each of the model's answers is."""
    known = classifier.classes
    if not classifier.has_class_names:
        known = side_names(dataset.classes, dataset.name)
        if known != classifier.classes:
            notes.append(f"{known[0]} is taken for the model's class 0, and {known[1]} for its 1.")
    for rest in dataset.classes:
        name = rest.removeprefix("not ")
        positive = find_class(known, name)
        is_asked = positive is not None and find_class(known, rest) is None
        if is_asked and set(dataset.classes) <= {name, rest}:
            notes.append(f"Any answer but {name} counts as {rest}.")
            return (rest, name), (np.arange(len(known)) == positive).astype(np.intp)
    return known, np.arange(len(known))
