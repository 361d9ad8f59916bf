"""Put a frame round the ink of a picture, and resample what is inside to a standard square.

The frame is centred on the ink, is as large as the ink's spread, and leans as the writing leans.
Positions are counted from the ink's own top left corner and sums are taken in whole numbers or in
order, so moving a drawing on its canvas does not change even the last bit of the result.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Indices, Picture

Images = NDArray[np.floating]  # float32: twice as fast, and ample for three levels of ink

SIDE = 24
SPREADS_ACROSS = 4.2  # the frame's size, in standard deviations of the ink
# 0 keeps a drawing's proportions and 1 makes it square. Being narrow is a clue, as of a 1; being
# wide is mostly the doing of terminal cells.
NARROW_STRETCH = 0.4
WIDE_STRETCH = 0.9
STEEPEST_SLANT = 1.5  # columns per row; beyond that a stroke is lying down, not leaning
_EVENNESS = 0.5  # 0 gives each row of a box the same height, and 1 gives it the same ink
_BOX_MARGIN = 0.1  # on each side, as a share of the ink's extent
_NARROWEST_BOX = 0.4  # of its height, so that a 1 stays a bar
_PIXEL_VARIANCE = 1 / 12  # a pixel is a square, not a point, so even a dot has a spread


@dataclass(frozen=True)
class Frames:
    """Where the cells of the standard square lie on each of n pictures."""

    top: Indices  # (n,) the first row that has ink
    left: Indices
    row_edges: Floats  # (n, SIDE + 1), counted from `top`
    column_edges: Floats  # (n, SIDE, SIDE + 1), from `left`; the slant shifts each row of cells


def find_frames(pictures: Picture) -> Frames:
    ink = pictures.astype(np.float64)
    row_ink, column_ink = ink.sum(axis=2), ink.sum(axis=1)
    top, left = (row_ink > 0).argmax(axis=1), (column_ink > 0).argmax(axis=1)
    y = np.arange(ink.shape[1]) + 0.5 - top[:, None]
    x = np.arange(ink.shape[2]) + 0.5 - left[:, None]
    total = np.maximum(row_ink.sum(axis=1, keepdims=True), 1)

    def mean(weighted: Floats) -> Floats:
        return weighted.sum(axis=1, keepdims=True) / total

    centre_y, centre_x = mean(row_ink * y), mean(column_ink * x)
    variance_y = mean(row_ink * y * y) - centre_y**2 + _PIXEL_VARIANCE
    variance_x = mean(column_ink * x * x) - centre_x**2 + _PIXEL_VARIANCE
    covariance = mean((ink @ x[:, :, None])[:, :, 0] * y) - centre_y * centre_x
    slant = np.clip(covariance / variance_y, -STEEPEST_SLANT, STEEPEST_SLANT)
    upright_variance_x = variance_x - 2 * slant * covariance + slant**2 * variance_y

    spread_y, spread_x = np.sqrt(variance_y), np.sqrt(upright_variance_x)
    longer = np.maximum(spread_y, spread_x)
    height = SPREADS_ACROSS * longer * (spread_y / longer) ** WIDE_STRETCH
    width = SPREADS_ACROSS * longer * (spread_x / longer) ** NARROW_STRETCH

    edges = np.linspace(-0.5, 0.5, SIDE + 1)
    row_centres = centre_x + slant * height * (edges[:-1] + edges[1:]) / 2
    column_edges = row_centres[:, :, None] + (width * edges)[:, None, :]
    return Frames(top, left, centre_y + height * edges, column_edges)


def find_boxes(pictures: Picture) -> Frames:
    """Frames that fit the ink's extent, do not lean, and give more cells to where ink is dense.

    A long tail drags the other frame's centre and slant with it, and a small loop gets few cells.
    """
    ink = pictures > 0
    top, height, row_edges = _even_edges(ink.sum(axis=2))
    left, width, column_edges = _even_edges(ink.sum(axis=1))
    widening = np.maximum(_NARROWEST_BOX * height / width, 1)
    column_edges = width / 2 + (column_edges - width / 2) * widening
    return Frames(top, left, row_edges, np.repeat(column_edges[:, None], SIDE, axis=1))


def _even_edges(ink: Indices) -> tuple[Indices, Indices, Floats]:
    """From the ink in each of (n, lines): the first inked one, the extent, the cells' edges."""
    ink = np.where(ink.any(axis=1, keepdims=True), ink, 1)  # any frame will do for a blank
    first = (ink > 0).argmax(axis=1)[:, None]
    extent = ink.shape[1] - (ink[:, ::-1] > 0).argmax(axis=1)[:, None] - first
    ink_before = np.pad(ink.cumsum(axis=1), ((0, 0), (1, 0)))
    lines_before = (np.arange(ink.shape[1] + 1) - first).clip(0, extent)
    before = _EVENNESS * ink_before / ink_before[:, -1:] + (1 - _EVENNESS) * lines_before / extent
    shares = np.linspace(-_BOX_MARGIN, 1 + _BOX_MARGIN, SIDE + 1)
    inside = shares.clip(1e-9, 1 - 1e-9)
    line = (before[:, None, 1:] < inside[:, None]).sum(axis=2)
    start, end = (np.take_along_axis(before, at, axis=1) for at in (line, line + 1))
    edges = line - first + (inside - start) / (end - start) + (shares - inside) * extent
    return first[:, 0], extent, edges


def resample(pictures: Picture, frames: Frames) -> Images:
    """The ink that falls in each cell, (n, SIDE, SIDE). No stroke is too thin to be counted."""
    count, rows, columns = pictures.shape
    # The ink between two edges is the difference of a running total, read at both of them.
    above = np.zeros((count, rows + 1, columns), np.float32)
    np.cumsum(pictures, axis=1, dtype=np.float32, out=above[:, 1:])
    before, after, share = _neighbours(frames.row_edges, frames.top[:, None], rows)
    above = above.reshape(-1, columns)
    bands = np.diff(_between(above[before], above[after], share[:, :, None]), axis=1)

    leftwards = np.zeros((count, SIDE, columns + 1), np.float32)
    np.cumsum(bands, axis=2, out=leftwards[:, :, 1:])
    before, after, share = _neighbours(frames.column_edges, frames.left[:, None, None], columns)
    cells = np.diff(_between(leftwards.take(before), leftwards.take(after), share), axis=2)
    return np.maximum(cells, 0)


def trace_back(picture: Picture, frames: Frames, worth: Floats) -> Floats:
    """Each pixel's part of `(worth * cells).sum()`, where `cells` is the resampled picture."""
    in_row = _overlaps(frames.row_edges[0], np.arange(picture.shape[0]) - frames.top[0])
    in_cell = _overlaps(frames.column_edges[0], np.arange(picture.shape[1]) - frames.left[0])
    return picture * (in_row.T @ np.einsum("rc,rcx->rx", worth, in_cell))


def _neighbours(edges: Floats, origin: Indices, last: int) -> tuple[Indices, Indices, Images]:
    """For each edge, the flat positions of the running totals on either side, and how far on."""
    whole = np.floor(edges)
    before = whole.astype(np.intp) + origin
    line_starts = (last + 1) * np.arange(edges[..., 0].size).reshape(*edges.shape[:-1], 1)
    return (
        before.clip(0, last) + line_starts,
        (before + 1).clip(0, last) + line_starts,
        (edges - whole).astype(np.float32),
    )


def _between(before: Images, after: Images, share: Images) -> Images:
    return before + share * (after - before)


def _overlaps(edges: Floats, pixels: Indices) -> Floats:
    """The share of each pixel that lies between each edge and the next."""
    return np.diff(np.clip(edges[..., None] - pixels, 0, 1), axis=-2)
