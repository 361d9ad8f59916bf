"""Lines are laid out as segments. Segments are never parsed, so users' text stays text."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from ...data.dataset import Values

Line = list[Segment]
Block = list[Line]

_BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


def fitted(text: str, width: int, right: bool = False) -> str:
    """Pad the text to `width` cells, or cut it with an ellipsis."""
    room = width - cell_len(text)
    if room < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * room + text if right else text + " " * room


def short_names(classes: Sequence[str]) -> list[str]:
    """Drop the first words that all the names share: `Iris-setosa` becomes `setosa`."""
    shared = re.match(r".*[^\W_][-_ /]|", shared_start(classes))
    start = shared.end() if shared and all(len(n) > shared.end() for n in classes) else 0
    return [name[start:] for name in classes]


def wrapped(text: str, width: int, style: Style) -> Block:
    lines = textwrap.wrap(text, max(width, 1), break_on_hyphens=False)
    return [[Segment(line, style)] for line in lines]


def flowed(entries: Iterable[tuple[str, Style]], width: int) -> Block:
    """Lay out a legend, in as many lines as it takes."""
    block: Block = [[]]
    for text, style in entries:
        if block[-1] and Segment.get_line_length(block[-1]) + cell_len(text) > width:
            block.append([])
        block[-1].append(Segment(f"{text}  ", style))
    return block


def width_of(block: Block) -> int:
    return max(map(Segment.get_line_length, block), default=0)


def beside(blocks: Sequence[Block], gap: int, blank: Style) -> Block:
    joined: Block = [[] for _ in range(max(map(len, blocks), default=0))]
    for block in blocks:
        width = width_of(block) + gap
        for y, line in enumerate(joined):
            part = block[y] if y < len(block) else []
            line += [*part, Segment(" " * (width - Segment.get_line_length(part)), blank)]
    return joined


def merged(texts: Iterable[str], styles: Iterable[Style]) -> Line:
    """Make one segment of each run of cells that share a style."""
    line, run, last = [], "", None
    for text, style in zip(texts, styles, strict=True):
        if style is not last and run:
            line.append(Segment(run, last))
            run = ""
        run, last = run + text, style
    return [*line, Segment(run, last)] if run else line


def braille(dots: Values) -> Values:
    """Draw each 4 x 2 patch of a boolean array as one character, or a space if it is empty."""
    patches = dots.reshape(dots.shape[0] // 4, 4, dots.shape[1] // 2, 2)
    codes = (patches * _BRAILLE_BITS[:, None, :]).sum(axis=(1, 3))
    return np.where(codes, codes + 0x2800, 32).astype(np.uint32).view("U1")


def thickened(dots: Values) -> Values:
    """Add a dot below each dot."""
    return dots | np.pad(dots[:-1], ((1, 0), (0, 0)))


def window_start(cursor: int, count: int, room: int) -> int:
    """Choose the first of `room` items to show, so that `cursor` is near the middle."""
    return max(0, min(cursor - room // 2, count - room))


def shared_start(texts: Iterable[str]) -> str:
    """Return the letters that all the texts begin with."""
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)
