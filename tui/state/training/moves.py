"""What the app asks of a run. These are called on the trainer's thread."""

from collections.abc import Callable
from dataclasses import replace

from ....data.errors import InputError
from ....data.progress import Progress
from ....engine.model.model import Model
from ....engine.rules.own import load_rule
from ....engine.settings import Settings
from ....engine.training.backwards import back_one_sample, back_one_update
from ....engine.training.divergence import ending
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from ...text.hints import hint

FORWARD = ("epoch", "sample", "mistake")
STEPS: dict[str, Callable[[Run, Progress], None]] = {
    "epoch": Run.step_epoch,
    "sample": Run.step_sample,
    "mistake": Run.step_mistake,
    "back": Run.back,
    "back one sample": back_one_sample,
    "back one update": back_one_update,
}


def why_no_further(snapshot: Snapshot) -> str:
    ways_on = {
        "converged": "It has converged. [reset] starts again, and [back] goes back.",
        "stalled": "The rule changes nothing here. Mend its file, and press [your-rule] "
        "to reload it.",
        "epoch-limit": "That was the last epoch. [settings] allows more, [reset] starts again, "
        "and [back] goes back.",
        "update-limit": "That was the last update. [settings] allows more, "
        "and [reset] starts again.",
        "no-samples": "There is nothing to learn yet. Click on the plane, or press [add], "
        "to add points.",
        "diverged": "It diverges here. Lower the rate with [edit-weights], "
        "or with [settings] to start again.",
    }
    return hint(ways_on[ending(snapshot) or "converged"])


def edit(run: Run, seen: Snapshot, note: str, rate: float | None, model: Model | None) -> None:
    """The new weights are those that were `seen`, changed: at any other moment they are wrong."""
    now = run.problem, run.epoch, run.offset, tuple(run.edits)
    if now != (seen.problem, seen.epoch, seen.offset, seen.edits):
        raise InputError(
            hint("The run has moved on since the form opened. Press [edit-weights] again.")
        )
    run.edit(note, rate, model)


def with_settings(run: Run, seen: Settings, settings: Settings, progress: Progress) -> Run:
    """A fresh run; or the same one, if all that has changed is when it ends."""
    if run.problem.settings != seen:
        raise InputError(
            hint("The settings have changed since the form opened. Press [settings] again.")
        )
    if run.problem.settings.changed({"epochs": settings.epochs, "stop": settings.stop}) != settings:
        return Run(run.problem.with_settings(settings, progress))
    run.set_limit(settings.epochs, settings.stop)
    return run


def with_rule(run: Run, file: str, progress: Progress) -> Run:
    """A fresh run under the user's own rule, as its file now stands."""
    problem = run.problem
    if file == problem.settings.learner:
        return Run(replace(problem, rule=load_rule(file, progress)))
    return Run(problem.with_settings(problem.document.settings_with({"learner": file}), progress))
