"""The one thread that owns the run. The screen sends it jobs and gets snapshots back."""

import math
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from textual.message import Message
from textual.message_pump import MessagePump

from ....data.errors import InputError
from ....data.progress import Cancelled, Progress
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from ..autosaving.run_autosave import RunAutosave
from .jobs import CANCELS, Job, Kind
from .pace import Pace, goes_by_update
from .session import REPLACED, Session, Ticket
from .teaching import Teacher

_FRAME = 1 / 20  # seconds between snapshots while there is more to do
_FULL_SPEED_FRAME = 1 / 8  # where each repaint takes its time from the training, and from the keys
_SLOW_FRAME = 1.0  # the same, while the user is doing something else
_LULL = 0.3  # seconds without a key or a drag, after which they no longer are
_PATIENCE = 0.2  # before progress is shown
_BACKLOG = 0.5  # seconds of steps that a held key may queue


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


class Trainer:
    def __init__(self, run: Run | None, listener: MessagePump) -> None:
        self._listener = listener
        self.autosave, self.teacher = RunAutosave(self._complain), Teacher()
        self.pace, self.is_paced = Pace(), False
        self.session = Session(run, self.autosave)
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._pending: list[Job] = []
        self._step_time = self._shown_at = self._busy_until = 0.0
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

    def submit(self, job: Job) -> None:
        """Queue a job. Steps that come faster than they can be made are dropped."""
        if ended := CANCELS[job.kind]:
            self.cancel(*ended)
        waiting = sum(not each.cancelled.is_set() for each in tuple(self._pending))
        if job.kind != "step" or waiting * self._step_time <= _BACKLOG:
            self._pending.append(job)
            self._queue.put(job)

    def play(self, is_paced: bool) -> None:
        def work(session: Session, progress: Progress) -> None:
            run = session.needed_run()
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

        job, self.is_paced = Job("play", work), is_paced
        self.submit(job)

    @property
    def _is_at_full_speed(self) -> bool:
        return self.is_playing and not self.is_paced

    def note_shown(self) -> None:
        """The next snapshot waits for this, or a slow screen would fall ever further behind."""
        self._shown_at = time.monotonic()

    def make_way(self) -> None:
        """A key or a drag has come, and the next one should not have to wait for a repaint."""
        if self._is_at_full_speed:
            self._busy_until = time.monotonic() + _LULL

    def _complain(self, error: InputError) -> None:
        """It waits its turn, or the run that is being made would clear it from the screen."""
        self.submit(Job("news", lambda _session, _progress: error))

    def cancel(self, *kinds: Kind) -> None:
        for job in tuple(self._pending):
            if not kinds or job.kind in kinds:
                job.cancelled.set()

    def close(self) -> None:
        """Drop the training, but see the user's work onto the disk."""
        self.cancel("play", "step", "replace", "revise")
        self._queue.put(None)
        kinds = {job.kind for job in tuple(self._pending)}
        stops_soon = (
            self.session.run and self.session.run.holds_users_work and "replace" not in kinds
        )
        if stops_soon or kinds & {"task", "revise"}:
            self._thread.join()
        self.autosave.close()

    def _serve(self) -> None:
        while job := self._queue.get():
            started, result = time.monotonic(), None
            try:
                result = self._carry_out(job)
            except Exception as error:  # the screen tells bad input from a fault
                result = error
            try:
                is_last = len(self._pending) == 1 or job.kind != "step"
                if (snapshot := self._post_snapshot(is_last)) and self.session.run:
                    self.autosave.keep(self.session.run, snapshot)
            except Exception as error:
                result = error
            self._step_time = time.monotonic() - started if job.kind == "step" else 0.0
            self._listener.post_message(Finished(result, job.then))
            self._pending.remove(job)
            self._listener.post_message(Working(""))

    def _carry_out(self, job: Job) -> Any:
        if job.cancelled.is_set() and job.kind not in ("revise", "news"):
            return Cancelled()
        if job.meant_for and not job.meant_for.admits(self.session.ticket):
            raise InputError(REPLACED)
        return job.work(self.session, self._reporter(job))

    def _reporter(self, job: Job) -> Progress:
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
        if alone := self.session.model_alone:
            self.session.model_alone = None
            self._listener.post_message(Moved(alone, self.session.ticket))
        now = time.monotonic()
        frame = _FULL_SPEED_FRAME if self._is_at_full_speed else _FRAME
        is_due = now - self._shown_at >= (_SLOW_FRAME if now < self._busy_until else frame)
        if not self.session.run or not (is_last or is_due):
            return None
        snapshot = self.session.run.snapshot().prepared()
        self._shown_at = math.inf
        self._listener.post_message(Moved(snapshot, self.session.ticket))
        return snapshot
