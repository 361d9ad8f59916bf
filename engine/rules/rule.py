"""What a learning rule is. Training, the arithmetic on screen and the exports all go by this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress
from .classes import ONE_UNIT_EACH, TWO_CLASSES, Change, Loss, MulticlassStrategy
from .loop import Move, along_the_sample

T = TypeVar("T")


class RuleCopy(Protocol):
    """A user's rule with a state of its own, which every call of `move` may change."""

    name: str
    move: Move

    def run(self, progress: Progress, work: Callable[..., T], *arguments: Any) -> T:
        """Do some work that calls this copy's code."""
        ...


def perceptron_loss(y: Values, s: Values) -> Values:
    return np.maximum(0, -y * s)


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    summary: str
    change: Change  # c, in weights += c * x
    formula: str  # c again, to show with names or with numbers: {rate} {y} {s} {xx} or {error}
    loss: Loss
    when: str = ""  # the formula applies, and otherwise c is 0
    error: Loss | None = None  # whose square gives the MSE; by default, the answer's
    multiclass: MulticlassStrategy = ONE_UNIT_EACH  # how it learns more than two classes
    defaults: Mapping[str, object] = field(default_factory=dict)  # of the settings
    auto_rate: float = 1.0  # `--rate auto` is this over the largest x · x
    settings: tuple[str, ...] = ("init", "bias", "start_bias", "tie", "batch", "decay")
    margin: float = 0.0  # that it wants each y·s to reach
    counts_mistakes: bool = False  # the same step for every mistake, so Novikoff's bound holds
    has_kernel: bool = False
    has_layers: bool = False
    move: Move = along_the_sample
    fresh_copy: Callable[[int, Progress], RuleCopy] | None = None  # of a user's file, for a seed
    fault: str = ""  # why a user's file did not load, which is also what running it says
    files: tuple[Path, ...] = ()  # a user's file and its helpers
    sha256: str = ""  # of a user's file and then of its helpers, by which a saved run knows them

    def words_for(self, units: int = 1) -> str:
        """The update, as a textbook writes it."""
        names = {"rate": "rate", "y": "y", "s": "s", "p": "p", "xx": "x·x"}
        formula = self.strategy(units).formula or self.formula
        size = formula.format(**names, error="(label - output)")
        return f"w += {size} × x {self.when}".strip() if formula and not self.has_layers else ""

    @property
    def is_linear(self) -> bool:
        """Whether its model is one weight for each input."""
        return not (self.has_kernel or self.has_layers)

    @property
    def is_users_own(self) -> bool:
        return self.move is not along_the_sample

    @property
    def descends_its_loss(self) -> bool:
        """Whether the loss is the figure to watch, rather than the mistakes."""
        return not (self.counts_mistakes or self.is_users_own)

    def strategy(self, units: int) -> MulticlassStrategy:
        return TWO_CLASSES if units == 1 else self.multiclass

    def losses(self, scores: Floats, labels: Indices) -> Floats:
        return self.strategy(scores.shape[1]).losses(self.loss, scores, labels)


def _needs_a_copy(*_: object) -> bool:
    raise AssertionError("only a copy of a user's rule can run")


SIGNATURE = "update(weights, bias, x, label, rate)"

# What is known of a user's own rule without running it. `own.py` gives it their function.
OWN_RULE = Rule(
    "your rule",
    f"A Python file with a function {SIGNATURE}.",
    lambda y, s, rate, xx, mistake: rate * y,  # never 0, so that it is asked about every sample
    formula="",
    loss=perceptron_loss,
    defaults={"keep": "last"},
    settings=("init", "start_bias", "tie"),
    move=_needs_a_copy,
)
