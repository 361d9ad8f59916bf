"""Sort the edges of the ink by which way they face and how they bend."""

import numpy as np

from .framing import SIDE, Images

DIRECTIONS = 8  # in which the ink grows: east, south-east, south and so on round the compass
BENDS = 3  # straight, hollow, bulging

# The cell after minus the cell before.
SLOPE = np.eye(SIDE, k=1, dtype=np.float32) - np.eye(SIDE, k=-1, dtype=np.float32)
_FULL_BEND_RADIUS = 4.5  # in cells; a gentler curve counts partly as straight


def find_edges(images: Images) -> Images:
    """(n, BENDS, DIRECTIONS, SIDE, SIDE): how strong an edge of each kind is at each place."""
    east, south = slopes(images)
    return by_bend(east, south)[:, :, None] * by_direction(east, south)[:, None]


def slopes(images: Images) -> tuple[Images, Images]:
    """How fast the ink grows towards the east, and towards the south."""
    return images @ SLOPE.T, SLOPE @ images


def by_direction(east: Images, south: Images) -> Images:
    """Split the slope of the ink between the two compass directions on either side of it."""
    west, north = -east, -south
    sideways, vertical = abs(east), abs(south)
    root_2 = 2**0.5
    parts = [
        east - vertical,
        root_2 * np.minimum(south, east),
        south - sideways,
        root_2 * np.minimum(south, west),
        west - vertical,
        root_2 * np.minimum(north, west),
        north - sideways,
        root_2 * np.minimum(north, east),
    ]
    return np.stack(parts, axis=1).clip(0)


def by_bend(east: Images, south: Images) -> Images:
    """How far each edge is straight, hollow (inside a loop) or bulging (round a stroke's end)."""
    (east_east, east_south), south_south = slopes(east), SLOPE @ south
    # The curvature of a contour line. Where the ink is flat it has none, hence the small constant.
    turning = east**2 * south_south - 2 * east * south * east_south + south**2 * east_east
    steepness = np.sqrt(east**2 + south**2)
    bend = _FULL_BEND_RADIUS / 2 * turning / (steepness * steepness**2 + 1e-3)
    hollow, bulging = bend.clip(0, 1), (-bend).clip(0, 1)
    return np.stack([1 - hollow - bulging, hollow, bulging], axis=1)
