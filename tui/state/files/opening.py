"""Opening whatever the user names."""

from collections.abc import Mapping

from ....data.progress import Progress, silent
from ....engine.sources import Source
from ....engine.training.loading import load
from ....engine.training.run import Run
from .opened import Opened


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
