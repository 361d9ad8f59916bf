"""What a run records as it goes."""

from dataclasses import dataclass
from typing import Literal

from ...data.dataset import Floats
from ..model.model import Model
from ..rules.learner import State

Stop = Literal["converged", "stalled", "epoch-limit", "update-limit", "diverged", "no-samples"]


@dataclass(frozen=True, slots=True)
class Epoch:
    """Mistakes, training MSE and loss are from during the epoch; the rest from after it."""

    epoch: int
    mistakes: int
    updates: int
    train_mse: float | None
    validation_mse: float | None
    train_accuracy: float
    validation_accuracy: float | None
    test_accuracy: float | None
    loss: float | None
    converged: bool

    @property
    def stalled(self) -> bool:
        """Say whether the rule changed nothing despite its mistakes, as a user's own may."""
        return bool(self.mistakes and not self.updates)

    @property
    def ending(self) -> Stop | None:
        """Say why another epoch would bring nothing new, if it would not."""
        return "stalled" if self.stalled else "converged" if self.converged else None

    @property
    def unseen_accuracy(self) -> float | None:
        return self.test_accuracy if self.validation_accuracy is None else self.validation_accuracy


@dataclass(frozen=True, eq=False)
class Edit:
    """An edit is the user's change to a run, made after `offset` samples of an epoch."""

    epoch: int
    offset: int
    note: str
    rate: float | None = None
    model: Model | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """This is the step on show: one sample, one batch, or a network's last batches."""

    sample: int
    change: Floats  # each unit's c: all zeros if there was no update
    samples: int = 1
    mistakes: int = 0  # a network's, as is the loss
    loss: float = 0.0
    rate: float | None = None  # as the schedule had it
    before: Floats | None = None  # the weights and bias that it met, unless c·x can be undone
    network: Model | None = None  # the same for a small network


@dataclass(frozen=True, eq=False)
class Kept:
    """These are the weights that give the answers."""

    model: Model
    count: int = 0  # the pocket: training samples right. The average: steps that it covers


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A checkpoint holds all that it takes to carry on from the start of an epoch."""

    epoch: int
    state: State
    kept: Kept
    rate: float
    edits_made: int
    step: Step | None = None
    updates: int = 0  # in all the epochs before it
