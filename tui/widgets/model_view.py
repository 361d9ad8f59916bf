"""The Train pane's picture of the model: its weights, its confusions, its scores, its plane."""

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.message import Message

from ...data.dataset import Part
from ...engine.training.snapshot import Snapshot
from ..figures.bars import histogram
from ..figures.confusion import Grid, confusion_matrix
from ..figures.lines import Block, fitted, wrapped
from ..figures.palette import Palette
from ..figures.plane import Window, axes, class_key, line_key, plane
from ..figures.weights import against_view, hidden_view, truth_table, weights_view, which_weights
from ..text.wording import SHORT_PART_NAMES
from .figure import Figure


class ModelView(Figure, can_focus=True):
    BINDINGS = [
        Binding("left", "move(0, -1)", "previous", show=False, tooltip="Cell, page or → feature."),
        Binding("right", "move(0, 1)", "next", show=False, tooltip="Cell, page or → feature."),
        Binding("up", "move(-1, 0)", "up", show=False, tooltip="Cell, page or ↑ feature."),
        Binding("down", "move(1, 0)", "down", show=False, tooltip="Cell, page or ↑ feature."),
        Binding("enter", "open_cell", "these samples", tooltip="List a confusion cell's samples."),
    ]

    class CellOpened(Message):
        def __init__(self, part: Part, label: int, answer: int) -> None:
            super().__init__()
            self.part, self.label, self.answer = part, label, answer

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot, self.leads_with_plane = snapshot, False
        self.view = self.views[0]
        self._down = self._across = 0  # the arrows' net presses: a cell, a page, two features

    @property
    def views(self) -> list[str]:
        snapshot = self._snapshot
        has_data = snapshot.has_data
        applies = {
            "table": 0 < len(snapshot.dataset) <= 8 and bool(snapshot.dataset.columns),
            "weights": True,
            "hidden": bool(snapshot.last_model.hidden),
            "confusion": has_data,
            "scores": has_data,
            "plane": has_data and len(self._numeric_features) > 1,
            "against": snapshot.problem.units > 1 and snapshot.problem.rule.is_linear,
        }
        views = [view for view, is_there in applies.items() if is_there]
        if (
            self.leads_with_plane
            and snapshot.dataset.is_plane
            and views[0] == "weights"
            and has_data
        ):
            return ["plane", *views[:-1]]
        return views

    @property
    def caption(self) -> str:
        part = {"confusion": self._part, "scores": Part.TRAIN}.get(self.view)
        return self.view if part is None else f"{self.view}: {SHORT_PART_NAMES[part]}"

    @property
    def _numeric_features(self) -> list[int]:
        return [at for at, each in enumerate(self._snapshot.dataset.columns) if not each.categories]

    @property
    def _part(self) -> Part:
        return self._snapshot.problem.unseen_part or Part.TRAIN

    @property
    def _cell(self) -> tuple[int, int]:
        count = len(self._snapshot.dataset.classes)
        return self._down % count, self._across % count

    def show(self, snapshot: Snapshot) -> None:
        first, self._snapshot = self.views[0], snapshot
        if self.view not in self.views or self.views[0] != first:
            self.view = self.views[0]
        self.redraw()

    def lead_with_plane(self, is_wanted: bool) -> None:
        """It is wanted where the Draw pane, which has the plane too, is out of sight."""
        first, self.leads_with_plane = self.views[0], is_wanted
        if self.view == first:
            self.view = self.views[0]

    def select(self, view: str) -> None:
        self.view, self._down, self._across = view, 0, 0
        self.refresh_bindings()
        self.redraw()

    def paint(self, p: Palette, width: int, height: int) -> Block:
        shows_weights = self.view in ("table", "weights", "hidden")
        which = which_weights(self._snapshot, p, width) if shows_weights else []
        return which + self._view(p, width, max(height - len(which), 1))

    def _view(self, p: Palette, width: int, height: int) -> Block:
        snapshot, page = self._snapshot, self._across + self._down
        match self.view:
            case "table":
                table = [*truth_table(snapshot, p), []]
                return table + weights_view(snapshot, page, p, width, height - len(table))
            case "against":
                count = snapshot.problem.units
                label = self._across % count
                rival = (label + 1 + self._down % (count - 1)) % count
                return against_view(snapshot, label, rival, p, width, height)
            case "hidden":
                return hidden_view(snapshot, page, p, width, height)
            case "confusion":
                cursor = self._cell if self.has_focus else None
                block = confusion_matrix(
                    snapshot.confusion(self._part), self._grid(), cursor, p, width
                )
                hint = "A row for each label, a column for each answer. Click a cell to list it."
                return block + wrapped(hint, width, p.muted)
            case "scores":
                return self._scores(page, p, width, height)
            case "plane":
                return self._plane(p, width, height)
        return weights_view(snapshot, page, p, width, height)

    def _scores(self, page: int, p: Palette, width: int, height: int) -> Block:
        snapshot = self._snapshot
        classes, units, train = (
            snapshot.dataset.classes,
            snapshot.problem.units,
            snapshot.problem.train,
        )
        unit = page % units
        is_own = snapshot.dataset.labels[train] == (1 if units == 1 else unit)
        scores = snapshot.scores[train, unit]
        others = f"label {classes[0]}" if units == 1 else "other labels"
        groups = [(f"label {classes[unit - units]}", scores[is_own]), (others, scores[~is_own])]
        title = "training scores" if units == 1 else f"training scores for {classes[unit]}   ←→"
        return [[Segment(title, p.muted)], *histogram(groups, p, width, height - 1)]

    def _plane(self, p: Palette, width: int, height: int) -> Block:
        numeric = self._numeric_features
        x = numeric.pop(self._across % len(numeric))
        y = numeric[self._down % len(numeric)]
        snapshot = self._snapshot
        is_slice = len(snapshot.dataset.columns) > 2
        lines = line_key(snapshot, p)
        rows = max(height - 2 - is_slice - len(lines), 1)
        window = Window.around(snapshot.problem, (x, y), width, rows)
        names = "  ".join(axes(window, snapshot.dataset.columns))
        if len(names) > width:
            names = "→ {}  ↑ {}".format(*(snapshot.dataset.columns[at].name for at in (x, y)))
        texts = [names, "Other features held at their usual values"] if is_slice else [names]
        captions = [[Segment(fitted(text, width), p.muted)] for text in texts]
        return [
            *plane(snapshot, window, p),
            class_key(snapshot.dataset.classes, p, width),
            *lines,
            *captions,
        ]

    def _grid(self) -> Grid:
        return Grid.fitting(self._snapshot.dataset.classes, self._cell, *self.size)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open_cell" or self.view == "confusion"

    def action_move(self, down: int, across: int) -> None:
        self._down, self._across = np.add((self._down, self._across), (down, across)).tolist()
        self.redraw()

    def action_open_cell(self) -> None:
        self.post_message(self.CellOpened(self._part, *self._cell))

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        if self.view != "confusion":
            self.action_move(*((1, 0) if event.button == 3 else (0, 1)))
        elif cell := self._grid().cell_at(x, y):
            self._down, self._across = cell
            self.action_open_cell()
