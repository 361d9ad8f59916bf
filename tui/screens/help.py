"""Help, built from the bindings."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from .dialog import Dialog, shown


class Help(Dialog[None]):
    BINDINGS = [Binding("question_mark,q", "close", "close", show=False)]

    def __init__(self, sections: Sequence[tuple[str, Iterable[BindingType]]]) -> None:
        super().__init__("Keys")
        self._sections = sections

    def body(self) -> Iterable[Widget]:
        widgets = []
        for title, bindings in self._sections:
            widgets += [shown(title, "heading"), Static(Content("\n").join(self._lines(bindings)))]
        return [VerticalScroll(*widgets)]

    def _lines(self, bindings: Iterable[BindingType]) -> Iterable[Content]:
        keys: dict[tuple[str, str], list[str]] = {}
        for binding in Binding.make_bindings(bindings):
            shown_as = self.app.get_key_display(binding)
            keys.setdefault((binding.description, binding.tooltip), []).append(shown_as)
        for (description, tooltip), names in keys.items():
            listed = " ".join(dict.fromkeys(names))
            yield Content.assemble(
                (f"{listed:>11} ", "bold $accent"), f"{description:<14} ", (tooltip, "dim")
            )
