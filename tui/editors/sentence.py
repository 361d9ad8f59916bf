"""The editor for text: a line to type in, where each word is tinted by its weight."""

import re

import numpy as np
from rich.highlighter import Highlighter
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input

from ...data.bags import samples_from, text_of
from ...data.dataset import Floats, Values
from ...data.errors import InputError
from ...engine.classifying.explain import pull
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..figures.verdict import verdict
from ..figures.weights import contributions, which_weights
from ..text.lines import Block, wrapped
from ..widgets.figure import Figure, palette_of

_PAIR = re.compile(r"\d{1,9}:[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_LONGEST = 5000  # characters
_STRONG = 0.5  # of the strongest word's weight


class _Tint(Highlighter):
    def __init__(self, editor: "SentenceEditor") -> None:
        self._editor = editor

    def highlight(self, text: Text) -> None:
        tokens, p = list(re.finditer(r"\S+", text.plain)), palette_of(self._editor.app)
        says = self._editor.evidence([token[0] for token in tokens])
        for token, said in zip(tokens, says.tolist(), strict=True):
            is_strong = abs(said) >= _STRONG * abs(says).max() > 0
            style = Style(color=p.by_sign(said).color, bold=is_strong, underline=is_strong)
            text.stylize(style, *token.span())


class SentenceEditor(Widget):
    purpose = "type a line"
    BINDINGS = [Binding("escape", "screen.pane(2)", "stop typing", tooltip="Free the other keys.")]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.main_widget = Input(highlighter=_Tint(self), max_length=_LONGEST)
        self._readout = Figure(self._paint_readout, id="readout")

    def compose(self) -> ComposeResult:
        yield self.main_widget
        yield self._readout

    def on_mount(self) -> None:
        self.main_widget.value = self._first_text()

    def _first_text(self) -> str:
        """A short one, which shows whole."""
        dataset = self.snapshot.dataset
        texts = [text_of(dataset, at) for at in range(min(len(dataset), 20))] or [""]
        return min(texts, key=lambda text: abs(len(text) - 40))[:_LONGEST]

    def show(self, snapshot: Snapshot) -> None:
        is_new, self.snapshot = snapshot.dataset.name != self.snapshot.dataset.name, snapshot
        if is_new:
            self.main_widget.value = self._first_text()
        self.main_widget.refresh()
        self._readout.redraw()

    def open_sample(self, sample: int) -> None:
        self.main_widget.value = text_of(self.snapshot.dataset, sample)[:_LONGEST]

    def on_input_changed(self) -> None:
        self._readout.redraw()

    def _samples(self, *texts: str) -> Values:
        """Without a pair that is only half typed."""
        (column,) = self.snapshot.dataset.columns
        if column.bag == "pairs":
            texts = tuple(" ".join(filter(_PAIR.fullmatch, text.split())) for text in texts)
        return samples_from(texts, column)

    @np.errstate(all="ignore")
    def evidence(self, tokens: list[str]) -> Floats:
        """What each adds to the answer's score, or with two classes to the positive one's."""
        classifier = self.snapshot.classifier
        encoder, whole = classifier.encoder, self._samples(" ".join(tokens))
        if not (tokens and encoder.is_sparse):
            return np.zeros(len(tokens))
        inputs = encoder.encode(whole)
        toward = pull(
            classifier, inputs[0], classifier.model.answer(classifier.model.scores(inputs)[0])
        )
        return np.nan_to_num(encoder.compact(self._samples(*tokens)) @ toward)

    def _paint_readout(self, p: Palette, width: int, height: int) -> Block:
        snapshot, values = self.snapshot, self._samples(self.main_widget.value)
        try:
            scores = snapshot.classifier.scores(values)[0]
        except InputError as error:
            return wrapped(str(error), width, p.wrong)
        block = verdict(
            snapshot.classifier, scores, snapshot.score_reach, p, width, min(height, 12)
        )
        block += [[], *which_weights(snapshot, p, width)]
        return block + contributions(snapshot.classifier, values, p, width, height - len(block))
