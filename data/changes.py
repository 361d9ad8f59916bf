"""The user's changes to a dataset: points on a plane, and redrawn, relabelled or added pictures.

Changes are made to all the samples as they were read, before any class is chosen or part held out.
Each sample keeps a key: its place as it was read, or a negative number if the user added it.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Indices, Part, Picture, Values
from .errors import InputError
from .pictures.ascii import FULL, LIGHT, as_art, picture_text
from .pictures.grid import crop_to_ink, fit_to_grid
from .pictures.scaling import scale_to_grid
from .split import find_class
from .text import counted


class Point(NamedTuple):
    """A row that the user placed, or took away."""

    values: tuple[float, ...]
    label: str


class Change(NamedTuple):
    """What the user did to one picture."""

    key: int
    check: int  # of the picture as it was read, in case another sample comes to have that place
    label: str | None  # None removes the sample
    art: tuple[str, ...] = ()  # its new picture, if it has one


def with_points(dataset: Dataset, added: Sequence[Point], removed: Sequence[Point]) -> Dataset:
    """Return the table without the `removed` rows, and with the `added` ones at its end."""
    if dataset.bag or any(len(each.values) != len(dataset.columns) for each in (*added, *removed)):
        raise InputError(f"{dataset.name}: those points belong to other data.")
    values = np.vstack([dataset.values, *(point.values for point in added)])
    labels = np.pad(dataset.labels, (0, len(added)), constant_values=-1)
    for point in removed:
        is_same = (values == point.values).all(axis=1)
        is_same &= np.isin(labels, _classes_called(dataset.classes, point.label))
        labels[np.flatnonzero(is_same)[:1]] = -1
    classes = list(dataset.classes)
    labels[len(dataset) :] = [_class_of(classes, point.label) for point in added]
    return _revised(dataset, values, labels, classes, range(-1, -len(added) - 1, -1))


def with_changes(dataset: Dataset, changes: Sequence[Change]) -> Dataset:
    """Return the set of pictures after each of the changes in turn."""
    if dataset.shape is None:
        raise InputError(f"{dataset.name}: those changed pictures belong to other data.")
    new_keys = list(dict.fromkeys(each.key for each in changes if each.key < 0 and each.art))
    values = np.pad(dataset.values, ((0, len(new_keys)), (0, 0)))
    labels = np.pad(dataset.labels, (0, len(new_keys)), constant_values=-1)
    key_with_check = cache(lambda: {_check(dataset, key): key for key in range(len(dataset))})
    classes, changed, lost = list(dataset.classes), set(), 0
    for key, check, name, art in changes:
        if check != _check(dataset, key):  # files have come or gone
            key = key_with_check().get(check, key)
        if check != _check(dataset, key) or (key not in new_keys and not 0 <= key < len(dataset)):
            lost += 1
            continue
        row = key if key >= 0 else len(dataset) + new_keys.index(key)
        if name is None:
            labels[row] = -1
        elif labels[row] not in _classes_called(classes, name):
            labels[row] = _class_of(classes, name)
        if art:
            values[row] = fit_to_grid(_greys(art), dataset.shape, "A redrawn sample").ravel()
        changed.add(key)
    revised = _revised(dataset, values, labels, classes, new_keys)
    revised = replace(revised, changed=frozenset(changed))
    remark = f"Left out {counted(lost, 'change')} of yours: the sample is not there now."
    return revised.with_remark(remark) if lost else revised


def _revised(
    dataset: Dataset, values: Values, labels: Indices, classes: list[str], new_keys: Sequence[int]
) -> Dataset:
    """Added samples are trained on, and a label of -1 removes its sample."""
    parts, ids = dataset.parts, dataset.ids
    if parts is not None:
        parts = np.pad(parts, (0, len(new_keys)), constant_values=Part.TRAIN)
    names = dataset.sample_names and (*dataset.sample_names, *(f"added {-k}" for k in new_keys))
    whole = replace(
        dataset,
        values=values,
        labels=labels,
        classes=tuple(classes),
        parts=parts,
        sample_names=names,
        ids=None if ids is None else np.append(ids.astype(object), [""] * len(new_keys)),
        keys=np.append(np.arange(len(dataset)), np.array(new_keys, np.intp)),
    )
    return whole.only(np.flatnonzero(labels >= 0))


def _classes_called(classes: Sequence[str], name: str) -> list[int]:
    """While one class is learned against the rest, `not 7` stands for any of the others."""
    if (position := find_class(classes, name)) is not None:
        return [position]
    if name.startswith("not "):
        return [at for at, each in enumerate(classes) if name != f"not {each}"]
    return []


def _class_of(classes: list[str], name: str) -> int:
    """A name that is new joins the classes, so that no sample is lost for its label."""
    if (position := find_class(classes, name)) is not None:
        return position
    classes.append(name)
    return len(classes) - 1


def change_to(
    original: Dataset, key: int, label: str | None, picture: Picture | None = None
) -> Change:
    assert original.shape is not None
    if picture is None:
        return Change(key, _check(original, key), label)
    try:
        picture = fit_to_grid(picture, original.shape, "")
    except InputError:
        picture = as_art(scale_to_grid(picture, original.shape))
    return Change(key, _check(original, key), label, tuple(picture_text(picture).splitlines()))


def unused_key(changes: Sequence[Change]) -> int:
    return min([0, *(change.key for change in changes)]) - 1


def not_yet_made(changes: Sequence[Change], dataset: Dataset) -> tuple[Change, ...]:
    """Drop the changes whose result is in the dataset already, as it is after a save."""
    if dataset.shape is None:
        return tuple(changes)
    checks = {_check(dataset, key) for key in range(len(dataset))}
    inks = {_ink(dataset.picture(at)) for at in range(len(dataset))}
    made = set()
    for key, last in {change.key: change for change in changes}.items():
        arts = [change.art for change in changes if change.key == key and change.art]
        is_gone = key < 0 or last.check not in checks
        if is_gone and (last.label is None or (arts and _ink(_greys(arts[-1])) in inks)):
            made.add(key)
    return tuple(change for change in changes if change.key not in made)


def _ink(picture: Picture) -> tuple[tuple[int, ...], bytes]:
    ink = crop_to_ink(picture)
    return ink.shape, ink.tobytes()


def _check(original: Dataset, key: int) -> int:
    return zlib.crc32(original.values[key].tobytes()) if 0 <= key < len(original) else 0


def _greys(art: Sequence[str]) -> Picture:
    glyphs = np.array([list(row.ljust(max(1, *map(len, art)))) for row in art])
    return np.select([glyphs == "#", glyphs == "+"], [FULL, LIGHT]).astype(np.uint8)
