"""Help, built from the bindings."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from ..keymap import keymap_file
from ..text.hints import KEYS, key_of, keys_of
from ..widgets.figure import palette_of
from .dialog import Dialog, shown

FIRST_KEYS = {
    ("epoch",): "Train for one epoch: one pass through the samples.",
    ("sample",): "Train on one sample.",
    ("mistake",): "Train up to the next mistake.",
    ("back", "back-a-sample", "back-an-update"): "Go back an epoch, a sample, a mistake.",
    ("play",): "Play, or pause.",
    ("finish",): "Train to the end.",
    ("reset",): "Start again.",
    ("next-view",): "See the model another way, in the Train pane.",
    ("separable",): "Ask whether a line can split the classes.",
    ("open",): "Open an experiment, or your own data.",
    ("tour",): "Take the tour, or go to its next lesson.",
    ("data-pane", "train-pane", "draw-pane"): "Go to Data, Train or Draw.",
    ("palette",): "Find anything else by its name.",
    ("quit",): "Quit.",
}


class Help(Dialog[None]):
    BINDINGS = [Binding("question_mark,q", "close", "close", show=False)]

    def __init__(self, sections: Sequence[tuple[str, Iterable[BindingType]]]) -> None:
        super().__init__("Keys")
        self._sections = sections

    def body(self) -> Iterable[Widget]:
        widgets = [shown("To begin with", "heading"), Static(self._first_keys())]
        for title, bindings in self._sections:
            widgets += [shown(title, "heading"), Static(self._table(bindings))]
        own = f'To change a key, put its grey name in a line such as play = "J" in {keymap_file()}'
        return [VerticalScroll(*widgets, shown("Your own keys", "heading"), shown(own))]

    def _first_keys(self) -> Table:
        table = Table.grid(padding=(0, 1))
        table.add_column(justify="right", width=11, style=palette_of(self.app).key)
        for names, words in FIRST_KEYS.items():
            table.add_row(Text(" ".join(map(key_of, names))), Text(words))
        return table

    def _table(self, bindings: Iterable[BindingType]) -> Table:
        keys: dict[tuple[str, str], list[str]] = {}
        for binding in (each for each in bindings if isinstance(each, Binding)):
            is_ours = binding.id in KEYS
            bound = binding.with_key(keys_of(binding.id or "")) if is_ours else binding
            shown_as = map(self.app.get_key_display, Binding.make_bindings([bound]))
            words = binding.tooltip or f"{binding.description.capitalize()}."
            keys.setdefault((words, (is_ours and binding.id) or ""), []).extend(shown_as)
        table, p = Table.grid(padding=(0, 1), expand=True), palette_of(self.app)
        table.add_column(justify="right", width=11, style=p.key)
        table.add_column(ratio=1)
        table.add_column(style=p.muted, width=15)
        for (words, name), shown_as in keys.items():
            table.add_row(*map(Text, (" ".join(dict.fromkeys(shown_as)), words, name)))
        return table
