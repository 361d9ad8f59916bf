"""The largest pixels that leave room for the readout, beside the canvas or below it."""

_SIDE_WIDTH, _BELOW_HEIGHT = 17, 4  # the least room for the readout


def canvas_size(
    rows: int, columns: int, width: int, height: int, is_text: bool
) -> tuple[int, int, bool]:
    """In cells across and down, and whether the readout is beside it. Text is never zoomed."""
    sizes, least_height = [(columns, rows)], rows if is_text else -(-rows // 2)
    if not is_text:
        zoomed = [(2 * zoom * columns, zoom * rows) for zoom in (3, 2, 1)]
        sizes = [*zoomed, *sizes, (columns, least_height)]
    for across, down in sizes:
        is_beside = across + 1 + _SIDE_WIDTH <= width and down <= height
        is_below = across <= width and down + _BELOW_HEIGHT <= height
        if is_beside or is_below:
            return across, down, is_beside and (is_text or not is_below or width - across > 40)
    return min(columns, width - 1 - _SIDE_WIDTH), min(least_height, height), True
