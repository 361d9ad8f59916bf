"""The editor for two features: the points and the line, live, with points to add and remove."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.message import Message

from ...data.split import Point
from ...engine.model.model import Model
from ...engine.sources import Source
from ...engine.training.snapshot import Snapshot
from ..figures.lines import Block, beside, fitted, wrapped
from ..figures.palette import Palette
from ..figures.plane import GLYPHS, KEPT_LINE, LAST_LINE, Window, axes, class_key, line_key, plane
from ..text.arithmetic import last_step
from ..text.wording import equation, kept_name, number, signed
from ..widgets.figure import Figure

_TEXT_ROWS, _TEXT_WIDTH = 7, 32  # below the plane, or beside it
_REACH = 3  # cells from the cursor within which a point can be removed


class PlaneEditor(Figure, can_focus=True):
    purpose = "add and remove points"
    BINDINGS = [
        Binding("up", "move(0, -1)", "move the cursor", show=False),
        Binding("down", "move(0, 1)", "move the cursor", show=False),
        Binding("left", "move(-1, 0)", "move the cursor", show=False),
        Binding("right", "move(1, 0)", "move the cursor", show=False),
        Binding("space,enter", "add", "add", tooltip="Add a training point. A click does too."),
        Binding(
            "e,delete",
            "remove",
            "remove",
            tooltip="Remove the nearest point. So does a right click.",
        ),
        Binding("c", "class", "class", tooltip="The class of the points that you add."),
        Binding("u", "restore", "restore", show=False, tooltip="Go back to the original points."),
    ]

    class PointsChanged(Message):
        def __init__(self, change: Callable[[Source], Source]) -> None:
            super().__init__()
            self.change = change

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot, self._label = snapshot, 1
        self._place = 0.5, 0.5  # the cursor, as shares of the window

    @property
    def main_widget(self) -> Figure:
        return self

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._label %= len(self.snapshot.dataset.classes)
        self.redraw()

    def open_sample(self, sample: int) -> None:
        window = replace(self._window(), columns=1000, rows=1000)
        (x,), (y,) = window.cells(self.snapshot.problem, self.snapshot.dataset.values[[sample]])
        self._place = (x + 0.5) / 1000, (y + 0.5) / 1000
        self.redraw()

    def _window(self) -> Window:
        width, height = self.size
        text_rows = _TEXT_ROWS + 3 * bool(kept_name(self.snapshot))
        rows = max(
            min(height, (width - _TEXT_WIDTH) // 2)
            if self._has_text_beside
            else min(height - text_rows, width // 2),
            1,
        )
        columns = min(width - _TEXT_WIDTH * self._has_text_beside, 3 * rows)
        return Window.around(self.snapshot.problem, (0, 1), max(columns, 1), rows)

    @property
    def _has_text_beside(self) -> bool:
        return self.size.width >= 76

    def _cursor(self, window: Window) -> tuple[int, int]:
        return int(self._place[0] * window.columns), int(self._place[1] * window.rows)

    def _point(self, window: Window) -> list[float]:
        """The features at the cursor, rounded to about a tenth of a cell."""
        spans = np.subtract(window.high, window.low)
        point = window.point(*self._cursor(window))
        return [
            round(float(v), 2 - math.floor(math.log10(span)))
            for v, span in zip(point, spans, strict=True)
        ]

    def paint(self, p: Palette, width: int, height: int) -> Block:
        window = self._window()
        picture = plane(self.snapshot, window, p, self._cursor(window) if self.has_focus else None)
        if not self._has_text_beside:
            return picture + self._caption(window, p, width)
        # The Train pane is out of sight, so the last step is told here.
        room = width - window.columns - 2
        step = [line for text in last_step(self.snapshot) for line in wrapped(text, room, p.text)]
        return beside([picture, [*self._caption(window, p, room), [], *step]], 2, p.text)

    @np.errstate(all="ignore")
    def _caption(self, window: Window, p: Palette, width: int) -> Block:
        snapshot, point = self.snapshot, self._point(window)
        classifier, model = snapshot.classifier, snapshot.classifier.model
        adding = f" adding {GLYPHS[self._label % len(GLYPHS)]}"
        block = [
            [Segment("c", p.key), Segment(adding, p.muted)],
            class_key(classifier.classes, p, width),
        ]
        block += [
            [Segment(fitted(axis, width), p.muted)]
            for axis in axes(window, snapshot.dataset.columns)
        ]
        scores = model.scores(classifier.encoder.encode(np.array([point])))[0]
        words = f"{classifier.verdict(model.answer(scores))}, score {signed(scores.max(), 3)}"
        block += wrapped(f"At ({number(point[0])}, {number(point[1])}): {words}", width, p.key)
        if model.units > 1 or model.hidden or classifier.encoder.kernel:
            return block + line_key(snapshot, p)
        if snapshot.kept_is_last:
            return block + wrapped(self._equation(model), width, p.strong) + line_key(snapshot, p)
        kept = f"{KEPT_LINE} {kept_name(snapshot)}: {self._equation(model)}"
        last = f"{LAST_LINE} last: {self._equation(snapshot.last_model)}"
        return block + wrapped(kept, width, p.strong) + wrapped(last, width, p.accent)

    def _equation(self, model: Model) -> str:
        if model.voters:
            return "a vote of many lines"
        encoder = self.snapshot.classifier.encoder
        (weights,), (bias,) = encoder.unscaled(model.weights, model.bias)
        if not weights.any():
            return "No line yet: the weights are 0."
        return f"{equation(weights, bias, encoder.term_names())} = 0"

    def _put_cursor(self, x: int, y: int) -> None:
        window = self._window()
        x, y = min(max(x, 0), window.columns - 1), min(max(y, 0), window.rows - 1)
        self._place = (x + 0.5) / window.columns, (y + 0.5) / window.rows
        self.redraw()

    def action_move(self, right: int, down: int) -> None:
        x, y = self._cursor(self._window())
        self._put_cursor(x + right, y + down)

    def action_class(self) -> None:
        self._label = (self._label + 1) % len(self.snapshot.dataset.classes)
        self.redraw()

    def action_add(self) -> None:
        row = Point(tuple(self._point(self._window())), self.snapshot.dataset.classes[self._label])
        self.post_message(
            self.PointsChanged(lambda source: replace(source, added=(*source.added, row)))
        )

    def action_remove(self) -> None:
        problem, window = self.snapshot.problem, self._window()
        (x, y), values = self._cursor(window), problem.dataset.values[problem.train]
        columns, rows = window.cells(problem, values)
        distances = np.where(
            np.isnan(values).any(axis=1), np.inf, np.hypot(columns - x, 2 * (rows - y))
        )
        nearest = int(distances.argmin())
        if distances[nearest] > _REACH:
            self.notify("There is no point near the cursor.")
            return
        label = problem.dataset.classes[problem.dataset.labels[problem.train[nearest]]]
        row = Point(tuple(values[nearest].tolist()), label)

        def without(source: Source) -> Source:
            if row not in source.added:
                return replace(source, removed=(*source.removed, row))
            at = source.added.index(row)
            return replace(source, added=source.added[:at] + source.added[at + 1 :])

        self.post_message(self.PointsChanged(without))

    def action_restore(self) -> None:
        self.post_message(self.PointsChanged(lambda source: replace(source, added=(), removed=())))

    def on_click(self, event: events.Click) -> None:
        (x, y), window = event.get_content_offset_capture(self), self._window()
        if y == (0 if x >= window.columns else window.rows):  # the line that says which class
            self.action_class()
        elif x < window.columns and y < window.rows:
            self._put_cursor(x, y)
            (self.action_remove if event.button == 3 else self.action_add)()
