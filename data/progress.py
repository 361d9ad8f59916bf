"""How slow work reports on itself, and how it is stopped."""

from collections.abc import Callable

# Called with (what is being done, steps done, steps in all or 0 if unknown).
# The listener stops the work by raising Cancelled.
Progress = Callable[[str, int, int], None]


class Cancelled(Exception):
    """The user no longer wants the result."""


def silent(task: str, done: int, total: int) -> None:
    """The Progress of callers who do not listen."""
