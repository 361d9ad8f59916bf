"""Labelled pictures of any sizes, and how they become one Dataset."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .. import limits
from ..dataset import Dataset, Part, Picture
from ..labels import encode_labels
from ..text import counted, printable

_PART_NAMES = {
    Part.TEST: "test|t10k",
    Part.VALIDATION: "valid|(?<![a-z])(val|dev)(?![a-z])",
    Part.TRAIN: "train",
}


@dataclass
class Batch:
    source: str  # the short name of its file or folder
    pictures: list[Picture] | Picture  # or one array of count x rows x columns
    labels: list[str]
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unlabelled: list[tuple[str, Picture]] = field(default_factory=list)


def part_named(name: str) -> Part | None:
    return next((part for part, word in _PART_NAMES.items() if re.search(word, name.lower())), None)


def sizes_of(pictures: list[Picture] | Picture) -> set[tuple[int, ...]]:
    if isinstance(pictures, np.ndarray):
        return {pictures.shape[1:]}
    return {picture.shape for picture in pictures}


def padded(groups: Sequence[list[Picture] | Picture], where: str) -> Picture:
    """All the pictures in one array, blank below and to the right of the smaller ones."""
    sizes = set().union(*map(sizes_of, groups))
    height, width = map(max, zip(*sizes, strict=True))
    count = sum(map(len, groups))
    limits.check_size(where, count, height * width)
    stack = np.zeros((count, height, width), np.uint8)
    start = 0
    for group in groups:
        for block in [group] if isinstance(group, np.ndarray) else (p[None] for p in group):
            stack[start : start + len(block), : block.shape[1], : block.shape[2]] = block
            start += len(block)
    return stack


def assemble(batches: Sequence[Batch], name: str, where: str) -> Dataset:
    """Several batches are the parts of one dataset, which their names tell apart."""
    labels, classes = encode_labels([label for b in batches for label in b.labels], where)
    stack = padded([batch.pictures for batch in batches], where)
    count, height, width = stack.shape
    notes = [note for batch in batches for note in batch.notes]
    if len(set().union(*(sizes_of(batch.pictures) for batch in batches))) > 1:
        notes.append(f"The pictures differ in size, so they are padded to {height} x {width}.")

    parts = None
    labelled = [batch for batch in batches if batch.labels]
    if len(labelled) > 1:
        roles = [part_named(batch.source) or Part.TRAIN for batch in labelled]
        parts = np.repeat(np.array(roles, np.int8), [len(batch.labels) for batch in labelled])
        notes += [
            f"{batch.source} is the {'training' if role is Part.TRAIN else role.name.lower()} "
            f"part: {counted(len(batch.labels), 'picture')}."
            for batch, role in zip(labelled, roles, strict=True)
        ]
    names = [printable(name) for batch in batches for name in batch.names]
    return Dataset(
        name=printable(name),
        values=stack.reshape(count, -1),
        labels=labels,
        classes=classes,
        kind="pictures",
        shape=(height, width),
        parts=parts,
        sample_names=tuple(names) if len(names) == count else (),
        notes=tuple(dict.fromkeys(map(printable, notes))),
        unlabelled=tuple((printable(n), p) for batch in batches for n, p in batch.unlabelled),
    )
