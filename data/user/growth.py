"""The user's collection as it stood before its newest drawings were added."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..dataset import Dataset


def earlier_collections(today: Dataset, shape: tuple[int, int], size: int) -> Iterator[Dataset]:
    """With `size` pictures of this shape or, if `size` is 0, with each smaller number in turn."""
    assert today.shape is not None
    if shape[0] > today.shape[0] or shape[1] > today.shape[1]:
        return
    pictures = today.values.reshape(-1, *today.shape)[:, : shape[0], : shape[1]]
    by_age = np.argsort([name.rpartition("/")[2] for name in today.sample_names])
    for count in [size] if size else range(len(today) - 1, 1, -1):
        kept = np.sort(by_age[:count])
        present, labels = np.unique(today.labels[kept], return_inverse=True)
        if len(present) < 2:
            return
        yield replace(
            today,
            values=pictures[kept].reshape(len(kept), -1),
            labels=labels,
            classes=tuple(today.classes[at] for at in present),
            shape=shape,
            sample_names=tuple(today.sample_names[at] for at in kept),
        )
