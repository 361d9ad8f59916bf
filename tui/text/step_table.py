"""Steps as the cells of a table, for the app, the command and the worksheet."""

from collections.abc import Iterable, Sequence

from ...engine.training.problem import Problem
from ...engine.training.steps import StepRow, shows_weights
from .tables import Table
from .wording import number

TIE = "tie"


def input_titles(problem: Problem) -> list[str]:
    """Nothing, if there are too many to list."""
    if not shows_weights(problem):
        return []
    layout = problem.dataset.layout
    names = problem.encoder.term_names()
    return [f"x{at + 1}" for at in range(len(names))] if layout and not layout.has_header else names


def score_titles(problem: Problem, classes: Sequence[str]) -> list[str]:
    if problem.units == 1 or not shows_weights(problem):
        return ["score"]
    return [f"score {name}" for name in problem.dataset.targets or classes]


def weight_titles(problem: Problem, classes: Sequence[str]) -> list[str]:
    if not shows_weights(problem):
        return []
    names = [*(f"w{at + 1}" for at in range(problem.inputs.width)), "b"]
    if problem.units == 1:
        return names
    return [f"{name} {owner}" for owner in problem.dataset.targets or classes for name in names]


def numbers(values: Iterable[float], digits: int) -> list[str]:
    return [number(value, digits=digits) for value in values]


def step_cells(
    problem: Problem, row: StepRow, digits: int, classes: Sequence[str]
) -> dict[str, list[str]]:
    """By group, so that a narrow table can leave some out."""
    is_listed = shows_weights(problem)
    return {
        "x": numbers(row.x, digits) if is_listed else [],
        "label": [classes[row.label]],
        "score": numbers(row.scores if is_listed else [row.scores.max()], digits),
        "answer": [TIE if row.answer is None else classes[row.answer]],
        "mark": ["✓" if row.is_right else "✗"],
        "weights": numbers(row.after.ravel(), digits)
        if is_listed and row.after is not None
        else [],
    }


def step_titles(problem: Problem, classes: Sequence[str]) -> dict[str, list[str]]:
    return {
        "x": input_titles(problem),
        "label": ["label"],
        "score": score_titles(problem, classes),
        "answer": ["answer"],
        "mark": [""],
        "weights": weight_titles(problem, classes),
    }


def steps_table(problem: Problem, rows: Iterable[StepRow], blank: Iterable[str] = ()) -> Table:
    """`blank` names the groups to leave for the reader to fill in."""
    titles, lines = step_titles(problem, problem.dataset.classes), []
    blanks = {group: [""] * len(titles[group]) for group in blank}
    for row in rows:
        cells = step_cells(problem, row, 10, problem.dataset.classes) | blanks
        lines.append(
            [str(row.epoch), str(row.sample), *(c for each in cells.values() for c in each)]
        )
    return Table(["epoch", "sample", *(title for each in titles.values() for title in each)], lines)
