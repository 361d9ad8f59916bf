"""What the lessons can quote from the live run, and what they can wait for."""

from collections.abc import Callable
from dataclasses import dataclass

from ..data.dataset import Part
from ..engine.snapshot import Snapshot
from .readers import Readers
from .wording import number, percent, signed

_ENOUGH_INK = 16  # pixels: fewer are only the start of a drawing


@dataclass(frozen=True)
class Scene:
    snapshot: Snapshot
    readers: Readers
    is_drawing: bool = False
    has_seen_proof: bool = False


def _missed_eight(scene: Scene) -> bool:
    mine, shipped = scene.readers.by_run, scene.readers.by_recogniser
    is_drawn = mine.picture is not None and (mine.picture > 0).sum() >= _ENOUGH_INK
    is_missed = shipped.verdict == "It is 8" and mine.verdict == "It is NOT a 8"
    return is_drawn and is_missed and not scene.is_drawing


CONDITIONS: dict[str, Callable[[Scene], object]] = {
    "an update": lambda scene: scene.snapshot.last_model.weights.any(),
    "the end": lambda scene: scene.snapshot.stop,
    "a new point": lambda scene: scene.snapshot.problem.source.added,
    "a proof": lambda scene: scene.has_seen_proof,
    "a missed 8": _missed_eight,
}


def figures(scene: Scene) -> dict[str, object]:
    snapshot, reading = scene.snapshot, scene.readers.by_run
    model, every = snapshot.last_model, snapshot.all_inputs if snapshot.stop else None
    last = snapshot.done[-1] if snapshot.done else None
    return {
        "weights": f"({', '.join(map(number, model.weights[0, :2]))})",
        "bias": number(model.bias[0]),
        "hidden": f"{model.weights.shape[1]:,}",
        "samples": len(snapshot.problem.train),
        "epochs": snapshot.epoch,
        "mistakes": sum(row.mistakes for row in snapshot.done),
        "last_mistakes": last and last.mistakes,
        "train": percent(last and last.train_accuracy),
        "unseen": percent(snapshot.confusion(snapshot.problem.final_part or Part.TRAIN).accuracy),
        "all_inputs": percent(every and every.accuracy),
        "never_seen": percent(every and every.never_seen_accuracy),
        "score": "-" if reading.scores is None else signed(reading.scores.max()),
        "verdict": reading.verdict or "nothing, as the canvas is blank",
    }
