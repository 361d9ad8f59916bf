"""One picture, from ASCII art or an image to greys, and back to ASCII art."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .. import limits
from ..dataset import Picture
from ..errors import InputError
from ..files import decode, display_name, read_bytes
from ..schema import Ink
from ..text import printable
from .glyphs import BLANK, FULL, LIGHT, art_start, picture_rows, pixel_rows, split_lines, title_end
from .scaling import scale_to_grid

if TYPE_CHECKING:  # the readers of images load late, since a launch has no need of them
    from .image_reader import ImageReader

__all__ = [
    "BLANK", "FULL", "FULL_FROM", "LARGEST_FILE", "LIGHT", "LIGHT_FROM", "PictureReader",
    "as_art", "parse_picture", "picture_text", "read_picture",
]  # fmt: skip

LIGHT_FROM, FULL_FROM = 20, 192  # the lightest greys that are written `+` and `#`
LARGEST_FILE = 8 * limits.PICTURE_SIDE**2  # bytes: room for separators and wide encodings


class PictureReader:
    """Reads pictures with a model's `ink`, if any, and notes what their characters stood for."""

    def __init__(self, ink: Ink | None = None) -> None:
        self.ink = ink
        self.only_hash_is_full = False  # the classic layout's rule, also for a picture with no #
        self._met: set[tuple[str, int]] = set()
        self._has_drawn = False
        self.titles: list[str] = []

    @cached_property
    def images(self) -> "ImageReader":
        from .image_reader import ImageReader

        return ImageReader(self.ink.images if self.ink else "")

    def read(self, content: bytes, name: str) -> Picture:
        """Read the content of any file of one picture."""
        from .images import is_image

        if is_image(content):
            return self.images.read(content, name)
        return self.parse(decode(content, name), name)

    def parse(self, text: str, name: str) -> Picture:
        """A bitmap is read one pixel to a character, and other art as it looks."""
        lines = split_lines(text)
        try:
            rows, greys = picture_rows(text, name, self.ink or Ink())
        except InputError:
            is_among_art = self._has_drawn or bool(self.ink and self.ink.is_drawn)
            if (start := art_start(lines, is_among_art)) is None:
                raise
            self._note_title(lines[:start])
            return self._drawn([line.expandtabs() for line in lines[start:]], name)
        self._note_title(lines[: title_end(lines)])
        return self._picture(rows, greys, name, limits.PICTURE_SIDE)

    def _note_title(self, lines: Sequence[str]) -> None:
        if title := " ".join(" ".join(lines).split()):
            self.titles.append(printable(title[:60]))

    def _drawn(self, lines: list[str], name: str) -> Picture:
        from .art import read_art

        if (self.only_hash_is_full or (self.ink and self.ink.only_hash)) and "#" in "".join(lines):
            rows = [re.sub(r"[^\s#]", "+", line) for line in lines]
            return self._picture(rows, {"#": FULL, "+": LIGHT}, name, limits.PICTURE_SIDE)
        self._has_drawn = True
        picture, grid = read_art(lines).picture, self.images.grid
        return scale_to_grid(picture, grid) if grid else picture

    def parse_stacked(self, lines: Sequence[str], name: str) -> Picture:
        return self._picture(*pixel_rows(lines, name, self.ink or Ink()), name, limits.VALUES)

    def title_notes(self) -> list[str]:
        if len(self.titles) > 1:
            return [f"Left out {len(self.titles):,} titles, such as '{self.titles[0]}'."]
        return [f"Left out the title '{title}'." for title in self.titles]

    def ink_met(self) -> Ink | None:
        """Say what each character stood for, unless it was ink here and blank there."""

        def glyphs(grey: int) -> str:
            others = {glyph for glyph, each in self._met if each != grey}
            return "".join(sorted({glyph for glyph, _ in self._met} - others))

        from .image_reader import DARK_INK

        met = [*self.images.styles_met, *[DARK_INK] * self._has_drawn]  # drawn art is an image
        style = (self.images.style or met[0]) if met else ""
        full, light, blank = map(glyphs, (FULL, LIGHT, BLANK))
        ink = Ink(full, light, blank, self.only_hash_is_full, style, self._has_drawn)
        return ink if self._met or style else None

    def _picture(self, rows: list[str], greys: dict[str, int], name: str, max_rows: int) -> Picture:
        if self.only_hash_is_full:
            greys = {key: grey if key == "#" else min(grey, LIGHT) for key, grey in greys.items()}
        width = max(1, *map(len, rows))
        limits.check_limit(name, len(rows), max_rows, "picture rows")
        limits.check_limit(name, width, limits.PICTURE_SIDE, "picture columns")
        limits.check_limit(name, len(rows) * width, limits.VALUES, "pixels")
        pixels = "".join(row.ljust(width) for row in rows)
        self._met.update((glyph, grey) for glyph, grey in greys.items() if glyph in pixels)
        # 0, 1 and 2 rather than the greys themselves, since ASCII translates many times faster.
        levels = {ord(glyph): (grey > BLANK) + (grey > LIGHT) for glyph, grey in greys.items()}
        codes = np.frombuffer(pixels.translate(levels).encode("ascii", "replace"), np.uint8)
        grey_of_code = np.zeros(128, np.uint8)
        grey_of_code[1:3] = LIGHT, FULL
        return grey_of_code[codes].reshape(len(rows), width)


def read_picture(path: Path) -> Picture:
    return PictureReader().read(read_bytes(path), display_name(path))


def parse_picture(text: str, name: str, ink: Ink | None = None) -> Picture:
    return PictureReader(ink).parse(text, name)


def as_art(picture: Picture) -> Picture:
    """Reduce a picture to the three greys that ASCII art has."""
    return np.array([BLANK, LIGHT, FULL], np.uint8)[np.digitize(picture, (LIGHT_FROM, FULL_FROM))]


def picture_text(picture: Picture) -> str:
    glyphs = np.array(list(" +#"))[np.digitize(picture, (LIGHT_FROM, FULL_FROM))]
    return "".join("".join(row).rstrip() + "\n" for row in glyphs.tolist())
