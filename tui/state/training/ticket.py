"""Which run something was meant for. The screen lags the trainer, so that run may have gone."""

from typing import NamedTuple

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
