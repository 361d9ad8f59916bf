"""Every setting, declared once. The flags, the form, the run file and validation read this."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Any

from ..data.text import counted
from .rules.classes import ONE_UNIT_EACH
from .rules.formulas import RULES
from .rules.rule import OWN_RULE, Rule
from .rules.schedule import SCHEDULES
from .spec import (
    ALL,
    BIASES,
    FOLD,
    PERCENTAGE,
    RULE_FILE,
    SWITCH,
    WEIGHTS,
    SettingError,
    Spec,
    applying,
    numbers_in,
)

MAX_HIDDEN_LAYERS = 5
MAX_HIDDEN_UNITS = 2048
_PER_RULE = {name for rule in RULES.values() for name in rule.settings}


def _setting(default: Any, help: str, kind: type | None = None, **rules: Any) -> Any:
    spec = Spec(kind or type(default), help, **{"optional": default is None, **rules})
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Settings:
    """All that decides a run, apart from its data. Values may be given as text."""

    learner: str = _setting(
        "perceptron",
        "The learning rule, or a Python file with your own.",
        choices=tuple(RULES),
        also=RULE_FILE,
    )
    textbook: str = _setting(
        "no",
        "The plain algorithm: from zeros, in the file's order, with no scaling, margin or pocket.",
        choices=SWITCH,
    )
    rate: float | None = _setting(
        1.0, "The size of an update; auto fits it to the inputs.", above=0, optional=True
    )
    schedule: str = _setting(
        "constant",
        "Divide the rate by the step's number, by its square root, or by the epoch's number.",
        choices=tuple(SCHEDULES),
    )
    epochs: int = _setting(100, "The most passes over the data.", least=1, most=1_000_000)
    max_updates: int | None = _setting(None, "Stop after this many updates.", int, least=1)
    seed: int = _setting(0, "Decides every random choice.", least=0, most=2**32)
    order: str = _setting(
        "shuffle",
        "Shuffle each epoch or once, keep the file's order, or draw from the wrong samples.",
        choices=("shuffle", "once", "file", "random-mistake"),
    )
    stop: str = _setting(
        "converged",
        "Stop after an epoch with nothing to learn, or only at the epoch limit.",
        choices=("converged", "limit"),
    )
    keep: str = _setting(
        "last",
        "Answer with the last weights, the best so far (pocket), their average, or their vote.",
        choices=("last", "best", "average", "vote"),
    )
    init: str = _setting(
        "zeros",
        "The starting weights: zeros, normal for N(0, 1), least-squares, 1 for all, or 0.2,-0.1.",
        choices=("normal", "zeros", "least-squares"),
        also=WEIGHTS,
    )
    bias: str = _setting(
        "learn",
        "Update the bias, hold it at its start, or have none.",
        choices=("learn", "fixed", "none"),
    )
    start_bias: float | str = _setting(
        0.0, "The bias before the first update: one number, or one for each unit.", also=BIASES
    )
    tie: str = _setting(
        "mistake",
        "With two classes, what a score of exactly 0 counts as.",
        choices=("positive", "negative", "mistake"),
    )
    outputs: str = _setting(
        "binary",
        "Two classes as 0 and 1 (an error is ±1), or as -1 and +1 (an error is ±2).",
        choices=("binary", "bipolar"),
    )
    margin: float = _setting(0.0, "Also update on a right answer that wins by no more.", least=0)
    multiclass: str = _setting(
        "rival",
        "With more than two classes: they compete, or each has an independent unit.",
        choices=("rival", "one-vs-rest"),
    )
    kernel: str = _setting(
        "rbf",
        "exp(-gamma |x - z|²), (gamma x·z + 1) to the power of degree, or x·z.",
        choices=("rbf", "polynomial", "linear"),
    )
    degree: int = _setting(3, "The polynomial kernel's degree.", least=1, most=20)
    gamma: float | None = _setting(
        None,
        "The kernel's gamma; auto fits the data's spread.",
        float,
        above=0,
    )
    hidden: str = _setting("128", "Units in each hidden layer: 128, or 16x16.")
    activation: str = _setting(
        "relu",
        "The hidden units' function.",
        choices=("relu", "tanh", "sigmoid"),
    )
    optimiser: str = _setting(
        "adam",
        "Adam, or plain gradient descent, which can be followed by hand.",
        choices=("adam", "plain"),
    )
    batch: int | str = _setting(
        1, "Samples whose updates are averaged into one step.", least=1, most=8192, also=ALL
    )
    decay: float = _setting(0.0, "Each step shrinks the weights by rate times this.", least=0)
    features: str = _setting(
        "pixels",
        "What is seen of a picture: only its #, its greys, a centred copy, its edges' directions, "
        "or those in two frames and by pen.",
        choices=("hashes", "pixels", "normalised", "directions", "strokes"),
        data=("pictures",),
    )
    extra: str = _setting(
        "none",
        "More inputs: each one's square, the product of each pair, or both.",
        choices=("none", "squares", "products", "both"),
    )
    scale: str = _setting(
        "none",
        "Bring each input to mean 0 and deviation 1, measured on the training samples.",
        choices=("standard", "none"),
    )
    validation: float | None = _setting(
        None, "The share held out; auto keeps a source's own split.", float, least=0, most=0.9
    )
    fold: str | None = _setting(None, "Hold out this fold instead: 2/5.", str, also=FOLD)
    train_size: float | None = _setting(
        None, "Train on only this share, or this many samples.", float, above=0, also=PERCENTAGE
    )
    classes: str | None = _setting(None, "Only these classes: 1,5. The second is positive.", str)
    positive: str | None = _setting(None, "Learn this class against the rest.", str)
    inputs: str = _setting(
        "binary",
        "False and true, or blank and ink, as 0 and 1, or as -1 and +1.",
        choices=("binary", "bipolar"),
        data=("gate", "pictures", "tables of 0 and 1"),
    )
    bits: int = _setting(10, "Bits in each input.", least=2, most=16, data=("bits",))
    samples: int = _setting(
        1000,
        "Training samples to generate.",
        least=4,
        most=200_000,
        data=("bits", "shapes", "line", "random"),
    )
    dimensions: int = _setting(2, "Inputs of each point.", least=1, most=1000, data=("random",))
    noise: float = _setting(0.05, "How far points stray.", least=0, most=2, data=("shapes",))
    generated: int = _setting(
        5000, "Stroke-drawn digits to generate.", least=0, most=200_000, data=("digits",)
    )
    warped: int = _setting(
        0, "Bent copies of the MNIST digits to add.", least=0, most=200_000, data=("digits",)
    )
    traced: int = _setting(
        0,
        "Real pen paths to add; past 7,494, sheared copies.",
        least=0,
        most=200_000,
        data=("digits",),
    )
    art: int = _setting(
        0, "Digits in ASCII art to generate.", least=0, most=200_000, data=("digits",)
    )

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            object.__setattr__(self, name, spec.parse(name, getattr(self, name)))
        self._check()

    def _check(self) -> None:
        layers = self.hidden_layers
        if not 0 < len(layers) <= MAX_HIDDEN_LAYERS or not all(
            0 < units <= MAX_HIDDEN_UNITS for units in layers
        ):
            raise SettingError(
                f"hidden must be 1 to {MAX_HIDDEN_LAYERS} layers of 1 to {MAX_HIDDEN_UNITS:,} "
                f"units, such as 128 or 16x16, not {self.hidden or 'empty'}."
            )
        if self.draws_mistakes and (self.rule.has_layers or self.used("batch") != 1):
            raise SettingError("The order random-mistake takes one sample at a time, in one layer.")
        if self.train_size and self.train_size > 1 and not self.train_size.is_integer():
            raise SettingError("train_size must be a share up to 1, or a whole number of samples.")
        if self.rule.has_layers and self.keep not in ("last", "best"):
            raise SettingError(
                f"keep must be last or best for {self.learner}, which has hidden layers."
            )

    @property
    def rule(self) -> Rule:
        """A user's own is only described here; `Problem.rule` is the one that runs."""
        return RULES.get(self.learner, OWN_RULE)

    @property
    def is_textbook(self) -> bool:
        """Whether the other settings have the textbook's defaults, which `tuned` gives them."""
        return self.textbook == "yes"

    @property
    def draws_mistakes(self) -> bool:
        return self.order == "random-mistake"

    def applies(self, name: str) -> bool:
        """Whether the learner takes any notice of this setting."""
        if name == "init" and self.rule.has_layers:  # a network has a random start of its own
            return self.init not in SPECS["init"].choices
        if name == "multiclass":
            return self.rule.multiclass is not ONE_UNIT_EACH and not self.rule.has_layers
        return name not in _PER_RULE or name in self.rule.settings

    def used(self, name: str) -> Any:
        """A setting's value or, if the learner takes no notice of it, the neutral one."""
        return getattr(self if self.applies(name) else Settings, name)

    @property
    def hidden_layers(self) -> tuple[int, ...]:
        sizes = re.split(r"[x,\s]+", self.hidden.lower())
        return tuple(int(size) if re.fullmatch(r"[0-9]{1,9}", size) else 0 for size in sizes)

    @property
    def error_size(self) -> int:
        """|label - output| on a mistake between two classes."""
        return 2 if self.used("outputs") == "bipolar" else 1

    @property
    def learns_bias(self) -> bool:
        return self.used("bias") == "learn"

    @applying("start_bias")
    def start_biases(self, units: int) -> list[float]:
        """Return each unit's bias before the first update."""
        given = [0.0] if self.used("bias") == "none" else numbers_in(str(self.start_bias))
        if len(given) not in (1, units):
            raise SettingError(
                f"start_bias has {len(given)} numbers, for {counted(units, 'unit')}. "
                "Give one number, or one for each unit."
            )
        return given if len(given) == units else given * units

    def differs(self, other: "Settings", names: Iterable[str]) -> bool:
        return any(getattr(self, name) != getattr(other, name) for name in names)

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        for name in changes.keys() - SPECS.keys():
            raise SettingError(f"{name} is not a setting. The settings: {', '.join(SPECS)}.")
        new = copy(self)  # a sweep makes thousands, and need not check the rest again
        for name, value in changes.items():
            object.__setattr__(new, name, SPECS[name].parse(name, value))
        new._check()
        return new


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings)}
