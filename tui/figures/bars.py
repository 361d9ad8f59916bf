"""Signed bars, and a histogram of scores."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from ...data.dataset import Floats, Indices
from ..text.lines import Block, Line, fitted, merged
from ..text.number_format import lined_up, number, signed, without_rounding_error
from .palette import Palette

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def signed_bar(value: float, reach: float, p: Palette, width: int) -> Line:
    """A bar that grows left or right from an axis in the middle."""
    side = max(width - 1, 0) // 2
    halves = round(2 * side * min(abs(value) / reach, 1)) if reach else 0
    whole, has_half = divmod(halves, 2)
    left = "╺" * has_half + "━" * whole if value < 0 else ""
    right = "━" * whole + "╸" * has_half if value > 0 else ""
    return [
        Segment(left.rjust(side), p.negative),
        Segment("│", p.faint),
        Segment(right.ljust(side), p.positive),
    ]


def bar_chart(
    names: Sequence[str],
    values: Sequence[float],
    p: Palette,
    width: int,
    winner: int | None = None,
) -> Block:
    name_width = min(max(map(cell_len, names), default=0), max(width // 2 - 3, 1))
    values = without_rounding_error(values)
    reach = max(map(abs, values), default=0)
    texts = lined_up(values, "+")
    text_width = max(map(len, texts), default=0)
    block = []
    for at, (name, value, text) in enumerate(zip(names, values, texts, strict=True)):
        style = p.chosen if at == winner else p.text
        block.append(
            [
                Segment(fitted(name, name_width), style),
                Segment(f" {text} ", p.strong if at == winner else p.muted),
                *signed_bar(value, reach, p, min(width - name_width - text_width - 2, 61)),
            ]
        )
    return block


def progress_text(task: str, share: float | None) -> str:
    if share is None:
        return f"{task}…"
    return f"{task} {'━' * round(10 * share):╌<10} {share:.0%}"


def largest(values: Floats, count: int) -> Indices:
    """The positions of the `count` values furthest from zero, in their own order."""
    sizes = np.nan_to_num(np.abs(values))
    least = np.partition(sizes, -count)[-count] if 0 < count < len(sizes) else 0
    near = np.flatnonzero(sizes >= least)  # which spares sorting a million of them
    return np.sort(near[np.argsort(-sizes[near], kind="stable")[: max(count, 0)]])


def histogram(groups: Sequence[tuple[str, Floats]], p: Palette, width: int, height: int) -> Block:
    """Each group's scores on a shared axis that has zero on it, one above the other."""
    scores = np.concatenate([[0.0], *(values for _, values in groups)])
    low, high = float(scores.min()), float(scores.max())
    if low == high:
        low, high = -1.0, 1.0
    size = (high - low) / max(width - 3, 1)
    zero = int(np.ceil(-low / size))
    rows = max((height - 1) // len(groups) - 1, 1)
    block: Block = []
    for at, (name, values) in enumerate(groups):
        # Zero has a column of its own, so that no bar mixes right and wrong answers.
        columns = zero + np.sign(values) * np.ceil(np.abs(values) / size)
        counts = np.bincount(columns.astype(int).clip(0, width - 1), minlength=width)
        eighths = np.ceil(counts / max(counts.max(), 1) * rows * 8).astype(int)
        style = p.style(p.class_colour(len(groups) - 1 - at))
        block.append([Segment(fitted(f"{name}: {len(values):,}", width), style)])
        for row in reversed(range(rows)):
            cells = [_EIGHTHS[level] for level in (eighths - 8 * row).clip(0, 8)]
            styles = [style] * width
            if cells[zero] == " ":
                cells[zero], styles[zero] = "│", p.muted
            block.append(merged(cells, styles))
    left, right = number(low, digits=3), signed(high, 3)
    axis = (left if zero > len(left) else "").ljust(zero) + "0"
    axis += right.rjust(width - len(axis)) if width - len(axis) > len(right) else ""
    return [*block, [Segment(axis, p.muted)]]
