"""A learner is whatever a run trains: a single layer, or a network."""

from __future__ import annotations  # or naming the generator would import numpy.random

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress
from ..features.inputs import Inputs
from ..model.model import Model
from ..settings import Settings
from .loop import NO_LIMIT
from .own_loop import OwnRuleLoop
from .rule import Rule

State = dict[str, Values]

# Between chances to stop come at most so many samples, samples times weights, and noted weights.
_MOST_SAMPLES, _MOST_WORK, _MOST_WEIGHT_HISTORY = 8192, 400_000_000, 250_000
# A stop waits for this many calls of a user's rule, since to abandon one costs a replay.
_MOST_OWN_CALLS = 1024


class Plan(NamedTuple):
    """A plan tells a learner which samples to take next, and at what rates."""

    samples: Indices
    rate: float  # before any schedule lowers it
    rates: Floats  # one for each step
    most_updates: int = NO_LIMIT
    wants_weight_history: bool = False
    # With these shares from 0 to 1, each step draws one of the samples that are then wrong.
    draws: Floats | None = None
    epoch: int = 0
    offset: int = 0  # the samples of the epoch that are done already


@dataclass(eq=False, slots=True)
class StepResults:
    """These are the results of consecutive steps. A step is one sample, or one batch."""

    epoch: int
    offset: int  # the samples of the epoch that came before these
    samples: Indices
    scores: Floats  # as each sample met the weights: samples x units
    changes: Floats  # each unit's c
    mistakes: int
    updates: int  # the steps that moved the weights
    weight_history: Floats | None = None  # weights and bias before the first step, and after each
    network_before: Model | None = None  # a small network's weights before the last step

    @property
    def start(self) -> tuple[int, int]:
        return self.epoch, self.offset

    @property
    def end(self) -> tuple[int, int]:
        return self.epoch, self.offset + len(self.samples)

    def moved_units(self) -> Values:
        """Return whether each step changed each unit's weights, as steps x units."""
        assert self.weight_history is not None
        return (self.weight_history[1:] != self.weight_history[:-1]).any(axis=2)

    def first(self, count: int, batch: int) -> StepResults:
        """Return the results of the first `count` samples, for a table, which needs no totals."""
        history = self.weight_history
        if history is not None:
            history = history[: count // batch + 1]
        arrays = self.samples[:count], self.scores[:count], self.changes[:count]
        return StepResults(self.epoch, self.offset, *arrays, 0, 0, history)

    @staticmethod
    def joined(parts: Sequence[StepResults]) -> StepResults:
        """Return consecutive results as one, for an epoch's figures."""
        if len(parts) == 1:
            return parts[0]
        return StepResults(
            parts[0].epoch,
            parts[0].offset,
            np.concatenate([part.samples for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.changes for part in parts]),
            sum(part.mistakes for part in parts),
            sum(part.updates for part in parts),
        )


class Learner(ABC):
    """A learner changes only the `State` that it is handed, so runs can rewind.

    The exception is `own_loop`, which holds whatever a user's own rule remembers.
    """

    is_ready = False  # whether it is as fast as it will get, so that `expect` has no more to do
    is_additive = False  # whether each step is just weights += c * x, and so can be undone

    def __init__(
        self,
        rule: Rule,
        inputs: Inputs,
        labels: Indices,
        units: int,
        settings: Settings,
        batch: int,
    ) -> None:
        self.rule, self.settings = rule, settings
        self.inputs, self.labels, self.units = inputs, labels, units
        self.batch = batch  # samples in a step
        self.own_loop: OwnRuleLoop | None = None

    @abstractmethod
    def start(self) -> State:
        """Return the state before any learning."""

    @abstractmethod
    def learn(self, state: State, plan: Plan, progress: Progress) -> StepResults:
        """Take the steps of `plan`, changing `state`."""

    @abstractmethod
    def model(self, state: State, rate: float) -> Model:
        """Return a copy of the weights in `state`, which are being learned at `rate`."""

    @abstractmethod
    def adopt(self, state: State, model: Model) -> None:
        """Put `model`'s weights in `state`."""

    @abstractmethod
    def has_overflowed(self, state: State, results: StepResults) -> bool:
        """Say whether the weights, or their scores, are past what a float can hold."""

    def has_converged(self, epoch: StepResults) -> bool:
        return not (epoch.updates or epoch.mistakes)

    def scores(self, model: Model) -> Floats:
        """Return the model's scores for every sample."""
        return self.inputs.scores(model)

    def expect(self, samples: int, progress: Progress, may_wait: bool = True) -> None:  # noqa: B027
        """Get ready to learn from this many samples."""

    @cached_property
    def samples_at_once(self) -> dict[bool, int]:
        """So many come between chances to stop, by whether each step's weights are wanted."""
        work = weights = sum(array.size for array in self.start().values())
        if self.is_additive:  # it touches only the weights of the inputs that are there
            work = weights * self.inputs.values_in_a_row // self.inputs.width
        if self.settings.draws_mistakes:
            work *= len(self.inputs)
        steps = min(_MOST_SAMPLES, _MOST_WORK // max(work, 1)) // self.batch
        if self.rule.is_users_own:
            steps = min(steps, _MOST_OWN_CALLS // self.units)
        noted = steps if self.rule.has_layers else min(steps, _MOST_WEIGHT_HISTORY // weights)
        unnoted = steps if self.is_additive else noted
        return {True: max(noted, 1) * self.batch, False: max(unnoted, 1) * self.batch}

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, 3])
