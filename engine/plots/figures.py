"""A caller asks here for a figure, as a Matplotlib object or as a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...data.errors import InputError
from ...data.files import write_bytes
from ...data.progress import Progress, silent
from ..analysis.compare import Variant, with_histories
from ..training.run import Run
from ..training.snapshot import Snapshot
from .summaries import MOST_SERIES
from .views import MOVING_SUFFIX, STILL_SUFFIXES, comparison_view, either, plan_of, run_view

if TYPE_CHECKING:
    from .slide import Slide

Subject = Run | Snapshot | Sequence[Variant]


def figure(
    subject: Subject, view: str | None = None, name: str = "comparison", progress: Progress = silent
) -> "Slide":
    """Draw a run, or what `compare` gave, as a Matplotlib figure. `name` heads a comparison."""
    subject = subject.snapshot() if isinstance(subject, Run) else subject
    if isinstance(subject, Snapshot):
        return run_view(subject.problem, view).draw(subject)
    chosen = comparison_view(plan_of(subject), view)
    if chosen.needs_histories:
        shown = [with_histories(each, progress) for each in subject[:MOST_SERIES]]
        subject = [*shown, *subject[MOST_SERIES:]]
    return chosen.draw(subject, name)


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
        content = figure(subject, view, name, progress).as_bytes(suffix[1:])
    else:
        raise InputError(f"{path}: end this figure's name with {either(STILL_SUFFIXES)}.")
    write_bytes(path, content)
