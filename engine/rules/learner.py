"""What a run needs from whatever learns: a single layer, or a network."""

from __future__ import annotations  # or naming the generator would import numpy.random

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress
from ..features.inputs import Inputs
from ..model.model import Model
from ..settings import Settings
from .rule import Rule, RuleCopy

State = dict[str, Values]


@dataclass(eq=False, slots=True)
class Turns:
    """What happened to some samples, one after another. A step is one sample, or one batch."""

    samples: Indices
    scores: Floats  # as each sample met the weights: samples x units
    changes: Floats  # each unit's c
    mistakes: int
    updates: int  # the steps that moved the weights
    trail: Floats | None = None  # the weights and bias before the first step, and after each
    last_met: Model | None = None  # a small network's weights before the last step

    def moved_units(self) -> Values:
        """Steps x units: whether the step changed the unit, by the trail."""
        assert self.trail is not None
        return (self.trail[1:] != self.trail[:-1]).any(axis=2)


class Totals(NamedTuple):
    """What an epoch's figures need of its turns."""

    samples: Indices
    scores: Floats
    mistakes: int
    updates: int

    @staticmethod
    def joined(parts: Sequence[Totals]) -> Totals:
        if len(parts) == 1:
            return parts[0]
        samples, scores, mistakes, updates = zip(*parts, strict=True)
        return Totals(np.concatenate(samples), np.concatenate(scores), sum(mistakes), sum(updates))


class Learner(ABC):
    """All that it changes is in the `State` it is handed, so runs can rewind.

    The exception is `rule_copy`, which holds whatever a user's own rule remembers.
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
        self.rule_copy: RuleCopy | None = None  # made when it first learns

    @abstractmethod
    def start(self) -> State:
        """The state before any learning."""

    @abstractmethod
    def learn(
        self,
        state: State,
        samples: Indices,
        rate: float,
        rates: Floats,
        progress: Progress,
        most_updates: int = -1,
        wants_trail: bool = False,
        draws: Floats | None = None,
    ) -> Turns:
        """Go through `samples` in order, changing `state`. `rates` is `rate` at each turn.

        With `draws`, each turn takes one of the samples that is then wrong, while there is any.
        """

    @abstractmethod
    def model(self, state: State, rate: float) -> Model:
        """A copy of the weights in `state`, which are being learned at `rate`."""

    @abstractmethod
    def adopt(self, state: State, model: Model) -> None:
        """Put `model`'s weights in `state`."""

    @abstractmethod
    def has_overflowed(self, state: State, turns: Turns) -> bool:
        """Whether the weights, or the scores that they give, are past what a float can hold."""

    def has_converged(self, epoch: Totals) -> bool:
        return not (epoch.updates or epoch.mistakes)

    def scores(self, model: Model) -> Floats:
        """Of every sample."""
        return self.inputs.scores(model)

    def expect(self, samples: int, progress: Progress, may_wait: bool = True) -> None:  # noqa: B027
        """Get ready to learn from this many samples."""

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, 3])
