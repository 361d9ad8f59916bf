"""The run that the app has open. Only the trainer's thread changes it."""

from ....data.errors import InputError
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from ..autosaving.run_autosave import RunAutosave
from .ticket import Ticket


class Session:
    def __init__(self, run: Run | None, autosave: RunAutosave) -> None:
        self.run, self.ticket, self.autosave = run, Ticket(), autosave
        self.previous: Run | None = None  # the last one with anything in it, to go back to
        self.model_alone: Snapshot | None = None  # waits to be shown, in place of a run

    def needed_run(self) -> Run:
        if self.run is None:
            raise InputError("This model has no data with it, so it can only classify.")
        return self.run

    def take_over(self, run: Run | None, ticket: Ticket, keeps_previous: bool = True) -> None:
        if keeps_previous and self.run and (self.run.history or self.run.holds_users_work):
            self.previous = self.run
        self.run, self.ticket = run, ticket
        self.previous = None if self.previous is run else self.previous
