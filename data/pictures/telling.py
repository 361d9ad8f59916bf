"""Tells files of pictures from all others, by what is in them."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

from .. import limits
from ..dataset import Dataset, Picture, ReadOptions
from ..errors import InputError
from ..files import STANDARD_INPUT, decode, display_name, read_bytes
from .ascii import LARGEST_FILE, PictureReader, parse_picture
from .batch import assemble
from .folders import missing_partner
from .glyphs import NotAPicture, separated_cells, split_lines
from .images import is_image
from .one_file import read_several
from .pairs import find_pairs, is_idx, is_labels_name, parse_pair

_LARGEST_SEVERAL = 50_000_000  # bytes


def read_picture_set(
    path: Path, content: bytes, options: ReadOptions, reader: PictureReader
) -> Dataset | None:
    """None unless the file holds many pictures, or their labels."""
    name = display_name(path)
    if is_image(content):
        return None
    if pair := pair_with(path, content):
        pictures, labels = (content if file == path else read_bytes(file) for file in pair)
        return assemble(
            [parse_pair(pair[0], pictures, pair[1], labels, reader)], pair[0].name, name
        )
    if is_idx(content):
        raise missing_partner(name)
    # Naming a column or a header settles that a grid of zeros and ones is a table.
    if options.label or options.header or not (text := art_text(content, name)):
        return None
    if _is_stacked(content) and not (options.shape or options.labels):
        with suppress(InputError):
            if several := read_several(text, path, options, reader):
                return several
        raise InputError(f"{missing_partner(name)} Or give --shape ROWSxCOLUMNS and --labels FILE.")
    return read_several(text, path, options, reader)


def art_text(content: bytes, name: str) -> str | None:
    """The text, unless its start shows that it is no pictures: a table is not decoded twice."""
    start = content[:2048].replace(b"\0", b"")
    usual = sum(count for _, count in Counter(start).most_common(8))
    if is_image(content) or usual < 0.85 * len(start) or len(content) > _LARGEST_SEVERAL:
        return None
    with suppress(InputError):
        return decode(content, name)
    return None


def is_one_picture(content: bytes, name: str) -> bool:
    if is_image(content):
        return True
    if len(content) > LARGEST_FILE or is_idx(content):
        return False
    return _is_picture(decode(content, name)) and not _is_stacked(content)


def _is_picture(text: str) -> bool:
    lines = split_lines(text)
    longest = max(lines, key=len, default="")
    if len(lines) > 2 * limits.PICTURE_SIDE or max(map(longest.count, ",;")) > limits.PICTURE_SIDE:
        return False
    cells = separated_cells(lines)
    could_be_table = cells is not None and any(row.strip().isalnum() for row in cells)
    try:
        picture = parse_picture(text, "")
    except InputError as error:
        return not (could_be_table or isinstance(error, NotAPicture))
    return not could_be_table or _looks_drawn(picture)


def _looks_drawn(grid: Picture) -> bool:
    """Unlike a table's samples, a picture's rows resemble their neighbours, if it is not tiny."""
    rows, columns = grid.shape
    if rows < 5 or not 5 <= columns <= 2 * rows:
        return False
    return columns <= rows <= 10 or np.mean(grid[1:] == grid[:-1]) > 0.75


def _is_art(content: bytes) -> bool:
    """Whether the file starts like a picture, in whichever encoding."""
    head = _head(content)[: limits.PICTURE_SIDE]
    return any(map(str.strip, head)) and _is_picture("\n".join(head))


def _head(content: bytes) -> list[str]:
    return content[:8192].decode("utf-8", "ignore").replace("\0", "").splitlines()[:-1]


def _is_stacked(content: bytes) -> bool:
    return content.count(b"\n", 0, LARGEST_FILE) > 2 * limits.PICTURE_SIDE and _is_art(content)


def pair_with(path: Path, content: bytes) -> tuple[Path, Path] | None:
    """(pictures, labels), if the file is one of such a pair."""
    if path == STANDARD_INPUT or is_image(content):
        return None
    is_labels = is_labels_name(path)
    if not (is_labels or is_idx(content) or _may_be_stacked(path, content)):
        return None
    try:
        names = sorted(file.name for file in path.parent.iterdir())
    except OSError:  # a folder that cannot be listed may still hand out its files
        return None
    others = [file for file in map(path.with_name, names) if is_labels_name(file) != is_labels]
    pairs = [pair for pair in find_pairs([path, *others]) if all(map(Path.is_file, pair))]
    # X.txt with X_labels.txt may as well be a table, and that is the table reader's business.
    return pairs[0] if pairs and (is_labels or is_idx(content) or _is_art(content)) else None


def _may_be_stacked(path: Path, content: bytes) -> bool:
    """Spares each of a thousand ordinary pictures a search of its folder."""
    head = _head(content)
    is_tall = len(head) > 1.5 * max(map(len, head), default=0) or len(content) > 8192
    return "images" in path.name.lower() or is_tall
