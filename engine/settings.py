"""Every setting, declared once. The flags, the form, the run file and validation read this."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..data.errors import InputError

MAX_HIDDEN_LAYERS = 5
MAX_HIDDEN_UNITS = 2048
_RULE = ("perceptron", "kernel")


class SettingError(InputError):
    """A setting's value is outside its range."""


@dataclass(frozen=True)
class Spec:
    """What one setting accepts, and where it applies (no learners or data named: everywhere)."""

    kind: type
    help: str
    choices: tuple[str, ...] = ()
    above: float | None = None
    least: float | None = None
    most: float | None = None
    optional: bool = False
    learners: tuple[str, ...] = ()
    data: tuple[str, ...] = ()

    @property
    def accepts(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        noun = "a whole number" if self.kind is int else "a number"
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
        if self.kind is str and not self.choices:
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
    spec = Spec(kind or type(default), help, optional=default is None, **rules)
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Settings:
    """All that decides a run, apart from its data. Values may be given as text."""

    learner: str = _setting(
        "perceptron",
        "One layer, a kernel perceptron, or a multi-layer perceptron.",
        choices=("perceptron", "kernel", "mlp"),
    )
    rate: float = _setting(1.0, "The size of an update.", above=0)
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
        "Answer with the last weights, the best so far (pocket), or their average.",
        choices=("last", "best", "average"),
    )
    init: str = _setting(
        "zeros",
        "Start the weights at zero, or draw them from N(0, 1).",
        choices=("normal", "zeros"),
        learners=("perceptron",),
    )
    bias: str = _setting(
        "learn",
        "Update the bias, hold it at its start, or have none.",
        choices=("learn", "fixed", "none"),
        learners=_RULE,
    )
    start_bias: float = _setting(0.0, "The bias before the first update.", learners=_RULE)
    tie: str = _setting(
        "mistake",
        "With two classes, what a score of exactly 0 counts as.",
        choices=("positive", "negative", "mistake"),
        learners=_RULE,
    )
    outputs: str = _setting(
        "binary",
        "Two classes as 0 and 1 (an error is ±1), or as -1 and +1 (an error is ±2).",
        choices=("binary", "bipolar"),
        learners=_RULE,
    )
    margin: float = _setting(
        0.0, "Also update on a right answer that wins by no more.", least=0, learners=_RULE
    )
    kernel: str = _setting(
        "rbf",
        "exp(-gamma |x - z|²), or (gamma x·z + 1) to the power of degree.",
        choices=("rbf", "polynomial"),
        learners=("kernel",),
    )
    degree: int = _setting(
        3, "The polynomial kernel's degree.", least=1, most=20, learners=("kernel",)
    )
    gamma: float | None = _setting(
        None,
        "The kernel's gamma; auto fits the data's spread.",
        float,
        above=0,
        learners=("kernel",),
    )
    hidden: str = _setting("128", "Units in each hidden layer: 128, or 16x16.", learners=("mlp",))
    activation: str = _setting(
        "relu",
        "The hidden units' function.",
        choices=("relu", "tanh", "sigmoid"),
        learners=("mlp",),
    )
    batch: int = _setting(32, "Samples in a mini-batch.", least=1, most=8192, learners=("mlp",))
    decay: float = _setting(
        0.01, "Each step shrinks the weights by rate times this.", least=0, learners=("mlp",)
    )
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
        layers = self.hidden_layers
        if not 0 < len(layers) <= MAX_HIDDEN_LAYERS or not all(
            0 < units <= MAX_HIDDEN_UNITS for units in layers
        ):
            raise SettingError(
                f"hidden must be 1 to {MAX_HIDDEN_LAYERS} layers of 1 to {MAX_HIDDEN_UNITS:,} "
                f"units, such as 128 or 16x16, not {self.hidden or 'empty'}."
            )
        if self.learner == "mlp" and self.keep == "average":
            raise SettingError("keep must be last or best for mlp: only one layer is averaged.")

    @property
    def hidden_layers(self) -> tuple[int, ...]:
        sizes = re.split(r"[x,\s]+", self.hidden.lower())
        return tuple(int(size) if re.fullmatch(r"[0-9]{1,9}", size) else 0 for size in sizes)

    @property
    def error_size(self) -> int:
        """|label - output| on a mistake between two classes."""
        return 2 if self.outputs == "bipolar" and self.learner != "mlp" else 1

    @property
    def learns_bias(self) -> bool:
        return self.bias == "learn"

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        for name in changes.keys() - SPECS.keys():
            raise SettingError(f"{name} is not a setting. The settings: {', '.join(SPECS)}.")
        return replace(self, **changes)


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Settings)}
