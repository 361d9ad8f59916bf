"""Rearranging a dataset: which samples are held out, and which classes are told apart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Indices, Part, Values
from .errors import InputError

USUAL_SHARE = 0.2
TINY = 40  # with fewer samples, a held-out part would say little and cost much


def split(dataset: Dataset, share: float | None, seed: int) -> Values:
    """Return a Part for each sample. `share` of each class is held out of the training part."""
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
    """Find `name` among the classes, in any letter case or spelling of the same number."""
    if name in classes:
        return classes.index(name)
    return next((at for at, each in enumerate(classes) if _plain(each) == _plain(name)), None)


def class_for(classes: Sequence[str], name: str) -> int | None:
    """Find the class that a sample called `name` belongs in. A 3 belongs in `not 8`."""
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
    """Find a class as the user types it: `setosa` will do for `Iris-setosa`."""
    position = find_class(classes, name)
    endings = [at for at, each in enumerate(classes) if each.casefold().endswith(name.casefold())]
    if position is None and len(endings) == 1 and name.isalpha():
        position = endings[0]
    if position is None:
        raise InputError(f"{where}: it has no class {name}. Its classes: {', '.join(classes)}.")
    return position


class ClassView(NamedTuple):
    """The classes that a run tells apart."""

    classes: tuple[str, ...]
    positions: Indices  # of each of the data's classes among these, or -1 if it is left out

    @staticmethod
    def of_all(classes: tuple[str, ...]) -> "ClassView":
        return ClassView(classes, np.arange(len(classes)))

    def only(self, names: Sequence[str], where: str) -> "ClassView":
        """Keep just these classes, in the order given."""
        chosen = list(dict.fromkeys(class_named(self.classes, n.strip(), where) for n in names))
        if len(chosen) < 2:
            raise InputError(f"{where}: name at least two different classes, such as 1,5.")
        positions = [chosen.index(at) if at in chosen else -1 for at in self.positions]
        return ClassView(tuple(self.classes[at] for at in chosen), np.array(positions))

    def one_against_rest(self, name: str, where: str) -> "ClassView":
        classes, positive = self.classes, class_named(self.classes, name, where)
        rest = classes[1 - positive] if len(classes) == 2 else f"not {classes[positive]}"
        positions = np.where(self.positions < 0, -1, self.positions == positive)
        return ClassView((rest, classes[positive]), positions)

    def apply(self, dataset: Dataset) -> Dataset:
        """Classes beyond the data's own are those of samples that the user added."""
        added = dataset.classes[len(self.positions) :]
        extra = {name: class_for(self.classes, name) for name in added}
        positions = [*self.positions, *(-1 if at is None else at for at in extra.values())]
        labels = np.array(positions, np.intp)[dataset.labels]
        viewed = replace(dataset, labels=labels, classes=self.classes)
        if lost := ", ".join(name for name, at in extra.items() if at is None):
            remark = f"Left out your samples labelled {lost}: there is no such class now."
            viewed = viewed.with_remark(remark)
        return viewed.only(np.flatnonzero(labels >= 0))


def _spread_by_class(dataset: Dataset, key: list[int]) -> tuple[Indices, Values]:
    """Shuffle the training samples within each class, and say how far into its class each is."""
    parts = dataset.parts
    train = np.arange(len(dataset)) if parts is None else np.flatnonzero(parts == Part.TRAIN)
    mixed = np.random.default_rng(key).permutation(train)
    mixed = mixed[np.argsort(dataset.labels[mixed], kind="stable")]
    labels = dataset.labels[mixed]
    places = np.arange(len(mixed)) - labels.searchsorted(labels)
    return mixed, places / np.bincount(labels)[labels]


def with_fold(dataset: Dataset, fold: int, folds: int, seed: int) -> Dataset:
    """Hold out this fold, with its share of each class, as the validation part.

    The source's own validation part is the test part if it has no other, and otherwise is left out.
    """
    if dataset.parts is not None and Part.TEST in dataset.parts:
        dataset = dataset.only(np.flatnonzero(dataset.parts != Part.VALIDATION))
    mixed, _ = _spread_by_class(dataset, [seed, 2])
    if folds > len(mixed):
        raise InputError(f"{dataset.name}: {len(mixed):,} samples do not make {folds:,} folds.")
    parts = np.full(len(dataset), Part.TEST, np.int8)
    parts[mixed] = Part.TRAIN
    parts[mixed[fold::folds]] = Part.VALIDATION
    return replace(dataset, parts=parts)


def with_train_size(dataset: Dataset, size: float, seed: int) -> Dataset:
    """Keep a share of the training part, or so many samples. A smaller set is within a larger."""
    mixed, depth = _spread_by_class(dataset, [seed, 5])
    count = max(round(size * len(mixed)), 2) if size <= 1 else int(size)
    if count > len(mixed):
        raise InputError(f"{dataset.name}: it has {len(mixed):,} training samples, not {count:,}.")
    is_kept = np.ones(len(dataset), bool)
    is_kept[mixed[np.argsort(depth, kind="stable")[count:]]] = False
    return dataset.only(np.flatnonzero(is_kept))


def held_out(dataset: Dataset) -> Dataset:
    """Leave out the training part, where the source has its own split."""
    if dataset.parts is None or not (kept := np.flatnonzero(dataset.parts != Part.TRAIN)).size:
        return dataset
    note = "The source has a training part of its own, which is left out."
    return replace(dataset.only(kept), parts=None, keys=None).with_remark(note)
