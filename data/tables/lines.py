"""The lines of a text table: its first few, or all of them in blocks."""

import io
from collections.abc import Iterator
from itertools import islice

from ..progress import Progress
from .dialect import is_comment

SAMPLE_LINES = 200  # on which the separator and the header are guessed
BLOCK_CHARACTERS = 1_500_000
_FOOTER_LINES = 12


def text_lines(utf8: bytes) -> "io.TextIOWrapper[io.BytesIO]":
    """Lines with any line end, without a second copy of the content."""
    return io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8-sig")


def head_lines(utf8: bytes) -> list[str]:
    """Enough to guess by: more where they are comments, fewer where they are long."""
    head: list[str] = []
    for line in islice(text_lines(utf8), 50 * SAMPLE_LINES):
        head.append(line)
        if len(head) % SAMPLE_LINES == 0 and not is_comment(line):
            break
        if len(head) > 30 and len(line) > 1000:
            break
    return head


def blocks(
    utf8: bytes, line: int, is_big: bool, progress: Progress
) -> Iterator[tuple[int, list[str], bool]]:
    """From `line` on: each block's first line number, its lines, and whether it is the last."""
    stream = text_lines(utf8)
    for _ in range(line - 1):
        stream.readline()
    lines = stream.readlines(BLOCK_CHARACTERS)
    while more := stream.readlines(BLOCK_CHARACTERS if len(lines) > _FOOTER_LINES else 1):
        progress("Reading the table", stream.buffer.tell(), len(utf8))
        end = _safe_end(lines)
        yield line, lines[:end], False
        line, lines = line + end, lines[end:] + more
    end = _safe_end(lines) if is_big else 0
    yield line, lines[:end], False
    yield line + end, lines[end:], True


def _safe_end(lines: list[str]) -> int:
    """Where to cut a block: before what may be a footer, and not inside a quoted cell."""
    end = max(0, len(lines) - _FOOTER_LINES)
    marks = sum(line.count('"') for line in lines[:end] if '"' in line)
    for earlier in range(end, max(0, end - 1000), -1):
        if marks % 2 == 0:
            return earlier
        marks -= lines[earlier - 1].count('"')
    return end
