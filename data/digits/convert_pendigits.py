"""Rebuild pen_paths.npz from pendigits-orig.tra, plain or gzipped, of the UCI repository.

    python -m perceptron_tui.data.digits.convert_pendigits PATH/TO/pendigits-orig.tra.gz

Pen-Based Recognition of Handwritten Digits is by E. Alpaydin and F. Alimoglu, under CC BY 4.0.
"""

import argparse
import fileinput
from pathlib import Path

import numpy as np

from .traced import PATHS_FILE

_GRID = 63  # steps along a path's longer side: finer than any picture that is drawn from it


def convert(source: Path, target: Path) -> None:
    """`source` is in UNIPEN's text format. `target` keeps the move to each point from the last."""
    labels, paths = [], []
    pen_down = False
    with fileinput.input(source, openhook=fileinput.hook_compressed, encoding="ascii") as lines:
        for words in filter(None, map(str.split, lines)):
            if words[0] == ".SEGMENT":
                labels.append(int(words[-1].strip('"')))
                paths.append([])
            if words[0].startswith("."):
                pen_down = False
            else:
                paths[-1].append((int(words[0]), -int(words[1]), pen_down))  # its y grows upwards
                pen_down = True
    paths = [_on_grid(np.array(path)) for path in paths]
    points = np.concatenate(paths)
    np.savez_compressed(
        target,
        moves=np.diff(points[:, :2], axis=0, prepend=0).astype(np.int8),
        drawn=points[:, 2].astype(bool),
        lengths=np.array([len(path) for path in paths], np.uint16),
        labels=np.array(labels, np.uint8),
    )


def _on_grid(path: np.ndarray) -> np.ndarray:
    """Round rows of column, row and pen state to the grid, and drop those where the pen rests."""
    places = path[:, :2] - path[:, :2].min(axis=0)
    path[:, :2] = np.rint(places * _GRID / places.max())
    has_moved = np.diff(path[:, :2], axis=0, prepend=-1).any(axis=1)
    return path[has_moved | (path[:, 2] == 0)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rebuild the bundled pen paths.")
    parser.add_argument("source", type=Path, help="UCI's pendigits-orig.tra")
    convert(parser.parse_args().source, PATHS_FILE)
