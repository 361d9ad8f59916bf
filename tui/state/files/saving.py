"""This lists all that a run can be saved as, for the app's menu and for train's flags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ....data.progress import Progress
from ....engine.plots.views import MOVING_SUFFIX, RUN_VIEWS, STILL_SUFFIXES, run_view
from ....engine.training.problem import Problem
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot


def _writers():  # noqa: ANN202 - left to inference, so that the type checker sees into the module
    from . import writers

    return writers


@dataclass(frozen=True)
class Format:
    """A format fetches its functions when they are used, so a run that saves nothing loads none."""

    title: str
    file_name: str
    writer: Callable[[], Callable[[Snapshot, Path, Progress], None]]
    # A checker raises InputError if the format does not apply.
    checker: Callable[[], Callable[[Problem], object]] | None = None
    other_suffixes: tuple[str, ...] = ()

    @property
    def suffixes(self) -> tuple[str, ...]:
        return Path(self.file_name).suffix, *self.other_suffixes

    def check(self, problem: Problem) -> None:
        if self.checker:
            self.checker()(problem)

    def write(self, run: Run, path: Path, progress: Progress) -> None:
        self.writer()(run.snapshot(), path, progress)


def _figure(
    title: str, stem: str, suffixes: Sequence[str], view: str | None, moving: bool
) -> Format:
    """Without a `view`, the figure is the one that suits the data."""

    def write(snapshot: Snapshot, path: Path, progress: Progress) -> None:
        _writers().save_figure(snapshot, path, view, progress=progress)

    check = partial(run_view, name=view, moving=moving)
    return Format(title, stem + suffixes[0], lambda: write, lambda: check, tuple(suffixes[1:]))


def _still(view: str, title: str) -> Format:
    return _figure(f"{title}, as PNG, .svg or .pdf", view, STILL_SUFFIXES, view, moving=False)


def _moving(view: str, title: str) -> Format:
    return _figure(f"{title} while it learns, as a GIF", view, [MOVING_SUFFIX], view, moving=True)


def figure_format(path: Path, view: str | None) -> Format:
    """Return the format for a name that is already chosen, with any of a figure's endings."""
    is_moving = path.suffix.lower() == MOVING_SUFFIX
    return _figure("A figure", "figure", (*STILL_SUFFIXES, MOVING_SUFFIX), view, is_moving)


FORMATS = {
    "run": Format("The run, to reopen or classify with", "run.json", lambda: _writers().export_run),
    "weights": Format(
        "The bias and weights, as the classic weights.csv",
        "weights.csv",
        lambda: _writers().export_weights,
        lambda: _writers().check_one_unit,
    ),
    "history": Format("The epoch table, as CSV", "history.csv", lambda: _writers().export_history),
    "predictions": Format(
        "Each sample's answer and scores, as CSV",
        "predictions.csv",
        lambda: _writers().export_predictions,
    ),
    "trace": Format(
        "Every update, as CSV",
        "trace.csv",
        lambda: _writers().export_trace,
        lambda: _writers().check_traceable,
    ),
    "table": Format(
        "The samples with your points, as CSV",
        "table.csv",
        lambda: _writers().export_table,
        lambda: _writers().check_is_table,
    ),
    "report": Format(
        "A report, as Markdown or .html",
        "report.md",
        lambda: _writers().export_report,
        other_suffixes=(".html", ".htm"),
    ),
    "worksheet": Format(
        "The first steps as an exercise, with its key; .html or .md",
        "worksheet.html",
        lambda: _writers().export_worksheet,
        lambda: _writers().check_worksheet,
        (".htm", ".md"),
    ),
    "python": Format(
        "The model, as a standalone Python file",
        "model.py",
        lambda: _writers().export_python,
        lambda: _writers().check_standalone,
    ),
    **{f"{name} figure": _still(name, view.title) for name, view in RUN_VIEWS.items()},
    **{f"{name} gif": _moving(name, v.title) for name, v in RUN_VIEWS.items() if v.can_move},
}
