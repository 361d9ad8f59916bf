"""The Train pane: the epochs, their curve, the model, and the last step in words."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget

from ...data.split import TINY
from ...engine.training.snapshot import Snapshot
from ...engine.training.steps import shows_weights
from ..figures.palette import Palette
from ..keys import bind
from ..text.hints import hint, key_of
from ..text.lines import Block
from ..widgets.chips import Chip, Chips
from ..widgets.epoch_list import EpochList
from ..widgets.figure import Figure
from ..widgets.model_view import ModelView
from ..widgets.step_list import StepList
from .curves import MOST_PINS, Pin, learning_curves, measures
from .pane import Pane
from .story import has_wide_story, shows_backpropagation, story, story_height

_TWO_COLUMNS = 76  # from this width
_FEWEST_ROWS, _MOST_ROWS = 4, 15  # that the table is given, below its header
_NETWORK_WIDTH = 48  # that its wires need
_CURVE_ROWS = 16  # the most
_VIEW_ROWS, _GALLERY_ROWS = 7, 13  # the least for a view, with its tabs


def _goes_by_steps(snapshot: Snapshot) -> bool:
    """A handful of samples is followed step by step, and so is any run until it has an epoch."""
    problem = snapshot.problem
    is_by_hand = snapshot.has_data and len(problem.train) < TINY and shows_weights(problem)
    return is_by_hand or (snapshot.has_started and not snapshot.history)


class TrainPane(Pane):
    BINDINGS = [
        bind("epochs-or-steps", "table", "epochs or steps", "Show epochs, or single steps."),
        bind("next-view", "view", "next view", "See the model another way."),
        bind("next-curve", "measure", "next curve", "Show another curve, such as the loss."),
        Binding(
            "enter", "explore", "explore view", show=False, tooltip="Give the arrows to the view."
        ),
        Binding("left", "turn(-1)", "show the view's previous page", show=False),
        Binding("right", "turn(1)", "show the view's next page", show=False),
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.epochs, self.model = EpochList(snapshot), ModelView(snapshot, self._paint_curve)
        self.steps = StepList(snapshot)
        self._by_steps = self.steps.display = _goes_by_steps(snapshot)
        self.epochs.display = not self._by_steps
        self._arranged_for: object = None
        self.pins: list[Pin] = []
        self.offers_tour = False
        self._measure = "accuracy"
        self._curve = Figure(self._paint_curve, id="curve")
        self._story = Figure(self._paint_story, id="story")
        self._curve_tabs, self._view_tabs = Chips(self._curve_chips), Chips(self._view_chips)
        self.set_title("2 Train")

    def compose(self) -> ComposeResult:
        yield Container(self.epochs, self.steps, id="tables")
        yield Container(self._curve_tabs, self._curve, id="curves")
        yield Container(self._view_tabs, self.model, id="views")
        yield self._story

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The table takes the rows that it needs. The view and the words share the rest."""
        snapshot, (width, height), is_alone = self.snapshot, self.size, self._is_alone
        is_wide = width >= _TWO_COLUMNS and not shows_backpropagation(snapshot)
        has_curve = height >= (30 if is_wide else 36) and bool(snapshot.history or self.pins)
        self.model.show(snapshot, is_alone, has_curve)
        self._view_tabs.redraw()
        is_wide &= self.model.view != "network" or width >= 2 * _NETWORK_WIDTH
        table = self.steps if self.steps.display else self.epochs
        most_rows = _FEWEST_ROWS if snapshot.classifier.model.hidden and not is_wide else _MOST_ROWS
        table_rows = 1 + min(max(table.count, _FEWEST_ROWS), most_rows)
        story_rows = story_height(snapshot, is_alone)
        few_rows, is_gallery = self.model.few_rows, self.model.is_gallery
        view_rows = few_rows + 1 if few_rows else _GALLERY_ROWS if is_gallery else _VIEW_ROWS
        state = width, height, has_curve, table_rows, story_rows, view_rows, few_rows
        if state == self._arranged_for or not height:
            return
        self._arranged_for = state
        self.query_one("#curves").display = has_curve
        curve, room = ["2fr"] * has_curve, height - story_rows
        spare = room - table_rows - view_rows - _VIEW_ROWS * has_curve
        self.set_class(not is_wide and spare > 0, "-roomy")
        # The words can move aside for a long table, unless they come with a wide diagram.
        can_move = not has_curve and not has_wide_story(snapshot, is_alone)
        if is_wide and can_move and table_rows > room - 2:
            rows = ["1fr", str(story_rows + 3)]
            self._lay_out("42 1fr", rows, "tables views story", tall="tables")
        elif is_wide:
            columns = f"{min(max(width * 9 // 20, 42), 70)} 1fr"
            rows = [str(min(table_rows, max(room - 2, 2))), *curve, "2fr"]
            self._lay_out(columns, rows, "tables views curves story", tall="views")
        elif can_move and spare < 0 and not (few_rows or is_gallery):
            rows = [str(min(table_rows, height - _VIEW_ROWS)), "1fr"]
            self._lay_out("5fr 4fr", rows, "tables views story", wide="tables")
        else:
            table_rows = max(table_rows + min(spare, 1), 1 + _FEWEST_ROWS)
            is_packed = few_rows and spare >= 0
            below = [str(view_rows), "1fr"] if is_packed else ["3fr", str(story_rows + has_curve)]
            if is_packed and has_curve:
                curve = [str(min(_VIEW_ROWS + spare - 1, _CURVE_ROWS))]
            self._lay_out("1fr", [str(table_rows), *curve, *below], "tables curves views story")

    @property
    def _is_alone(self) -> bool:
        return self.screen.has_class("-one-pane")

    def _lay_out(
        self, columns: str, rows: list[str], order: str, tall: str = "", wide: str = ""
    ) -> None:
        """Fill a grid with the parts in this order. One may span its rows, or its columns."""
        styles = self.styles
        styles.grid_size_columns, styles.grid_columns = len(columns.split()), columns
        styles.grid_size_rows, styles.grid_rows = len(rows), " ".join(rows)
        for name in reversed(order.split()):
            part = self.query_one(f"#{name}")
            self.move_child(part, before=0)
            part.styles.row_span = len(rows) if name == tall else 1
            part.styles.column_span = 2 if name == wide else 1

    @property
    def main_widget(self) -> Widget:
        return self.steps if self.steps.display else self.epochs

    @property
    def with_keys(self) -> list[Widget]:
        return [self, self.model]

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if self._by_steps != _goes_by_steps(snapshot):
            self._by_steps = not self._by_steps
            self.select_table(self._by_steps)
        if self._measure not in measures(snapshot):
            self._measure = "accuracy"
        self.epochs.show(snapshot)
        self.steps.show(snapshot)
        self.select_table(self.steps.display)
        for figure in (self._curve, self._story, self._curve_tabs):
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
            done = hint(
                "Pinned. Change a setting ([settings]) and train again to compare the curves."
            )
        else:
            done = hint("There is no curve to pin yet. Press [epoch] or [play] to train.")
        self._arrange()
        self._redraw_curve()
        return done

    def select_table(self, is_steps: bool) -> None:
        is_steps = is_steps and self.snapshot.steps is not None
        if is_steps != self.steps.display:
            had_focus = self.main_widget.has_focus
            self.steps.display, self.epochs.display = is_steps, not is_steps
            if had_focus:
                self.screen.set_focus(self.main_widget)
        other = "epochs" if is_steps else "steps"
        offer = f" ({key_of('epochs-or-steps')} shows {other})"
        self.set_title("2 Train" + offer * (self.snapshot.steps is not None))
        self._arrange()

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
        return [Chip("", self.action_measure, key_of("next-curve"), priority=1), *tabs]

    def _view_chips(self) -> list[Chip]:
        is_curve = self.model.view == "curve"
        caption = (
            f"curve: {self._measure} ({key_of('next-curve')})" if is_curve else self.model.caption
        )
        tabs = [
            Chip(
                caption if name == self.model.view else name,
                lambda name=name: self.select_view(name),
                is_on=name == self.model.view,
                priority=name == self.model.view,
            )
            for name in self.model.views
        ]
        return [Chip("", self.action_view, key_of("next-view"), priority=1), *tabs]

    def _paint_curve(self, p: Palette, width: int, height: int) -> Block:
        return learning_curves(self.snapshot, self.pins, self._measure, p, width, height)

    def _paint_story(self, p: Palette, width: int, height: int) -> Block:
        return story(self.snapshot, self.offers_tour, self._is_alone, p, width, height)

    def select_view(self, view: str) -> None:
        self.model.select(view)
        self._arrange()

    def _select_measure(self, measure: str) -> None:
        self._measure = measure
        self._redraw_curve()

    def _redraw_curve(self) -> None:
        for figure in (self._curve, self._curve_tabs, self.model, self._view_tabs):
            figure.redraw()

    def action_view(self) -> None:
        views = self.model.views
        self.select_view(views[(views.index(self.model.view) + 1) % len(views)])

    def action_measure(self) -> None:
        if "curve" in self.model.views and self.model.view != "curve":
            self.select_view("curve")
            return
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
