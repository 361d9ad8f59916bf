"""The editor for two features: the points and the line, live, with points to add and remove."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.worker import get_current_worker

from ...data.changes import Point
from ...data.errors import InputError
from ...data.progress import Cancelled
from ...engine.model.model import Model
from ...engine.separability.proof import prove
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..figures.plane import GLYPHS, legend, plane
from ..figures.proof import CROSSING, DrawnProof, can_draw_proof
from ..figures.window import AXIS_ROWS, GUTTER, ROWS_ABOVE, Window
from ..keys import bind
from ..state.editing.points import PointChanges
from ..text.arithmetic import last_step
from ..text.hints import hint, key_of
from ..text.lines import Block, beside, short_names, wrapped
from ..text.number_format import equation, number, signed
from ..text.proof_wording import bound_sentence, plane_caption
from ..widgets.figure import Figure, palette_of

_TEXT_WIDTH = 32  # beside the plane
_MIDDLE = 0.5, 0.5
_REACH = 3  # cells from the cursor within which a point can be removed


def _is_same_question(asked: Problem, now: Problem) -> bool:
    return (
        can_draw_proof(now)
        and np.array_equal(asked.dataset.values, now.dataset.values, equal_nan=True)
        and np.array_equal(asked.dataset.labels, now.dataset.labels)
        and np.array_equal(asked.train, now.train)
    )


class PlaneEditor(Figure, can_focus=True):
    purpose = "add and remove points"
    BINDINGS = [
        Binding("up", "move(0, -1)", "move the cursor", show=False),
        Binding("down", "move(0, 1)", "move the cursor", show=False),
        Binding("left", "move(-1, 0)", "move the cursor", show=False),
        Binding("right", "move(1, 0)", "move the cursor", show=False),
        bind("add", "add", "add", "Add a training point. A click does too.", show=True),
        bind(
            "remove",
            "remove",
            "erase",
            "Erase the nearest point. So does a right click.",
            show=True,
        ),
        bind("class", "class", "class", "The class of the points that you add.", show=True),
        bind("undo", "undo", "undo", "Undo the last change to the points."),
        bind("redo", "redo", "redo"),
    ]

    @dataclass
    class Proved(Message):
        problem: Problem
        result: DrawnProof | InputError
        then: Callable[[bool], object]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot, self._label, self._changes = snapshot, 1, PointChanges()
        self._place = _MIDDLE  # the cursor, as shares of the window
        self._asked: Problem | None = None  # whose proof is wanted
        self._proof: DrawnProof | None = None

    @property
    def main_widget(self) -> Figure:
        return self

    def show(self, snapshot: Snapshot) -> None:
        if snapshot.problem.document.original is not self.snapshot.problem.document.original:
            self._changes = PointChanges()
        if self._asked and not _is_same_question(self._asked, snapshot.problem):
            self._drop_proof()
        self.snapshot = snapshot
        self._label %= len(self.snapshot.dataset.classes)
        self.redraw()

    def _drop_proof(self) -> None:
        self.workers.cancel_node(self)
        self._asked = self._proof = None

    def toggle_proof(self, then: Callable[[bool], object]) -> None:
        """`then` is told once the proof is on show."""
        if self._asked:
            self._drop_proof()
        else:
            problem = self._asked = self.snapshot.problem
            self.run_worker(lambda: self._prove(problem, then), thread=True)
        self.redraw()

    def _prove(self, problem: Problem, then: Callable[[bool], object]) -> None:
        def stop_if_unwanted(*_: object) -> None:
            if get_current_worker().is_cancelled:
                raise Cancelled

        try:
            (proof,) = prove(problem, stop_if_unwanted)
            assert proof.certificate is not None  # only a kernel's proof may lack one
            self.post_message(
                self.Proved(problem, DrawnProof(problem, proof.certificate, proof.bound), then)
            )
        except InputError as error:
            self.post_message(self.Proved(problem, error, then))
        except Cancelled:
            pass

    def on_plane_editor_proved(self, message: Proved) -> None:
        if message.problem is not self._asked:
            return
        if isinstance(message.result, InputError):
            self._drop_proof()
            self.notify(str(message.result), markup=False)
        else:
            self._proof = message.result
            message.then(True)
        self.redraw()

    def _proof_caption(self, p: Palette, width: int) -> Block:
        if not self._proof:
            return wrapped("Working out the proof…", width, p.muted)
        words = plane_caption(self._proof.problem, self._proof.certificate, CROSSING)
        if self._proof.mistake_bound is not None and not self.snapshot.edits:
            words += f" {bound_sentence(self._proof.mistake_bound)}"
        return wrapped(words, width, p.strong) + wrapped(
            hint("[separable] hides it."), width, p.muted
        )

    def open_sample(self, sample: int) -> None:
        window = self._window()._replace(columns=1000, rows=1000)
        (x,), (y,) = window.cells(self.snapshot.problem, self.snapshot.dataset.values[[sample]])
        self._place = (x + 0.5) / 1000, (y + 0.5) / 1000
        self.redraw()

    def _window(self) -> Window:
        width, height = self.size
        if self._has_text_beside:
            return Window.within(self.snapshot.problem, (0, 1), width - _TEXT_WIDTH - 2, height)
        below = (
            len(legend(self.snapshot, palette_of(self.app), width))
            + 2
            + bool(self.snapshot.kept_name)
        )
        if self._proof:
            below = max(below, len(self._proof_caption(palette_of(self.app), width)))
        return Window.within(
            self.snapshot.problem, (0, 1), width, min(height - below, width * 2 // 3)
        )

    @property
    def _has_text_beside(self) -> bool:
        """If the pane has the screen to itself."""
        return self.screen.has_class("-one-pane")

    def _cursor(self, window: Window) -> tuple[int, int]:
        return int(self._place[0] * window.columns), int(self._place[1] * window.rows)

    def _point(self, window: Window) -> list[float]:
        """The features at the cursor, rounded to well within a cell."""
        spans = np.subtract(window.high, window.low)
        point = window.point(*self._cursor(window))
        return [
            round(float(v), -math.floor(math.log10(span / 100)))
            for v, span in zip(point, spans, strict=True)
        ]

    def paint(self, p: Palette, width: int, height: int) -> Block:
        window = self._window()
        # Until it is moved, the cursor would hide the middle of a proof.
        has_cursor = self.has_focus and not (self._proof and self._place == _MIDDLE)
        cursor = self._cursor(window) if has_cursor else None
        picture = plane(self.snapshot, window, p, cursor, self._proof)
        if not self._has_text_beside:
            return picture + self._caption(window, p, width)
        # The Train pane is out of sight, so the last step is told here.
        words = [*self._caption(window, p, _TEXT_WIDTH), []]
        for text in [] if self._asked else last_step(self.snapshot):
            if len(more := words + wrapped(text, _TEXT_WIDTH, p.text)) > height:
                break
            words = more
        return beside([picture, words], 2, p.text)

    @np.errstate(all="ignore")
    def _caption(self, window: Window, p: Palette, width: int) -> Block:
        if self._asked:
            return self._proof_caption(p, width)
        snapshot, point = self.snapshot, self._point(window)
        classifier, model = snapshot.classifier, snapshot.classifier.model
        scores = model.scores(classifier.encoder.encode(np.array([point])))[0]
        answer = short_names(classifier.classes)[model.answer(scores)]
        place = ", ".join(number(value, digits=3) for value in point)
        words = f"({place}) is {answer}, at {signed(scores.max(), 3)}"
        adding = [
            Segment(key_of("class"), p.key),
            Segment(f" adds {GLYPHS[self._label % len(GLYPHS)]}  ", p.muted),
        ]
        first, *rest = wrapped(words, width - Segment.get_line_length(adding), p.key)
        block = [adding + first, *rest, *legend(snapshot, p, width)]
        if model.units > 1 or model.hidden or classifier.encoder.kernel:
            return block
        if snapshot.kept_is_last:
            return block + wrapped(self._equation(model), width, p.strong)
        kept = f"{snapshot.kept_name}: {self._equation(model)}"
        last = f"last: {self._equation(snapshot.last_model)}"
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
        self.post_message(self._changes.add(row))

    def action_remove(self) -> None:
        problem, window = self.snapshot.problem, self._window()
        (x, y), values = self._cursor(window), problem.dataset.values[problem.train]
        columns, rows = window.cells(problem, values)
        distances = np.where(
            np.isnan(values).any(axis=1), np.inf, np.hypot(columns - x, 2 * (rows - y))
        )
        if distances.min(initial=np.inf) > _REACH:
            self.notify("There is no point near the cursor.")
            return
        nearest = int(distances.argmin())
        label = problem.dataset.classes[problem.dataset.labels[problem.train[nearest]]]
        self.post_message(self._changes.remove(Point(tuple(values[nearest].tolist()), label)))

    def action_undo(self) -> None:
        self.post_message(self._changes.undo())

    def action_redo(self) -> None:
        self.post_message(self._changes.redo())

    def on_click(self, event: events.Click) -> None:
        (x, y), window = event.get_content_offset_capture(self), self._window()
        x, y = x - GUTTER, y - ROWS_ABOVE
        if 0 <= x < window.columns and 0 <= y < window.rows:
            self._put_cursor(x, y)
            (self.action_remove if event.button == 3 else self.action_add)()
        elif y + ROWS_ABOVE == (0 if x >= window.columns else window.rows + AXIS_ROWS):
            self.action_class()  # the line that says which class
