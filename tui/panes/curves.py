"""Which learning curves the Train pane shows, this run's and the pinned ones'."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Part
from ...engine.settings import Settings
from ...engine.training.history import Epoch
from ...engine.training.snapshot import Snapshot
from ..figures.curve import Series, curve
from ..figures.palette import Palette
from ..text.lines import Block
from ..text.number_format import number
from ..text.wording import PART_NAMES

MOST_PINS = 3
_PIN_COLOURS = ("positive", "negative", "wrong")
# For each measure, the field for the training samples and the one for the unseen ones.
_MEASURES = {
    "accuracy": ("train_accuracy", "unseen_accuracy"),
    "mistakes": ("mistakes", None),
    "MSE": ("train_mse", "validation_mse"),
    "loss": ("loss", None),
}


class Pin(NamedTuple):
    name: str
    settings: Settings
    history: tuple[Epoch, ...]

    def label(self, now: Snapshot) -> str:
        """What sets it apart from the run in progress."""
        if self.name != now.dataset.name:
            return self.name
        mine, theirs = asdict(self.settings), asdict(now.problem.settings)
        different = [f"{name} {value}" for name, value in mine.items() if value != theirs[name]]
        return ", ".join(different[:2]) or "pinned"


def measures(snapshot: Snapshot) -> list[str]:
    missing = {
        "MSE": snapshot.problem.units > 1,
        "loss": not snapshot.problem.rule.descends_its_loss,
    }
    return [name for name in _MEASURES if not missing.get(name)]


def _values(history: Sequence[Epoch], field: str | None) -> Floats:
    if not (field and history) or getattr(history[0], field) is None:
        return np.zeros(0)
    return np.fromiter(map(attrgetter(field), history), float, len(history))


def learning_curves(
    snapshot: Snapshot, pins: Sequence[Pin], measure: str, p: Palette, width: int, height: int
) -> Block:
    seen, unseen = _MEASURES[measure]
    series = [Series("train", _values(snapshot.history, seen), "accent")]
    if len(values := _values(snapshot.history, unseen)):
        name = PART_NAMES[snapshot.problem.split.unseen_part or Part.VALIDATION]
        series.append(Series(name, values, "text", is_dotted=True))
    for pin, colour in zip(pins, _PIN_COLOURS, strict=False):
        values = _values(pin.history, unseen)
        is_unseen = bool(len(values))
        values = values if is_unseen else _values(pin.history, seen)
        series.append(Series(pin.label(snapshot), values, colour, is_unseen))

    everything = np.concatenate([each.values for each in series])
    if measure == "accuracy":
        # From a round number below the worst, so that a good run's last gains can be seen.
        low = max(
            bar for bar in (0, 0.25, 0.5, 0.7, 0.8, 0.9, 0.95) if bar <= everything.min(initial=1)
        )
        span, label = (low if len(everything) else 0.0, 1.0), "{:.0%}".format
    else:
        span = float(everything.min(initial=0)), float(everything.max(initial=0)) or 1.0
        label = partial(number, digits=2)
    epochs = len(snapshot.history) if snapshot.stop else snapshot.problem.settings.epochs
    return curve(series, span, label, snapshot.epoch - 1, epochs, p, width, height)
