"""The Train pane's picture of the model: its weights, its confusions, its scores, its plane."""

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.message import Message

from ...data.dataset import Part
from ...engine.plots.hidden_space import has_hidden_space
from ...engine.training.snapshot import Snapshot
from ..figures.bars import histogram
from ..figures.confusion import Grid, confusion_matrix
from ..figures.hidden_space import hidden_space
from ..figures.network import NETWORK_HEIGHT, network
from ..figures.neuron import Flow, has_neuron, neuron, neuron_height
from ..figures.palette import Palette
from ..figures.plane import legend, plane
from ..figures.weights import against_view, hidden_view, weights_view, which_weights
from ..figures.window import Window
from ..text.lines import Block, fitted, wrapped
from ..text.wording import SHORT_PART_NAMES
from .figure import Figure, Painter

_ACROSS = "In a view: another cell or page, or the plane's feature across."
_UP = "In a view: another cell or page, or the plane's feature upward."
FEW_INPUTS = 3  # up to this many, the neuron is small enough to stand beside another view


class ModelView(Figure, can_focus=True):
    BINDINGS = [
        Binding("left", "move(0, -1)", "previous", show=False, tooltip=_ACROSS),
        Binding("right", "move(0, 1)", "next", show=False, tooltip=_ACROSS),
        Binding("up", "move(-1, 0)", "up", show=False, tooltip=_UP),
        Binding("down", "move(1, 0)", "down", show=False, tooltip=_UP),
        Binding("enter", "open_cell", "these samples", tooltip="List a confusion cell's samples."),
    ]

    class CellOpened(Message):
        def __init__(self, part: Part, label: int, answer: int) -> None:
            super().__init__()
            self.part, self.label, self.answer = part, label, answer

    def __init__(self, snapshot: Snapshot, paint_curve: Painter) -> None:
        super().__init__()
        self._snapshot, self._paint_curve = snapshot, paint_curve
        self._is_alone = self._has_own_curve = False
        self._is_chosen = False  # by the user; until then the view follows the run
        self.view = self.views[0]
        self._down = self._across = 0  # the arrows' net presses: a cell, a page, two features

    @property
    def views(self) -> list[str]:
        """First the one that best explains this run, of those that are not on screen already."""
        snapshot, problem = self._snapshot, self._snapshot.problem
        dataset, has_data = snapshot.dataset, snapshot.has_data and len(problem.train) > 0
        is_network = bool(snapshot.last_model.hidden)
        is_drawn = dataset.is_plane and not self._is_alone  # in the Draw pane
        is_small = problem.inputs.width <= FEW_INPUTS
        applies = {
            "hidden space": has_data and has_hidden_space(problem),
            "network": is_network and has_data,
            "weights": True,
            "neuron": has_data and has_neuron(problem) and not (is_small and self._is_alone),
            "hidden units": is_network,
            "curve": not self._has_own_curve,
            "confusion": has_data,
            "scores": has_data,
            "plane": snapshot.has_data and len(dataset.number_columns) > 1 and not is_drawn,
            "against": problem.rule.is_linear and not snapshot.last_model.answers_by_sign,
        }
        leads = {
            "hidden space": snapshot.has_started,
            "plane": dataset.is_plane and self._is_alone and not applies["hidden space"],
            "network": dataset.is_plane or not snapshot.has_started,
            "neuron": is_small or snapshot.offset > 0 or not snapshot.history,
            "curve": bool(snapshot.history) and (is_network or not (dataset.shape or dataset.bag)),
            "hidden units": True,
            "weights": True,
        }
        first = next(view for view, does in leads.items() if does and applies[view])
        return [first, *(view for view, is_there in applies.items() if is_there and view != first)]

    @property
    def caption(self) -> str:
        part = {"confusion": self._part, "scores": Part.TRAIN}.get(self.view)
        return self.view if part is None else f"{self.view}: {SHORT_PART_NAMES[part]}"

    @property
    def few_rows(self) -> int:
        """How many the view needs, if it has no use for more. Otherwise 0."""
        snapshot = self._snapshot
        if self.view == "weights" and not snapshot.classifier.model.weights.any():
            return 3  # for the words that say so
        wires = neuron_height(snapshot.problem)
        rows = {"network": NETWORK_HEIGHT, "neuron": wires + 3 * (wires > FEW_INPUTS + 1)}
        return rows.get(self.view, 0)

    @property
    def is_gallery(self) -> bool:
        """Say whether it shows a picture for each class or unit, which needs rows and width."""
        problem = self._snapshot.problem
        has_many = problem.units > 1 or problem.rule.has_layers
        shows_units = self.view == ("hidden units" if problem.rule.has_layers else "weights")
        return bool(problem.dataset.shape) and has_many and shows_units

    @property
    def _part(self) -> Part:
        return self._snapshot.problem.split.unseen_part or Part.TRAIN

    @property
    def _matrix_classes(self) -> tuple[str, ...]:
        """Those of the confusion matrix."""
        return self._snapshot.confusion(self._part).classes

    @property
    def _cell(self) -> tuple[int, int]:
        count = len(self._matrix_classes)
        return self._down % count, self._across % count

    def show(self, snapshot: Snapshot, is_alone: bool, has_own_curve: bool) -> None:
        """With whether the Draw pane is out of sight, and the curve has a place of its own."""
        is_new = snapshot.dataset.name != self._snapshot.dataset.name
        self._snapshot, self._is_chosen = snapshot, self._is_chosen and not is_new
        self._is_alone, self._has_own_curve = is_alone, has_own_curve
        views = self.views
        if self.view != views[0] and not (self._is_chosen and self.view in views):
            self.view = views[0]
            self.refresh_bindings()
        self.redraw()

    def select(self, view: str) -> None:
        """It is painted by `show`, once the pane has made room for it."""
        self.view, self._down, self._across, self._is_chosen = view, 0, 0, True
        self.refresh_bindings()

    def paint(self, p: Palette, width: int, height: int) -> Block:
        shows_weights = self.view in ("weights", "hidden units")
        which = which_weights(self._snapshot, p, width) if shows_weights else []
        return which + self._view(p, width, max(height - len(which), 1))

    def _view(self, p: Palette, width: int, height: int) -> Block:
        snapshot, page = self._snapshot, self._across + self._down
        match self.view:
            case "hidden space":
                return hidden_space(snapshot, p, width, height)
            case "neuron":
                return neuron(snapshot.problem, Flow.now(snapshot), p, width, height)
            case "network":
                return network(snapshot, p, width)
            case "curve":
                return self._paint_curve(p, width, height)
            case "against":
                count = snapshot.problem.units
                label = self._across % count
                rival = (label + 1 + self._down % (count - 1)) % count
                return against_view(snapshot, label, rival, p, width, height)
            case "hidden units":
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
        is_own = snapshot.last_model.targets(snapshot.dataset.labels[train])[:, unit] > 0
        scores, name = snapshot.scores[train, unit], snapshot.classifier.unit_names[unit]
        others = f"label {classes[0]}" if units == 1 else "other labels"
        groups = [(f"label {name}", scores[is_own]), (others, scores[~is_own])]
        title = "training scores" if units == 1 else f"training scores for {name}   ←→"
        return [[Segment(title, p.muted)], *histogram(groups, p, width, height - 1)]

    def _plane(self, p: Palette, width: int, height: int) -> Block:
        numeric = self._snapshot.dataset.number_columns
        x = numeric.pop(self._across % len(numeric))
        y = numeric[self._down % len(numeric)]
        snapshot = self._snapshot
        below = legend(snapshot, p, width)
        if len(snapshot.dataset.columns) > 2:
            below.append(
                [Segment(fitted("Other features held at their usual values", width), p.muted)]
            )
        return (
            plane(snapshot, Window.within(snapshot.problem, (x, y), width, height - len(below)), p)
            + below
        )

    def _grid(self) -> Grid:
        return Grid.fitting(self._matrix_classes, self._cell, *self.size)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open_cell" or self.view == "confusion"

    def action_move(self, down: int, across: int) -> None:
        self._down, self._across = np.add((self._down, self._across), (down, across)).tolist()
        self.redraw()

    def action_open_cell(self) -> None:
        label, answer = (
            self._snapshot.dataset.classes.index(self._matrix_classes[at]) for at in self._cell
        )
        self.post_message(self.CellOpened(self._part, label, answer))

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        if self.view != "confusion":
            self.action_move(*((1, 0) if event.button == 3 else (0, 1)))
        elif cell := self._grid().cell_at(x, y):
            self._down, self._across = cell
            self.action_open_cell()
