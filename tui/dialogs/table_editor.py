"""Type a small table from nothing, or change the one that is open."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import TextArea

from ...data.dataset import Dataset, Part
from ...data.errors import InputError
from ...data.files import read_text
from ...data.progress import Progress
from ...data.read import read
from ...data.text import printable
from ...data.user.home import new_typed_table, store, typed_tables
from ...data.user.typed_table import NAME, typed_options
from ...engine.document import Document
from ...engine.sources import Source
from ...engine.storage.exports import table_cells
from ...engine.training.problem import prepare
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ..state.training import jobs
from ..state.training.bench import Bench
from ..text.hints import hint
from .dialog import Dialog, Remark
from .files import tell_remarks

_MOST_ROWS, _MOST_COLUMNS = 500, 16
_START = "x1, x2, label\n"
_HELP = (
    "A sample on each line, with the label last. It is kept as you type; [save] saves it as CSV."
)


class Typed(NamedTuple):
    source: Source
    text: str


class TableEditor(Dialog[Typed]):
    """The text goes to a file of its own as it is typed."""

    AUTO_FOCUS = "TextArea"
    BINDINGS = [
        Binding("ctrl+s,tab", "use", "train on it", priority=True, key_display="tab"),
        Binding("ctrl+n", "clear", "start from nothing", priority=True),
    ]

    def __init__(self, bench: Bench, text: str) -> None:
        super().__init__("Your table")
        self._bench, self._path = bench, new_typed_table()
        self._area, self._remark = (
            TextArea(text, compact=True, soft_wrap=False, show_line_numbers=True),
            Remark(),
        )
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
        path, self._kept = self._path, self._area.text
        self._bench.trainer.submit(
            jobs.aside(partial(_store, path, self._kept), self._say_if_not_kept)
        )

    def _say_if_not_kept(self, trouble: str) -> None:
        if trouble and self.is_active:
            self._remark.say(trouble, is_error=True)

    def action_clear(self) -> None:
        self._path, self._kept = new_typed_table(), _START  # what was there stays in its file
        self._area.replace(_START, (0, 0), self._area.document.end)
        self._area.move_cursor(self._area.document.end)

    def action_use(self) -> None:
        self.after_typing(self._use)

    def _use(self) -> None:
        text = self._area.text
        content = text.encode(errors="replace")
        try:
            options = typed_options(content)
            if len(read(Path(NAME), options, content=content).classes) < 2:
                raise InputError("The table needs samples of two different labels.")
        except InputError as error:
            self._remark.say(str(error), is_error=True)
        else:
            self.answer(Typed(Source(str(self._path), options), text))


def _store(path: Path, text: str) -> str:
    """Says why it cannot be kept, if it cannot."""
    try:
        store(path, text)
    except InputError as error:
        return hint("Your table cannot be kept; [save] saves it elsewhere. ") + str(error)
    return ""


def _editable_rows(snapshot: Snapshot) -> Dataset | None:
    """The document's rows, if it is a small table."""
    samples = snapshot.problem.document.own_samples()
    if (
        len(samples) > _MOST_ROWS
        and snapshot.problem.source.experiment
        and samples.parts is not None
    ):
        samples = samples.only(np.flatnonzero(samples.parts == Part.TRAIN))  # the rest is made up
    is_small = 0 < len(samples.columns) <= _MOST_COLUMNS and len(samples) <= _MOST_ROWS
    return samples if is_small and snapshot.has_data and not samples.bag else None


def _last_typed_text() -> str:
    for path in typed_tables():
        with suppress(InputError):
            lines = read_text(path).splitlines()
            return "".join(f"{printable(line.expandtabs())}\n" for line in lines)
    return _START


def edit_table(bench: Bench) -> None:
    """Edit the table that is open, or else go on with the one that was typed last."""
    rows, ticket, text = _editable_rows(bench.snapshot), bench.ticket, io.StringIO()
    if rows is None:
        text.write(_last_typed_text())
    else:
        csv.writer(text, lineterminator="\n").writerows(table_cells(rows))

    def use(typed: Typed) -> None:
        source, content = typed.source, typed.text.encode(errors="replace")

        def change(document: Document, progress: Progress) -> Document:
            return document.with_data(replace(source, test=document.source.test), progress, content)

        def start(progress: Progress) -> Run:
            return Run(prepare(Document.open(source, {}, progress, content), progress))

        def tell(trouble: str) -> None:
            if trouble:
                bench.app.notify(trouble, severity="warning", timeout=20, markup=False)

        if rows is None or not ticket.any_run.admits(bench.ticket):
            bench.trainer.submit(jobs.replace_run(start))
        else:
            bench.trainer.submit(
                jobs.revise(change, ticket.any_run, partial(tell_remarks, bench), catches_up=False)
            )
        bench.trainer.submit(jobs.aside(partial(_store, Path(source.name), typed.text), tell))

    TableEditor(bench, text.getvalue()).ask(bench.app, use, suits_any_data=True)
