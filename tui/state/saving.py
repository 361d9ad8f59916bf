"""Everything that a run can be saved as. The app's menu and train's flags come from this list."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from ...data.progress import Progress
from ...engine.plots.views import MOVING_SUFFIX, RUN_VIEWS, STILL_SUFFIXES, run_view
from ...engine.training.problem import Problem
from ...engine.training.run import Run


@dataclass(frozen=True)
class Format:
    """Its functions are named, not imported, so that a run that saves nothing loads none."""

    title: str
    file_name: str
    writer: str  # takes a snapshot, a path and a progress
    checker: str = ""  # takes a problem, and raises InputError if the format does not apply

    other_suffixes: tuple[str, ...] = ()

    @property
    def suffixes(self) -> tuple[str, ...]:
        return Path(self.file_name).suffix, *self.other_suffixes

    def check(self, problem: Problem) -> None:
        if self.checker:
            _function(self.checker)(problem)

    def write(self, run: Run, path: Path, progress: Progress) -> None:
        _function(self.writer)(run.snapshot(), path, progress)


@dataclass(frozen=True)
class FigureFormat(Format):
    writer: str = "engine.plots.figures:save_figure"
    view: str | None = None  # or else the one that suits the data
    is_moving: bool = False

    def check(self, problem: Problem) -> None:
        run_view(problem, self.view, moving=self.is_moving)

    def write(self, run: Run, path: Path, progress: Progress) -> None:
        _function(self.writer)(run, path, self.view, progress=progress)


def _still(view: str, title: str) -> Format:
    name, others = f"{view}{STILL_SUFFIXES[0]}", STILL_SUFFIXES[1:]
    return FigureFormat(f"{title}, as PNG, .svg or .pdf", name, other_suffixes=others, view=view)


def _moving(view: str, title: str) -> Format:
    return FigureFormat(
        f"{title} while it learns, as a GIF", f"{view}{MOVING_SUFFIX}", view=view, is_moving=True
    )


def figure_format(path: Path, view: str | None) -> Format:
    """For a name that is already chosen, which may have any of a figure's endings."""
    suffixes = (*STILL_SUFFIXES, MOVING_SUFFIX)
    is_moving = path.suffix.lower() == MOVING_SUFFIX
    return FigureFormat(
        "A figure",
        f"figure{suffixes[0]}",
        other_suffixes=suffixes[1:],
        view=view,
        is_moving=is_moving,
    )


def _function(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(":")
    return getattr(import_module(f"...{module}", __package__), function)


FORMATS = {
    "run": Format(
        "The run, to reopen or classify with", "run.json", "engine.storage.run_file:export_run"
    ),
    "weights": Format(
        "The bias and weights, as the classic weights.csv",
        "weights.csv",
        "engine.storage.exports:export_weights",
        "engine.model.weights_file:check_one_unit",
    ),
    "history": Format(
        "The epoch table, as CSV", "history.csv", "engine.storage.exports:export_history"
    ),
    "predictions": Format(
        "Each sample's answer and scores, as CSV",
        "predictions.csv",
        "engine.storage.exports:export_predictions",
    ),
    "trace": Format(
        "Every update, as CSV",
        "trace.csv",
        "engine.storage.exports:export_trace",
        "engine.storage.exports:check_traceable",
    ),
    "table": Format(
        "The samples with your points, as CSV",
        "table.csv",
        "engine.storage.exports:export_table",
        "engine.storage.exports:check_is_table",
    ),
    "report": Format(
        "A report, as Markdown or .html",
        "report.md",
        "tui.text.report:export_report",
        other_suffixes=(".html", ".htm"),
    ),
    "worksheet": Format(
        "The first steps as an exercise, with its key; .html or .md",
        "worksheet.html",
        "tui.text.worksheet:export_worksheet",
        "tui.text.worksheet:check_worksheet",
        (".htm", ".md"),
    ),
    "python": Format(
        "The model, as a standalone Python file",
        "model.py",
        "engine.storage.standalone:export_python",
        "engine.storage.standalone:check_standalone",
    ),
    **{f"{name} figure": _still(name, view.title) for name, view in RUN_VIEWS.items()},
    **{f"{name} gif": _moving(name, v.title) for name, v in RUN_VIEWS.items() if v.can_move},
}
