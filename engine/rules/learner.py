"""What a run needs from a learning rule."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ..features.inputs import Inputs
from ..model.model import Model
from ..settings import Settings

State = dict[str, Values]


@dataclass(frozen=True, eq=False)
class Updates:
    """What a learner did on a stretch of samples. A network lists the samples it got wrong."""

    positions: Indices  # where in the stretch each update came
    changes: Floats  # rate times error, as updates x output units
    mistakes: int  # fewer than the updates when there is a margin
    loss: float = 0.0  # a network's, summed over the stretch

    @staticmethod
    def joined(stretches: Sequence[tuple[int, "Updates"]]) -> "Updates":
        """Stretches, each with the position at which it started, as one."""
        return Updates(
            np.concatenate([start + each.positions for start, each in stretches]),
            np.concatenate([each.changes for _, each in stretches]),
            sum(each.mistakes for _, each in stretches),
            sum(each.loss for _, each in stretches),
        )


class Learner(ABC):
    """A learning rule. All that it changes is in the `State` it is handed, so runs can rewind."""

    stride = 1  # samples in the smallest step

    def __init__(self, inputs: Inputs, labels: Indices, units: int, settings: Settings) -> None:
        self.inputs = inputs
        self.labels = labels
        self.units = units
        self.settings = settings

    @abstractmethod
    def start(self, random: np.random.Generator) -> State:
        """The state before any learning."""

    @abstractmethod
    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        """Go through `samples` in order, changing `state` in place."""

    @abstractmethod
    def model(self, state: State, rate: float) -> Model:
        """A copy of the weights in `state`, which are being learned at `rate`."""

    @abstractmethod
    def adopt(self, state: State, model: Model) -> None:
        """Put `model`'s weights in `state`."""

    @abstractmethod
    def has_overflowed(self, state: State, updates: Updates) -> bool:
        """Whether the weights, or the scores that they give, are past what a float can hold."""

    def has_converged(self, epoch: Updates, samples: int) -> bool:
        return len(epoch.positions) == 0
