"""A dataset made ready to learn from: split into parts and turned into inputs."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...data.dataset import Dataset, Indices, Part, Values, numbered_columns, reach_of
from ...data.errors import InputError
from ...data.labels import encode_labels, label_names
from ...data.progress import Progress, silent
from ...data.split import one_against_rest, split, with_points
from ..experiments import suited_to, tuned
from ..features.encoder import Encoder, fit_encoder
from ..features.inputs import Inputs
from ..model.classifier import Classifier
from ..model.digests import Digests, digests
from ..model.matching import with_test_set
from ..model.model import Model
from ..settings import SPECS, Settings
from ..sources import Source, read_source


@dataclass(frozen=True, eq=False)
class Problem:
    source: Source
    settings: Settings
    original: Dataset  # as it was read, so that new settings need not read it again
    dataset: Dataset  # with the classes that are learned, and the user's points
    parts: Values  # a Part for each sample
    encoder: Encoder
    inputs: Inputs

    @cached_property
    def members(self) -> dict[Part, Indices]:
        return {part: np.flatnonzero(self.parts == part) for part in Part}

    @property
    def train(self) -> Indices:
        return self.members[Part.TRAIN]

    def order(self, epoch: int) -> Indices:
        """The training samples as this epoch takes them."""
        return self._shuffled(epoch) if self.settings.order == "shuffle" else self._fixed_order

    @cached_property
    def _fixed_order(self) -> Indices:
        return self.train if self.settings.order == "file" else self._shuffled(0)

    def _shuffled(self, epoch: int) -> Indices:
        return np.random.default_rng([self.settings.seed, 4, epoch]).permutation(self.train)

    @property
    def unseen_part(self) -> Part | None:
        """The held-out part to watch during training."""
        if len(self.members[Part.VALIDATION]):
            return Part.VALIDATION
        return Part.TEST if len(self.unseen_tests) else None

    @property
    def final_part(self) -> Part | None:
        """The held-out part to judge the end of a run by: one with no training sample, if any."""
        is_clean = 0 < len(self.unseen_tests) == len(self.members[Part.TEST])
        return Part.TEST if is_clean else self.unseen_part

    @property
    def units(self) -> int:
        classes = len(self.dataset.classes)
        return 1 if classes == 2 else classes

    def classifier(self, model: Model) -> Classifier:
        """The model, with all that it needs to read new samples as these were read."""
        dataset = self.dataset
        return Classifier(
            self.encoder,
            model,
            dataset.classes,
            dataset.layout,
            dataset.ink,
            dataset.label_type,
            trained_on=self.trained_on,
        )

    @cached_property
    def trained_on(self) -> Digests:
        return np.unique(digests(self.dataset, self.train))

    @cached_property
    def unseen_tests(self) -> Indices:
        """The test samples, without any in the user's test set that are training samples too."""
        tests = self.members[Part.TEST]
        if not len(tests) or (self.source.experiment and not self.source.test):
            return tests
        return tests[~np.isin(digests(self.dataset, tests), self.trained_on)]

    def defaults(self, learner: str) -> Settings:
        experiment = self.source.experiment
        base = experiment.settings if experiment else suited_to(self.original)
        return tuned(base, {"learner": learner}, experiment)

    def applicable_settings(self, learner: str | None = None) -> list[str]:
        """The names of the settings that make a difference here."""
        experiment = self.source.experiment
        kinds = {self.dataset.kind, experiment.data if experiment else None}
        return [
            name
            for name, spec in SPECS.items()
            if (not spec.learners or (learner or self.settings.learner) in spec.learners)
            and (not spec.data or not kinds.isdisjoint(spec.data))
        ]

    def idle_settings(self, names: Container[str], learner: str | None = None) -> list[str]:
        """A sentence for each of these settings that makes no difference here."""
        applicable = self.applicable_settings(learner)
        return [
            f"{name} has no effect here: it is for {' and '.join(spec.learners or spec.data)}."
            for name, spec in SPECS.items()
            if name in names and name not in applicable
        ]

    def settings_with(self, changes: Mapping[str, object]) -> Settings:
        """The settings after `changes`. Those left at their defaults follow a new learner's."""
        usual = asdict(self.defaults(self.settings.learner))
        chosen = {name: v for name, v in asdict(self.settings).items() if v != usual[name]}
        learner = str(changes.get("learner", self.settings.learner))
        return self.defaults(learner).changed({**chosen, **changes})

    def with_settings(self, settings: Settings, progress: Progress = silent) -> "Problem":
        if _input_settings(settings) == _input_settings(self.settings):
            return replace(self, settings=settings)
        if self.source.experiment:
            return prepare(
                self.source, read_original(self.source, settings, progress), settings, progress
            )
        return prepare(self.source, self.original, settings, progress)


def _input_settings(settings: Settings) -> list[object]:
    """The settings that decide the samples and their inputs, not how they are learned."""
    names = ["seed", "validation", "positive", "scale", "extra"]
    names += [name for name, spec in SPECS.items() if spec.data]
    names += ["kernel", "degree", "gamma"] if settings.learner == "kernel" else []
    return [getattr(settings, name) for name in names]


def load(
    source: Source | str, changes: Mapping[str, object] | None = None, progress: Progress = silent
) -> Problem:
    """An experiment or a user's data, with its default settings and any `changes` to them."""
    source = Source(source) if isinstance(source, str) else source
    changes = changes or {}
    experiment = source.experiment
    # For a file this only checks the changes, before any time is spent on reading.
    settings = tuned(experiment.settings if experiment else Settings(), changes, experiment)
    dataset = read_original(source, settings, progress)
    if not experiment:
        settings = tuned(suited_to(dataset), changes)
    return prepare(source, dataset, settings, progress)


def from_arrays(
    values: ArrayLike, labels: Iterable[object], changes: Mapping[str, object] | None = None
) -> Problem:
    """A table of numbers (nan where missing) and a label for each row, with a table's defaults."""
    table = np.array(values, dtype=np.float64)
    names, label_type = label_names(labels)
    codes, classes = encode_labels(names, "labels")
    if table.ndim != 2 or len(table) != len(codes) or not table.size or np.isinf(table).any():
        raise InputError("values must be a table of finite numbers, with a row for each label.")
    columns = tuple(
        replace(column, units=("",), reach=reach_of(cells))
        for column, cells in zip(numbered_columns(table.shape[1]), table.T, strict=True)
    )
    dataset = Dataset("arrays", table, codes, classes, columns=columns, label_type=label_type)
    return prepare(Source("-"), dataset, tuned(suited_to(dataset), changes or {}))


def read_original(source: Source, settings: Settings, progress: Progress) -> Dataset:
    if experiment := source.experiment:
        progress(f"Preparing {source.name}", 0, 0)
        dataset = experiment.make(settings)
    else:
        dataset = read_source(source.name, source.options, progress)
    if source.test is None:
        return dataset
    return with_test_set(dataset, source.test, source.options, progress)


def prepare(
    source: Source, original: Dataset, settings: Settings, progress: Progress = silent
) -> Problem:
    return encoded(source, settings, original, arranged(source, original, settings), progress)


def arranged(source: Source, original: Dataset, settings: Settings) -> Dataset:
    """With the classes to be learned, split into parts, and with the user's points."""
    dataset = original
    if settings.positive is not None:
        dataset = one_against_rest(dataset, settings.positive)
    dataset = replace(dataset, parts=split(dataset, settings.validation, settings.seed))
    if source.added or source.removed:
        dataset = with_points(dataset, source.added, source.removed)
    return dataset


def encoded(
    source: Source,
    settings: Settings,
    original: Dataset,
    dataset: Dataset,
    progress: Progress = silent,
    like: Encoder | None = None,
) -> Problem:
    """`like` is a saved run's encoder, whose scaling its weights depend on."""
    assert dataset.parts is not None
    train = np.flatnonzero(dataset.parts == Part.TRAIN)
    present = np.flatnonzero(np.bincount(dataset.labels[train], minlength=1))
    if len(present) < 2:
        found = f"only the class {dataset.classes[present[0]]}" if len(present) else "no samples"
        raise InputError(f"{dataset.name}: there is {found} to train on; it takes two classes.")
    encoder, inputs = fit_encoder(dataset, train, settings, progress, like)
    return Problem(source, settings, original, dataset, dataset.parts, encoder, inputs)
