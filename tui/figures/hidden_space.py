"""The samples at their two hidden activations, with the output unit's line."""

import numpy as np
from rich.segment import Segment

from ...data.dataset import Values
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
    taken = np.zeros((rows, columns), bool)
    shares = (space.points - low) / (high - low)
    for (across, up), label in zip(shares.tolist(), space.labels.tolist(), strict=True):
        x, y = min(int(across * columns), columns - 1), min(int((1 - up) * rows), rows - 1)
        cells.put(x, y, GLYPHS[label], p.class_colour(label))
        taken[y, x] = True
    for point, caption in space.captions(snapshot.problem, near=1 / columns):
        across, up = (point - low) / (high - low)
        if spot := _free_spot(taken, int(across * columns), int((1 - up) * rows), len(caption)):
            x, y = spot
            cells.put(x, y, caption, "muted")
            taken[y, max(x - 1, 0) : x + len(caption) + 1] = True
    across_name, up_name = UNIT_NAMES
    block = [
        [Segment("  │" if row else f"{up_name}↑", p.muted), *drawn]
        for row, drawn in enumerate(cells.block(p))
    ]
    return [*block, [Segment(f"  └{'─' * (columns - 1)}→ {across_name}", p.muted)], *key]


def _free_spot(taken: Values, x: int, y: int, length: int) -> tuple[int, int] | None:
    """Find room for a caption to the right or left of a cell, or else below or above it."""
    rows, columns = taken.shape
    centred = max(min(x - length // 2, columns - length), 0)
    for left, row in ((x + 2, y), (x - length - 1, y), (centred, y + 1), (centred, y - 1)):
        is_inside = 0 <= left <= columns - length and 0 <= row < rows
        if is_inside and not taken[row, left : left + length].any():
            return left, row
    return None
