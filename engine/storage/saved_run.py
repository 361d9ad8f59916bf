"""A saved run finds its samples again, and goes on from where it left off."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from ...data.changes import not_yet_made
from ...data.dataset import Dataset
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ...data.text import counted
from ...data.user.collection import earlier_collections
from ...data.user.picture_folder import earlier_versions
from ..classifying.classifier import NO_NOTATION, Classifier
from ..document import Document
from ..settings import Settings
from ..sources import Source
from ..spec import SettingError
from ..training.history import Checkpoint, Edit, Epoch
from ..training.model_only import ModelOnly
from ..training.problem import Problem, prepare
from ..training.run import Run
from . import migration
from .identity import Identity, fingerprint, order_digest

_DIGEST_LENGTH = 64  # characters
_REWINDING = "going back trains the earlier epochs again, so their figures may change."


class DataUnavailable(InputError):
    """The run's data has moved or changed. Its model still classifies."""

    remedy = "To train on, open its data in the app, or give --data."

    def __init__(self, saved: "SavedRun", cause: str) -> None:
        super().__init__(f"{saved.path}: {cause} It still classifies. {self.remedy}")
        self.saved = saved


class RuleNeeded(DataUnavailable):
    """A run file never says what code to run: the user names their rule's file again."""

    remedy = "To train on, name that file with --learner, or as your rule in the app."


class _Found(NamedTuple):
    """This is one reading of a run's source."""

    document: Document
    dataset: Dataset  # its view
    is_same: bool  # whether these are the samples that the run was saved with
    newer: int = 0  # drawings made since, which are left out


@dataclass(frozen=True, eq=False)
class SavedRun:
    path: Path
    sources: tuple[Source, ...]  # where its data may be: beside the file, or where it was
    identity: Identity
    settings: Settings
    classifier: Classifier
    history: tuple[Epoch, ...]
    edits: tuple[Edit, ...]
    checkpoint: Checkpoint
    offset: int
    rule_sha256: str
    version: int

    @property
    def release(self) -> str | None:
        """Name the release that saved it, if that was an earlier one."""
        return migration.RELEASES.get(self.version)

    def completed(self, data: str | None = None, progress: Progress = silent) -> Classifier:
        """Return the classifier, with what an older format leaves out if its data is at hand."""
        if self.classifier.trained_on is not None:
            return self.classifier
        with suppress(DataUnavailable):
            found = self._find(data, progress)
            if found.is_same and len(found.dataset.columns) == len(self.classifier.encoder.columns):
                return migration.completed_by(self.classifier, found.dataset)
        return migration.without_data(self.classifier)

    def snapshot(self, why: str = "") -> ModelOnly:
        """Return what can be shown without the data."""
        why += f" {NO_NOTATION}" * self.classifier.lacks_notation
        classifier = migration.without_data(self.classifier)
        empty = ModelOnly.of(classifier, str(self.path), self.settings, why)
        return replace(empty, history=self.history, edits=self.edits, epoch=self.checkpoint.epoch)

    def reopen(
        self, data: str | None = None, progress: Progress = silent, rule: str | None = None
    ) -> Run:
        """Return the run where it left off.

        `data` says where its data is now, if that has moved. `rule` is the file of the user's own
        rule, if it was trained by one.
        """
        if not self.settings.rule.is_users_own:
            return self._reopened(data, progress)
        settings = self.settings.changed({"learner": rule}) if rule else None
        if not (settings and settings.rule.is_users_own):
            cause = f"it was trained by {self.settings.learner}, and opening a run never runs code."
            raise RuleNeeded(self, cause)
        # The folder may differ, since files move. A Windows path is split at either slash.
        then, now = (PureWindowsPath(each.learner).name for each in (self.settings, settings))
        if then != now:
            raise SettingError(
                f"A saved run keeps its learner: {self.path} was trained by {then}, not {now}. "
                "For another rule, train on its data again."
            )
        return replace(self, settings=settings)._reopened(data, progress)

    def _reopened(self, data: str | None, progress: Progress) -> Run:
        found = self._find(data, progress)
        source = found.document.source
        # Our own samples may differ by machine or version; a user's differ because they changed.
        # Changes to pictures are work that only this file holds, and each knows its own sample.
        is_ours = source.experiment and source.name == self.sources[0].name
        is_other = not (found.is_same or is_ours or self.sources[0].changes)
        if is_other and not (self.release and data and self._is_its_source(data)):
            raise DataUnavailable(self, f"{self._changed(source)}.")
        try:
            run = self._restored(found, is_other, progress)
            _ = run.snapshot().answers
        except (ValueError, KeyError, IndexError) as error:
            raise InputError(f"{self.path}: its weights do not fit its settings.") from error
        except InputError as error:
            if not self.release:
                raise
            # It took some samples that are now refused when they are made into inputs.
            raise DataUnavailable(self, f"its data is now refused ({error})") from error
        if found.newer:
            run.remarks += (
                f"This run goes on without the {counted(found.newer, 'drawing')} made since it was "
                f"saved. To train on all of them, open {source.name}.",
            )
        if not (data or source.experiment or self._is_its_source(source.name)):
            run.remarks += (
                f"Its pictures have been saved over, so it goes on with {source.name}.",
            )
        return run

    def _is_its_source(self, name: str) -> bool:
        return any(Path(name).resolve() == Path(each.name).resolve() for each in self.sources)

    def _changed(self, source: Source) -> str:
        misread = f", or {self.release} read it another way" if self.release else ""
        return f"its data, {source.name}, has changed since it was saved{misread}"

    def _find(self, data: str | None, progress: Progress) -> _Found:
        """Find the reading that gives the run's own samples or, failing that, the likeliest."""
        sources = dict.fromkeys(replace(each, name=data or each.name) for each in self.sources)
        present = [each for each in sources if all(map(_exists, each.paths))]
        present += [
            old for each in present for old in migration.earlier_readings(each, self.classifier)
        ]
        if not data:
            present += [
                replace(each, name=str(folder))
                for each in sources
                for folder in earlier_versions(Path(each.name))
            ]
        others, errors = [], []
        for source in present or list(sources)[-1:]:
            try:
                found = self._read(source, bool(data), progress)
            except DataUnavailable as error:
                errors.append(error)
                continue
            if found.is_same:
                return found
            others = others or [found]
        if not others:
            raise errors[0]
        return others[0]

    def _read(self, source: Source, is_named: bool, progress: Progress) -> _Found:
        if source.name == "-" and not is_named:
            raise DataUnavailable(self, "its data came from standard input.")
        for path in source.paths:
            if path != Path("-") and not _exists(path):
                raise DataUnavailable(self, f"its data has moved from {path}.")
        try:
            today = Document.read(source, self.settings, progress)
            for original in self._as_it_may_have_been(source, today.original):
                document = replace(today, original=original)
                dataset = document.view()
                if self._fingerprint(document, dataset) == self.identity.sha256:
                    newer = len(today.original) - len(original) if source.experiment else 0
                    return _Found(document, dataset, True, newer)
            changes = not_yet_made(source.changes, today.original)
            document = replace(today, source=replace(source, changes=changes))
            return _Found(document, document.view(), False)
        except InputError as error:
            raise DataUnavailable(self, f"{self._changed(source)} ({error})") from error

    def _fingerprint(self, document: Document, view: Dataset) -> str:
        return migration.earlier_fingerprint(document, view) if self.release else fingerprint(view)

    def _as_it_may_have_been(self, source: Source, today: Dataset) -> Iterator[Dataset]:
        yield today
        if self.release:
            yield from migration.earlier_samples(today, self.settings)
        shape = self.classifier.encoder.shape
        if source.experiment and source.experiment.grows and shape and not source.test:
            yield from earlier_collections(today, shape, len(self.identity.parts))

    def _restored(self, found: _Found, is_other: bool, progress: Progress) -> Run:
        """Go on from the saved weights, or train again if the samples or the rule have changed."""
        document, dataset, is_same, _ = found
        source = document.source
        encoder, parts = self.classifier.encoder, self.identity.parts
        if len(parts) == len(dataset) and "0" in parts and not parts.strip("012"):
            dataset = replace(dataset, parts=np.frombuffer(parts.encode(), np.int8) - ord("0"))
        sizes = len(self.classifier.classes), encoder.shape, len(encoder.columns)
        fits = not is_other and (len(dataset.classes), dataset.shape, len(dataset.columns)) == sizes
        if is_same and not fits:
            raise ValueError
        problem = prepare(document, progress, view=dataset, like=encoder if fits else None)
        run = Run(problem)
        differ = f"The samples of {source.name} are not quite those that this run was saved with"
        has_same_classes = dataset.classes == self.classifier.classes
        if not (is_same or (fits and has_same_classes and self._has_the_same_landmarks(problem))):
            run.edits = [e for e in self.edits if not e.model and e.offset < len(problem.train)]
            run.go_to(self.checkpoint.epoch, progress)
            run.remarks = (f"{differ}, and its weights do not fit them: it was trained again.",)
            return run
        if not problem.rule.sha256.startswith(self.rule_sha256):  # 0.2.0 left out the helpers
            return self._trained_by_the_edited_rule(run, progress)
        run.restore(self.history, self.edits, self.checkpoint, self.offset, progress)
        if not is_same:
            grows = source.experiment and source.experiment.grows
            is_resplit = grows and len(parts) != len(dataset)
            seen = ", and may have trained on samples now held out" if is_resplit else ""
            run.remarks = (f"{differ}. It goes on from its weights{seen}; {_REWINDING}",)
        elif self.identity.order not in ("", order_digest(problem)):
            run.remarks = (
                f"This NumPy shuffles differently. The run goes on from its weights; {_REWINDING}",
            )
        return run

    def _trained_by_the_edited_rule(self, run: Run, progress: Progress) -> Run:
        """Train from the start, since going on would leave one history made by two rules."""
        rule = run.problem.rule
        run.edits = [e for e in self.edits if e.offset < len(run.problem.train)]
        run.go_to_sample(self.checkpoint.epoch, self.offset, progress)
        is_same_file = rule.sha256[:_DIGEST_LENGTH] == self.rule_sha256[:_DIGEST_LENGTH]
        edited = f"A module that {rule.name} imports" if is_same_file else rule.name
        run.remarks = (
            f"{edited} has been edited since this run was saved, so the run was "
            "trained again from its start. Its epochs are those of the present code.",
        )
        return run

    def _has_the_same_landmarks(self, problem: Problem) -> bool:
        """A kernel's weights belong to its training samples, so nearly all must still be there."""
        then, now = self.classifier.encoder.kernel, problem.encoder.kernel
        if then is None or now is None:
            return True
        return then.landmarks.shape == now.landmarks.shape and (
            np.isclose(then.landmarks, now.landmarks, atol=1e-3).all(axis=1).mean() > 0.99
        )


def _exists(path: Path) -> bool:
    """A terminal's device does not count, since reading it would wait."""
    with suppress(OSError):
        return path.exists() and not path.is_char_device()
    return False
