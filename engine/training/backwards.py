"""Stepping back by less than an epoch. Each goes through an epoch again to see what happened."""

from ...data.progress import Progress, silent
from ..rules.learner import StepResults
from .run import Run
from .steps import steps_that_moved


def back_one_sample(run: Run, progress: Progress = silent) -> None:
    """Go back by one sample, or by one batch."""
    epoch, offset, batch = run.epoch, run.offset, run.problem.batch
    while not offset and epoch:
        epoch -= 1
        offset, _ = _replayed(run, epoch, None, progress)
    offset = max(offset - 1, 0) // batch * batch
    if offset or not epoch:
        run.go_to_sample(epoch, offset, progress)
    else:
        run.go_to_sample(epoch - 1, len(run.problem.train), progress)


def back_one_update(run: Run, progress: Progress = silent) -> None:
    """Go back to just after the last update before this point."""
    now, offset, batch = run.epoch, run.offset, run.problem.batch
    latest = now if offset else now - 1
    for epoch in range(latest, -1, -1):
        if epoch < min(now, len(run.history)) and not run.history[epoch].updates:
            continue
        size, ends = _replayed(run, epoch, offset if epoch == now else None, progress)
        if epoch == latest:  # the last step may be the update that is on show
            ends = [end for end in ends if end <= (size - 1) // batch * batch]
        if ends:
            run.go_to_sample(epoch, ends[-1], progress)
            return
    run.go_to(0, progress)


def _replayed(
    run: Run, epoch: int, offset: int | None, progress: Progress
) -> tuple[int, list[int]]:
    """Return how many samples were visited, and the position after each that caused an update."""
    size, ends = 0, []

    def note(results: StepResults) -> None:
        nonlocal size
        size += len(results.samples)
        ends.extend((results.offset + steps_that_moved(run.problem, results) + 1).tolist())

    run.go_to(epoch, progress)
    run.listener = note
    try:
        run.go_to_sample(epoch, offset or len(run.problem.train), progress)
    finally:
        run.listener = None
    return size, ends
