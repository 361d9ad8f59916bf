"""The Train pane: the epochs, their curve, the model, and the last step in words."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget

from ...data.text import counted
from ...engine.training.snapshot import Snapshot
from ..figures.lines import Block, wrapped
from ..figures.palette import Palette
from ..text import wording
from ..text.arithmetic import last_step
from ..widgets.chips import Chip, Chips
from ..widgets.epoch_list import EpochList
from ..widgets.figure import Figure
from ..widgets.model_view import ModelView
from ..widgets.step_list import StepList
from .curves import MOST_PINS, Pin, learning_curves, measures
from .pane import Pane


def _introduction(snapshot: Snapshot) -> list[str]:
    source = snapshot.problem.source
    lines = source.experiment.introduction(snapshot.problem.settings) if source.experiment else []
    return lines[:1] if source.added or source.removed else lines


def _without_a_step(snapshot: Snapshot) -> str:
    """There is no update to show: the last samples made none, or the run has gone back."""
    train, dataset = snapshot.problem.train, snapshot.dataset
    wrong = int((snapshot.judged[train] != dataset.labels[train]).sum())
    last = snapshot.done[-1] if snapshot.epoch and not snapshot.offset else None
    if last and not (last.updates or wrong):
        return "No update: every sample was right."
    weights = f"{wording.kept_name(snapshot)} weights".strip()
    now = f"The {weights} get {wrong:,} of {counted(len(train), 'training sample')} wrong."
    return f"Epoch {last.epoch} made {counted(last.mistakes, 'mistake')}. {now}" if last else now


class TrainPane(Pane):
    BINDINGS = [
        Binding("e", "table", "epochs or steps", show=False, tooltip="Change the table."),
        Binding("v", "view", "next view", show=False, tooltip="Weights, confusion, scores, plane."),
        Binding("c", "measure", "next curve", show=False, tooltip="Accuracy, mistakes, MSE, loss."),
        Binding("enter", "explore", "explore view", tooltip="Give the arrows to the view."),
        Binding("left", "turn(-1)", "view: previous page", show=False),
        Binding("right", "turn(1)", "view: next page", show=False),
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.epochs, self.model = EpochList(snapshot), ModelView(snapshot)
        self.steps, self._table_tabs = StepList(snapshot), Chips(self._table_chips)
        self.steps.display = False
        self.pins: list[Pin] = []
        self.offers_tour = False
        self._measure = "accuracy"
        self._curve = Figure(self._paint_curve, id="curve")
        self._story = Figure(self._paint_story, id="story")
        self._curve_tabs, self._view_tabs = Chips(self._curve_chips), Chips(self._view_chips)
        self.set_title("2 Train")

    def compose(self) -> ComposeResult:
        yield Container(self._table_tabs, self.epochs, self.steps, id="tables")
        yield Container(self._curve_tabs, self._curve, id="curves")
        yield Container(self._view_tabs, self.model, id="views")
        yield self._story

    @property
    def main_widget(self) -> Widget:
        return self.steps if self.steps.display else self.epochs

    @property
    def with_keys(self) -> list[Widget]:
        return [self, self.model]

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if self._measure not in measures(snapshot):
            self._measure = "accuracy"
        self.epochs.show(snapshot)
        self.steps.show(snapshot)
        self.select_table(self.steps.display)
        self.model.show(snapshot)
        for figure in (self._curve, self._story, self._curve_tabs, self._view_tabs):
            figure.redraw()

    def toggle_pin(self) -> str:
        """Pin this run's curve, or unpin it. Says what was done."""
        snapshot = self.snapshot
        pin = Pin(snapshot.dataset.name, snapshot.problem.settings, snapshot.history)
        if pin in self.pins or (self.pins and not pin.history):
            self.pins, done = (
                [each for each in self.pins if pin.history and each != pin],
                "Unpinned.",
            )
        elif pin.history:
            self.pins = [*self.pins, pin][-MOST_PINS:]
            done = "Pinned. Change a setting (t) and train again to compare the curves."
        else:
            done = "There is no curve to pin yet. Press n or p to train."
        self._curve.redraw()
        return done

    def _table_chips(self) -> list[Chip]:
        tabs = [
            Chip(
                name,
                lambda is_steps=is_steps: self.select_table(is_steps),
                is_on=is_steps == self.steps.display,
            )
            for name, is_steps in (("epochs", False), ("steps", True))
        ]
        return (
            [Chip("", self.action_table, "e"), *tabs]
            if self.snapshot.steps is not None
            else tabs[:1]
        )

    def select_table(self, is_steps: bool) -> None:
        is_steps = is_steps and self.snapshot.steps is not None
        if is_steps != self.steps.display:
            had_focus = self.main_widget.has_focus
            self.steps.display, self.epochs.display = is_steps, not is_steps
            if had_focus:
                self.screen.set_focus(self.main_widget)
        self._table_tabs.redraw()

    def action_table(self) -> None:
        self.select_table(not self.steps.display)

    def _curve_chips(self) -> list[Chip]:
        tabs = [
            Chip(
                name,
                lambda name=name: self._select_measure(name),
                is_on=name == self._measure,
                priority=name == self._measure,
            )
            for name in measures(self.snapshot)
        ]
        return [Chip("", self.action_measure, "c", priority=1), *tabs]

    def _view_chips(self) -> list[Chip]:
        tabs = [
            Chip(
                self.model.caption if name == self.model.view else name,
                lambda name=name: self.select_view(name),
                is_on=name == self.model.view,
                priority=name == self.model.view,
            )
            for name in self.model.views
        ]
        return [Chip("", self.action_view, "v", priority=1), *tabs]

    def _paint_curve(self, p: Palette, width: int, height: int) -> Block:
        return learning_curves(self.snapshot, self.pins, self._measure, p, width, height)

    def _paint_story(self, p: Palette, width: int, height: int) -> Block:
        snapshot = self.snapshot
        step = last_step(snapshot)
        told = [(line, p.text if at else p.strong) for at, line in enumerate(step)]
        edits = snapshot.edits[: snapshot.edits_made]
        if edits and (edits[-1].epoch, edits[-1].offset) == (snapshot.epoch, snapshot.offset):
            told = [(f"* {edits[-1].note}.", p.accent)]
        elif not snapshot.has_data:
            told = [("A saved model without its data: it classifies, but cannot train.", p.text)]
        elif not snapshot.has_started and not snapshot.stop:
            told = list(zip(_introduction(snapshot), (p.strong, p.text), strict=False))
            told = told or [(wording.data_summary(snapshot.problem), p.text)]
            told += [(line, p.muted) for line in wording.rule_summary(snapshot.problem)]
            told += [("New here? Press g for a guided tour.", p.accent)] if self.offers_tour else []
        elif snapshot.stop:
            reason, *results = wording.outcome(snapshot)
            ending = [(reason, p.wrong if snapshot.stop == "diverged" else p.strong)]
            if wording.is_stuck(snapshot):
                ending.append(("Needs longer, or never will? Press y.", p.accent))
            ending += [(line, p.text) for line in results]
            used = sum(len(wrapped(text, width, style)) for text, style in ending + told)
            told = ending + told if used <= height else ending
        elif not told:
            told = [(_without_a_step(snapshot), p.text)]
        return [line for text, style in told for line in wrapped(text, width, style)]

    def select_view(self, view: str) -> None:
        self.model.select(view)
        self._view_tabs.redraw()

    def _select_measure(self, measure: str) -> None:
        self._measure = measure
        self._curve.redraw()
        self._curve_tabs.redraw()

    def action_view(self) -> None:
        views = self.model.views
        self.select_view(views[(views.index(self.model.view) + 1) % len(views)])

    def action_measure(self) -> None:
        names = measures(self.snapshot)
        self._select_measure(names[(names.index(self._measure) + 1) % len(names)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "explore" or (
            self.model.view in ("confusion", "plane", "against") and not self.model.has_focus
        )

    def action_explore(self) -> None:
        self.screen.set_focus(self.model)

    def action_turn(self, pages: int) -> None:
        self.model.action_move(0, pages)
