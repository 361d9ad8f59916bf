"""The seed and an epoch's number decide which samples the epoch takes, and at what rates."""

from functools import lru_cache
from math import ceil

import numpy as np

from ...data.dataset import Floats, Indices
from ..rules.schedule import SCHEDULES
from .problem import Problem

_FEW = 4000  # samples, at which shuffling takes a third of an epoch and its result little room


def epoch_order(problem: Problem, epoch: int) -> Indices:
    """Return the training samples in the order in which this epoch takes them."""
    settings = problem.settings
    if settings.order == "file":
        return problem.train
    return _shuffled(problem.train, settings.seed, epoch if settings.order == "shuffle" else 0)


def _shuffled(samples: Indices, seed: int, epoch: int) -> Indices:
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


def epoch_draws(problem: Problem, epoch: int) -> Floats:
    """Return a share from 0 to 1 for each step, which picks among the samples then wrong."""
    return np.random.default_rng([problem.settings.seed, 6, epoch]).random(len(problem.train))


def scheduled_rates(problem: Problem, rate: float, epoch: int, offset: int, count: int) -> Floats:
    """Return the rate at each of `count` samples from this position, as the schedule lowers it."""
    schedule = SCHEDULES[problem.settings.schedule]
    if schedule is None:
        return np.full(count, rate)
    earlier_steps = epoch * ceil(len(problem.train) / problem.batch)
    steps = earlier_steps + np.arange(offset, offset + count) // problem.batch + 1
    return rate / schedule(steps, epoch)


def scores_in_an_epoch(problem: Problem) -> int:
    """Return how many samples an epoch scores. To draw one mistake, all of them are scored."""
    return len(problem.train) ** (2 if problem.settings.draws_mistakes else 1)
