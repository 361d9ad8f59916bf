"""Asking for a change to a plane's points, and for its undoing."""

from collections.abc import Callable
from dataclasses import replace

from ....data.changes import Point
from ....engine.sources import Source
from .samples import SamplesChanged

_Points = tuple[tuple[Point, ...], tuple[Point, ...]]  # added, removed


class PointChanges:
    """For one dataset. Each is made on the trainer's thread, where the points are up to date."""

    def __init__(self) -> None:
        self._past: list[_Points] = []
        self._future: list[_Points] = []

    def add(self, point: Point) -> SamplesChanged:
        return self._step(lambda source: replace(source, added=(*source.added, point)))

    def remove(self, point: Point) -> SamplesChanged:
        def without(source: Source) -> Source:
            if point not in source.added:
                return replace(source, removed=(*source.removed, point))
            at = source.added.index(point)
            return replace(source, added=source.added[:at] + source.added[at + 1 :])

        return self._step(without)

    def undo(self) -> SamplesChanged:
        """The points that a saved run came with go all at once."""
        return SamplesChanged(lambda source: _moved(source, self._past or [((), ())], self._future))

    def redo(self) -> SamplesChanged:
        return SamplesChanged(lambda source: _moved(source, self._future, self._past))

    def _step(self, change: Callable[[Source], Source]) -> SamplesChanged:
        def remembered(source: Source) -> Source:
            self._past.append((source.added, source.removed))
            self._future.clear()
            return change(source)

        return SamplesChanged(remembered)


def _moved(source: Source, onto: list[_Points], behind: list[_Points]) -> Source:
    now = source.added, source.removed
    added, removed = onto.pop() if onto else now
    if (added, removed) != now:
        behind.append(now)
    return replace(source, added=added, removed=removed)
