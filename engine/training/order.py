"""The order of an epoch, which depends only on the seed and the epoch's number."""

from functools import lru_cache

import numpy as np

from ...data.dataset import Indices

_FEW = 4000  # samples, at which shuffling takes a third of an epoch and its result little room


def shuffled(samples: Indices, seed: int, epoch: int) -> Indices:
    count = len(samples)
    if count <= _FEW:
        order = remembered_order(count, seed, epoch)
    else:
        order = _order(count, seed, epoch) if epoch else _first_order(count, seed, 0)
    return order if samples[-1] == count - 1 else samples[order]


def _order(count: int, seed: int, epoch: int) -> Indices:
    key = [seed, 4, epoch]
    # The same stream as from the list, which NumPy is slow to read.
    bits = np.random.PCG64(np.array(key, np.uint32) if seed < 2**32 else key)
    np.random.Generator(bits).shuffle(order := np.arange(count))
    return order


# A sweep takes one seed through each of its settings in turn.
remembered_order = lru_cache(maxsize=256)(_order)
# A run that shuffles only once asks for this in every epoch.
_first_order = lru_cache(maxsize=1)(_order)
