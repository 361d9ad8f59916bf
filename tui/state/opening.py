"""What a name on the command line, or in the app's Open dialog, turns into."""

from collections.abc import Mapping
from typing import NamedTuple

from ...data.dataset import Picture, TableLayout
from ...data.progress import Progress, silent
from ...engine.sources import Source
from ...engine.training.loading import load
from ...engine.training.model_only import ModelOnly
from ...engine.training.run import Run


class OpenedPicture(NamedTuple):
    text: str | Picture  # ASCII art, or an image that is yet to be scaled to the canvas
    name: str


class LabelQuestion(NamedTuple):
    """A table whose label column the user has to choose."""

    layout: TableLayout
    why: str


Opened = Run | ModelOnly | OpenedPicture | LabelQuestion


def open_anything(
    source: Source,
    changes: Mapping[str, object],
    data: str | None = None,
    progress: Progress = silent,
) -> Opened:
    if source.experiment:  # which spares it the import of all that reads files
        return Run(load(source, changes, progress))
    from .opening_files import open_file

    return open_file(source, changes, data, progress)
