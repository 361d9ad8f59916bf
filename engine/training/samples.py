"""The inputs of a document's samples, worked out no more often than they must be."""

from weakref import WeakKeyDictionary

import numpy as np

from ...data.dataset import Dataset, Values
from ...data.errors import InputError
from ...data.progress import Progress
from ..document import Document
from ..features.encoder import Encoder
from ..features.fitting import fit_encoder
from ..features.inputs import Inputs
from ..settings import Settings
from ..sources import Source


def inputs_for(
    document: Document, dataset: Dataset, progress: Progress, like: Encoder | None
) -> tuple[Encoder, Inputs]:
    """`dataset` is the document's view."""
    settings, is_subset = document.settings, dataset.keys is not None
    if not len(dataset) and (settings.rule.has_kernel or settings.scale != "none"):
        raise InputError("A kernel, or scaling, needs some points: add them first.")
    if not is_subset or document.source.is_changed or depends_on_training_part(settings, dataset):
        return fit_encoder(dataset, np.flatnonzero(dataset.parts == 0), settings, progress, like)
    encoder, every = _inputs_of_all(document.original, settings, progress)
    return encoder, Inputs(every.stored[dataset.sample_keys], every.input_scale)


def depends_on_training_part(settings: Settings, dataset: Dataset) -> bool:
    return settings.rule.has_kernel or settings.scale != "none" or not dataset.shape


_features_of: WeakKeyDictionary[Dataset, tuple[object, Encoder, Inputs]] = WeakKeyDictionary()


def _inputs_of_all(
    pictures: Dataset, settings: Settings, progress: Progress
) -> tuple[Encoder, Inputs]:
    """Remembered, since a learning curve takes a hundred different parts of the same pictures."""
    kind = settings.features, settings.inputs, settings.extra
    if _features_of.get(pictures, [None])[0] != kind:
        _features_of[pictures] = kind, *fit_encoder(pictures, np.arange(0), settings, progress)
    return _features_of[pictures][1:]


def checked_parts(source: Source, dataset: Dataset) -> Values:
    assert dataset.parts is not None
    present = np.bincount(dataset.labels[dataset.parts == 0], minlength=1).nonzero()[0]
    if len(present) < _fewest_classes(source, dataset):
        found = f"only the class {dataset.classes[present[0]]}" if len(present) else "no samples"
        raise InputError(f"{dataset.name}: there is {found} to train on; it takes two classes.")
    return dataset.parts


def _fewest_classes(source: Source, dataset: Dataset) -> int:
    """A table may hold just one side of two classes, as an exercise of a single step does."""
    if source.experiment:
        return source.experiment.fewest_classes
    is_table = dataset.layout and not dataset.layout.is_folder
    is_one_sided = len(dataset.classes) > 1 and np.count_nonzero(np.bincount(dataset.labels)) == 1
    return 1 if is_table and is_one_sided else 2
