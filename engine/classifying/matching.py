"""More samples are read so that they match a training set's columns, grid and classes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...data.classic import CLASSIC_CLASSES
from ...data.dataset import Dataset, Indices, Matrix, Part, Values
from ...data.errors import InputError
from ...data.pictures.grid import fit_to_grid
from ...data.pictures.scaling import scale_to_grid
from ...data.progress import Progress
from ...data.schema import Column, Ink, ReadOptions, Schema
from ...data.split import class_for, find_class, held_out
from ...data.text import counted
from ..sources import read_source

SIDES = ("0", "1")
_SIDE_LABELS = ("0", "-1", "1")  # labels that say by themselves which side they are on


def read_like(name: str, like: Schema, options: ReadOptions, progress: Progress) -> Dataset:
    """Read labelled samples, without the training part of a source that has its own split."""
    dataset = read_source(name, options, progress, like=like)
    if len(dataset.columns) != len(like.columns):
        raise InputError(
            f"{name}: its samples are {_described(dataset.columns)}, "
            f"but the model reads {_described(like.columns)}."
        )
    return held_out(dataset)


def _read_test_set(
    dataset: Dataset, name: str, options: ReadOptions, progress: Progress
) -> Dataset:
    """A labels file is the training set's alone, unless it goes by ids."""
    from ...data.labels_file import labels_beside

    like = dataset.schema._replace(
        ink=dataset.ink or Ink(only_hash=dataset.classes == CLASSIC_CLASSES)
    )
    if options.labels and like.layout and like.layout.labels_by_id:
        with suppress(InputError):
            return read_like(name, like, options, progress)
    options = replace(options, labels=None)
    try:
        return read_like(name, like, options, progress)
    except InputError:
        # With its labels in a file of their own, it lacks the columns that the flags count.
        if options.label and labels_beside(Path(name)):
            options = replace(options, label=None, text=None, drop=(), use=())
            return read_like(name, like, options, progress)
        raise


def _joined(first: Values | Matrix, second: Values | Matrix) -> Values | Matrix:
    if isinstance(first, np.ndarray):
        return np.concatenate([first, second])
    from scipy.sparse import vstack

    return vstack([first, second], "csr")


def _described(columns: Sequence[Column]) -> str:
    return f"rows of {counted(len(columns), 'value')}" if columns else "pictures"


def match_classes(
    dataset: Dataset, known: tuple[str, ...], notes: list[str]
) -> tuple[Indices, tuple[str, ...]]:
    """Number the dataset's labels by their places in `known`, with any new classes after them."""
    classes, positions, rest = list(known), [], []
    for name in dataset.classes:
        position = class_for(known, name)
        if position is None:
            position = len(classes)
            classes.append(name)
        elif find_class(known, name) is None:
            rest.append(name)
        positions.append(position)
    if min(positions) >= len(known):
        raise InputError(
            f"{dataset.name}: none of its classes ({', '.join(dataset.classes[:8])}) is one of "
            f"the model's ({', '.join(known[:12])})."
        )
    if rest:
        notes.append(f"Counted as {known[0]}: {', '.join(rest)}.")
    return np.array(positions, np.intp)[dataset.labels], tuple(classes)


def _is_of_images(dataset: Dataset) -> bool:
    return bool(dataset.ink and dataset.ink.images)


def on_grid(dataset: Dataset, shape: tuple[int, int]) -> Values:
    """Put the dataset's pictures on a grid of this shape."""
    if dataset.shape == shape:
        return dataset.values
    if _is_of_images(dataset):
        pictures = map(dataset.picture, range(len(dataset)))
        return np.stack([scale_to_grid(picture, shape).ravel() for picture in pictures])
    names = dataset.sample_names or [f"picture {at + 1}" for at in range(len(dataset))]
    return np.stack(
        [
            fit_to_grid(dataset.picture(at), shape, f"{dataset.name}, {name}").ravel()
            for at, name in enumerate(names)
        ]
    )


def with_test_set(dataset: Dataset, name: str, options: ReadOptions, progress: Progress) -> Dataset:
    """Append another source's samples to the dataset, as its test samples."""
    test = _read_test_set(dataset, name, options, progress)
    notes = list(test.notes)
    labels, classes = match_classes(test, dataset.classes, notes)
    values, test_values, shape = dataset.values, test.values, dataset.shape
    if shape and test.shape:
        if not (dataset.classic or _is_of_images(test)):
            shape = (max(shape[0], test.shape[0]), max(shape[1], test.shape[1]))
        values, test_values = on_grid(dataset, shape), on_grid(test, shape)

    known = np.flatnonzero(labels < len(dataset.classes))
    notes = [f"{test.name}: {note}" for note in notes]
    if unknown := classes[len(dataset.classes) :]:
        notes.append(
            f"{test.name}: left out {counted(len(test) - len(known), 'sample')} of classes that "
            f"the training data lacks: {', '.join(unknown)}."
        )
    parts = np.zeros(len(dataset), np.int8) if dataset.parts is None else dataset.parts
    names, ids = (), None
    if dataset.sample_names and test.sample_names:
        names = (*dataset.sample_names, *(test.sample_names[at] for at in known))
    if dataset.ids is not None and test.ids is not None:
        ids = np.append(dataset.ids.astype(object), test.ids[known])
    return replace(
        dataset,
        values=_joined(values, test_values[known]),
        labels=np.concatenate([dataset.labels, labels[known]]),
        shape=shape,
        from_test_file=len(known),
        parts=np.concatenate([parts, np.full(len(known), Part.TEST, np.int8)]),
        sample_names=names,
        ids=ids,
        remarks=(*dataset.remarks, *notes),
    )


def side_names(labels: tuple[str, ...], where: str) -> tuple[str, ...]:
    """Say which of these labels, in natural order, are the negative and the positive class."""
    sides = {name: find_class(_SIDE_LABELS, name) for name in labels}
    negative = [name for name, side in sides.items() if side in (0, 1)]
    positive = [name for name, side in sides.items() if side == 2]
    if len(labels) == 2 and not negative and not positive:
        return labels
    if len(negative) == len(positive) == 1 or len(labels) == len(negative + positive) == 1:
        return (negative or SIDES)[0], (positive or SIDES)[-1]
    raise InputError(
        f"{where}: a weights.csv has no class names, and the labels ({', '.join(labels[:8])}) do "
        "not show which is its positive class. Label them 0 and 1, or give --model a run file."
    )
