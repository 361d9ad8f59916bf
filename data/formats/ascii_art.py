"""Recognises a file of ASCII art or an image, and makes a table of its pictures."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .. import limits
from ..dataset import Picture
from ..errors import Choice, InputError, Unclear
from ..field import text_field
from ..infer.picture_shape import looks_drawn, row_shape, rows_run_on
from ..pictures.ascii import LARGEST_FILE, PictureReader
from ..pictures.glyphs import (
    NotAPicture,
    is_filled,
    separated_cells,
    split_lines,
    stacked_rows,
)
from ..pictures.images import is_image
from ..table import Table, table_of_pictures
from . import File
from .several_pictures import cut_into_pictures, titled_blocks

_HEAD = 50_000  # characters, by which a long file is judged
_LARGEST = 50_000_000  # bytes of a file that could be pictures or a table
_USUAL_CHARACTERS, _USUAL_SHARE = 8, 0.85  # so few characters make up so much of a file of pictures


def is_ascii_art(file: File) -> bool:
    if file.like and not file.like.shape:
        return False
    start = file.content[:2048].replace(b"\0", b"")
    usual = sum(count for _, count in Counter(start).most_common(_USUAL_CHARACTERS))
    if usual < _USUAL_SHARE * len(start) and len(file.content) > _HEAD:
        return False
    is_long = len(file.utf8) > _HEAD
    lines = split_lines(file.utf8[:_HEAD].decode(errors="ignore"))[: -1 if is_long else None]
    if _is_delimited(lines):
        return _is_grid_of_pictures(file, lines)
    return bool(titled_blocks(lines)[1]) or _is_art(file, lines[: limits.PICTURE_SIDE])


def _is_delimited(lines: list[str]) -> bool:
    """Say whether the lines could be a table's rows."""
    rows = [line for line in lines if is_filled(line)][-20:]
    if any(len({row.count(mark) for row in rows}) == 1 and mark in rows[0] for mark in ",;"):
        return any(map(str.isalnum, "".join(rows)))
    return any(row.strip().isalnum() for row in separated_cells(lines[-50:]) or ())


def _is_art(file: File, lines: list[str]) -> bool:
    """Say whether it is a picture, even one with a fault, so that the fault gets named."""
    try:
        file.picture_reader().parse("\n".join(lines) + "\n", file.name)
    except NotAPicture:
        return False
    except InputError:
        return len(max(lines, key=len)) <= limits.PICTURE_SIDE
    return True


def _is_grid_of_pictures(file: File, head: list[str]) -> bool:
    """Separated zeros and ones are a table, unless there are signs that they are not."""
    options, reader, rows = file.options, file.picture_reader(), sum(map(is_filled, head))
    if options.names_label or options.header or len(file.content) > _LARGEST:
        return False
    if titled_blocks(head)[1]:
        return True
    try:
        grid = reader.parse_stacked(stacked_rows(head), file.name)
    except InputError:
        return False
    is_long = len(file.utf8) > _HEAD
    if rows > len(grid) and not separated_cells(head):  # a header is believed
        return False
    if (count := file.labels.count) and count >= len(file.utf8.strip().splitlines()) - 1:
        return False
    if is_long and not (options.shape or file.like or row_shape(grid) or rows_run_on(grid > 0)):
        return False
    try:
        if cut_into_pictures(file, reader):
            return True
    except InputError:
        return True
    try:
        picture = reader.parse(file.text, file.name)
    except InputError:
        return False
    if file.like:
        shape = options.picture_shape or file.like.shape
        return bool(shape and picture.shape[1] not in (math.prod(shape), math.prod(shape) + 1))
    return looks_drawn(picture)


def parse_ascii_art(file: File) -> Table:
    reader = file.picture_reader()
    if not (several := cut_into_pictures(file, reader)):
        limits.check_limit(file.name, len(file.content), LARGEST_FILE, "bytes of picture")
        picture = reader.parse(file.text, file.name)
        _check_is_one(file, picture)
        return _one(file, reader, picture)
    table = table_of_pictures(file.name, several.pictures, reader.ink_met())
    table.note(f"{file.path.name or file.name} is cut {several.how}", "--shape gives their size")
    if several.titles and not file.options.labels:
        titles = _without_shared_words(several.titles)
        table.fields.append(text_field(titles, "title", is_literal=True, declared="label"))
        table.note("Each picture's label is in its title", "--labels names a file of them")
    return table


def is_image_file(file: File) -> bool:
    return is_image(file.content)


def parse_image(file: File) -> Table:
    reader = file.picture_reader()
    return _one(file, reader, reader.read(file.content, file.name))


def _one(file: File, reader: PictureReader, picture: Picture) -> Table:
    table = table_of_pictures(file.name, [picture], reader.ink_met())
    return replace(table, remarks=reader.title_notes())


def _check_is_one(file: File, picture: Picture) -> None:
    """A low, wide grid of separated bits is likelier a picture in each row than one in all."""
    rows, columns = shape = picture.shape
    is_wide = columns >= max(15, 2.5 * rows) and shape != file.options.picture_shape
    if is_wide and _is_delimited(split_lines(file.text)):
        raise Unclear(
            f"{file.name}: if each of its rows of {columns} values is a picture, give its size "
            "with --shape ROWSxCOLUMNS.",
            [Choice({"shape": f"{rows}x{columns}"}, "if it is all one picture")],
        )


def _without_shared_words(titles: Sequence[str]) -> list[str]:
    """`Digit 7` is `7`."""
    split = [title.replace(":", " ").split() for title in titles]
    shared = set(split[0]).intersection(*split)
    return [" ".join(w for w in words if w not in shared) or " ".join(words) for words in split]
