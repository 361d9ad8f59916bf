"""Rearranging a dataset: which samples are held out, and which classes are told apart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Indices, Part, Values
from .errors import InputError

USUAL_SHARE = 0.2
TINY = 40  # with fewer samples, a held-out part would say little and cost much


class Point(NamedTuple):
    """A sample that the user placed, or took away."""

    values: tuple[float, ...]
    label: str


def split(dataset: Dataset, share: float | None, seed: int) -> Values:
    """A Part for each sample. `share` of each class is held out of the training samples."""
    if share is None:
        if dataset.parts is not None:
            return dataset.parts
        share = 0 if dataset.classic or len(dataset) < TINY else USUAL_SHARE
    parts = np.zeros(len(dataset), np.int8) if dataset.parts is None else dataset.parts.copy()
    if share:
        mixed = np.random.default_rng([seed, 2]).permutation(np.flatnonzero(parts == Part.TRAIN))
        labels = dataset.labels[mixed]
        for label in range(len(dataset.classes)):
            members = mixed[labels == label]
            parts[members[: min(round(share * len(members)), len(members) - 1)]] = Part.VALIDATION
    return parts


def find_class(classes: Sequence[str], name: str) -> int | None:
    """Where `name` is among the classes, in any letter case or spelling of the same number."""
    if name in classes:
        return classes.index(name)
    return next((at for at, each in enumerate(classes) if _plain(each) == _plain(name)), None)


def class_for(classes: Sequence[str], name: str) -> int | None:
    """The class that a sample called `name` belongs in: `not 8` takes in a 3."""
    position = find_class(classes, name)
    return 0 if position is None and is_one_against_rest(classes) else position


def is_one_against_rest(classes: Sequence[str]) -> bool:
    return len(classes) == 2 and classes[0] == f"not {classes[1]}"


def _plain(name: str) -> float | str:
    try:
        return float(name)
    except ValueError:
        return name.strip().casefold()


def class_named(classes: Sequence[str], name: str, where: str) -> int:
    """As the user types it: `setosa` will do for `Iris-setosa`."""
    position = find_class(classes, name)
    endings = [at for at, each in enumerate(classes) if each.casefold().endswith(name.casefold())]
    if position is None and len(endings) == 1 and name.isalpha():
        position = endings[0]
    if position is None:
        raise InputError(f"{where}: it has no class {name}. Its classes: {', '.join(classes)}.")
    return position


def only_classes(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """In the order given."""
    chosen = list(
        dict.fromkeys(class_named(dataset.classes, name.strip(), dataset.name) for name in names)
    )
    if len(chosen) < 2:
        raise InputError(f"{dataset.name}: name at least two different classes, such as 1,5.")
    positions = np.full(len(dataset.classes), -1)
    positions[chosen] = range(len(chosen))
    classes = tuple(dataset.classes[at] for at in chosen)
    relabelled = replace(dataset, labels=positions[dataset.labels], classes=classes)
    return relabelled.only(np.flatnonzero(relabelled.labels >= 0))


def _spread_by_class(dataset: Dataset, key: list[int]) -> tuple[Indices, Values]:
    """The training samples by class and then at random, and how far into its class each is."""
    parts = dataset.parts
    train = np.arange(len(dataset)) if parts is None else np.flatnonzero(parts == Part.TRAIN)
    mixed = np.random.default_rng(key).permutation(train)
    mixed = mixed[np.argsort(dataset.labels[mixed], kind="stable")]
    labels = dataset.labels[mixed]
    places = np.arange(len(mixed)) - labels.searchsorted(labels)
    return mixed, places / np.bincount(labels)[labels]


def fold_parts(dataset: Dataset, fold: int, folds: int, seed: int) -> Values:
    """Each fold has its share of each class. What the source holds out itself is the test part."""
    mixed, _ = _spread_by_class(dataset, [seed, 2])
    if folds > len(mixed):
        raise InputError(f"{dataset.name}: {len(mixed):,} samples do not make {folds:,} folds.")
    parts = np.full(len(dataset), Part.TEST, np.int8)
    parts[mixed] = Part.TRAIN
    parts[mixed[fold::folds]] = Part.VALIDATION
    return parts


def with_train_size(dataset: Dataset, size: float, seed: int) -> Dataset:
    """A share of the training part, or so many. A smaller one is part of a larger."""
    mixed, depth = _spread_by_class(dataset, [seed, 5])
    count = max(round(size * len(mixed)), 2) if size <= 1 else int(size)
    if count > len(mixed):
        raise InputError(f"{dataset.name}: it has {len(mixed):,} training samples, not {count:,}.")
    is_kept = np.ones(len(dataset), bool)
    is_kept[mixed[np.argsort(depth, kind="stable")[count:]]] = False
    return dataset.only(np.flatnonzero(is_kept))


def one_against_rest(dataset: Dataset, name: str) -> Dataset:
    classes, position = dataset.classes, class_named(dataset.classes, name, dataset.name)
    rest = classes[1 - position] if len(classes) == 2 else f"not {classes[position]}"
    labels = (dataset.labels == position).astype(np.intp)
    return replace(dataset, labels=labels, classes=(rest, classes[position]))


def with_points(dataset: Dataset, added: Sequence[Point], removed: Sequence[Point]) -> Dataset:
    """A split table without the `removed` rows, and with the `added` ones to train on."""
    assert dataset.parts is not None
    if any(len(point.values) != len(dataset.columns) for point in (*added, *removed)):
        raise InputError(f"{dataset.name}: those points belong to other data.")
    kept = np.ones(len(dataset), bool)
    for values, name in removed:
        is_same = (dataset.values == values).all(axis=1)
        is_same &= dataset.labels == class_for(dataset.classes, name)
        kept[np.flatnonzero(kept & is_same)[:1]] = False
    labelled = [(values, class_for(dataset.classes, name)) for values, name in added]
    new = [(values, label) for values, label in labelled if label is not None]
    notes = dataset.notes
    if lost := sorted({name for _, name in added if class_for(dataset.classes, name) is None}):
        notes += (f"Left out your points labelled {', '.join(lost)}: there is no such class now.",)
    return replace(
        dataset,
        notes=notes,
        values=np.vstack([dataset.values[kept], *(values for values, _ in new)]),
        labels=np.append(dataset.labels[kept], np.array([label for _, label in new], np.intp)),
        rows=None,
        parts=np.append(dataset.parts[kept], np.full(len(new), Part.TRAIN, np.int8)),
    )


def held_out(dataset: Dataset) -> Dataset:
    """Without the training part, where the source has its own split."""
    if dataset.parts is None or not (kept := np.flatnonzero(dataset.parts != Part.TRAIN)).size:
        return dataset
    note = "The source has a training part of its own, which is left out."
    return replace(dataset.only(kept), parts=None, notes=(*dataset.notes, note))
