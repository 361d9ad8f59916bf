"""This figure shows the samples in hidden space, with the output unit's line."""

import numpy as np
from matplotlib.lines import Line2D

from ..training.snapshot import Snapshot
from .hidden_space import UNIT_NAMES, HiddenSpace
from .slide import INK, RED, Entries, Slide, class_words, colour, dot_size, marker, tint


def hidden(slide: Slide, snapshot: Snapshot, finale: Snapshot | None = None) -> None:
    """An animation passes its last frame as `finale`, whose axes all frames share."""
    space = HiddenSpace.of(snapshot)
    limits = HiddenSpace.of(finale).limits if finale else space.limits
    slide.head_run("Hidden space", snapshot, space.verdict)
    axes = slide.chart(*(f"output of hidden unit {name}" for name in UNIT_NAMES))
    axes.set(xlim=limits, ylim=limits)
    axes.spines[:].set_visible(True)
    ends = np.array(limits)
    scores = space.scores(ends, ends)
    scores /= np.abs(scores).max() or 1
    axes.contourf(ends, ends, scores, [-2, 0, 2], colors=[tint(colour(at)) for at in (0, 1)])
    if scores.min() < 0 < scores.max():
        axes.contour(ends, ends, scores, [0], colors=INK, linewidths=2)
    size = dot_size(len(space.points))
    entries: Entries = []
    for label in snapshot.dataset.listed_classes:
        x, y = space.points[space.labels == label].T
        dots = axes.scatter(x, y, size, colour(label), marker=marker(label), ec="white", zorder=3)
        entries.append((dots, class_words(snapshot.dataset.classes[label])))
    for (x, y), caption in space.captions(snapshot.problem):
        axes.annotate(caption, (x, y), (0, 14), textcoords="offset points", ha="center")
    x, y = space.points[space.is_wrong].T
    rings = axes.scatter(x, y, 3.2 * size, facecolors="none", edgecolors=RED, zorder=3)
    slide.key([*entries, (Line2D([], [], color=INK), "output unit's line"), (rings, "wrong side")])
