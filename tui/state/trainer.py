"""The one thread that owns the run. The screen sends it jobs and gets snapshots back."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Literal

from textual.message import Message
from textual.message_pump import MessagePump

from ...data.errors import InputError
from ...data.progress import Cancelled, Progress, silent
from ...engine.document import Document
from ...engine.training.revision import catch_up, revised
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from .pace import Pace, goes_by_update
from .run_autosave import RunAutosave
from .teaching import Teacher
from .ticket import REPLACED, Ticket

_FRAME = 1 / 20  # seconds between snapshots while there is more to do
_PATIENCE = 0.2  # before progress is shown
_BACKLOG = 0.5  # seconds of steps that a held key may queue

# What may cancel a job: any other job ends play, and a new run ends the steps of the old one.
# Cancelling "revise" stops only the training that follows: the edit stays.
Kind = Literal["play", "step", "replace", "revise", "task", "news"]


class Moved(Message):
    """The run has a new state."""

    def __init__(self, snapshot: Snapshot, ticket: Ticket) -> None:
        super().__init__()
        self.snapshot, self.ticket = snapshot, ticket

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Moved)


class Working(Message):
    """What the trainer is busy with; an empty task once it is done."""

    def __init__(self, task: str, share: float | None = None) -> None:
        super().__init__()
        self.task, self.share = task, share

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Working)


class Finished(Message):
    """A job's result, or its exception, with what was to be done about it."""

    def __init__(self, result: Any, then: Callable[[Any], object] | None) -> None:
        super().__init__()
        self.result, self.then = result, then


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    then: Callable[[Any], object] | None
    kind: Kind
    meant_for: Ticket | None = None  # without one, it is for whichever run is there by then
    cancelled: threading.Event = field(default_factory=threading.Event)


class Trainer:
    def __init__(self, run: Run | None, listener: MessagePump) -> None:
        self._run, self._listener, self._ticket = run, listener, Ticket()
        self.keeper, self.teacher = RunAutosave(self._complain), Teacher()
        self.pace, self.is_paced = Pace(), False
        self.previous: Run | None = None  # the last one with anything in it, to go back to
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()
        self._pending: list[_Job] = []
        self._step_time = self._posted_at = 0.0
        self._thread = threading.Thread(target=self._serve, name="trainer", daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._pending

    @property
    def is_playing(self) -> bool:
        return any(
            job.kind == "play" and not job.cancelled.is_set() for job in tuple(self._pending)
        )

    def step(
        self, move: Callable[[Run, Progress], object], meant_for: Ticket | None = None
    ) -> None:
        """Presses that come faster than the steps can be made are dropped."""
        self.cancel("play")
        waiting = sum(not job.cancelled.is_set() for job in tuple(self._pending))
        if waiting * self._step_time <= _BACKLOG:
            self._submit(
                _Job(lambda progress: move(self._needed_run(), progress), None, "step", meant_for)
            )

    def play(self, is_paced: bool) -> None:
        def work(progress: Progress) -> None:
            run = self._needed_run()
            move = run.step_mistake if is_paced and goes_by_update(run.problem) else run.step_epoch
            while not run.stop and not job.cancelled.is_set():
                started = time.monotonic()
                if not is_paced:
                    run.expect_to_finish(progress)
                move(progress)
                self._post_snapshot(
                    is_last=is_paced and self.pace.per_second(run.problem) < 1 / _FRAME
                )
                while is_paced and not run.stop:  # in short waits, since the pace may change
                    left = started + 1 / self.pace.per_second(run.problem) - time.monotonic()
                    if left <= 0 or job.cancelled.wait(min(left, _FRAME)):
                        break

        self.cancel("play")
        job, self.is_paced = _Job(work, None, "play"), is_paced
        self._submit(job)

    def do(
        self,
        work: Callable[[Run, Progress], Any],
        meant_for: Ticket | None,
        then: Callable[[Any], object] | None = None,
    ) -> None:
        """A task on the run. `then` is given its result, on the screen's thread."""
        self.cancel("play")
        self._submit(
            _Job(lambda progress: work(self._needed_run(), progress), then, "task", meant_for)
        )

    def replace(
        self,
        make: Callable[[Progress], Any],
        then: Callable[[Any], object] | None = None,
        keeps_previous: bool = True,
    ) -> None:
        """If `make` gives a Run, that takes over. If it fails, the present one stays."""

        def work(progress: Progress) -> Any:
            if isinstance(made := make(progress), Run) and made is not self._run:
                self._take_over(made, self._ticket.for_new_data(), keeps_previous)
            return made

        self._submit_replacement(_Job(work, then, "replace"))

    def restart(
        self, change: Callable[[Run, Progress], Run], meant_for: Ticket | None = None
    ) -> None:
        """A new run made from the present one."""

        def work(progress: Progress) -> None:
            old = self._needed_run()
            if (new := change(old, progress)) is not old:
                self.keeper.hand_on(old, new)
                is_alike = new.problem.document.original is old.problem.document.original
                self._take_over(
                    new, self._ticket.for_new_run() if is_alike else self._ticket.for_new_data()
                )

        self._submit_replacement(_Job(work, None, "replace", meant_for))

    def revise(
        self,
        change: Callable[[Document, Progress], object],
        meant_for: Ticket | None,
        then: Callable[[Any], object] | None = None,
        catches_up: bool = True,
    ) -> None:
        """If `change` gives a Document, a run is made from it. `then` gets that, or what it gave.

        The document is kept first, since training on it again may take long.
        """

        def work(progress: Progress) -> object:
            old = self._needed_run()
            before, document = old.problem.document, change(old.problem.document, progress)
            if not isinstance(document, Document):
                return document
            is_alike = document.original is before.original
            if is_alike and document.source == before.source:
                return None
            new = revised(old, document, silent if is_alike else progress)
            self.keeper.hand_on(old, new)
            self._take_over(new, self._ticket if is_alike else self._ticket.for_new_data())
            self.keeper.keep(new, new.snapshot())
            if catches_up:
                catch_up(new, old, progress)
            return new

        self._submit_replacement(_Job(work, then, "revise", meant_for))

    def release(self, snapshot: Snapshot, meant_for: Ticket) -> None:
        """Do without a run, and show a model by itself."""

        def work(_: Progress) -> None:
            self._take_over(None, self._ticket.for_new_data())
            self._listener.post_message(Moved(snapshot, self._ticket))

        self._submit_replacement(_Job(work, None, "replace", meant_for))

    def _submit_replacement(self, job: _Job) -> None:
        self.cancel("play", "step")
        self._submit(job)

    def _take_over(self, run: Run | None, ticket: Ticket, keeps_previous: bool = True) -> None:
        if keeps_previous and self._run and (self._run.history or self._run.holds_users_work):
            self.previous = self._run
        self._run, self._ticket = run, ticket
        self.previous = None if self.previous is run else self.previous

    def _complain(self, error: InputError) -> None:
        """It waits its turn, or the run that is being made would clear it from the screen."""
        self._submit(_Job(lambda _: error, None, "news"))

    def aside(self, work: Callable[[], object], then: Callable[[Any], object] | None) -> None:
        """A task that has no need of the run."""
        self.cancel("play")
        self._submit(_Job(lambda _: work(), then, "task"))

    def cancel(self, *kinds: Kind) -> None:
        for job in tuple(self._pending):
            if not kinds or job.kind in kinds:
                job.cancelled.set()

    def close(self) -> None:
        """Drop the training, but see the user's work onto the disk."""
        self.cancel("play", "step", "replace", "revise")
        self._queue.put(None)
        kinds = {job.kind for job in tuple(self._pending)}
        stops_soon = self._run and self._run.holds_users_work and "replace" not in kinds
        if stops_soon or kinds & {"task", "revise"}:
            self._thread.join()
        self.keeper.close()

    def _needed_run(self) -> Run:
        if self._run is None:
            raise InputError("This model has no data with it, so it can only classify.")
        return self._run

    def _submit(self, job: _Job) -> None:
        self._pending.append(job)
        self._queue.put(job)

    def _serve(self) -> None:
        while job := self._queue.get():
            started, result = time.monotonic(), None
            try:
                result = self._carry_out(job)
            except Exception as error:  # the screen tells bad input from a fault
                result = error
            try:
                is_last = len(self._pending) == 1 or job.kind != "step"
                if (snapshot := self._post_snapshot(is_last)) and self._run:
                    self.keeper.keep(self._run, snapshot)
            except Exception as error:
                result = error
            self._step_time = time.monotonic() - started if job.kind == "step" else 0.0
            self._listener.post_message(Finished(result, job.then))
            self._pending.remove(job)
            self._listener.post_message(Working(""))

    def _carry_out(self, job: _Job) -> Any:
        if job.cancelled.is_set() and job.kind not in ("revise", "news"):
            return Cancelled()
        if job.meant_for and not job.meant_for.admits(self._ticket):
            raise InputError(REPLACED)
        return job.work(self._reporter(job))

    def _reporter(self, job: _Job) -> Progress:
        due, was_unknown = time.monotonic() + _PATIENCE, False

        def report(task: str, done: int, total: int) -> None:
            nonlocal due, was_unknown
            if job.cancelled.is_set():
                raise Cancelled
            if was_unknown and total:  # that wait is over, and play may show nothing in its place
                self._listener.post_message(Working(""))
            was_unknown = is_unknown = not total  # such a task may not report again for a while
            if (is_unknown or time.monotonic() >= due) and (
                job.kind != "play" or done or is_unknown
            ):
                due = time.monotonic() + 2 * _FRAME
                self._listener.post_message(Working(task, done / total if total else None))

        return report

    def _post_snapshot(self, is_last: bool) -> Snapshot | None:
        if not self._run or not (is_last or time.monotonic() - self._posted_at >= _FRAME):
            return None
        snapshot = self._run.snapshot().prepared()
        self._listener.post_message(Moved(snapshot, self._ticket))
        self._posted_at = time.monotonic()
        return snapshot
