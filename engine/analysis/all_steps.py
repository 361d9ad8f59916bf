"""Every step of a run, from its start to its end."""

from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..rules.learner import StepResults
from ..training.run import Run
from ..training.steps import Steps

MAX_NUMBERS = 5_000_000


def all_steps(run: Run, progress: Progress = silent) -> Steps:
    problem, all_results, numbers = run.problem, [], 0
    if problem.rule.has_layers:
        raise InputError("A table of steps is for one layer; a network moves in mini-batches.")

    def note(results: StepResults) -> None:
        nonlocal numbers
        all_results.append(results)
        numbers += len(results.samples) * (problem.units + 1) * (problem.inputs.width + 1)
        if numbers > MAX_NUMBERS:
            raise InputError(
                f"These steps come to over {MAX_NUMBERS:,} numbers, which is the limit. "
                "Ask for fewer with --epochs, --max-updates or --train-size."
            )

    run.go_to(0, progress)
    run.listener = note
    run.finish(progress)
    # The weights of an epoch that overflowed are no longer numbers.
    return Steps(problem, [results for results in all_results if results.epoch < run.epoch])
