"""Help, built from the bindings."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from ..widgets.figure import palette_of
from .dialog import Dialog, shown


class Help(Dialog[None]):
    BINDINGS = [Binding("question_mark,q", "close", "close", show=False)]

    def __init__(self, sections: Sequence[tuple[str, Iterable[BindingType]]]) -> None:
        super().__init__("Keys")
        self._sections = sections

    def body(self) -> Iterable[Widget]:
        widgets = []
        for title, bindings in self._sections:
            widgets += [shown(title, "heading"), Static(self._table(bindings))]
        return [VerticalScroll(*widgets)]

    def _table(self, bindings: Iterable[BindingType]) -> Table:
        keys: dict[tuple[str, str], list[str]] = {}
        for binding in Binding.make_bindings(bindings):
            shown_as = self.app.get_key_display(binding)
            keys.setdefault((binding.description, binding.tooltip), []).append(shown_as)
        table, p = Table.grid(padding=(0, 1)), palette_of(self.app)
        table.add_column(justify="right", width=11, style=p.key)
        table.add_column(width=19)
        table.add_column(style=p.muted)
        for (description, tooltip), names in keys.items():
            table.add_row(*map(Text, (" ".join(dict.fromkeys(names)), description, tooltip)))
        return table
