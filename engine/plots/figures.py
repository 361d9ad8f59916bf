"""Asking for a figure: as a Matplotlib object, or as a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.errors import InputError
from ...data.files import write_bytes
from ...data.progress import Progress, silent
from ..analysis.compare import Variant
from ..training.run import Run
from ..training.snapshot import Snapshot
from .views import MOVING_SUFFIX, STILL_SUFFIXES, comparison_view, either, run_view

if TYPE_CHECKING:
    from .slide import Slide

Subject = Run | Snapshot | Sequence[Variant]


def figure(subject: Subject, view: str | None = None, name: str = "comparison") -> "Slide":
    """A Matplotlib figure of a run, or of what `compare` gave, which is headed with `name`."""
    subject = subject.snapshot() if isinstance(subject, Run) else subject
    if isinstance(subject, Snapshot):
        return run_view(subject.problem, view).draw(subject)
    return comparison_view(list(subject[0].changes), view).draw(subject, name)


def save_figure(
    subject: Subject,
    path: Path | str,
    view: str | None = None,
    name: str = "comparison",
    progress: Progress = silent,
) -> None:
    """The file's ending chooses PNG, SVG, PDF or, for a run, an animated GIF."""
    subject = subject.snapshot() if isinstance(subject, Run) else subject
    suffix = (path := Path(path)).suffix.lower()
    if suffix == MOVING_SUFFIX and isinstance(subject, Snapshot):
        from .animation import animation

        content = animation(subject, run_view(subject.problem, view, moving=True), progress)
    elif suffix in STILL_SUFFIXES:
        progress("Drawing", 0, 0)
        content = figure(subject, view, name).as_bytes(suffix[1:])
    else:
        raise InputError(f"{path}: end this figure's name with {either(STILL_SUFFIXES)}.")
    write_bytes(path, content)
