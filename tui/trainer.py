"""The one thread that owns the run. The screen sends it jobs and gets snapshots back."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Literal

from textual.message import Message
from textual.message_pump import MessagePump

from ..data.errors import InputError
from ..data.progress import Cancelled, Progress
from ..engine.run import Run
from ..engine.snapshot import Snapshot

_FRAME = 1 / 20  # seconds between snapshots while there is more to do
_PATIENCE = 0.2  # before progress is shown
_BACKLOG = 0.5  # seconds of steps that a held key may queue
_PLAY_PAUSE, _PLAY_TIME = 0.25, 15.0  # the most seconds for one epoch, and for a whole run

# What may cancel a job: any other job ends play, and a new run ends the steps of the old one.
Kind = Literal["play", "step", "replace", "task"]


class Moved(Message):
    """The run has a new state."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot = snapshot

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
    cancelled: threading.Event = field(default_factory=threading.Event)


class Trainer:
    def __init__(self, run: Run | None, listener: MessagePump) -> None:
        self._run, self._listener = run, listener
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

    def step(self, move: Callable[[Run, Progress], object]) -> None:
        """Presses that come faster than the steps can be made are dropped."""
        self.cancel("play")
        waiting = sum(not job.cancelled.is_set() for job in tuple(self._pending))
        if waiting * self._step_time <= _BACKLOG:
            self._submit(_Job(lambda progress: move(self._needed_run(), progress), None, "step"))

    def play(self, is_paced: bool) -> None:
        def work(progress: Progress) -> None:
            run = self._needed_run()
            pause = min(_PLAY_PAUSE, _PLAY_TIME / run.problem.settings.epochs) if is_paced else 0
            while not run.stop and not job.cancelled.is_set():
                due = time.monotonic() + pause
                run.step_epoch(progress)
                self._post_snapshot(is_last=False)
                if not run.stop:
                    job.cancelled.wait(due - time.monotonic())

        self.cancel("play")
        job = _Job(work, None, "play")
        self._submit(job)

    def do(
        self, work: Callable[[Run, Progress], Any], then: Callable[[Any], object] | None = None
    ) -> None:
        """A task on the run. `then` is given its result, on the screen's thread."""
        self.cancel("play")
        self._submit(_Job(lambda progress: work(self._needed_run(), progress), then, "task"))

    def replace(
        self,
        make: Callable[[Progress], Any],
        then: Callable[[Any], object] | None = None,
        keeps_previous: bool = True,
    ) -> None:
        """If `make` gives a Run, that takes over. If it fails, the present one stays."""

        def work(progress: Progress) -> Any:
            if isinstance(made := make(progress), Run) and made is not self._run:
                self._take_over(made, keeps_previous)
            return made

        self.cancel("play", "step")
        self._submit(_Job(work, then, "replace"))

    def _take_over(self, run: Run | None, keeps_previous: bool) -> None:
        if keeps_previous and self._run and (self._run.history or self._run.holds_users_work):
            self.previous = self._run
        self._run = run
        self.previous = None if self.previous is run else self.previous

    def aside(self, work: Callable[[], object], then: Callable[[Any], object]) -> None:
        """A task that has no need of the run."""
        self.cancel("play")
        self._submit(_Job(lambda _: work(), then, "task"))

    def release(self, snapshot: Snapshot) -> None:
        """Do without a run, and show a model by itself."""

        def work(_: Progress) -> None:
            self._take_over(None, keeps_previous=True)
            self._listener.post_message(Moved(snapshot))

        self.replace(work)

    def restart(self, change: Callable[[Run, Progress], Run]) -> None:
        """A new run made from the present one."""
        self.replace(lambda progress: change(self._needed_run(), progress))

    def cancel(self, *kinds: Kind) -> None:
        for job in tuple(self._pending):
            if not kinds or job.kind in kinds:
                job.cancelled.set()

    def close(self) -> None:
        """Drop the training, but see a save through."""
        self.cancel("play", "step", "replace")
        self._queue.put(None)
        if any(job.kind == "task" for job in tuple(self._pending)):
            self._thread.join()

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
                result = (
                    job.work(self._reporter(job)) if not job.cancelled.is_set() else Cancelled()
                )
            except Exception as error:  # the screen tells bad input from a fault
                result = error
            try:
                self._post_snapshot(is_last=len(self._pending) == 1 or job.kind != "step")
            except Exception as error:
                result = error
            self._step_time = time.monotonic() - started if job.kind == "step" else 0.0
            self._listener.post_message(Finished(result, job.then))
            self._pending.remove(job)
            self._listener.post_message(Working(""))

    def _reporter(self, job: _Job) -> Progress:
        due = time.monotonic() + _PATIENCE

        def report(task: str, done: int, total: int) -> None:
            nonlocal due
            if job.cancelled.is_set():
                raise Cancelled
            is_unknown = not total  # such a task may not report again for a while
            if (is_unknown or time.monotonic() >= due) and (job.kind != "play" or done):
                due = time.monotonic() + 2 * _FRAME
                self._listener.post_message(Working(task, done / total if total else None))

        return report

    def _post_snapshot(self, is_last: bool) -> None:
        if self._run and (is_last or time.monotonic() - self._posted_at >= _FRAME):
            self._listener.post_message(Moved(self._run.snapshot().prepared()))
            self._posted_at = time.monotonic()
