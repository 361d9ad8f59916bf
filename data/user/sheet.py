"""What the canvas holds: a character in each cell, as a text file does.

A cell below `TYPED` is a grey, written as a space, `+` or `#`, so any picture is a sheet too.
Any other character is `TYPED` plus its code point.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..dataset import Indices, Picture
from ..errors import InputError
from ..pictures.ascii import BLANK, FULL, FULL_FROM, LIGHT, LIGHT_FROM, parse_picture
from ..pictures.glyphs import MOST_ART, art_start, is_bitmap, picture_rows, pixel_rows, split_lines
from ..pictures.grid import crop_to_ink, ink_box
from ..pictures.scaling import scale_to_grid
from ..schema import Ink

if TYPE_CHECKING:
    from ..pictures.art import Art

Sheet: TypeAlias = NDArray[np.uint32 | np.uint8]

TYPED = 256
_GREYS = {" ": BLANK, "+": LIGHT, "#": FULL}


class Pixels(NamedTuple):
    """A sheet as a model gets it, with the sheet's line and column for each row and column."""

    picture: Picture
    lines: Indices
    columns: Indices
    is_image: bool = False  # drawn as it looks, and so free to be scaled

    def on_grid(self, grid: tuple[int, int] | None) -> Picture:
        return scale_to_grid(self.picture, grid) if grid and self.is_image else self.picture


def has_typing(sheet: Sheet) -> bool:
    """Say whether it holds any character that the pen does not write."""
    return int(sheet.max(initial=0)) >= TYPED


def is_art(sheet: Sheet) -> bool:
    """Say whether it is read as it looks, rather than one pixel to a character."""
    return has_typing(sheet) and not is_bitmap(sheet_lines(sheet))


def characters(sheet: Sheet) -> list[list[str]]:
    greys = np.array([ord(glyph) for glyph in _GREYS])[np.digitize(sheet, (LIGHT_FROM, FULL_FROM))]
    typed = sheet.astype(np.int64) - TYPED
    return np.where(typed < 0, greys, typed).astype(np.uint32).view("U1").tolist()


def sheet_lines(sheet: Sheet) -> list[str]:
    return ["".join(row).rstrip() for row in characters(sheet)]


def sheet_text(sheet: Sheet) -> str:
    return "".join(f"{line}\n" for line in sheet_lines(sheet))


def sheet_from(lines: Sequence[str], name: str) -> Sheet:
    """Put each character in a cell, or a stand-in for one that a terminal would obey."""
    lines = [line.expandtabs().rstrip() for line in lines]
    width = max(map(len, lines), default=0)
    limits.check_limit(name, len(lines), limits.PICTURE_SIDE, "picture rows")
    limits.check_limit(name, width, limits.PICTURE_SIDE, "picture columns")
    sheet = np.zeros((len(lines), width), np.uint32)
    for row, line in zip(sheet, lines, strict=True):
        row[: len(line)] = [_cell(character) for character in line]
    return sheet


def _cell(character: str) -> int:
    return _GREYS.get(character, TYPED + ord(character if character.isprintable() else "\ufffd"))


def parse_sheet(text: str, name: str, ink: Ink) -> Sheet:
    """Keep a picture's characters, but for any title. Text that is no picture is an InputError.

    A bitmap whose characters are not all pixels, such as `0, 1, 1`, is spelled with `#` instead.
    """
    lines = split_lines(text)
    try:
        picture_rows(text, name, ink)
    except InputError:
        if (start := art_start(lines, ink.is_drawn)) is None:
            raise
        return sheet_from(lines[start:], name)
    picture = parse_picture(text, name, ink)
    if is_bitmap(lines):
        sheet = sheet_from(lines, name)
        if np.array_equal(crop_to_ink(read_sheet(sheet, ink).picture), crop_to_ink(picture)):
            return sheet
    return picture


def read_sheet(sheet: Sheet, ink: Ink) -> Pixels:
    """Read the characters as a model that was trained on this `ink` reads them in a file."""
    rows, columns = map(np.arange, sheet.shape)
    if not has_typing(sheet):
        return Pixels(sheet.astype(np.uint8), rows, columns)
    lines = sheet_lines(sheet)
    if is_bitmap(lines):
        picture = _bitmap(lines, sheet.shape, ink)
        return Pixels(picture, rows.repeat(len(picture) // len(rows)), columns)
    if ink.only_hash and (sheet == FULL).any():
        return Pixels(np.where(sheet < TYPED, sheet, LIGHT).astype(np.uint8), rows, columns)
    down, across = ink_box(sheet > 0)
    limits.check_limit("The drawing", sheet[down, across].size, MOST_ART, "cells of art")
    art = _drawn(tuple(line[across] for line in lines[down]))
    return Pixels(art.picture, rows[down][art.lines], columns[across][art.columns], is_image=True)


def _bitmap(lines: list[str], shape: tuple[int, ...], ink: Ink) -> Picture:
    marks = set("".join(lines))
    if marks >= {"0", "1"}:  # what has been erased is paper, not a gap between two numbers
        lines = [line.replace(" ", "0") for line in lines]
    rows, greys = pixel_rows(lines, "The drawing", ink)
    rows_per_line = 2 if marks & set("▀▄") else 1
    picture = np.zeros((shape[0] * rows_per_line, shape[1]), np.uint8)
    for pixels, row in zip(picture, rows, strict=False):
        pixels[: len(row)] = [greys.get(glyph, BLANK) for glyph in row]
    return picture


@lru_cache(maxsize=1)  # two models read each drawing, and again after every epoch
def _drawn(lines: tuple[str, ...]) -> "Art":
    from ..pictures.art import read_art

    return read_art(lines)
