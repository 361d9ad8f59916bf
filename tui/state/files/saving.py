"""This lists all that a run can be saved as, for the app's menu and for train's flags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ....data.progress import Progress
from ....engine.plots.figures import save_figure
from ....engine.plots.views import MOVING_SUFFIX, RUN_VIEWS, STILL_SUFFIXES, run_view
from ....engine.storage import exports
from ....engine.storage.run_file import export_run
from ....engine.storage.standalone import check_standalone, export_python
from ....engine.storage.weights_file import check_one_unit, export_weights
from ....engine.training.problem import Problem
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from ...text.report import export_report
from ...text.worksheet import WORKSHEET_SUFFIXES, check_worksheet, export_worksheet


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    export: Callable[[Snapshot, Path, Progress], None]
    check: Callable[[Problem], object] = lambda _: None  # raises InputError if it does not apply
    other_suffixes: Sequence[str] = ()

    @property
    def suffixes(self) -> tuple[str, ...]:
        return Path(self.file_name).suffix, *self.other_suffixes

    def write(self, run: Run, path: Path, progress: Progress) -> None:
        self.export(run.snapshot(), path, progress)


def _figure(title: str, view: str | None, suffixes: Sequence[str], moving: bool) -> Format:
    """Without a `view`, the figure is the one that suits the data."""

    def export(snapshot: Snapshot, path: Path, progress: Progress) -> None:
        save_figure(snapshot, path, view, progress=progress)

    check = partial(run_view, name=view, moving=moving)
    stem = view if view in RUN_VIEWS else "figure"
    return Format(title, f"{stem}{suffixes[0]}", export, check, tuple(suffixes[1:]))


def figure_format(path: Path, view: str | None) -> Format:
    """Return the format for a name that is already chosen, with any of a figure's endings."""
    is_moving = path.suffix.lower() == MOVING_SUFFIX
    return _figure("A figure", view, (*STILL_SUFFIXES, MOVING_SUFFIX), is_moving)


FORMATS = {
    "run": Format("The run, to reopen or classify with", "run.json", export_run),
    "weights": Format(
        "The bias and weights, as the classic weights.csv",
        "weights.csv",
        export_weights,
        check_one_unit,
    ),
    "history": Format("The epoch table, as CSV", "history.csv", exports.export_history),
    "predictions": Format(
        "Each sample's answer and scores, as CSV", "predictions.csv", exports.export_predictions
    ),
    "trace": Format(
        "Every update, as CSV", "trace.csv", exports.export_trace, exports.check_traceable
    ),
    "table": Format(
        "The samples with your points, as CSV",
        "table.csv",
        exports.export_table,
        exports.check_is_table,
    ),
    "report": Format(
        "A report, as Markdown or .html",
        "report.md",
        export_report,
        other_suffixes=(".html", ".htm"),
    ),
    "worksheet": Format(
        "The first steps as an exercise, with its key; .html or .md",
        "worksheet.html",
        export_worksheet,
        check_worksheet,
        WORKSHEET_SUFFIXES[1:],
    ),
    "python": Format(
        "The model, as a standalone Python file", "model.py", export_python, check_standalone
    ),
    **{
        f"{name} figure": _figure(
            f"{view.title}, as PNG, .svg or .pdf", name, STILL_SUFFIXES, False
        )
        for name, view in RUN_VIEWS.items()
    },
    **{
        f"{name} gif": _figure(
            f"{view.title} while it learns, as a GIF", name, [MOVING_SUFFIX], True
        )
        for name, view in RUN_VIEWS.items()
        if view.can_move
    },
}
