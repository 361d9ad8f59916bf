"""Every sample that passes the filter, with its label, the model's answer and the score."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from textual.binding import Binding
from textual.message import Message

from ...data.dataset import Indices, Part
from ...engine.training.judging import judged_answers, ties_are_mistakes
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..text.hints import hint
from ..text.lines import Block, Line, fitted, short_names
from ..text.number_format import lined_up
from ..text.wording import SHORT_PART_NAMES, sample_values
from .rows import Rows

OWN_DRAWING = -1  # the cursor's place above the first picture
_SCORE_WIDTH, _PART_WIDTH, _VALUES_WIDTH, _SENTENCE_WIDTH = 8, 7, 12, 16
_POINTS_MEASURED = 50


class _Widths(NamedTuple):
    """A column that is left out has the width 0."""

    number: int
    part: int
    words: int  # the inputs, the sentence or the file's name
    label: int
    answer: int
    score: int

    def laid_out(self, *cells: str) -> tuple[str, str]:
        """Lay out a row in two pieces: what the sample is, and what is made of it."""
        number, part, words, label, answer, score = cells
        start = f"{number:>{self.number}} {fitted(part, self.part)}"
        start += f"{fitted(words, self.words - 1)} " * bool(self.words)
        rest = fitted(label, self.label) + f" {fitted(answer, self.answer)}" * bool(self.answer)
        return start, rest + f"{score:>{self.score}}" * bool(self.score)


class Filter(NamedTuple):
    part: Part | None = None
    label: int | None = None
    answer: int | None = None
    wrong_only: bool = False
    by_margin: bool = False

    def samples(self, snapshot: Snapshot) -> Indices:
        labels = snapshot.dataset.labels
        passes = snapshot.judged != labels if self.wrong_only else np.ones(len(labels), bool)
        if self.part is not None:
            passes &= snapshot.problem.parts == self.part
        if self.label is not None:
            passes &= labels == self.label
        if self.answer is not None:
            passes &= snapshot.judged == self.answer
        samples = np.flatnonzero(passes)
        return samples[np.argsort(snapshot.margins[samples])] if self.by_margin else samples


def is_same_set(one: Snapshot, other: Snapshot) -> bool:
    """The same samples, but for any that the user has changed."""
    a, b = one.problem, other.problem
    return a.dataset is b.dataset or (
        a.document.original is b.document.original and a.settings == b.settings
    )


class SampleList(Rows):
    BINDINGS = [
        Binding("enter", "open", "edit", tooltip="Open this sample in the Draw pane."),
    ]

    class Highlighted(Message):
        pass

    class Opened(Message):
        pass

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot, self._filter = snapshot, Filter()
        self._names = short_names(snapshot.dataset.classes)
        self._samples = self._filter.samples(snapshot)
        self.count = len(self._samples)
        self.cursor = self.first_row = OWN_DRAWING if snapshot.dataset.shape else 0

    @property
    def sample(self) -> int | None:
        return int(self._samples[self.cursor]) if 0 <= self.cursor < self.count else None

    def show(self, snapshot: Snapshot, filter: Filter) -> None:
        is_same, is_same_filter = is_same_set(snapshot, self._snapshot), filter == self._filter
        # The cursor goes to a sample that has just had its turn, or else stays with its own.
        had_its_turn = (
            snapshot.offset and snapshot.step and snapshot.step is not self._snapshot.step
        )
        follow = snapshot.step.sample if snapshot.step and had_its_turn else self.sample
        self._snapshot, self._filter = snapshot, filter
        self._names = short_names(snapshot.dataset.classes)
        self._samples = filter.samples(snapshot)
        self.count = len(self._samples)
        self.first_row = OWN_DRAWING if snapshot.dataset.shape else 0
        cursor = self.cursor if is_same_filter else 0
        cursor = max(min(cursor, self.count - 1), self.first_row) if is_same else self.first_row
        stays = cursor == OWN_DRAWING or (filter.by_margin and not had_its_turn)
        if is_same and is_same_filter and not stays:
            cursor = next(iter(np.flatnonzero(self._samples == follow).tolist()), cursor)
        (self.place_cursor if is_same_filter else self.choose)(cursor)

    def choose(self, index: int) -> None:
        self.place_cursor(index)
        self.post_message(self.Highlighted())

    def action_open(self) -> None:
        self.post_message(self.Opened())

    def activate(self) -> None:
        self.action_open()

    def empty_text(self) -> str:
        if not self._snapshot.has_data:
            return hint(
                "This model came without its data. Press [draw-pane] to try it, "
                "or [open] to open a dataset."
            )
        if self._filter.wrong_only:
            return hint(
                "None of these is wrong. Press [wrong-only] to see them all, "
                "or [part] for another part."
            )
        return hint("No sample passes the filter. Press [part] or [class] to change it.")

    def _widths(self, width: int) -> _Widths:
        """Give a sample's own words the room of the answer, where a mark can stand for that."""
        dataset = self._snapshot.dataset
        number = len(str(len(dataset)))
        spare = width - number - 4  # two gaps, and the mark of a mistake
        name = min(max(5, *map(cell_len, self._names)), spare // 2)
        answer = max(name, len("answer"))
        wanted = 0 if dataset.shape else _SENTENCE_WIDTH if dataset.bag else _VALUES_WIDTH
        if dataset.is_plane:
            first = np.arange(min(len(dataset), _POINTS_MEASURED))
            wanted = max((cell_len(text) + 1 for text in self._values(first)), default=0)
        if (dataset.is_plane or dataset.bag) and len(self._names) == 2:
            answer *= spare - name - answer >= wanted
        spare -= name + answer - (not answer)
        has_values = bool(wanted) and spare >= wanted
        spare -= wanted * has_values
        score = _SCORE_WIDTH * (spare >= _SCORE_WIDTH + _SENTENCE_WIDTH * bool(dataset.bag))
        has_parts = self._snapshot.problem.split.unseen_part and not dataset.bag
        part = _PART_WIDTH if has_parts and spare - score >= _PART_WIDTH else 0
        spare += wanted * has_values - score - part
        has_words = has_values or (dataset.sample_names and spare >= _VALUES_WIDTH)
        return _Widths(number, part, spare if has_words else 0, name, answer, score)

    def _values(self, samples: Indices) -> list[str]:
        dataset = self._snapshot.dataset
        if dataset.shape:
            return [dataset.sample_names[at] if dataset.sample_names else "" for at in samples]
        if not dataset.is_plane:
            return [sample_values(dataset, at) for at in samples.tolist()]
        texts = lined_up(dataset.values[samples].ravel().tolist(), digits=2)
        return [f"{x1}, {x2}" for x1, x2 in zip(texts[::2], texts[1::2], strict=True)]

    def header(self, p: Palette, width: int) -> Block:
        dataset = self._snapshot.dataset
        what = "file" if dataset.shape else "text" if dataset.bag == "words" else "inputs"
        cells = self._widths(width).laid_out("#", "part", what, "label", "answer", "score")
        return [[Segment("".join(cells), p.strong)]]

    def rows(self, indices: range, p: Palette, width: int) -> Block:
        samples, problem = self._samples[indices], self._snapshot.problem
        model, scores = self._snapshot.classifier.model, self._snapshot.scores_of(samples)
        answers = [self._names[answer] for answer in model.answers(scores).tolist()]
        if ties_are_mistakes(problem):
            for at in np.flatnonzero((problem.parts[samples] == Part.TRAIN) & ~scores.all(axis=1)):
                answers[at] = "(tie)"
        judged = judged_answers(problem, model, scores, samples)
        is_right = (judged == problem.dataset.labels[samples]).tolist()
        texts = _score_texts(scores.max(axis=1).tolist())
        columns = samples.tolist(), self._values(samples), answers, texts, is_right
        widths = self._widths(width)
        return [self._line(*row, widths, p) for row in zip(*columns, strict=True)]

    def _line(
        self,
        sample: int,
        values: str,
        answer: str,
        score: str,
        is_right: bool,
        widths: _Widths,
        p: Palette,
    ) -> Line:
        dataset = self._snapshot.dataset
        part = SHORT_PART_NAMES[self._snapshot.problem.parts[sample]]
        label = self._names[dataset.labels[sample]]
        start, rest = widths.laid_out(str(sample), part, values, label, answer, score)
        verdict = Segment(rest, p.text) if is_right else Segment(f"{rest} ✗", p.wrong)
        is_changed = dataset.keys is not None and int(dataset.keys[sample]) in dataset.changed
        number = start[: widths.number] + " *"[is_changed]
        return [
            Segment(number, p.key if is_changed else p.muted),
            Segment(start[len(number) :], p.text),
            verdict,
        ]


def _score_texts(scores: list[float]) -> list[str]:
    texts = lined_up(scores, "+")
    return texts if len(texts[0]) < _SCORE_WIDTH else [f"{score:+.0e}" for score in scores]
