"""What the app asks of a run. These are called on the trainer's thread."""

from collections.abc import Callable, Iterator

from ..data.errors import InputError
from ..data.home import new_kept_run
from ..data.progress import Progress
from ..engine.problem import prepare
from ..engine.run import Run
from ..engine.run_file import save_run
from ..engine.settings import Settings
from ..engine.snapshot import Snapshot
from ..engine.sources import Source

STEPS: dict[str, Callable[[Run, Progress], None]] = {
    "epoch": Run.step_epoch,
    "sample": lambda run, _: run.step_sample(),
    "mistake": Run.step_mistake,
    "back": Run.back,
}


def why_no_further(snapshot: Snapshot) -> str:
    ways_on = {
        "converged": "It has converged. r starts again, and b goes back.",
        "epoch-limit": "That was the last epoch. t allows more, r starts again, and b goes back.",
        "diverged": "The weights overflow here. Lower the rate with i, or with t to start again.",
    }
    return ways_on[snapshot.stop or "converged"]


def with_settings(run: Run, source: Source, settings: Settings, progress: Progress) -> Run:
    """A fresh run; or the same one, if all that has changed is when it ends."""
    if run.problem.source != source:
        raise InputError("Other data has been opened since the form was. Press t again.")
    if run.problem.settings.changed({"epochs": settings.epochs, "stop": settings.stop}) != settings:
        return Run(run.problem.with_settings(settings, progress))
    run.set_limit(settings.epochs, settings.stop)
    return run


def with_points(run: Run, change: Callable[[Source], Source], progress: Progress) -> Run:
    """A run on the changed points, taken as far as this one had gone."""
    problem = run.problem
    new = Run(prepare(change(problem.source), problem.original, problem.settings, progress))
    # A kernel has a weight for each point, so edits of its weights no longer fit.
    is_kernel, size = bool(problem.encoder.kernel), len(new.problem.train)
    new.edits = [e for e in run.edits if e.offset < size and not (is_kernel and e.model)]
    new.go_to(problem.settings.epochs if run.stop else run.epoch + bool(run.offset), progress)
    return new


def keep_edited(*runs: Run | None) -> Iterator[str]:
    """On leaving, save the runs that hold the user's own work. Says what became of each."""
    for run in runs:
        if run and run.holds_users_work:
            try:
                path = new_kept_run()
                save_run(run, path)
                yield f"Your edited run is kept. To reopen it: perceptron-tui {path}"
            except InputError as error:
                yield f"Your edited run could not be kept. {error}"
