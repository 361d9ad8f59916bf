"""Telling a dataset from a saved run, a picture or bare weights, and opening it."""

from collections.abc import Mapping
from pathlib import Path

from ....data.errors import Unclear
from ....data.files import read_bytes
from ....data.pictures.ascii import PictureReader
from ....data.pictures.images import is_image
from ....data.progress import Progress
from ....data.read import NotADataset
from ....data.user.home import typed_tables
from ....data.user.typed_table import typed_options
from ....engine.settings import Settings
from ....engine.sources import Source
from ....engine.spec import SettingError
from ....engine.storage.run_file import read_run
from ....engine.storage.saved_run import DataUnavailable
from ....engine.storage.trained import load_classifier
from ....engine.training.loading import load
from ....engine.training.model_only import ModelOnly
from ....engine.training.run import Run
from .opened import Opened, OpenedPicture


def open_run(
    source: Source, changes: Mapping[str, object], data: str | None, progress: Progress
) -> Run:
    """A new run on a dataset, or a saved one to carry on."""
    try:
        return Run(load(source, changes, progress))
    except NotADataset as other:
        if other.holds != "run" or not _can_read_again(other, source):
            raise
    if source != Source(source.name):
        raise SettingError(
            "A saved run keeps its own data, read its own way. To test it on more, use evaluate."
        )
    return _carry_on(Path(source.name), changes, data, progress)


def _can_read_again(other: NotADataset, source: Source) -> bool:
    """Not if it was standard input, or the source's test set."""
    return other.file.path == Path(source.name) and other.file.path.is_file()


def _carry_on(
    path: Path, changes: Mapping[str, object], data: str | None, progress: Progress
) -> Run:
    """A saved run, of which only the end can be changed."""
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


def open_file(
    source: Source,
    changes: Mapping[str, object],
    data: str | None,
    progress: Progress,
) -> Opened:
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
        if not _can_read_again(other, source):
            raise
        file = other.file
        if other.holds == "pictures":
            is_text = not is_image(file.content)
            return OpenedPicture(
                file.text if is_text else PictureReader().read(file.content, file.name), path.name
            )
    why = f"{path.name} holds weights alone: it classifies."
    return ModelOnly.of(load_classifier(source.name), source.name, Settings(), why)
