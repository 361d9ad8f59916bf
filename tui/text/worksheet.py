"""A run's first steps become an exercise with blanks, and its answer key."""

from itertools import islice
from pathlib import Path

from ...data.errors import InputError
from ...data.progress import Progress, silent
from ...engine.analysis.all_steps import all_steps
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ...engine.training.steps import as_on_paper, shows_weights
from .conventions import conventions
from .document import Heading, Part, write_document
from .number_format import number, numbers
from .step_table import (
    MOST_DUAL_SAMPLES,
    PAPER_DIGITS,
    gram_table,
    shows_dual_form,
    steps_table,
    weight_titles,
)
from .tables import Table

WORKSHEET_SUFFIXES = (".html", ".htm", ".md")
MOST_ROWS = 40
# These widths are in digits. A4 is narrower than Letter, and holds 88 at the printed size.
_PAGE_WIDTH, _ROOM_TO_WRITE, _CELL_PADDING = 88, 3.2, 1.4


def check_worksheet(problem: Problem) -> None:
    if not (shows_weights(problem) or shows_dual_form(problem)) or problem.rule.is_users_own:
        raise InputError(
            "A worksheet is for a textbook rule with at most 16 weights, "
            f"or a kernel with at most {MOST_DUAL_SAMPLES} samples."
        )


def worksheet(moment: Snapshot, progress: Progress = silent) -> list[Part]:
    """The exercise begins at the run's start, or where the user last set weights or a rate."""
    problem, edits = moment.problem, moment.edits[: moment.edits_made]
    check_worksheet(problem)
    epoch, offset = (edits[-1].epoch, edits[-1].offset) if edits else (0, 0)
    enough = epoch + bool(offset) + MOST_ROWS // max(len(problem.train), 1) + 1
    limit = {"epochs": max(min(problem.settings.epochs, enough), epoch + 1)}
    run = Run(problem.with_settings(problem.settings.changed(limit)))
    run.edits = list(edits)
    run.go_to_sample(epoch, offset, progress)
    start = numbers(as_on_paper(run.snapshot().last_model.with_bias).ravel(), PAPER_DIGITS)
    rate = number(run.rate, digits=PAPER_DIGITS)
    steps = all_steps(run, progress)
    first = steps.done_by(epoch, offset)
    rows = list(islice(steps, first, first + MOST_ROWS))
    names = weight_titles(problem, problem.dataset.classes, first=1)
    values = ", ".join(f"{name} = {value}" for name, value in zip(names, start, strict=True))
    part = f" These are the first {MOST_ROWS} steps." * (len(steps) - first > MOST_ROWS)
    key = steps_table(problem, rows, first=1)
    blanks = steps_table(problem, rows, ("score", "answer", "mark", "weights"), first=1)
    pages = _columns_that_fit(key, repeated=2, last_group=len(names))
    return [
        Heading(f"Exercise: the {problem.rule.name} rule on {problem.dataset.name}", 1),
        f"Start from {values}, at rate {rate}. For each row, fill in the score, the answer, "
        f"whether it is right, and the {'alphas' if problem.rule.has_kernel else 'weights'} "
        f"and bias after the step.{part}",
        conventions(problem),
        *_gram_matrix(problem),
        *map(blanks.with_columns, pages),
        Heading("Answer key", 1, is_new_page=True),
        *map(key.with_columns, pages),
    ]


def _gram_matrix(problem: Problem) -> list[Part]:
    if not shows_dual_form(problem):
        return []
    table = gram_table(problem, first=1)
    pages = _columns_that_fit(table, repeated=1)
    return [Heading("Gram matrix"), *map(table.with_columns, pages), Heading("Steps")]


def _columns_that_fit(table: Table, repeated: int, last_group: int = 0) -> list[list[int]]:
    """Share the columns among tables that fit a page, each starting with the `repeated` ones.

    If one table is not enough, the `last_group` of columns starts a new one.
    """
    widths = [
        # A title can wrap between its words.
        max(_ROOM_TO_WRITE, *map(len, title.split()), *map(len, cells)) + _CELL_PADDING
        for title, *cells in zip(table.header, *table.rows, strict=True)
    ]
    is_too_wide = sum(widths) > _PAGE_WIDTH
    tables = [list(range(repeated + 1))]
    for column in range(repeated + 1, len(widths)):
        is_full = sum(widths[at] for at in tables[-1]) + widths[column] > _PAGE_WIDTH
        if is_full or (is_too_wide and column == len(widths) - last_group):
            tables.append(list(range(repeated)))
        tables[-1].append(column)
    return tables


def export_worksheet(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    write_document(path, worksheet(snapshot, progress))
