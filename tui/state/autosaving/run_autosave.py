"""Keeps each run that has points or edits in the user's folder, as it is made.

One piece of work has one file. Whatever would take work out of that file starts another.
"""

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ....data.changes import Change, Point
from ....data.errors import InputError
from ....data.files import os_errors_as_messages
from ....data.text import shell_word
from ....data.user.home import files_in, new_kept_run, runs_folder
from ....engine.document import GENERATING
from ....engine.settings import Settings
from ....engine.sources import Source
from ....engine.training.history import Edit
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from ...text.hints import hint
from .writer import Writer

_DAY = 86_400  # seconds


class _Work(NamedTuple):
    """What running it again would not bring back."""

    added: Counter[Point | Change]
    removed: Counter[Point]
    edits: tuple[object, ...]
    samples: tuple[object, ...]  # the settings that make the samples among which the points lie

    @staticmethod
    def of(source: Source, settings: Settings, edits: Sequence[Edit]) -> "_Work":
        names = GENERATING if source.experiment else ()
        return _Work(
            Counter((*source.added, *source.changes)),
            Counter(source.removed),
            tuple((edit.epoch, edit.offset, edit.note, edit.rate) for edit in edits),
            tuple(getattr(settings, name) for name in names),
        )

    @staticmethod
    def in_run(run: Run | Snapshot) -> "_Work":
        return _Work.of(run.problem.source, run.problem.settings, run.edits)

    def includes(self, earlier: "_Work") -> bool:
        return (
            self.added >= earlier.added
            and self.removed >= earlier.removed
            and self.edits[: len(earlier.edits)] == earlier.edits
            and self.samples == earlier.samples
        )

    def corrects(self, earlier: "_Work") -> bool:
        """Whether all that it lacks is one point, as when the user has rubbed that out."""
        return (
            bool(self.added or self.removed)
            and (earlier.added - self.added).total() == 1
            and self.includes(earlier._replace(added=self.added))
        )


@dataclass(eq=False)
class _File:
    work: _Work  # as last handed to the writer
    path: Path | None = None
    reopened_with: _Work | None = None  # an earlier day's work, which no correction may touch
    stamp: object = None  # as this copy of the app last left it

    def write(self, moment: Snapshot) -> None:
        from ....engine.storage.run_file import export_run

        fresh = new_kept_run()
        draft = fresh.with_name(f".{fresh.stem}.draft")
        with os_errors_as_messages(fresh.parent, "write"):
            try:
                known = self.stamp or self._stamp_if_included_in(moment)
                export_run(moment, draft)
                stamp = _stamp(draft)
                # Another copy of the app may have the same run open, and have added to it.
                is_ours = self.path and known and known == _stamp(self.path)
                self.path = draft.replace(self.path if self.path and is_ours else fresh)
                self.stamp = stamp
            finally:
                draft.unlink(missing_ok=True)

    def _stamp_if_included_in(self, run: Snapshot) -> object:
        from ....engine.storage.run_file import read_run

        with suppress(InputError):
            if self.path and (stamp := _stamp(self.path)):
                saved = read_run(self.path)
                work = _Work.of(saved.sources[0], saved.settings, saved.edits)
                return stamp if _Work.in_run(run).includes(work) else None
        return None


def _stamp(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def _state(run: Run) -> object:
    return run.problem, tuple(run.edits), run.epoch, run.offset, len(run.history)


class RunAutosave:
    """Runs are shown to it on the trainer's thread."""

    def __init__(self, complain: Callable[[InputError], None]) -> None:
        self._writer = Writer("This run", complain)
        self._files: WeakKeyDictionary[Run, _File] = WeakKeyDictionary()
        self._kept_states: WeakKeyDictionary[Run, object] = WeakKeyDictionary()
        self._written: dict[_File, None] = {}

    @property
    def is_failing(self) -> bool:
        return bool(self._writer.failed)

    def opened(self, run: Run, source: Source) -> None:
        """A run from a file is safe until it changes. A kept one then goes on in the same file."""
        if not run.holds_users_work:
            return
        self._kept_states[run], path = _state(run), Path(os.path.realpath(source.name))
        with suppress(OSError):
            if path.parent.samefile(runs_folder()):
                self._files[run] = _File(_Work.in_run(run), path, _Work.in_run(run))

    def hand_on(self, old: Run, new: Run) -> None:
        """`new` was made from `old`, so it is the same piece of work, if it is work at all."""
        file = self._files.get(old)
        # After B, the file may hold more than `old` does, and that is not for `new` to correct.
        if file and new.holds_users_work and file.work == _Work.in_run(old):
            self._files[new] = file
            if _Work.in_run(new).corrects(file.work):
                file.work = file.work._replace(added=_Work.in_run(new).added)

    def keep(self, run: Run, snapshot: Snapshot) -> None:
        if not run.holds_users_work or self._kept_states.get(run) == _state(run):
            return
        is_new, self._kept_states[run] = run not in self._kept_states, _state(run)
        work, file = _Work.in_run(run), self._files.get(run)
        if not (file and work.includes(file.work) and work.includes(file.reopened_with or work)):
            file = self._files[run] = _File(work)
        has_only_trained = not is_new and work == file.work and file in self._written
        file.work, self._written[file] = work, None
        self._writer.write(file, lambda: file.write(snapshot), can_wait=has_only_trained)

    def close(self) -> None:
        self._writer.close()
        for draft in files_in(runs_folder(), ".*.draft*"):  # left by a kill in mid-write
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _DAY:
                    draft.unlink()

    def report(self) -> list[str]:
        """What became of this start's work."""
        causes = dict.fromkeys(cause for _, cause in self._writer.failed.values())
        paths = [file.path for file in self._written if file not in self._writer.failed]
        lines = [f"Your edited run could not be kept. {cause}" for cause in causes]
        if paths:
            command = f"perceptron-tui {shell_word(str(paths[-1]))}"
            lines.append(f"Your edited run is kept. To reopen it: {command}")
        if len(paths) > 1:
            lines.append(hint("So are the earlier ones. In the app, [open] lists them all."))
        return lines
