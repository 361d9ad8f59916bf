"""The seed and an epoch's number decide which samples the epoch takes, and at what rates."""

from math import ceil

import numpy as np

from ...data.dataset import Floats, Indices
from ..rules.schedule import SCHEDULES
from .order import shuffled
from .problem import Problem


def epoch_order(problem: Problem, epoch: int) -> Indices:
    """Return the training samples in the order in which this epoch takes them."""
    settings = problem.settings
    if settings.order == "file":
        return problem.train
    return shuffled(problem.train, settings.seed, epoch if settings.order == "shuffle" else 0)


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
