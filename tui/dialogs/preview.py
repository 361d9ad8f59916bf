"""How a file was read, with every guess, and the means to change them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from textual import events
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget

from ...data.errors import Choice as Answer
from ...data.read import answered, flags_for
from ...data.schema import Layout, ReadOptions
from ..text.hints import keys_of
from ..text.lines import fitted
from ..text.tables import Table
from .choose import Choice, Choose
from .dialog import Dialog, shown
from .form import Field, Form

_COLUMNS, _ROWS = 14, 3
_CASE = {"auto": None, "differs": True, "is ignored": False}
_HEADER = {"auto": None, "yes": True, "no": False}


class Preview(Dialog[ReadOptions]):
    """Gives new options, if the file is to be read again."""

    BINDINGS = [
        Binding("enter", "answer", "answer"),
        Binding("enter", "pass_on('')", "looks right"),
        Binding("l", "label", "label column"),
        Binding("c", "change", "change more"),
    ]

    def __init__(
        self,
        title: str,
        lines: Sequence[str],
        layout: Layout | None,
        options: ReadOptions | None,
        answers: Sequence[Answer] = (),
    ) -> None:
        """Without `options`, the reading cannot be changed. A question comes with `answers`."""
        super().__init__(title)
        self._lines, self._table, self._options = lines, layout, options
        self._answers = answers

    def body(self) -> Iterable[Widget]:
        first, *notes = self._lines
        parts = [shown(first, "heading"), *(shown(f"• {note}") for note in notes)]
        return [VerticalScroll(*parts, *([shown(_columns(self._table))] if self._table else []))]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "label": bool(self._table and self._options),
            "change": bool(self._options),
            "answer": bool(self._answers),
            "pass_on": not self._answers,
        }.get(action, True)

    def action_answer(self) -> None:
        options = self._options
        assert options
        choices = [Choice(flags_for(each), each.meaning) for each in self._answers]
        Choose("How should it be read?", choices).ask(
            self.app, lambda at: self.call_later(self.answer, answered(options, self._answers[at]))
        )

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
            self.call_later(self.answer, replace(options, label=label, targets=None, drop=drop))

        Choose("Which column is the label?", choices, start).ask(self.app, chosen)

    def action_change(self) -> None:
        options = self._options
        assert options
        header = next(name for name, value in _HEADER.items() if value == options.header)
        case = next(name for name, value in _CASE.items() if value == options.match_case)
        columns = "Names, or numbers from 1, with commas between."
        fields = [
            Field("label", options.label or "", "A name, or a number from 1. Empty is a guess."),
            Field("targets", options.targets or "", "In place of a label: 3-4 gives each a unit."),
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
            Field("letter case", case, "Whether A and a are different values.", tuple(_CASE)),
            Field(
                "sparse",
                "no" if options.dense else "auto",
                "No writes out words and sparse rows.",
                ("auto", "no"),
            ),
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
        targets=typed["targets"].strip() or None,
        drop=drop,
        use=use,
        header=_HEADER[typed["header"]],
        separator=typed["separator"] or None,
        decimal=None if typed["decimal"] == "auto" else typed["decimal"],
        sheet=typed["sheet"].strip() or None,
        encoding=typed["encoding"].strip() or None,
        labels=typed["labels file"].strip() or None,
        text=typed["text"].strip() or None,
        match_case=_CASE[typed["letter case"]],
        dense=typed["sparse"] == "no",
        shape=typed["shape"].strip() or None,
    )


def _examples(layout: Layout, column: int) -> str:
    cells = [row[column] for row in layout.head[:_ROWS] if column < len(row)]
    return fitted(", ".join(cells) + ", …", 36).rstrip()


def _columns(layout: Layout) -> Table:
    roles = dict.fromkeys(layout.left_out, "left out") | {
        layout.id: "names the rows",
        layout.label: "LABEL",
    }
    listed = [at for at, name in enumerate(layout.names) if at < _COLUMNS or name == layout.label]
    rows = [
        [
            layout.names[at],
            roles.get(layout.names[at], "feature" if layout.label else "?"),
            _examples(layout, at),
        ]
        for at in listed
    ]
    if more := len(layout.names) - len(listed):
        rows.append([f"and {more:,} more", "", ""])
    return Table(["column", "read as", "first values"], rows, 3)
