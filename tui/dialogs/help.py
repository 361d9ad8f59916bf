"""Help, built from the bindings."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from textwrap import wrap

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from ...data.text import printable
from ..figures.palette import Palette
from ..keymap import keymap_file
from ..text.hints import KEYS, key_of, keys_of
from ..text.lines import Block, wrapped
from ..widgets.figure import Figure, palette_of
from .dialog import Dialog

_WIDTH, _KEYS_WIDTH, _NAME_WIDTH = 73, 11, 15
_Row = tuple[str, str, str]  # the keys, what they do, and the action's name in keys.toml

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
        p = palette_of(self.app)
        first = [(" ".join(map(key_of, names)), words, "") for names, words in FIRST_KEYS.items()]
        block = _section("To begin with", first, p)
        for title, bindings in self._sections:
            block += _section(title, self._rows(bindings), p)
        own = f'To change a key, put its grey name in a line such as play = "J" in {keymap_file()}'
        block += _section("Your own keys", [], p) + wrapped(printable(own), _WIDTH, p.text)
        page = Figure(lambda *_: block)
        page.styles.height = len(block)
        return [VerticalScroll(page)]

    def _rows(self, bindings: Iterable[BindingType]) -> list[_Row]:
        keys: dict[tuple[str, str], list[str]] = {}
        for binding in (each for each in bindings if isinstance(each, Binding)):
            name = binding.id if binding.id and binding.id in KEYS else ""
            bound = binding.with_key(keys_of(name)) if name else binding
            shown_as = map(self.app.get_key_display, Binding.make_bindings([bound]))
            words = binding.tooltip or f"{binding.description.capitalize()}."
            keys.setdefault((words, name), []).extend(shown_as)
        return [(" ".join(dict.fromkeys(each)), *meaning) for meaning, each in keys.items()]


def _section(title: str, rows: Iterable[_Row], p: Palette) -> Block:
    block: Block = [[], [Segment(title, p.strong)]]
    for keys, words, name in rows:
        room = _WIDTH - _KEYS_WIDTH - 1 - _NAME_WIDTH * bool(name)
        lines = zip_longest(wrap(keys, _KEYS_WIDTH), wrap(words, room - 1), [name], fillvalue="")
        block += [
            [
                Segment(f"{keys:>{_KEYS_WIDTH}} ", p.key),
                Segment(words.ljust(room), p.text),
                Segment(name, p.muted),
            ]
            for keys, words, name in lines
        ]
    return block
