"""Where samples come from: an experiment, or a user's file."""

from dataclasses import dataclass, field
from pathlib import Path

from ..data.changes import Change, Point
from ..data.dataset import Dataset
from ..data.errors import InputError
from ..data.progress import Progress, silent
from ..data.schema import ReadOptions, Schema
from .experiments import EXPERIMENTS, Experiment


@dataclass(frozen=True)
class Source:
    name: str  # an experiment's name, or a path
    options: ReadOptions = field(default_factory=ReadOptions)
    test: str | None = None
    added: tuple[Point, ...] = ()
    removed: tuple[Point, ...] = ()
    changes: tuple[Change, ...] = ()  # to pictures, in the order made

    @property
    def is_changed(self) -> bool:
        return bool(self.added or self.removed or self.changes)

    def unchanged(self) -> "Source":
        return Source(self.name, self.options, self.test)

    @property
    def experiment(self) -> Experiment | None:
        return EXPERIMENTS.get(self.name)

    @property
    def paths(self) -> list[Path]:
        """Every input, with the files that hold the labels of others."""
        named = [Path(name) for name in (self.name, self.test) if name and name not in EXPERIMENTS]
        given = [Path(self.options.labels)] if self.options.labels else []
        if not named:
            return given
        from ..data.labels_file import labels_beside

        return [*named, *given, *filter(None, map(labels_beside, named))]


def read_source(
    name: str,
    options: ReadOptions,
    progress: Progress = silent,
    content: bytes | None = None,
    like: Schema | None = None,
) -> Dataset:
    """An experiment's default data, or a user's file."""
    if experiment := EXPERIMENTS.get(name):
        return experiment.make(experiment.settings)
    from ..data.read import read

    if name != "-" and content is None and not Path(name).exists():
        from difflib import get_close_matches

        for guess in get_close_matches(name.lower(), EXPERIMENTS, 1):
            raise InputError(f"{name}: no such file or experiment. Did you mean {guess}?")
    return read(Path(name), options, like, progress, content)
