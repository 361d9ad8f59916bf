"""Every step of a run, from its start to its end."""

from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..training.run import Run
from ..training.steps import Piece, Steps

MAX_NUMBERS = 5_000_000


def all_steps(run: Run, progress: Progress = silent) -> Steps:
    problem, pieces, numbers = run.problem, [], 0
    if problem.rule.has_layers:
        raise InputError("A table of steps is for one layer; a network moves in mini-batches.")

    def note(piece: Piece) -> None:
        nonlocal numbers
        pieces.append(piece)
        numbers += len(piece.turns.samples) * (problem.units + 1) * (problem.inputs.width + 1)
        if numbers > MAX_NUMBERS:
            raise InputError(
                f"These steps come to over {MAX_NUMBERS:,} numbers, which is the limit. "
                "Ask for fewer with --epochs, --max-updates or --train-size."
            )

    run.go_to(0, progress)
    run.listener = note
    run.finish(progress)
    # The weights of an epoch that overflowed are no longer numbers.
    return Steps(problem, [piece for piece in pieces if piece.epoch < run.epoch])
