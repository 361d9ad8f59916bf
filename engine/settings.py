"""Every setting, declared once. The flags, the form, the run file and validation read this."""

import math
import re
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Any

from ..data.errors import InputError
from .rules.formulas import RULES
from .rules.rule import OWN_RULE, Rule
from .rules.schedule import SCHEDULES

MAX_HIDDEN_LAYERS = 5
MAX_HIDDEN_UNITS = 2048
_PER_RULE = {name for rule in RULES.values() for name in rule.settings}


class SettingError(InputError):
    """A setting's value is outside its range."""


@dataclass(frozen=True)
class Spec:
    """What one setting accepts, and the data that it is for, if not for all."""

    kind: type
    help: str
    choices: tuple[str, ...] = ()
    above: float | None = None
    least: float | None = None
    most: float | None = None
    optional: bool = False
    word: str = ""  # that may stand in place of a number
    suffix: str = ""  # of a file that may stand in place of a choice
    data: tuple[str, ...] = ()

    @property
    def accepts(self) -> str:
        if self.choices:
            return (
                "one of "
                + ", ".join(self.choices)
                + f", or a {self.suffix} file" * bool(self.suffix)
            )
        noun = f"{self.word}, or " * bool(self.word) + (
            "a whole number" if self.kind is int else "a number"
        )
        if self.above is not None:
            return f"{noun} above {self.above:g}"
        if self.least is not None and self.most is not None:
            return f"{noun} from {self.least:,} to {self.most:,}"
        return noun if self.least is None else f"{noun}, {self.least:g} or more"

    def parse(self, name: str, given: object) -> Any:
        """Turn typed text, or a value, into a valid value."""
        text = "" if given is None else str(given).strip()
        if self.optional and (not text or (self.kind is not str and text.lower() == "auto")):
            return None
        if self.word and text.lower() == self.word:
            return self.word
        is_file = self.suffix and text.lower().endswith(self.suffix)
        if is_file or (self.kind is str and not self.choices):
            return text
        try:
            value = self.kind(text.lower())
            if self._allows(value):
                return value
        except (ValueError, OverflowError):
            pass
        raise SettingError(f"{name} must be {self.accepts}, not {text or 'empty'}.")

    def _allows(self, value: Any) -> bool:
        if self.choices:
            return value in self.choices
        return (
            math.isfinite(value)
            and (self.above is None or value > self.above)
            and (self.least is None or value >= self.least)
            and (self.most is None or value <= self.most)
        )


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
        suffix=".py",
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
    seed: int = _setting(0, "Decides every random choice.", least=0, most=2**32)
    order: str = _setting(
        "shuffle",
        "Shuffle before each epoch, shuffle once, or keep the file's order.",
        choices=("shuffle", "once", "file"),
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
        "Start the weights at zero, or draw them from N(0, 1).",
        choices=("normal", "zeros"),
    )
    bias: str = _setting(
        "learn",
        "Update the bias, hold it at its start, or have none.",
        choices=("learn", "fixed", "none"),
    )
    start_bias: float = _setting(0.0, "The bias before the first update.")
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
    kernel: str = _setting(
        "rbf",
        "exp(-gamma |x - z|²), or (gamma x·z + 1) to the power of degree.",
        choices=("rbf", "polynomial"),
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
    batch: int | str = _setting(
        1, "Samples whose updates are averaged into one step.", least=1, most=8192, word="all"
    )
    decay: float = _setting(0.0, "Each step shrinks the weights by rate times this.", least=0)
    features: str = _setting(
        "pixels",
        "What is seen of a picture: only its #, its greys, a centred copy, or stroke directions.",
        choices=("hashes", "pixels", "normalised", "directions"),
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
    positive: str | None = _setting(None, "Learn this class against the rest.", str)
    bits: int = _setting(10, "Bits in each input.", least=2, most=16, data=("bits",))
    samples: int = _setting(
        1000, "Training samples to generate.", least=4, most=200_000, data=("bits", "shapes")
    )
    noise: float = _setting(0.05, "How far points stray.", least=0, most=2, data=("shapes",))
    generated: int = _setting(
        5000, "Stroke-drawn digits to generate.", least=0, most=200_000, data=("digits",)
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
        if self.rule.has_layers and self.keep not in ("last", "best"):
            raise SettingError(
                f"keep must be last or best for {self.learner}, which has hidden layers."
            )

    @property
    def rule(self) -> Rule:
        """A user's own is only described here; `Problem.rule` is the one that runs."""
        return RULES.get(self.learner, OWN_RULE)

    def applies(self, name: str) -> bool:
        """Whether the learner takes any notice of this setting."""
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

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        for name in changes.keys() - SPECS.keys():
            raise SettingError(f"{name} is not a setting. The settings: {', '.join(SPECS)}.")
        new = copy(self)  # a sweep makes thousands, and need not check the rest again
        for name, value in changes.items():
            object.__setattr__(new, name, SPECS[name].parse(name, value))
        new._check()
        return new


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings)}
