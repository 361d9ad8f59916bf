"""The largest pixels that leave room for the readout, beside the canvas or below it."""

_SIDE_WIDTH, _BELOW_HEIGHT = 17, 5  # the least room for the readout


def canvas_size(rows: int, columns: int, width: int, height: int) -> tuple[int, int, bool]:
    """In cells across and down, and whether the readout is beside it."""
    sizes = [(2 * zoom * columns, zoom * rows) for zoom in (3, 2, 1)]
    for across, down in [*sizes, (columns, rows), (columns, -(-rows // 2))]:
        is_beside = across + 1 + _SIDE_WIDTH <= width and down <= height
        is_below = across <= width and down + _BELOW_HEIGHT <= height
        if is_beside or is_below:
            return across, down, is_beside and (not is_below or width - across > 40)
    return min(columns, width - 1 - _SIDE_WIDTH), min(-(-rows // 2), height), True
