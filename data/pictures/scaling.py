"""Brings a picture that came from an image to another size. ASCII art is never scaled."""

from contextlib import suppress

import numpy as np

from ..dataset import Picture, Shades, Values
from ..errors import InputError
from .grid import crop_to_ink, fit_to_grid

_MNIST_SHAPE, _MNIST_INK = (28, 28), 20


def resized(image: Values, shape: tuple[int, ...]) -> Shades:
    from PIL import Image

    shades = image.astype(np.float32)
    if shape == image.shape:
        return shades
    # Averaging over each new pixel's area loses no stroke, however thin.
    way = Image.Resampling.BOX if shape[0] < len(image) else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(shades).resize((shape[1], shape[0]), way))


def shrunk(image: Values, side: int) -> Shades:
    return resized(image, _scaled(image.shape, min(side / max(image.shape), 1)))


def as_picture(ink: Shades, was_scaled: bool) -> Picture:
    """Turn shades of 0 to 1 into greys. A line that averaging made faint is full ink again."""
    if was_scaled and 0 < (ink > 0).mean() < 0.75:
        ink = ink / np.percentile(ink[ink > ink.max() / 4], 60)
        ink = np.where(ink < 0.08, 0, ink)
    return np.rint(255 * ink.clip(0, 1)).astype(np.uint8)


def close_up(ink: Shades) -> Shades:
    """Cut a small drawing out of a large sheet, in a square with the margin that MNIST has."""
    drawing = crop_to_ink(ink)
    if not drawing.size or max(np.divide(drawing.shape, ink.shape)) > 0.5:
        return ink
    side = round(max(drawing.shape) * _MNIST_SHAPE[0] / _MNIST_INK)
    return _centred(drawing, (side, side))


def scale_to_grid(picture: Picture, shape: tuple[int, int]) -> Picture:
    """Scale the whole picture if it has the grid's proportions or no paper, or else its ink."""
    if picture.shape == shape:
        return picture
    down, across = np.divide(picture.shape, shape)
    if 0.9 < down / across < 1.1 or (picture > 0).mean() > 0.9:
        return as_picture(resized(picture / 255, shape), was_scaled=True)
    if not picture.any() or 2 / 3 < max(down, across) < 1.5:
        with suppress(InputError):  # about the grid's size: placed as ASCII art is
            return fit_to_grid(picture, shape, "")
    return ink_to_grid(picture, shape)


def ink_to_grid(picture: Picture, shape: tuple[int, int]) -> Picture:
    """Scale the ink to fill the grid, but for the margin that MNIST has, and centre it."""
    ink = crop_to_ink(picture)
    room = _MNIST_INK if shape == _MNIST_SHAPE else shape
    size = _scaled(ink.shape, min(np.divide(room, ink.shape)))
    return _centred(as_picture(resized(ink / 255, size), was_scaled=True), shape)


def _scaled(shape: tuple[int, ...], scale: float) -> tuple[int, ...]:
    return tuple(max(round(length * scale), 1) for length in shape)


def _centred(ink: Values, shape: tuple[int, int]) -> Values:
    spare = np.subtract(shape, ink.shape)
    return np.pad(ink, [(each // 2, each - each // 2) for each in spare])
