"""A model's answer about the thing being edited."""

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats
from ...engine.classifying.classifier import Classifier
from ..text.lines import Block, beside, short_names, wrapped
from ..text.number_format import signed
from .bars import bar_chart, signed_bar
from .palette import Palette


def verdict(
    classifier: Classifier,
    scores: Floats,
    reach: float,
    p: Palette,
    width: int,
    height: int,
    says: str | None = None,
    title: str = "",
) -> Block:
    """The words, then the score as a bar that is full at `reach`, or a bar for each class.

    `says` stands in for the classifier's own words, and `title` for those above the bars.
    """
    answer = classifier.model.answer(scores)
    words = wrapped(says or classifier.verdict(answer), width - 2, p.chosen)
    block = [[Segment(f" {line[0].text} ", p.chosen)] for line in words]
    if len(scores) == 1:
        score = Segment(f"score {signed(scores[0], 3)}", p.by_sign(scores[0]))
        return [*block, [score], signed_bar(scores[0], reach or abs(scores[0]), p, min(width, 41))]
    rows = max(height - len(block) - (width < 45), 1)
    columns = min(max(width // 19, 1), -(-len(scores) // rows))
    shown = np.sort(np.argsort(-scores, kind="stable")[: rows * columns]).tolist()
    names = short_names(classifier.unit_names)
    each = (width + 1) // columns - 1
    best = int(scores.argmax()) if classifier.model.has_targets else answer
    bars = bar_chart(
        [names[at] for at in shown], scores[shown].tolist(), p, each, shown.index(best)
    )
    rows = -(-len(bars) // columns)
    bars = beside([bars[start : start + rows] for start in range(0, len(bars), rows)], 1, p.text)
    title = title or ("scores, not probabilities" if width >= 25 else "scores")
    if len(block) == 1 and Segment.get_line_length(block[0]) + len(title) + 2 <= width:
        return [[*block[0], Segment(f"  {title}", p.muted)], *bars]
    return [*block, [Segment(title, p.muted)], *bars]
