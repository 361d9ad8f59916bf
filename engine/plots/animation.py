"""A GIF shows a run from its start up to one moment."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image

from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..training.problem import Problem
from ..training.run import Run
from ..training.snapshot import Snapshot
from .views import View

MOST_UPDATES, MOST_EPOCHS = 40, 20  # frames of each kind
_SMALL = 1000  # with more training samples than this, updates get no frames of their own
_DPI = 96
_FRAME_MS, _FIRST_MS, _LAST_MS = 400, 1000, 3000


def moments(finale: Snapshot, progress: Progress = silent) -> Iterator[Snapshot]:
    """Yield a small problem's first updates one by one, and then epochs, the early ones closer."""
    problem, run = finale.problem, Run(finale.problem)
    run.edits = list(finale.edits)
    run.go_to(0)
    yield run.snapshot()
    is_small = len(problem.train) <= _SMALL and not problem.rule.has_layers
    for _ in range(min(MOST_UPDATES, finale.updates) if is_small else 0):
        run.step_mistake(progress)
        if run.stop or (run.epoch, run.offset) >= (finale.epoch, finale.offset):
            break
        yield run.snapshot()
    first, left = run.epoch, finale.epoch - run.epoch - (not finale.offset)
    count = min(left, MOST_EPOCHS) if run.updates < finale.updates - 1 else 0
    for frame in range(1, count + 1):
        run.go_to(first + frame + round((left - count) * (frame / count) ** 2), progress)
        yield run.snapshot()
    yield finale


def animation(finale: Snapshot, view: View[Problem], progress: Progress = silent) -> bytes:
    if not (finale.has_started or finale.stop):
        raise InputError("A GIF shows the learning so far, and there is none yet. Train first.")
    # Every frame takes the last one's layout, so that nothing jumps, and it is worked out once.
    last = view.draw(finale, finale)
    last.as_bytes("raw", _DPI)
    places = [axes.get_position(original=True) for axes in last.axes]
    size = tuple(np.multiply(last.get_size_inches(), _DPI).astype(int).tolist())
    frames = []
    for moment in moments(finale, progress):
        progress(f"Drawing frame {len(frames) + 1}", moment.updates, finale.updates)
        slide = view.draw(moment, finale)
        slide.set_layout_engine(None)
        for axes, place in zip(slide.axes, places, strict=True):
            axes.set_position(place)
        pixels = Image.frombytes("RGBA", size, slide.as_bytes("raw", _DPI)).convert("RGB")
        frames.append(pixels.quantize(method=Image.Quantize.MEDIANCUT))
    durations = [_FIRST_MS, *[_FRAME_MS] * (len(frames) - 2), _LAST_MS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
