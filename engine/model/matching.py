"""Reading more samples so that they match a training set: its columns, its grid, its classes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...data.dataset import Column, Dataset, Indices, Ink, Part, ReadOptions, TableLayout, Values
from ...data.errors import InputError
from ...data.files import display_name, read_bytes
from ...data.labels import encode_labels
from ...data.pictures.classic import CLASSIC_CLASSES
from ...data.pictures.grid import fit_to_grid
from ...data.pictures.scaling import scale_to_grid
from ...data.progress import Progress
from ...data.split import class_for, find_class, held_out
from ...data.text import counted
from ..experiments import EXPERIMENTS
from ..sources import read_source
from .classifier import NO_NOTATION, Classifier

if TYPE_CHECKING:
    from ...data.tables.rows import Rows


@dataclass(frozen=True)
class Conventions:
    """How the training samples were read, and so how more are to be."""

    classes: tuple[str, ...]
    columns: tuple[Column, ...]
    layout: TableLayout | None
    shape: tuple[int, int] | None
    ink: Ink
    notes: tuple[str, ...] = ()  # on what is not known of it

    @staticmethod
    def of_model(model: Classifier) -> "Conventions":
        columns, shape = model.encoder.columns, model.encoder.shape
        notes = (NO_NOTATION,) * model.lacks_notation
        return Conventions(model.classes, columns, model.layout, shape, model.picture_ink, notes)

    @staticmethod
    def of_data(data: Dataset) -> "Conventions":
        ink = data.ink or Ink(only_hash=data.classes == CLASSIC_CLASSES)
        return Conventions(data.classes, data.columns, data.layout, data.shape, ink)

    def rows(self, content: bytes, name: str, options: ReadOptions) -> "Rows":
        """A table's rows, of values or of pixels, with or without labels."""
        from ...data.tables.rows import read_picture_rows, read_rows

        if self.shape:
            return read_picture_rows(content, name, self.shape, self.layout, options, self.classes)
        rows = read_rows(content, name, self.columns, self.layout, options, self.classes)
        return replace(rows, notes=(*rows.notes, *self.notes))


def read_like(name: str, like: Conventions, options: ReadOptions, progress: Progress) -> Dataset:
    """Labelled samples, without the training part of a source that has its own split."""
    if name not in EXPERIMENTS and Path(name).is_dir():
        from ...data.source import table_in

        name = str(table_in(Path(name)) or name)
    if name not in EXPERIMENTS and not Path(name).is_dir():
        if like.columns or (like.layout and name == "-"):
            return _labelled_rows(name, like, options)
        if like.layout:  # trained on a table of pixels, but this may be another kind of set
            with suppress(InputError):
                return _labelled_rows(name, like, options)
    dataset = read_source(name, options, progress, like.ink)
    if len(dataset.columns) != len(like.columns):
        raise InputError(
            f"{name}: its samples are {_described(dataset.columns)}, "
            f"but the model reads {_described(like.columns)}."
        )
    return held_out(dataset)


def _labelled_rows(name: str, like: Conventions, options: ReadOptions) -> Dataset:
    where = display_name(Path(name))
    rows = like.rows(read_bytes(Path(name)), where, options)
    labelled = [at for at, label in enumerate(rows.labels or ()) if label]
    if not labelled:
        raise InputError(f"{where}: it has no labels to check the answers against. Use classify.")
    labels, classes = encode_labels([label for label in rows.labels or () if label], where)
    notes = rows.notes
    if unlabelled := len(rows.values) - len(labelled):
        notes += (f"Left out {counted(unlabelled, 'row')} with no label.",)
    kind, values = "pictures" if like.shape else "table", rows.values[labelled]
    return Dataset(where, values, labels, classes, kind, like.columns, like.shape, notes=notes)


def _described(columns: Sequence[Column]) -> str:
    return f"rows of {counted(len(columns), 'value')}" if columns else "pictures"


def match_classes(
    dataset: Dataset, known: tuple[str, ...], notes: list[str]
) -> tuple[Indices, tuple[str, ...]]:
    """The dataset's labels as positions in `known`, followed by any classes that are new."""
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
    """The dataset's pictures on a grid of this shape."""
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
    """The dataset, followed by another source's samples as test samples."""
    options = replace(options, labels=None)  # those are the training set's
    test = read_like(name, Conventions.of_data(dataset), options, progress)
    notes = list(test.notes)
    labels, classes = match_classes(test, dataset.classes, notes)
    values, test_values, shape = dataset.values, test.values, dataset.shape
    if shape and test.shape:
        if not (dataset.classic or _is_of_images(test)):
            shape = (max(shape[0], test.shape[0]), max(shape[1], test.shape[1]))
        values, test_values = on_grid(dataset, shape), on_grid(test, shape)

    known = np.flatnonzero(labels < len(dataset.classes))
    notes = [f"{test.name}: {note}" for note in notes]
    if strangers := classes[len(dataset.classes) :]:
        notes.append(
            f"{test.name}: left out {counted(len(test) - len(known), 'sample')} of classes that "
            f"the training data lacks: {', '.join(strangers)}."
        )
    parts = np.zeros(len(dataset), np.int8) if dataset.parts is None else dataset.parts
    named = dataset.sample_names and test.sample_names
    return replace(
        dataset,
        values=np.concatenate([values, test_values[known]]),
        labels=np.concatenate([dataset.labels, labels[known]]),
        shape=shape,
        from_test_file=len(known),
        parts=np.concatenate([parts, np.full(len(known), Part.TEST, np.int8)]),
        sample_names=(*dataset.sample_names, *(test.sample_names[at] for at in known))
        if named
        else (),
        notes=(*dataset.notes, *notes),
    )
