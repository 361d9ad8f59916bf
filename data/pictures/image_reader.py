"""From image files to pictures, with the images of one set all read alike."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..dataset import Picture, Shades
from .images import decode_image
from .paper import LEAST_CONTRAST, SMALL, ink_on_even_paper, is_even, paper_is_light, without_frame
from .scaling import as_picture, close_up, scale_to_grid, shrunk
from .side_by_side import digit_columns, tallest

DARK_INK, LIGHT_INK, NO_PAPER = "dark", "light", "greys"  # the values of `Ink.images`
_DIGIT_HEIGHT = 48  # in pixels, at which a narrow gap between two digits stays open
_READ_AS = {
    DARK_INK: "dark ink on light paper",
    LIGHT_INK: "light ink on dark paper",
    NO_PAPER: "shades of grey, since they show no ink on paper",
}


class _Seen(NamedTuple):
    picture: Picture
    style: str
    is_sure: bool


class ImageReader:
    """Reads images. The `style` of a model's or the set's images settles a doubtful one."""

    def __init__(self, style: str = "") -> None:
        self.style = style
        self.grid: tuple[int, int] | None = None
        self.styles_met: Counter[str] = Counter()

    def survey(self, images: Iterable[tuple[bytes, str]]) -> None:
        """Settle the style and the size from some of a set's images."""
        sample = [shrunk(decode_image(*image), 8 * SMALL) for image in images]
        seen = [_see(greys, self.style) for greys in sample]
        if not self.style:
            votes = Counter(each.style for each in seen if each.is_sure)
            styles = votes or Counter(each.style for each in seen)
            # Many a portrait passes for a drawing, but hardly a drawing for a portrait.
            is_shaded = 3 * styles[NO_PAPER] >= len(seen)
            self.style = NO_PAPER if is_shaded else styles.most_common(1)[0][0]
        if self.style == NO_PAPER:
            seen = [_see(greys, NO_PAPER) for greys in sample]
        sizes = Counter(each.picture.shape for each in seen)
        ((usual, count),) = sizes.most_common(1)
        rows, columns = usual if 2 * count > len(seen) else map(max, zip(*sizes, strict=True))
        self.grid = self.grid or (rows, columns)

    def read(self, content: bytes, name: str) -> Picture:
        picture, style, _ = _see(decode_image(content, name), self.style, is_alone=not self.grid)
        self.styles_met[style] += 1
        return scale_to_grid(picture, self.grid) if self.grid else picture

    def notes(self) -> list[str]:
        """Say how a set's images were read."""
        if not self.styles_met or not self.grid:
            return []
        ways = " or as ".join(_READ_AS[style] for style, _ in self.styles_met.most_common())
        return [f"The images are read at {self.grid[0]} x {self.grid[1]}, as {ways}."]


def _see(greys: Shades, usual: str, is_alone: bool = False) -> _Seen:
    """Separate ink from paper, and shrink it. A large image first loses its desk and specks."""
    is_large = max(greys.shape) > SMALL
    if usual == NO_PAPER:
        return _Seen(as_picture(shrunk(greys, SMALL), was_scaled=False), NO_PAPER, True)
    if np.ptp(greys) < LEAST_CONTRAST:
        return _Seen(np.zeros(shrunk(greys, SMALL).shape, np.uint8), usual or DARK_INK, False)
    greys = without_frame(greys)
    if max(greys.shape) > 2 * SMALL:
        from .photos import sheet_alone

        greys = sheet_alone(greys)
    if is_even(greys):
        is_light, is_sure = paper_is_light(greys)
        if usual and not is_sure:
            is_light = usual == DARK_INK
        ink = ink_on_even_paper(greys, is_light)
        if is_large:
            from .photos import without_ruling

            ink = without_ruling(ink)
    else:
        from .photos import ink_in_photo, is_shaded, photo_is_light, without_ruling

        is_light, is_sure = photo_is_light(greys), True
        ink = without_ruling(ink_in_photo(greys, is_light))
        if not usual and is_shaded(ink):
            return _see(greys, NO_PAPER)
        ink = ((ink - 0.3) / 0.5).clip(0, 1)
    if max(ink.shape) > 2 * SMALL:
        from .photos import without_specks

        ink = close_up(without_specks(ink))
    side = _side_for(ink) if is_alone and is_large else SMALL
    picture = as_picture(shrunk(ink, side), was_scaled=is_large)
    return _Seen(picture, DARK_INK if is_light else LIGHT_INK, is_sure)


def _side_for(ink: Shades) -> int:
    """Return the longer side to shrink to, which for a number leaves each digit enough pixels."""
    digits = digit_columns(ink)
    if len(digits) < 2:
        return SMALL
    return max(SMALL, max(ink.shape) * _DIGIT_HEIGHT // tallest(ink, digits))
