"""Reading more samples so that they match a training set: its columns, its grid, its classes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..data.dataset import Column, Dataset, Indices, Part, ReadOptions, TableLayout, Values
from ..data.errors import InputError
from ..data.files import display_name, read_bytes
from ..data.labels import encode_labels
from ..data.pictures.grid import fit_to_grid
from ..data.progress import Progress
from ..data.split import class_for, held_out
from ..data.text import counted
from .experiments import EXPERIMENTS
from .sources import read_source


def read_like(
    name: str,
    columns: tuple[Column, ...],
    layout: TableLayout | None,
    known: tuple[str, ...],
    options: ReadOptions,
    progress: Progress,
) -> Dataset:
    """Labelled samples with these columns, or pictures if there are none."""
    if not columns or name in EXPERIMENTS or Path(name).is_dir():
        dataset = read_source(name, options, progress)
        if len(dataset.columns) != len(columns):
            raise InputError(
                f"{name}: its samples are {_described(dataset.columns)}, "
                f"but the model reads {_described(columns)}."
            )
        return held_out(dataset)
    from ..data.tables.reader import read_rows

    where = display_name(Path(name))
    rows = read_rows(read_bytes(Path(name)), where, columns, layout, options, known)
    labelled = [at for at, label in enumerate(rows.labels or ()) if label is not None]
    if not labelled:
        raise InputError(f"{where}: it has no labels to check the answers against. Use classify.")
    labels, classes = encode_labels([label for label in rows.labels or () if label], where)
    notes = rows.notes
    if known == ("0", "1") and len(classes) == 2 and classes != known:  # as from a weights.csv
        notes += (f"{classes[0]} is taken for the model's class 0, and {classes[1]} for its 1.",)
        classes = known
    return Dataset(where, rows.values[labelled], labels, classes, columns=columns, notes=notes)


def _described(columns: Sequence[Column]) -> str:
    return f"rows of {counted(len(columns), 'value')}" if columns else "pictures"


def match_classes(dataset: Dataset, known: tuple[str, ...]) -> tuple[Indices, tuple[str, ...]]:
    """The dataset's labels as positions in `known`, followed by any classes that are new."""
    classes, positions = list(known), []
    for name in dataset.classes:
        position = class_for(known, name)
        if position is None:
            position = len(classes)
            classes.append(name)
        positions.append(position)
    if min(positions) >= len(known):
        raise InputError(
            f"{dataset.name}: none of its classes ({', '.join(dataset.classes[:8])}) is one of "
            f"the model's ({', '.join(known[:12])})."
        )
    return np.array(positions, np.intp)[dataset.labels], tuple(classes)


def on_grid(dataset: Dataset, shape: tuple[int, int]) -> Values:
    """The dataset's pictures on a grid of this shape."""
    if dataset.shape == shape:
        return dataset.values
    names = dataset.sample_names or [f"picture {at + 1}" for at in range(len(dataset))]
    return np.stack(
        [
            fit_to_grid(dataset.picture(at), shape, f"{dataset.name}, {name}").ravel()
            for at, name in enumerate(names)
        ]
    )


def with_test_set(dataset: Dataset, name: str, options: ReadOptions, progress: Progress) -> Dataset:
    """The dataset, followed by another source's samples as its test part."""
    test = read_like(name, dataset.columns, dataset.layout, dataset.classes, options, progress)
    labels, classes = match_classes(test, dataset.classes)
    values, test_values, shape = dataset.values, test.values, dataset.shape
    if shape and test.shape:
        if not dataset.classic:
            shape = (max(shape[0], test.shape[0]), max(shape[1], test.shape[1]))
        values, test_values = on_grid(dataset, shape), on_grid(test, shape)

    known = np.flatnonzero(labels < len(dataset.classes))
    notes = [f"{test.name}: {note}" for note in test.notes]
    if strangers := classes[len(dataset.classes) :]:
        notes.append(
            f"{test.name}: left out {counted(len(test) - len(known), 'sample')} of classes that "
            f"the training data lacks: {', '.join(strangers)}."
        )
    parts = np.zeros(len(dataset), np.int8)
    if dataset.parts is not None:
        parts[dataset.parts != Part.TRAIN] = Part.VALIDATION
    named = dataset.sample_names and test.sample_names
    return replace(
        dataset,
        values=np.concatenate([values, test_values[known]]),
        labels=np.concatenate([dataset.labels, labels[known]]),
        shape=shape,
        parts=np.concatenate([parts, np.full(len(known), Part.TEST, np.int8)]),
        sample_names=(*dataset.sample_names, *(test.sample_names[at] for at in known))
        if named
        else (),
        notes=(*dataset.notes, *notes),
    )
