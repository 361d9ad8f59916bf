"""The run that the app has open. Only the trainer's thread changes it.

The screen lags the trainer, so a ticket says which run something was meant for.
"""

from typing import NamedTuple

from ....data.errors import InputError
from ....engine.training.run import Run
from ....engine.training.snapshot import Snapshot
from ..autosaving.run_autosave import RunAutosave

REPLACED = "That was meant for a run that has since been replaced, so it was not done."


class Ticket(NamedTuple):
    """Each counts up when its part is replaced. Changing the points replaces neither."""

    data: int = 0
    run: int | None = 0

    @property
    def any_run(self) -> "Ticket":
        """For what depends on the data alone, and so outlasts a reset."""
        return Ticket(self.data, None)

    def admits(self, present: "Ticket") -> bool:
        return self in (present, present.any_run)

    def for_new_data(self) -> "Ticket":
        return Ticket(self.data + 1)

    def for_new_run(self) -> "Ticket":
        return Ticket(self.data, (self.run or 0) + 1)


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
