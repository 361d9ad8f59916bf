"""The confusion matrix counts the samples that the run is judged by."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ...data.dataset import Part
from ...data.text import counted
from ..training.snapshot import Snapshot
from .slide import BLUE, INK, Slide, plain, whole_ticks

_MOST_COUNTED, _MOST_NAMED = 16, 26  # classes
_SHADES = LinearSegmentedColormap.from_list("samples", ["white", BLUE])


def confusion(slide: Slide, snapshot: Snapshot) -> None:
    part = snapshot.problem.split.final_part or Part.TRAIN
    matrix = snapshot.confusion(part)
    counts, size = matrix.counts, len(matrix.classes)
    samples = counted(matrix.samples, f"{part.name.lower()} sample")
    slide.head_run("Confusion matrix", snapshot, f"{matrix.accuracy or 0:.1%} of {samples} right")
    axes = slide.chart("the model's answer", "true class")
    most = max(int(counts.max()), 1)
    image = axes.imshow(counts, cmap=_SHADES, vmin=0, vmax=most, aspect="auto")
    slide.colorbar(image, label="samples", ticks=whole_ticks())
    axes.spines[:].set_visible(True)

    named = range(0, size, -(-size // _MOST_NAMED))
    names = [plain(matrix.classes[at], 20) for at in named]
    type_size = 13 if size <= 10 else 10
    is_crowded = max(map(len, names)) * len(names) > 54
    slant = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks(named, names, minor=False, size=type_size, **slant)
    axes.set_yticks(named, names, size=type_size)
    for (label, answer), count in np.ndenumerate(counts) if size <= _MOST_COUNTED else ():
        if count or size <= 4:
            axes.text(
                answer,
                label,
                f"{count:,}",
                ha="center",
                va="center",
                size=20 if size <= 4 else type_size - 1,
                color="white" if count > 0.7 * most else INK,
            )
