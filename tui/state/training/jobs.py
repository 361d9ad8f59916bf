"""The jobs that the screen can give the trainer. Each function here makes one."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ....data.progress import Progress, silent
from ....engine.document import Document
from ....engine.training.revision import catch_up, revised
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from .session import Session, Ticket

Kind = Literal["play", "step", "replace", "revise", "task", "news"]
Then = Callable[[Any], object] | None  # is given the job's result, on the screen's thread

# What each kind of job cancels: any job ends play, and a new run ends the steps of the old one.
# Cancelling "revise" stops only the training that follows: the edit stays.
CANCELS: dict[Kind, tuple[Kind, ...]] = {
    "play": ("play",),
    "step": ("play",),
    "task": ("play",),
    "replace": ("play", "step"),
    "revise": ("play", "step"),
    "news": (),
}


@dataclass(eq=False)
class Job:
    kind: Kind
    work: Callable[[Session, Progress], Any]
    then: Then = None
    meant_for: Ticket | None = None  # without one, it is for whichever run is there by then
    cancelled: threading.Event = field(default_factory=threading.Event)


def step(move: Callable[[Run, Progress], object], meant_for: Ticket | None = None) -> Job:
    """Move the run forward or back."""
    return Job(
        "step", lambda session, progress: move(session.needed_run(), progress), None, meant_for
    )


def on_run(
    work: Callable[[Run, Progress], Any], meant_for: Ticket | None, then: Then = None
) -> Job:
    """Do a task that needs the run."""
    return Job(
        "task", lambda session, progress: work(session.needed_run(), progress), then, meant_for
    )


def aside(work: Callable[[], object], then: Then) -> Job:
    """Do a task that has no need of the run."""
    return Job("task", lambda _session, _progress: work(), then)


def replace_run(
    make: Callable[[Progress], Any], then: Then = None, keeps_previous: bool = True
) -> Job:
    """If `make` gives a Run, that takes over. If it fails, the present one stays."""

    def work(session: Session, progress: Progress) -> Any:
        made = make(progress)
        if isinstance(made, Run) and made is not session.run:
            session.take_over(made, session.ticket.for_new_data(), keeps_previous)
        return made

    return Job("replace", work, then)


def restart(change: Callable[[Run, Progress], Run], meant_for: Ticket | None = None) -> Job:
    """Make a new run from the present one."""

    def work(session: Session, progress: Progress) -> None:
        old, ticket = session.needed_run(), session.ticket
        new = change(old, progress)
        if new is not old:
            session.autosave.hand_on(old, new)
            is_alike = new.problem.document.original is old.problem.document.original
            session.take_over(new, ticket.for_new_run() if is_alike else ticket.for_new_data())

    return Job("replace", work, None, meant_for)


def revise(
    change: Callable[[Document, Progress], object],
    meant_for: Ticket | None,
    then: Then = None,
    catches_up: bool = True,
) -> Job:
    """If `change` gives a Document, a run is made from it. `then` gets that, or what it gave.

    The document is kept first, since training on it again may take long.
    """

    def work(session: Session, progress: Progress) -> object:
        old, ticket = session.needed_run(), session.ticket
        before, document = old.problem.document, change(old.problem.document, progress)
        if not isinstance(document, Document):
            return document
        is_alike = document.original is before.original
        if is_alike and document.source == before.source:
            return None
        new = revised(old, document, silent if is_alike else progress)
        session.autosave.hand_on(old, new)
        session.take_over(new, ticket if is_alike else ticket.for_new_data())
        session.autosave.keep(new, new.snapshot())
        if catches_up:
            catch_up(new, old, progress)
        return new

    return Job("revise", work, then, meant_for)


def show_model(snapshot: Snapshot, meant_for: Ticket) -> Job:
    """Do without a run, and show a model by itself."""

    def work(session: Session, _: Progress) -> None:
        session.take_over(None, session.ticket.for_new_data())
        session.model_alone = snapshot

    return Job("replace", work, None, meant_for)
