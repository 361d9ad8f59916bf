"""Everything that a run can be saved as. The app's menu and train's flags come from this list."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..data.errors import InputError
from ..data.files import STANDARD_INPUT, os_errors_as_messages
from ..data.progress import Progress
from ..engine import exports, standalone
from ..engine.problem import Problem
from ..engine.run import Run
from ..engine.run_file import save_run
from ..engine.snapshot import Snapshot
from .report import export_report

_IS_INPUT = "this is an input. Choose another name, so it is not lost."
_RESULT_SUFFIXES = (".csv", ".json", ".md", ".py")


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    write: Callable[[Run, Path, Progress], None]
    check: Callable[[Problem], None] = lambda _: None  # raises InputError if it does not apply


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
        exports.check_one_unit,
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


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before any work is done, a place that cannot be written or that holds an input."""
    with os_errors_as_messages(path, "write"):
        if path == STANDARD_INPUT:
            raise InputError("-: name a file to write to.")
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if (
            STANDARD_INPUT in inputs
            and path.is_file()
            and os.path.samestat(path.stat(), os.fstat(0))
        ):
            raise InputError(f"{path}: {_IS_INPUT}")
        for source in (each for each in inputs if path.exists() and each.exists()):
            # A set of pictures is a folder's files, or a file and the labels beside it.
            folder = (source if source.is_dir() else source.parent).resolve()
            may_be_read = source.is_dir() or "label" in path.name.lower() + source.name.lower()
            is_in_set = may_be_read and folder in path.resolve().parents
            if path.samefile(source) or (is_in_set and path.suffix.lower() not in _RESULT_SUFFIXES):
                raise InputError(f"{path}: {_IS_INPUT}")
