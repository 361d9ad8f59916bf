"""`perceptron-tui steps`."""

from pathlib import Path
from typing import Any

import click

from ...engine.analysis.all_steps import all_steps
from ...engine.training.problem import Problem
from ...engine.training.steps import StepRow, as_on_paper, shows_weights
from ..state.destination import check_destination
from ..state.saving import FORMATS
from ..text import wording
from ..text.document import as_markdown, write_document
from ..text.step_table import numbers, steps_table
from ..text.worksheet import conventions, worksheet
from . import options
from .output import note, progress_bar, say, say_json


@click.command(
    epilog="""\b
Examples:
  perceptron-tui steps four.csv --init 0.2,-0.1 --start-bias 0.1 --rate 0.1 --epochs 1
  perceptron-tui steps and --worksheet and.html"""
)
@options.source_argument
@click.option(
    "--worksheet",
    "target",
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="An exercise with blanks, and its key: .html to print, or Markdown.",
)
@options.settings_flags
@options.table_flags
@options.data_flag
@options.json_flag
def steps(target: str | None, **flags: Any) -> None:
    """List every sample visited, with its score and the new weights."""
    with progress_bar() as progress:
        run = options.run_of(flags, progress)
        problem = run.problem
        if target not in (None, "-"):
            inputs = [*options.source_of(flags).paths, *problem.paths]
            check_destination(Path(target), inputs, FORMATS["worksheet"].suffixes)
        parts = worksheet(run.snapshot(), progress) if target else []
        rows = [] if target and not flags["as_json"] else all_steps(run, progress)
    scaled = ["x and the weights are on the scaled inputs."] * (problem.encoder.centre is not None)
    note([*options.notes_on(run, flags), *scaled])
    if target not in (None, "-"):
        write_document(Path(target), parts)
        note([f"Saved {target}."])
    if flags["as_json"]:
        say_json([_document(problem, row) for row in rows])
    elif target == "-":
        say(*as_markdown(parts).splitlines())
    elif not target:
        end = run.snapshot()
        run.listener = None
        run.go_to(0)
        if shows_weights(problem) and not problem.rule.is_users_own:
            start = as_on_paper(run.snapshot().last_model.with_bias)
            starts = [
                f"w = ({', '.join(numbers(w, 10))}), b = {numbers([b], 10)[0]}" for *w, b in start
            ]
            say(
                f"From {'; '.join(starts)}, at rate {wording.number(run.rate)}.",
                *conventions(problem),
                "",
            )
        say(steps_table(problem, rows), "", wording.stop_reason(end), wording.updates_sentence(end))


def _document(problem: Problem, row: StepRow) -> dict[str, object]:
    assert row.after is not None
    classes, unit = problem.dataset.classes, 0 if problem.units == 1 else slice(None)
    return {
        "epoch": row.epoch,
        "sample": row.sample,
        "x": row.x.tolist(),
        "label": classes[row.label],
        "score": row.scores[unit].tolist(),
        "answer": None if row.answer is None else classes[row.answer],
        "weights": row.after[unit, :-1].tolist(),
        "bias": row.after[unit, -1].tolist(),
    }
