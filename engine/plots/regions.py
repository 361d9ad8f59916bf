"""The plane shows the training samples, each class's region, and the boundary between them."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.typing import LineStyleType

from ...data.dataset import Floats, Indices
from ..model.model import Model
from ..training.judging import ties_are_mistakes
from ..training.snapshot import Snapshot
from ..training.steps import as_on_paper
from .slide import (
    GREEN,
    GREY,
    INK,
    RED,
    Entries,
    Slide,
    class_words,
    colour,
    dot_size,
    kept_name,
    marker,
    tint,
    whole_ticks,
)
from .window import SHAPE, Window

Grid = tuple[Floats, Floats, Floats]

_MOST_POINTS, _MOST_NAMED = 3000, 10
_LONGEST_PAIR = 15  # characters of two weights that fit on a line of the legend
_LINE_STYLES = ("solid", "dashed", "dotted", "dashdot")
_MOST_EQUATIONS = 3  # targets whose lines the legend has room for
_CROWD = 150  # so many thick rings would hide their samples


def regions(slide: Slide, snapshot: Snapshot, finale: Snapshot | None = None) -> None:
    """An animation passes its last frame as `finale`, but this window holds still without it.

    A wider table is shown by two of its columns, with the others at their usual values. So a sample
    may lie in the wrong region and still be answered rightly.
    """
    dataset, window = snapshot.dataset, Window.around(snapshot.problem)
    remark = "" if dataset.is_plane else "other columns at their usual values"
    slide.head_run("Decision regions", snapshot, remark)
    axes = slide.chart(*(dataset.columns[at].name for at in window.features))
    axes.set(xlim=window.limits[0], ylim=window.limits[1], box_aspect=SHAPE[1] / SHAPE[0])
    axes.spines[:].set_visible(True)
    for through_origin in (axes.axhline, axes.axvline):
        through_origin(0, color=GREY, linewidth=0.6, alpha=0.5)
    if dataset.kind == "bits":
        axes.xaxis.set_major_locator(whole_ticks())
        axes.yaxis.set_major_locator(whole_ticks())
    lines = _model(axes, snapshot, window)
    slide.key([*_samples(axes, snapshot, window), *lines])
    # Placed by hand, since the automatic layout cuts the labels off a chart of a fixed shape.
    slide.set_layout_engine("none")
    axes.set_position((0.11, 0.125, 0.6, 0.74))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.tick_params(labelsize=11)


def _leads(scores: Floats) -> list[Floats]:
    """Return how far each class is ahead of the others."""
    scores = scores / (np.abs(scores).max() or 1)
    if scores.shape[-1] == 1:
        return [-scores[..., 0], scores[..., 0]]
    second, best = np.moveaxis(np.sort(scores)[..., -2:], -1, 0)
    return [each - np.where(each == best, second, best) for each in np.moveaxis(scores, -1, 0)]


def _class_leads(snapshot: Snapshot, scores: Floats) -> dict[int, Floats]:
    """Return each class's lead. A pattern of targets leads where all its units are right."""
    model = snapshot.classifier.model
    if not model.has_targets:
        return dict(enumerate(_leads(scores)))
    scores = scores / (np.abs(scores).max() or 1)
    patterns = snapshot.dataset.listed_classes
    return {each: (scores * model.targets(np.array(each))).min(axis=-1) for each in patterns}


def _boundary(axes: Axes, grid: Grid, name: str, ink: str, style: LineStyleType) -> Entries:
    x, y, scores = grid
    crossing = [lead for lead in _leads(scores)[-scores.shape[-1] :] if lead.min() < 0 < lead.max()]
    for lead in crossing:
        axes.contour(x, y, lead, [0], colors=ink, linestyles=style, linewidths=2).set_label(name)
    return [(Line2D([], [], color=ink, linestyle=style), name)] if crossing else []


def _note(words: str) -> tuple[Artist, str]:
    return Line2D([], [], linestyle=""), words


def _equation(snapshot: Snapshot, model: Model, unit: int = 0) -> Entries:
    """Give a straight line's w and b, in the units of the axes."""
    problem = snapshot.problem
    if not problem.rule.is_linear or model.voters or model.weights.shape[1] != 2:
        return []
    weights, bias = problem.classifier(model).in_file_units()
    w1, w2, b = (f"{each:.4g}" for each in as_on_paper(np.append(weights[unit], bias[unit])))
    gap = "\n" if len(w1 + w2) > _LONGEST_PAIR else " "
    return [_note(f"w = ({w1},{gap}{w2})\nb = {b}")]


def _owner_of_the_line(snapshot: Snapshot) -> tuple[Artist, str]:
    """Show how a training sample is judged when its score is exactly 0."""
    model = snapshot.classifier.model
    if ties_are_mistakes(snapshot.problem):
        owner, shape, edge, face = "a mistake", "o", RED, "none"
    elif model.has_targets:
        owner = "positive" if model.tie_is_positive else "negative"
        shape, edge, face = "o", INK, INK
    else:
        label = model.answer(np.zeros(1))
        owner = class_words(snapshot.dataset.classes[label])
        shape, edge, face = marker(label), colour(label), colour(label)
    point = Line2D([], [], color=INK, marker=shape, markersize=10, mec=edge, mfc=face)
    return point, f"a point on the line\nis {owner}"


def _model(axes: Axes, snapshot: Snapshot, window: Window) -> Entries:
    problem, model = snapshot.problem, snapshot.classifier.model
    x, y, scores = grid = window.scores(model)
    for label, lead in _class_leads(snapshot, scores).items():
        if lead.max() > 0:
            axes.contourf(x, y, lead, [0, 3], colors=[tint(colour(label))], zorder=0)
    boundary = f"{kept_name(snapshot)} boundary".strip()
    if model.has_targets:
        entries: Entries = []
        for unit, name in enumerate(problem.unit_names):
            own, dashes = (x, y, scores[..., [unit]]), _LINE_STYLES[unit % len(_LINE_STYLES)]
            line = _boundary(axes, own, f"{boundary} of {name}", INK, dashes)
            if unit < _MOST_EQUATIONS:
                entries += (line or [_note(name)]) + _equation(snapshot, model, unit)
    else:
        entries = _boundary(axes, grid, boundary, INK, "solid")
        entries += _equation(snapshot, model) if model.units == 1 else []
    if model.units == 1 and not snapshot.kept_is_last:  # many classes' would be a tangle
        last = window.scores(snapshot.last_model)
        entries += _boundary(axes, last, "last boundary", GREEN, "dashed")
        entries += _equation(snapshot, snapshot.last_model)
    if problem.rule.is_linear and model.answers_by_sign and not model.voters:
        entries.append(_owner_of_the_line(snapshot))
    if model.units > 1 or model.voters:
        return entries
    if (margin := problem.settings.used("margin")) and model.weights.any():
        shade = tint(INK)
        band = axes.contourf(x, y, scores[..., 0], [-margin, margin], colors=[shade], zorder=0.5)
        band.set_label("margin")
        entries.append((Patch(facecolor=shade), f"margin, ±{margin:g}"))
    is_straight = problem.rule.is_linear and problem.encoder.extra == "none"
    if is_straight and (ends := window.normal(model)):
        style: dict[str, Any] = {"mutation_scale": 22, "shrinkA": 0, "shrinkB": 0, "linewidth": 2.5}
        tail, tip = map(tuple, ends)
        axes.add_patch(FancyArrowPatch(tail, tip, arrowstyle="-|>", color=INK, zorder=5, **style))
        # On unequal scales, the weights themselves would not look square to their line.
        name = "direction of weights" if window.has_equal_scales else "to the positive side"
        entries.append((Line2D([], [], color=INK, marker="$→$", markersize=18, ls=""), name))
    return entries


def _samples(axes: Axes, snapshot: Snapshot, window: Window) -> Entries:
    problem, dataset, train = snapshot.problem, snapshot.dataset, snapshot.problem.train
    shown = train[:: len(train) // _MOST_POINTS + 1]
    size = dot_size(len(shown))

    def dots(samples: Indices, name: str, size: float, **style: Any) -> tuple[Artist, str]:
        return axes.scatter(*window.points(samples).T, s=size, zorder=3, label=name, **style), name

    def rings(samples: Indices, name: str, times: float, ink: str, shape: str) -> Entries:
        width = 1.4 if len(samples) < _CROWD else 0.6
        style = {"facecolors": "none", "edgecolors": ink, "marker": shape, "linewidths": width}
        return [dots(samples, name, times * size, **style)] if len(samples) else []

    entries: Entries = []
    for label in dataset.listed_classes:
        style = {"color": colour(label), "marker": marker(label), "edgecolors": "white"}
        points, _ = dots(shown[dataset.labels[shown] == label], "class", size, lw=0.5, **style)
        entries.append((points, class_words(dataset.classes[label])))
    if len(entries) > _MOST_NAMED + 1:
        entries[_MOST_NAMED:] = [_note(f"and {len(entries) - _MOST_NAMED} more")]
    if len(shown) < len(train):
        entries.append(_note(f"{len(shown):,} of {len(train):,} shown"))

    is_wrong = snapshot.judged != dataset.labels
    wrong = rings(shown[is_wrong[shown]], "misclassified", 3.2, RED, "o")
    entries += [(ring, f"{name} ({is_wrong[train].sum():,})") for ring, name in wrong]
    if problem.encoder.kernel:
        support = train[snapshot.classifier.model.weights.any(axis=0)]
        entries += rings(support, "support point", 3.2, INK, "s")
    step = snapshot.step
    if step and step.samples == 1 and step.change.any():
        entries += rings(np.array([step.sample]), "caused the last update", 5, INK, "D")
    return entries
