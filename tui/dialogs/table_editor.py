"""Type a small table from nothing, or change the one that is open."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import TextArea

from ...data.dataset import ReadOptions
from ...data.errors import InputError
from ...data.files import read_text
from ...data.progress import Progress
from ...data.tables.formats import parse_table
from ...data.tables.reader import read_table
from ...data.text import printable
from ...data.user.home import new_typed_table, store, typed_tables
from ...engine.sources import Source
from ...engine.spec import SettingError
from ...engine.storage.exports import table_cells
from ...engine.training.loading import load
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ..state.bench import Bench
from ..text.hints import hint
from .dialog import Dialog, Remark

_MOST_ROWS, _MOST_COLUMNS = 200, 16
_START = "x1, x2, label\n"
_HELP = (
    "A sample on each line, with the label last. It is kept as you type; [save] saves it as CSV."
)
# What an exercise sets, and so should outlast a change to its points.
_CARRIED = ("learner", "rate", "init", "start_bias", "bias", "tie", "outputs", "margin", "order")


class TableEditor(Dialog[ReadOptions]):
    """The text goes to a file of its own as it is typed. Gives how to read that."""

    AUTO_FOCUS = "TextArea"
    BINDINGS = [
        Binding("ctrl+s,tab", "use", "train on it", priority=True, key_display="tab"),
        Binding("ctrl+n", "clear", "start from nothing", priority=True),
    ]

    def __init__(self, bench: Bench, text: str) -> None:
        super().__init__("Your table")
        self._bench, self.path = bench, new_typed_table()
        self._area, self._remark = TextArea(text, compact=True, soft_wrap=False), Remark()
        self._kept = text

    def body(self) -> Iterable[Widget]:
        return self._area, self._remark

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        self._remark.say(hint(_HELP))

    def on_text_area_changed(self) -> None:
        if self._area.text != self._kept:
            self._keep()

    def _keep(self) -> None:
        path, text = self.path, self._area.text
        self._kept = text
        self._bench.trainer.aside(lambda: store(path, text), None)

    def action_clear(self) -> None:
        self.path, self._kept = new_typed_table(), _START  # what was there stays in its file
        self._area.replace(_START, (0, 0), self._area.document.end)
        self._area.move_cursor(self._area.document.end)

    def action_use(self) -> None:
        self.after_typing(self._use)

    def _use(self) -> None:
        content = self._area.text.encode(errors="replace")
        try:
            options = _last_column_as_label(content)
            if len(read_table(content, "The table", options).classes) < 2:
                raise InputError("The table needs samples of two different labels.")
        except InputError as error:
            self._remark.say(str(error), is_error=True)
            return
        self._keep()
        self.answer(options)


def _last_column_as_label(content: bytes) -> ReadOptions:
    *features, label = [
        f for f in parse_table(content, "The table", ReadOptions()).fields if not f.is_blank
    ]
    return ReadOptions(label.name, use=tuple(each.name for each in features))


def _is_small_table(problem: Problem) -> bool:
    return (
        0 < len(problem.dataset.columns) <= _MOST_COLUMNS and 0 < len(problem.train) <= _MOST_ROWS
    )


def _starting_text(problem: Problem) -> str:
    """The table that is open, or else the one that was typed last."""
    if _is_small_table(problem):
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(table_cells(problem))
        return text.getvalue()
    for path in typed_tables():
        with suppress(InputError):
            return "".join(
                f"{printable(line.expandtabs())}\n" for line in read_text(path).splitlines()
            )
    return _START


def edit_table(bench: Bench) -> None:
    problem = bench.snapshot.problem
    settings = asdict(problem.settings) if _is_small_table(problem) else {}
    carried = {name: settings[name] for name in _CARRIED if name in settings}

    def make(path: Path, options: ReadOptions, progress: Progress) -> Run:
        source = Source(str(path), options)
        try:
            return Run(load(source, carried, progress))
        except SettingError:  # the starting weights were for other columns
            return Run(load(source, {**carried, "init": "zeros"}, progress))

    editor = TableEditor(bench, _starting_text(problem))
    editor.ask(
        bench.app,
        lambda options: bench.trainer.replace(
            lambda progress: make(editor.path, options, progress)
        ),
        suits_any_data=True,
    )
