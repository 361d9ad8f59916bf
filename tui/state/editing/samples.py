"""Asking for a change to a run's pictures. The trainer makes the run again with it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from textual.message import Message

from ....data.changes import change_to, unused_key
from ....data.dataset import Picture
from ....data.user.sheet import Sheet
from ....engine.sources import Source
from ....engine.training.problem import Problem


class SamplesChanged(Message):
    def __init__(self, change: Callable[[Source], Source]) -> None:
        super().__init__()
        self.change = change


@dataclass
class Labelled(Message):
    """The user has said what a drawing is, so that it is taught."""

    sheet: Sheet
    label: str
    is_digit: bool
    for_run: Sheet | None  # as the run reads it, if the run is to learn it too


def changed(
    problem: Problem, key: int | None, label: str | None, picture: Picture | None = None
) -> SamplesChanged:
    """Without a key it is a new sample; without a label it is removed."""

    def change(source: Source) -> Source:
        at = unused_key(source.changes) if key is None else key
        made = change_to(problem.document.original, at, label, picture)
        return replace(source, changes=(*source.changes, made))

    return SamplesChanged(change)


def undone() -> SamplesChanged:
    return SamplesChanged(lambda source: replace(source, changes=source.changes[:-1]))
