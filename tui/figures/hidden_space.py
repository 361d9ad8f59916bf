"""The samples at their two hidden activations, with the output unit's line."""

import numpy as np
from rich.segment import Segment

from ...engine.plots.hidden_space import UNIT_NAMES, HiddenSpace
from ...engine.training.snapshot import Snapshot
from ..text.lines import Block, braille, flowed, short_names
from .cells import Cells
from .palette import Palette
from .plane import GLYPHS

_WIDEST = 5  # columns for each row


def hidden_space(snapshot: Snapshot, p: Palette, width: int, height: int) -> Block:
    space, names = HiddenSpace.of(snapshot), short_names(snapshot.dataset.classes)
    entries = [
        (f"{GLYPHS[at]} {name}", p.style(p.class_colour(at))) for at, name in enumerate(names)
    ]
    key = flowed([*entries, (space.verdict, p.wrong if space.is_wrong.any() else p.text)], width)
    rows = max(height - len(key) - 1, 2)
    columns = max(min(width - 6, _WIDEST * rows), 2)
    low, high = space.limits
    cells = Cells(rows, columns)
    scores = space.scores(np.linspace(low, high, 2 * columns), np.linspace(high, low, 4 * rows))
    side = scores > 0
    line = np.diff(side, axis=0, append=side[-1:]) | np.diff(side, axis=1, append=side[:, -1:])
    cells.lay(braille(line), "text")
    for point, caption in space.captions(snapshot.problem):
        across, up = (point - low) / (high - low)
        start = max(min(int(across * columns) - len(caption) // 2, columns - len(caption)), 0)
        row = int((1 - up) * rows)
        cells.put(start, row - 1 if row else 1, caption, "muted")
    shares = (space.points - low) / (high - low)
    for (across, up), label in zip(shares.tolist(), space.labels.tolist(), strict=True):
        cells.put(int(across * columns), int((1 - up) * rows), GLYPHS[label], p.class_colour(label))
    across_name, up_name = UNIT_NAMES
    block = [
        [Segment("  │" if row else f"{up_name}↑", p.muted), *drawn]
        for row, drawn in enumerate(cells.block(p))
    ]
    return [*block, [Segment(f"  └{'─' * (columns - 1)}→ {across_name}", p.muted)], *key]
