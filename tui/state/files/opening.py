"""Whatever the user names is opened: an experiment, a dataset, a saved run, a picture or weights.

The code that reads files is imported late, so that an experiment starts without it.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ....data.dataset import Picture
from ....data.errors import Unclear
from ....data.files import read_bytes
from ....data.pictures.ascii import PictureReader
from ....data.progress import Progress, silent
from ....engine.settings import Settings
from ....engine.sources import Source
from ....engine.spec import SettingError
from ....engine.training.loading import load
from ....engine.training.model_only import ModelOnly
from ....engine.training.run import Run


class OpenedPicture(NamedTuple):
    text: str | Picture  # ASCII art, or an image that is yet to be scaled to the canvas
    name: str


Opened = Run | ModelOnly | OpenedPicture | Unclear


def open_run(
    source: Source, changes: Mapping[str, object], data: str | None, progress: Progress
) -> Run:
    """Start a run on a dataset, or reopen a saved one, whose data may have moved to `data`."""
    if source.experiment:
        return Run(load(source, changes, progress))
    from ....data.read import NotADataset

    try:
        return Run(load(source, changes, progress))
    except NotADataset as other:
        if other.holds != "run" or not _can_read_again(other.file.path, source):
            raise
    if source != Source(source.name):
        raise SettingError(
            "A saved run keeps its own data, read its own way. To test it on more, use evaluate."
        )
    return _carry_on(Path(source.name), changes, data, progress)


def _can_read_again(path: Path | None, source: Source) -> bool:
    """Say whether this is the source's own file, and not standard input or its test set."""
    return path == Path(source.name) and Path(source.name).is_file()


def _carry_on(
    path: Path, changes: Mapping[str, object], data: str | None, progress: Progress
) -> Run:
    """Reopen a saved run. Only the settings that say when it stops can be changed."""
    from ....engine.storage.run_file import read_run

    saved, changes = read_run(path), dict(changes)
    rule = changes.pop("learner", None) if saved.settings.rule.is_users_own else None
    if fixed := [name for name in changes if name not in ("epochs", "stop")]:
        raise SettingError(
            f"A saved run keeps its {fixed[0]}: only --epochs and --stop can change. "
            "For other settings, train on its data again."
        )
    run = saved.reopen(data, progress, str(rule) if rule else None)
    if changes:
        settings = run.problem.settings.changed(changes)
        run.set_limit(settings.epochs, settings.stop)
    return run


def open_anything(
    source: Source,
    changes: Mapping[str, object],
    data: str | None = None,
    progress: Progress = silent,
) -> Opened:
    """Return a run if the source can give one, or else whatever of it the app can show."""
    if source.experiment:
        return open_run(source, changes, data, progress)
    from ....data.pictures.images import is_image
    from ....data.read import NotADataset
    from ....data.user.home import typed_tables
    from ....data.user.typed_table import typed_options
    from ....engine.storage.saved_run import DataUnavailable
    from ....engine.storage.trained import load_classifier

    path = Path(source.name)
    if source == Source(source.name) and path.resolve() in map(Path.resolve, typed_tables()):
        source = Source(source.name, typed_options(read_bytes(path)))
    try:
        return open_run(source, changes, data, progress)
    except Unclear as question:
        if not (question.choices or question.layout):
            raise
        return question
    except DataUnavailable as error:
        return error.saved.snapshot(str(error))
    except NotADataset as other:
        file = other.file
        if not _can_read_again(file.path, source):
            raise
        if other.holds == "pictures" and is_image(file.content):
            return OpenedPicture(PictureReader().read(file.content, file.name), path.name)
        if other.holds == "pictures":
            return OpenedPicture(file.text, path.name)
    why = f"{path.name} holds weights alone: it classifies."
    return ModelOnly.of(load_classifier(source.name), source.name, Settings(), why)
