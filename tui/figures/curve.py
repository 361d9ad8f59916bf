"""Learning curves in braille dots, redrawn in about a millisecond however long the run."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats, Values
from ..text.lines import Block, braille, fitted, flowed, merged
from .palette import Palette


class Series(NamedTuple):
    name: str
    values: Floats  # one for each epoch
    colour: str
    is_dotted: bool = False


def _dots(
    values: Floats, last_epoch: int, low: float, high: float, shape: tuple[int, int]
) -> Values:
    """For each column of dots, those between the lowest and highest value that falls in it."""
    rows, columns = shape
    x = np.arange(len(values)) * (columns - 1) / last_epoch
    y = (high - values) / (high - low) * (rows - 1)
    reached = np.arange(round(x[-1]) + 1)
    here, before = np.interp(reached, x, y), np.interp(reached - 0.7, x, y)
    top, bottom = np.minimum(here, before), np.maximum(here, before)
    np.minimum.at(top, np.rint(x).astype(int), y)
    np.maximum.at(bottom, np.rint(x).astype(int), y)
    dots, row = np.zeros(shape, bool), np.arange(rows)[:, None]
    dots[:, reached] = (row >= np.rint(top)) & (row <= np.rint(bottom))
    return dots


def _legend(series: Sequence[Series], p: Palette, width: int) -> Block:
    texts = (f"{'⠂⠂' if each.is_dotted else '⠒⠒'} {each.name}" for each in series)
    styles = (p.style(each.colour) for each in series)
    return flowed(zip((fitted(text, width).rstrip() for text in texts), styles, strict=True), width)


def curve(
    series: Sequence[Series],
    span: tuple[float, float],
    label: Callable[[float], str],
    now: int,
    epochs: int,
    p: Palette,
    width: int,
    height: int,
) -> Block:
    """`span` is the range of values to show, `now` the epoch to mark, `epochs` the most."""
    (low, high), legend = span, _legend(series, p, width)[: max(height - 4, 1)]
    ticks = label(high), label(low)
    margin = max(map(len, ticks))
    rows, columns = height - len(legend) - 1, width - margin - 1
    if rows < 2 or columns < 8:
        return legend
    last_epoch = max(
        epochs - 1 if epochs <= 20 else 9, 1, *(len(each.values) - 1 for each in series)
    )
    dots, owner = np.zeros((rows * 4, columns * 2), bool), np.full((rows, columns), -1)
    for at, each in reversed(list(enumerate(series))):
        if len(each.values):
            own = _dots(each.values, last_epoch, low, high, (rows * 4, columns * 2))
            if each.is_dotted:
                own[:, 1::2] = False
            dots |= own
            owner[own.reshape(rows, 4, columns, 2).any(axis=(1, 3))] = at
    cells = braille(dots)
    if 0 <= now < len(series[0].values) - 1:
        column = round(now * (2 * columns - 1) / last_epoch) // 2
        cells[owner[:, column] < 0, column] = "┊"

    styles, block = [*(p.style(each.colour) for each in series), p.muted], []
    for y, (texts, owners) in enumerate(zip(cells.tolist(), owner.tolist(), strict=True)):
        tick = ticks[0] if y == 0 else ticks[1] if y == rows - 1 else ""
        axis = [Segment(tick.rjust(margin), p.muted), Segment("┤" if tick else "│", p.faint)]
        block.append([*axis, *merged(texts, [styles[at] for at in owners])])
    end = f"epoch {last_epoch:,}"
    return [*block, [Segment(f"{'0':>{margin + 2}}{end:>{columns - 1}}", p.muted)], *legend]
