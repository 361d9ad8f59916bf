"""From a source to the samples of a problem: read, chosen, split, and turned into inputs."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ...data.dataset import Dataset, Values
from ...data.errors import InputError
from ...data.pictures.changes import with_changes
from ...data.progress import Progress
from ...data.split import (
    fold_parts,
    one_against_rest,
    only_classes,
    split,
    with_points,
    with_train_size,
)
from ..features.encoder import Encoder
from ..features.fitting import fit_encoder
from ..features.inputs import Inputs
from ..settings import Settings
from ..sources import Source, read_source


def read_original(source: Source, settings: Settings, progress: Progress) -> Dataset:
    if experiment := source.experiment:
        progress(f"Preparing {source.name}", 0, 0)
        dataset = experiment.make(settings)
    else:
        dataset = read_source(source.name, source.options, progress)
    if source.test is None:
        return dataset
    from ..model.matching import with_test_set

    return with_test_set(dataset, source.test, source.options, progress)


def arranged(source: Source, original: Dataset, settings: Settings) -> Dataset:
    """With the classes to be learned, split into parts, and with the user's points."""
    dataset = original
    if settings.classes is not None:
        dataset = only_classes(dataset, settings.classes.split(","))
    if settings.positive is not None:
        dataset = one_against_rest(dataset, settings.positive)
    if settings.fold:
        fold, folds = map(int, settings.fold.split("/"))
        dataset = replace(dataset, parts=fold_parts(dataset, fold - 1, folds, settings.seed))
    else:
        dataset = replace(dataset, parts=split(dataset, settings.validation, settings.seed))
    if settings.train_size:
        dataset = with_train_size(dataset, settings.train_size, settings.seed)
    if source.added or source.removed:
        dataset = with_points(dataset, source.added, source.removed)
    if source.changes:
        dataset = with_changes(dataset, original, source.changes)
    return dataset


def inputs_for(
    original: Dataset,
    dataset: Dataset,
    settings: Settings,
    progress: Progress,
    like: Encoder | None,
) -> tuple[Encoder, Inputs]:
    if not len(dataset) and (settings.rule.has_kernel or settings.scale != "none"):
        raise InputError("A kernel, or scaling, needs some points: add them first.")
    if dataset.rows is None or depends_on_training_part(settings, dataset):
        return fit_encoder(dataset, np.flatnonzero(dataset.parts == 0), settings, progress, like)
    encoder, every = _inputs_of_all(original, settings, progress)
    return encoder, Inputs(every.stored[dataset.rows], every.unit)


def depends_on_training_part(settings: Settings, dataset: Dataset) -> bool:
    return settings.rule.has_kernel or settings.scale != "none" or not dataset.shape


_features_of: WeakKeyDictionary[Dataset, tuple[object, Encoder, Inputs]] = WeakKeyDictionary()


def _inputs_of_all(
    pictures: Dataset, settings: Settings, progress: Progress
) -> tuple[Encoder, Inputs]:
    """Remembered, since a learning curve takes a hundred different parts of the same pictures."""
    kind = settings.features, settings.extra
    if _features_of.get(pictures, [None])[0] != kind:
        _features_of[pictures] = kind, *fit_encoder(pictures, np.arange(0), settings, progress)
    return _features_of[pictures][1:]


def checked_parts(source: Source, dataset: Dataset) -> Values:
    assert dataset.parts is not None
    present = np.bincount(dataset.labels[dataset.parts == 0], minlength=1).nonzero()[0]
    if len(present) < (source.experiment.fewest_classes if source.experiment else 2):
        found = f"only the class {dataset.classes[present[0]]}" if len(present) else "no samples"
        raise InputError(f"{dataset.name}: there is {found} to train on; it takes two classes.")
    return dataset.parts
