"""What the lessons can quote from the live run, and what they can wait for."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ...data.dataset import Part
from ...engine.defaults import tuned
from ...engine.experiments import EXPERIMENTS
from ...engine.training.loading import load
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ..state.editing.readers import Readers
from ..text.number_format import number, percent
from .lessons import Lesson, Task


class Scene(NamedTuple):
    snapshot: Snapshot
    readers: Readers
    is_drawing: bool = False
    has_seen_proof: bool = False


CONDITIONS: dict[str, Callable[[Scene], object]] = {
    "an update": lambda scene: scene.snapshot.epoch or scene.snapshot.last_model.weights.any(),
    "the end": lambda scene: scene.snapshot.stop,
    "a proof": lambda scene: scene.has_seen_proof,
}


# What is said in a task's place when what it rests on has been undone.
_UNDONE = {
    "the end": "The run is no longer at its end. Press [finish] to take it there.",
}
_OWN_WAY = (
    "This run has your own settings, weights or points, so the lesson may not hold for it. "
    "Press [tour] to go on."
)


def task_text(lesson: Lesson, task: Task, scene: Scene) -> str:
    """The task's words, if they are true of the live run."""
    snapshot, experiment = scene.snapshot, EXPERIMENTS[lesson.experiment]
    source, settings = snapshot.problem.source, snapshot.problem.settings
    is_as_set_up = settings == tuned(experiment.settings, lesson.settings, experiment)
    if snapshot.edits or source.is_changed or not is_as_set_up:
        return _OWN_WAY
    if task.given and not CONDITIONS[task.given](scene):
        return _UNDONE[task.given]
    return task.text.format_map(_figures(scene))


def _step(snapshot: Snapshot) -> str:
    if snapshot.step is None:
        return "Press [sample] for another sample."
    if not (change := snapshot.step.change[0]):
        return "That sample was right, so nothing changed."
    how = "added to" if change > 0 else "subtracted from"
    return f"The sample was {how} the weights."


@cache
def _plain_run(experiment: str) -> Snapshot:
    """The perceptron on the same points, to set another rule beside."""
    return Run(load(experiment)).finish().snapshot()


def _clearance(snapshot: Snapshot) -> str:
    length = float(np.linalg.norm(snapshot.last_model.weights)) or 1.0
    return number(snapshot.margins[snapshot.problem.train].min() / length, digits=2)


def _late_range(snapshot: Snapshot) -> str:
    late = [row.train_accuracy for row in snapshot.done[-20:]] or [0]
    return f"{percent(min(late))} to {percent(max(late))}"


def _figures(scene: Scene) -> dict[str, object]:
    snapshot, reading = scene.snapshot, scene.readers.by_run
    model, every = snapshot.last_model, snapshot.all_inputs if snapshot.stop else None
    last = snapshot.done[-1] if snapshot.done else None
    is_another_rule = (
        snapshot.stop
        and snapshot.problem.rule.is_linear
        and not snapshot.problem.rule.counts_mistakes
    )
    plain = _plain_run(snapshot.problem.source.name) if is_another_rule else snapshot
    return {
        "updates": snapshot.updates,
        "in_margin": int((snapshot.margins[snapshot.problem.train] <= 1).sum()) or "none",
        "clearance": _clearance(snapshot),
        "plain_clearance": _clearance(plain),
        "late_range": _late_range(snapshot),
        "plain_late_range": _late_range(plain),
        "step": _step(snapshot),
        "weights": f"({', '.join(map(number, model.weights[0, :2]))})",
        "weight_range": " to ".join(number(f(model.weights), digits=2) for f in (np.min, np.max)),
        "bias": number(model.bias[0]),
        "hidden": f"{model.weights.shape[1]:,}",
        "samples": len(snapshot.problem.train),
        "epochs": snapshot.epoch,
        "mistakes": sum(row.mistakes for row in snapshot.done),
        "last_mistakes": last and last.mistakes,
        "train": percent(snapshot.confusion(Part.TRAIN).accuracy),
        "unseen": percent(
            snapshot.confusion(snapshot.problem.split.final_part or Part.TRAIN).accuracy
        ),
        "all_inputs": percent(every and every.accuracy),
        "never_seen": percent(every and every.never_seen_accuracy),
        "verdict": reading.verdict or "nothing, as the canvas is blank",
    }
