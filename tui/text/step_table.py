"""Steps become the cells of a table, for the app, the command and the worksheet."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ...data.dataset import Floats
from ...engine.training.problem import Problem
from ...engine.training.steps import StepRow, as_on_paper, shows_weights
from .number_format import numbers
from .tables import Table

TIE = "tie"
MOST_DUAL_SAMPLES = 12
PAPER_DIGITS = 10
_MOST_INPUTS = 16


def shows_dual_form(problem: Problem) -> bool:
    """Say whether a kernel has so few samples that its alphas and Gram matrix can be listed."""
    return problem.rule.has_kernel and len(problem.train) <= MOST_DUAL_SAMPLES


def input_titles(problem: Problem) -> list[str]:
    """Name the inputs, unless there are too many to list."""
    is_few = shows_dual_form(problem) and problem.encoder.term_count() <= _MOST_INPUTS
    if not (is_few or shows_weights(problem)):
        return []
    layout = problem.dataset.layout
    names = problem.encoder.term_names()
    return [f"x{at + 1}" for at in range(len(names))] if layout and not layout.has_header else names


def step_titles(
    problem: Problem, classes: Sequence[str], is_dual: bool = False, first: int = 0
) -> dict[str, list[str]]:
    """Head the columns by group, so that a narrow table can leave some groups out.

    In the dual form a kernel's alphas are listed, in the place of weights.
    """
    is_listed = is_dual or shows_weights(problem)
    return {
        "x": input_titles(problem) if is_listed else [],
        "label": ["label"],
        "score": _for_each_unit(problem, ["score"], classes) if is_listed else ["score"],
        "answer": ["answer"],
        "mark": [""],
        "weights": weight_titles(problem, classes, first) if is_listed else [],
    }


def step_cells(
    problem: Problem, row: StepRow, digits: int, classes: Sequence[str], is_dual: bool = False
) -> dict[str, list[str]]:
    """Give the cells that go under `step_titles`."""
    is_listed = is_dual or shows_weights(problem)
    has_inputs = bool(input_titles(problem)) if is_dual else is_listed
    weights = row.after.ravel() if is_listed and row.after is not None else []
    return {
        "x": numbers(_inputs_of(problem, row), digits) if has_inputs else [],
        "label": [classes[row.label]],
        "score": numbers(row.scores if is_listed else [row.scores.max()], digits),
        "answer": [TIE if row.answer is None else classes[row.answer]],
        "mark": ["✓" if row.is_right else "✗"],
        "weights": numbers(weights, digits),
    }


def weight_titles(problem: Problem, classes: Sequence[str], first: int = 0) -> list[str]:
    """Name each unit's weights and bias. An alpha has its sample's number, counted from `first`."""
    if problem.rule.has_kernel:
        names = [f"α{sample + first}" for sample in problem.train]
    else:
        names = [f"w{at + 1}" for at in range(problem.inputs.width)]
    return _for_each_unit(problem, [*names, "b"], classes)


def _for_each_unit(problem: Problem, names: list[str], classes: Sequence[str]) -> list[str]:
    if problem.units == 1:
        return names
    return [f"{name} {owner}" for owner in problem.dataset.targets or classes for name in names]


def _inputs_of(problem: Problem, row: StepRow) -> Floats:
    """Return the sample's own inputs, which a kernel's row of values would hide."""
    if kernel := problem.encoder.kernel:
        return as_on_paper(kernel.landmarks[problem.inputs.own_column[row.sample]])
    return row.x


def steps_table(
    problem: Problem, rows: Iterable[StepRow], blank: Iterable[str] = (), first: int = 0
) -> Table:
    """Epochs and samples count from `first`. The reader fills in the groups named in `blank`."""
    classes, is_dual = problem.dataset.classes, shows_dual_form(problem)
    titles = step_titles(problem, classes, is_dual, first) | {"mark": ["right?"]}
    blanks, lines = {group: [""] * len(titles[group]) for group in blank}, []
    for row in rows:
        cells = step_cells(problem, row, PAPER_DIGITS, classes, is_dual)
        place = [str(row.epoch + first), str(row.sample + first)]
        lines.append([*place, *chain(*(cells | blanks).values())])
    return Table(["epoch", "sample", *chain(*titles.values())], lines)


def gram_table(problem: Problem, first: int = 0) -> Table:
    """Tabulate the kernel's value for each pair of training samples."""
    names = [str(sample + first) for sample in problem.train]
    rows = [
        [name, *numbers(values, PAPER_DIGITS)]
        for name, values in zip(names, as_on_paper(problem.training_rows), strict=True)
    ]
    return Table(["sample", *names], rows)
