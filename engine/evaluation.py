"""A trained model's answers about a labelled source."""

from ..data.dataset import ReadOptions
from ..data.progress import Progress, silent
from .classifier import Classifier
from .matching import match_classes, on_grid, read_like
from .metrics import Confusion


def evaluate(
    classifier: Classifier, source: str, options: ReadOptions, progress: Progress = silent
) -> tuple[Confusion, list[str]]:
    """The confusion matrix, and notes on how the source was read."""
    encoder = classifier.encoder
    dataset = read_like(
        source, encoder.columns, classifier.layout, classifier.classes, options, progress
    )
    labels, classes = match_classes(dataset, classifier.classes)
    values, notes = dataset.values, list(dataset.notes)
    if encoder.shape and dataset.shape:
        shape = encoder.shape if encoder.needs_grid else dataset.shape
        values = on_grid(dataset, shape).reshape(-1, *shape)
    if strangers := classes[len(classifier.classes) :]:
        notes.append(f"The model has no class {', '.join(strangers)}: those count as wrong.")
    answers = classifier.model.answers(classifier.scores(values, progress))
    return Confusion.of(classes, labels, answers), notes
