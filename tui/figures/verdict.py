"""A model's answer about the thing being edited."""

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats
from ...engine.model.classifier import Classifier
from ..text.wording import signed
from .bars import bar_chart, signed_bar
from .lines import Block, wrapped
from .palette import Palette


def verdict(
    classifier: Classifier, scores: Floats, reach: float, p: Palette, width: int, height: int
) -> Block:
    """The words, then the score as a bar that is full at `reach`, or a bar for each class."""
    answer = classifier.model.answer(scores)
    words = wrapped(classifier.verdict(answer), width - 2, p.chosen)
    block = [[Segment(f" {line[0].text} ", p.chosen)] for line in words]
    if len(scores) == 1:
        score = Segment(f"score {signed(scores[0])}", p.by_sign(scores[0]))
        return [*block, [score], signed_bar(scores[0], reach or abs(scores[0]), p, min(width, 41))]
    shown = np.sort(np.argsort(-scores, kind="stable")[: max(height - len(block) - 1, 1)]).tolist()
    names = [classifier.classes[at] for at in shown]
    title = "scores, not probabilities" if width >= 25 else "scores"
    bars = bar_chart(names, scores[shown].tolist(), p, width, shown.index(answer))
    return [*block, [Segment(title, p.muted)], *bars]
