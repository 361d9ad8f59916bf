"""The user's changes to a set of pictures: redrawn, relabelled, removed and added samples."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..dataset import Dataset, Indices, Part, Picture
from ..errors import InputError
from ..split import class_for
from ..text import counted
from .ascii import FULL, LIGHT, as_art, picture_text
from .grid import fit_to_grid
from .scaling import scale_to_grid


class Change(NamedTuple):
    key: int  # the sample's place in the set as it was read; below 0 for an added one
    check: int  # of the picture as it was read, in case another sample comes to have that place
    label: str | None  # None removes the sample
    art: tuple[str, ...] = ()  # its new picture, if it has one


def keys_of(dataset: Dataset) -> Indices:
    places = np.arange(len(dataset)) if dataset.rows is None else dataset.rows
    return places if dataset.keys is None else dataset.keys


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


def _check(original: Dataset, key: int) -> int:
    return zlib.crc32(original.values[key].tobytes()) if 0 <= key < len(original) else 0


def _drawn(art: Sequence[str], shape: tuple[int, int]) -> Picture:
    glyphs = np.array([list(row.ljust(max(1, *map(len, art)))) for row in art])
    greys = np.select([glyphs == "#", glyphs == "+"], [FULL, LIGHT]).astype(np.uint8)
    return fit_to_grid(greys, shape, "A redrawn sample")


def with_changes(dataset: Dataset, original: Dataset, changes: Sequence[Change]) -> Dataset:
    """`dataset` is `original`, split. Samples stay in their parts; added ones are trained on."""
    if dataset.shape is None or dataset.parts is None:
        raise InputError(f"{dataset.name}: those changed pictures belong to other data.")
    new = list(dict.fromkeys(each.key for each in changes if each.key < 0 and each.art))
    keys = np.append(keys_of(dataset), np.array(new, np.intp))
    values = np.pad(dataset.values, ((0, len(new)), (0, 0)))
    labels = np.pad(dataset.labels, (0, len(new)), constant_values=-1)
    lost, changed = 0, set()
    moved = cache(lambda: {_check(original, key): key for key in range(len(original))})
    for key, check, name, art in changes:
        if check != _check(original, key):  # files have come or gone
            key = moved().get(check, key)
        label = -1 if name is None else class_for(dataset.classes, name)
        if label is None or check != _check(original, key):
            lost += 1
            continue
        labels[keys == key] = label
        changed.add(key)
        if art:
            values[keys == key] = _drawn(art, dataset.shape).ravel()
    note = f"Left out {counted(lost, 'change')} of yours: the sample or its class is not there now."
    names = dataset.sample_names and (*dataset.sample_names, *(f"added {-key}" for key in new))
    whole = replace(
        dataset,
        values=values,
        labels=labels,
        parts=np.pad(dataset.parts, (0, len(new)), constant_values=Part.TRAIN),
        sample_names=names,
        notes=(*dataset.notes, *[note] * bool(lost)),
        rows=None,
        changed=frozenset(changed),
    )
    return replace(whole.only(np.flatnonzero(labels >= 0)), rows=None, keys=keys[labels >= 0])
