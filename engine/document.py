"""The document: the user's data with their changes, and their settings.

Editing and saving work on this. The classes, the share and the split that a run sees are a view.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from ..data.changes import with_changes, with_points
from ..data.dataset import Dataset, Part
from ..data.progress import Progress, silent
from ..data.split import ClassView, split, with_fold, with_train_size
from ..data.text import counted
from .defaults import suited_to, tuned
from .settings import SPECS, Settings
from .sources import Source, read_source
from .spec import applying

# The settings from which an experiment makes its samples, and those that choose and split samples.
GENERATING = ("seed", *(name for name, spec in SPECS.items() if spec.data and name != "features"))
VIEWING = ("seed", "validation", "fold", "train_size", "classes", "positive")


@dataclass(frozen=True, eq=False)
class Document:
    source: Source  # where the data is, how to read it, and what the user has changed in it
    settings: Settings
    original: Dataset  # as it was read, followed by the samples of any test file

    @staticmethod
    def open(
        source: Source,
        changes: Mapping[str, object],
        progress: Progress = silent,
        content: bytes | None = None,
    ) -> "Document":
        """The source with the settings that suit it, and any `changes` to them."""
        experiment = source.experiment
        # For a file this only checks the changes, before any time is spent on reading.
        settings = tuned(experiment.settings if experiment else Settings(), changes, experiment)
        document = Document.read(source, settings, progress, content)
        if experiment:
            return document
        defaults = suited_to(document.original, settings.learner)
        return replace(document, settings=tuned(defaults, changes, document.original))

    @staticmethod
    def read(
        source: Source, settings: Settings, progress: Progress, content: bytes | None = None
    ) -> "Document":
        """The source with exactly these settings. `content` stands in for its file."""
        if experiment := source.experiment:
            progress(f"Preparing {source.name}", 0, 0)
            dataset = experiment.make(settings)
        else:
            dataset = read_source(source.name, source.options, progress, content)
        if source.test is not None:
            from .classifying.matching import with_test_set

            dataset = with_test_set(dataset, source.test, source.options, progress)
        return Document(source, settings, dataset)

    def with_data(
        self, source: Source, progress: Progress = silent, content: bytes | None = None
    ) -> "Document":
        """The same settings on a new version or a new reading of the data."""
        new = Document.read(source, self.settings, progress, content)
        if source.is_changed and _column_places(new.original) != _column_places(self.original):
            note = "Your changes do not fit this reading. They stay in the run that is kept."
            new = Document(source.unchanged(), self.settings, new.original.with_remark(note))
        defaults = new.defaults(self.settings.learner)
        if new.original.input_kind != self.original.input_kind:
            return replace(new, settings=defaults.changed(self._chosen_settings))
        # Labels that are now + and - still say which class is the positive one.
        positive = self.settings.positive or defaults.positive
        return replace(new, settings=self.settings.changed({"positive": positive}))

    def once_saved(self, progress: Progress = silent) -> "Document":
        """After its samples have replaced its source, only a test file's changes remain to make."""
        changes = tuple(each for each in self.source.changes if each.key >= self._own_count)
        options = replace(
            self.source.options, label=None, labels=None
        )  # its folders are its classes
        return self.with_data(replace(self.source, options=options, changes=changes), progress)

    def with_settings(self, settings: Settings, progress: Progress = silent) -> "Document":
        if self.source.experiment and settings.differs(self.settings, GENERATING):
            return Document.read(self.source, settings, progress)
        return replace(self, settings=settings)

    def defaults(self, learner: str, textbook: object = None) -> Settings:
        """Return the settings that suit a learner here. By default, `textbook` stays as it is."""
        experiment = self.source.experiment
        base = experiment.settings if experiment else suited_to(self.original, learner)
        textbook = self.settings.textbook if textbook is None else textbook
        return tuned(base, {"learner": learner, "textbook": textbook}, experiment or self.original)

    def settings_with(self, changes: Mapping[str, object]) -> Settings:
        """The settings after `changes`. Those left at their defaults follow the new defaults."""
        learner = str(changes.get("learner", self.settings.learner))
        defaults = self.defaults(learner, changes.get("textbook"))
        return defaults.changed({**self._chosen_settings, **changes})

    @property
    def _chosen_settings(self) -> dict[str, object]:
        usual = asdict(self.defaults(self.settings.learner))
        return {name: v for name, v in asdict(self.settings).items() if v != usual[name]}

    @cached_property
    def edited(self) -> Dataset:
        """Every sample with the user's changes, whichever of them a run sees."""
        source, dataset = self.source, self.original
        if source.added or source.removed:
            return with_points(dataset, source.added, source.removed)
        return with_changes(dataset, source.changes) if source.changes else dataset

    def label_of(self, key: int) -> str:
        """A sample's own label, whatever a run calls it."""
        (label,) = self.edited.labels[self.edited.sample_keys == key]
        return self.edited.classes[label]

    def own_samples(self) -> Dataset:
        """What there is to edit and to save: the edited samples, without a test file's."""
        dataset = self.edited
        own = dataset.only(np.flatnonzero(dataset.sample_keys < self._own_count))
        if dataset.from_test_file and own.parts is not None and not own.parts.any():
            return replace(own, parts=None)  # its only split was from the test file
        return own

    @property
    def _own_count(self) -> int:
        return len(self.original) - self.original.from_test_file

    def view(self) -> Dataset:
        """The samples that a run sees: the chosen classes and share, each sample in its part."""
        settings, original = self.settings, self.original
        classes = ClassView.of_all(original.classes)
        if settings.classes is not None:
            with applying("classes"):
                classes = classes.only(settings.classes.split(","), original.name)
        if settings.positive is not None:
            with applying("positive"):
                classes = classes.one_against_rest(settings.positive, original.name)
        chosen = classes.apply(original)
        unedited = _split(self._without_replaced_tests(chosen), settings)
        if not self.source.is_changed:
            return unedited
        # The split is made before the changes, so that a change moves no other sample.
        part_of = (
            np.zeros(len(original), np.int8) if original.parts is None else original.parts.copy()
        )
        part_of[chosen.sample_keys] = -1
        assert unedited.parts is not None
        part_of[unedited.sample_keys] = unedited.parts
        edited = classes.apply(self.edited)
        parts, is_read = np.full(len(edited), Part.TRAIN, np.int8), edited.sample_keys >= 0
        parts[is_read] = part_of[edited.sample_keys[is_read]]
        return replace(edited, parts=parts).only(np.flatnonzero(parts >= 0))

    def _without_replaced_tests(self, dataset: Dataset) -> Dataset:
        """A test file takes the place of the source's own test part."""
        if not dataset.from_test_file:
            return dataset
        is_replaced = (dataset.parts == Part.TEST) & (dataset.sample_keys < self._own_count)
        if not is_replaced.any():
            return dataset
        note = f"Left out its own {counted(is_replaced.sum(), 'test sample')}, for --test's."
        return dataset.only(np.flatnonzero(~is_replaced)).with_remark(note)


def _split(dataset: Dataset, settings: Settings) -> Dataset:
    if settings.fold:
        fold, folds = map(int, settings.fold.split("/"))
        with applying("fold"):
            dataset = with_fold(dataset, fold - 1, folds, settings.seed)
    else:
        dataset = replace(dataset, parts=split(dataset, settings.validation, settings.seed))
    if settings.train_size:
        with applying("train_size"):
            dataset = with_train_size(dataset, settings.train_size, settings.seed)
    return dataset


def _column_places(dataset: Dataset) -> object:
    """Equal for two readings whose samples have the same inputs, whatever those are called."""
    names = dataset.layout.names if dataset.layout else ()
    return dataset.shape, [names.index(each.name) for each in dataset.columns if each.name in names]
