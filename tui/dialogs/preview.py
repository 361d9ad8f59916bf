"""How a file was read, with every guess, and the means to change them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from textual import events
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget

from ...data.dataset import ReadOptions, TableLayout
from ..figures.lines import fitted
from ..text.hints import keys_of
from ..text.tables import Table
from .choose import Choice, Choose
from .dialog import Dialog, shown
from .form import Field, Form

_COLUMNS, _ROWS = 14, 3
_FLAG_HINT = re.compile(r" \(--[^()]*\)")  # here the keys below do what the flags do
_HEADER = {"auto": None, "yes": True, "no": False}


class Preview(Dialog[ReadOptions]):
    """Gives new options, if the file is to be read again."""

    BINDINGS = [
        Binding("enter", "pass_on('')", "looks right"),
        Binding("l", "label", "label column"),
        Binding("c", "change", "change more"),
    ]

    def __init__(
        self,
        title: str,
        lines: Sequence[str],
        layout: TableLayout | None,
        options: ReadOptions | None,
    ) -> None:
        """Without `options`, the reading cannot be changed."""
        super().__init__(title)
        self._lines, self._table, self._options = lines, layout, options

    def body(self) -> Iterable[Widget]:
        first, *notes = (_FLAG_HINT.sub("", line) for line in self._lines)
        parts = [shown(first, "heading"), *(shown(f"• {note}") for note in notes)]
        return [VerticalScroll(*parts, *([shown(_columns(self._table))] if self._table else []))]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("label", "change") or bool(self._table and self._options)

    def on_key(self, event: events.Key) -> None:
        """A key that trains, or quits, takes the reading as it is."""
        names = ("epoch", "play", "finish", "sample", "mistake", "quit")
        if any(event.key == keys_of(name).split(",")[0] for name in names):
            event.stop()
            self.action_pass_on(event.key)

    def action_pass_on(self, key: str) -> None:
        self.action_close()
        if key:
            self.app.simulate_key(key)

    def action_label(self) -> None:
        layout, options = self._table, self._options
        assert layout and options
        choices = [Choice(name, _examples(layout, at)) for at, name in enumerate(layout.names)]
        start = (
            layout.names.index(layout.label) if layout.label in layout.names else len(choices) - 1
        )

        def chosen(at: int) -> None:
            label = layout.names[at]
            drop = tuple(name for name in options.drop if name != label)
            self.call_later(self.answer, replace(options, label=label, drop=drop))

        Choose("Which column is the label?", choices, start).ask(self.app, chosen)

    def action_change(self) -> None:
        options = self._options
        assert options
        header = next(name for name, value in _HEADER.items() if value == options.header)
        columns = "Names, or numbers from 1, with commas between."
        fields = [
            Field("label", options.label or "", "A name, or a number from 1. Empty is a guess."),
            Field(
                "leave out", ", ".join(options.drop), f"Columns that are not features. {columns}"
            ),
            Field(
                "keep",
                ", ".join(options.use),
                f"Columns to use although they look like ids. {columns}",
            ),
            Field("header", header, "Whether the first row names the columns.", tuple(_HEADER)),
            Field("separator", options.separator or "", "Such as ; or tab. Empty is a guess."),
            Field("decimal", options.decimal or "auto", "The decimal mark.", ("auto", ".", ",")),
            Field("sheet", options.sheet or "", "A workbook's sheet. Empty is a guess."),
            Field("encoding", options.encoding or "", "Such as cp1252 or gbk. Empty is a guess."),
            Field("labels file", options.labels or "", "If the labels are in another file."),
            Field("text", options.text or "", "The column of sentences, to learn from its words."),
            Field("shape", options.shape or "", "If these are pictures: rows x columns, as 7x5."),
        ]
        Form("How to read it", fields, partial(_options, options)).ask(
            self.app, lambda new: self.call_later(self.answer, new)
        )


def _options(earlier: ReadOptions, typed: dict[str, str]) -> ReadOptions:
    drop, use = (
        tuple(filter(None, map(str.strip, typed[n].split(",")))) for n in ("leave out", "keep")
    )
    return replace(
        earlier,
        label=typed["label"].strip() or None,
        drop=drop,
        use=use,
        header=_HEADER[typed["header"]],
        separator=typed["separator"] or None,
        decimal=None if typed["decimal"] == "auto" else typed["decimal"],
        sheet=typed["sheet"].strip() or None,
        encoding=typed["encoding"].strip() or None,
        labels=typed["labels file"].strip() or None,
        text=typed["text"].strip() or None,
        shape=typed["shape"].strip() or None,
    )


def _examples(layout: TableLayout, column: int) -> str:
    cells = [row[column] for row in layout.head[:_ROWS] if column < len(row)]
    return fitted(", ".join(cells) + ", …", 36).rstrip()


def _columns(layout: TableLayout) -> Table:
    roles = dict.fromkeys(layout.left_out, "left out") | {layout.label: "LABEL"}
    listed = [at for at, name in enumerate(layout.names) if at < _COLUMNS or name == layout.label]
    rows = [
        [layout.names[at], roles.get(layout.names[at], "feature"), _examples(layout, at)]
        for at in listed
    ]
    if more := len(layout.names) - len(listed):
        rows.append([f"and {more:,} more", "", ""])
    return Table(["column", "read as", "first values"], rows, 3)
