"""Everything that a run can be saved as. The app's menu and train's flags come from this list."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...data.progress import Progress
from ...engine.model import weights_file
from ...engine.storage import exports, standalone
from ...engine.storage.run_file import save_run
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ..text.report import export_report


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    write: Callable[[Run, Path, Progress], None]
    check: Callable[[Problem], None] = lambda _: None  # raises InputError if it does not apply

    @property
    def suffix(self) -> str:
        return Path(self.file_name).suffix


def _of_snapshot(
    export: Callable[[Snapshot, Path, Progress], None],
) -> Callable[[Run, Path, Progress], None]:
    return lambda run, path, progress: export(run.snapshot(), path, progress)


FORMATS = {
    "run": Format(
        "The run, to reopen or classify with", "run.json", lambda run, path, _: save_run(run, path)
    ),
    "weights": Format(
        "The bias and weights, as the classic weights.csv",
        "weights.csv",
        _of_snapshot(exports.export_weights),
        weights_file.check_one_unit,
    ),
    "history": Format(
        "The epoch table, as CSV", "history.csv", _of_snapshot(exports.export_history)
    ),
    "predictions": Format(
        "Each sample's answer and scores, as CSV",
        "predictions.csv",
        _of_snapshot(exports.export_predictions),
    ),
    "trace": Format(
        "Every update, as CSV",
        "trace.csv",
        _of_snapshot(exports.export_trace),
        exports.check_traceable,
    ),
    "report": Format("A report, as Markdown", "report.md", _of_snapshot(export_report)),
    "python": Format(
        "The model, as a standalone Python file",
        "model.py",
        _of_snapshot(standalone.export_python),
        standalone.check_standalone,
    ),
}
