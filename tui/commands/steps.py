"""`perceptron-tui steps` lists a run sample by sample, or makes a worksheet of it."""

from pathlib import Path
from typing import Any

import click

from ...engine.analysis.all_steps import all_steps
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ...engine.training.steps import StepRow, as_on_paper, shows_weights
from ..state.files.destination import check_destination
from ..text import wording
from ..text.conventions import conventions
from ..text.document import as_markdown, write_document
from ..text.number_format import number, vector
from ..text.step_table import PAPER_DIGITS, gram_table, shows_dual_form, steps_table
from ..text.worksheet import WORKSHEET_SUFFIXES, worksheet
from . import options
from .help import command
from .output import note, progress_bar, say, say_json


@command(
    "steps",
    examples=[
        "perceptron-tui steps and --textbook",
        "perceptron-tui steps four.csv --init 0.2,-0.1 --start-bias 0.1 --epochs 1",
        "perceptron-tui steps and --worksheet and.html",
    ],
    most_used="textbook learner rate epochs init start-bias label worksheet json",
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
def main(target: str | None, **flags: Any) -> None:
    """List every sample visited, with its score and the new weights."""
    with progress_bar() as progress:
        run = options.run_of(flags, progress)
        problem = run.problem
        if target not in (None, "-"):
            inputs = [*options.source_of(flags).paths, *problem.paths]
            check_destination(Path(target), inputs, WORKSHEET_SUFFIXES)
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
        is_by_hand = shows_weights(problem) or shows_dual_form(problem)
        if is_by_hand and not problem.rule.is_users_own:
            say(_start(run), *conventions(problem), "")
        if shows_dual_form(problem):
            say("Gram matrix:", gram_table(problem), "")
        say(steps_table(problem, rows), "", wording.stop_reason(end), wording.updates_sentence(end))


def _start(run: Run) -> str:
    problem, starts = run.problem, []
    symbol = "α" if problem.rule.has_kernel else "w"
    units = as_on_paper(run.snapshot().last_model.with_bias)
    for name, unit in zip(problem.unit_names, units, strict=True):
        weights, bias = vector(unit[:-1], PAPER_DIGITS), number(unit[-1], digits=PAPER_DIGITS)
        owner = f" for {name}" * (problem.units > 1)
        starts.append(f"{symbol} = {weights}, b = {bias}{owner}")
    return f"From {'; '.join(starts)}, at rate {number(run.rate)}."


def _document(problem: Problem, row: StepRow) -> dict[str, object]:
    assert row.after is not None
    classes, unit = problem.dataset.classes, 0 if problem.units == 1 else slice(None)
    weights = row.after[unit, :-1].tolist()
    return {
        "epoch": row.epoch,
        "sample": row.sample,
        "x": row.x.tolist(),
        "label": classes[row.label],
        "score": row.scores[unit].tolist(),
        "answer": None if row.answer is None else classes[row.answer],
        "weights": weights,
        **({"alphas": weights} if problem.rule.has_kernel else {}),
        "bias": row.after[unit, -1].tolist(),
    }
