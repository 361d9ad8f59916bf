"""A model's weights are drawn as pictures for picture data, and otherwise as bars."""

import math

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from ...data.dataset import Floats
from ..classifying import explain
from ..training.snapshot import Snapshot
from .slide import (
    BLUE,
    INK,
    ORANGE,
    Slide,
    class_words,
    colour,
    kept_name,
    plain,
    say_in,
    whole_ticks,
)

_SIGNS = LinearSegmentedColormap.from_list("signs", [BLUE, "#f7f7f7", ORANGE])
_MOST_PICTURES, _MOST_BARS, _MOST_ROWS, _MOST_CLASSES = 18, 50, 15, 10
_HUGE = 1e6
_ROOM = 2.2  # the width of the room for the pictures, over its height


def weights(slide: Slide, snapshot: Snapshot, finale: Snapshot | None = None) -> None:
    """In an animation, `finale` is the last frame, which sets the scale and chooses the rows."""
    draw = _pictures if snapshot.dataset.shape else _bars
    remark = draw(slide, snapshot, finale or snapshot)
    kind = "latest" if snapshot.classifier.model.voters else kept_name(snapshot)
    slide.head_run(f"{kind} weights".strip().capitalize(), snapshot, remark)


def _scaled(values: Floats, last: Floats) -> tuple[Floats, float, str]:
    """Return the values, their reach and a unit, since a diverged run's overflow an axis."""
    own, final = (float(np.abs(np.nan_to_num(each)).max()) for each in (values, last))
    # An animation's scale holds still, unless that would leave its first frames blank.
    reach = max(own, final if 4 * own > final or not own else min(final / 4, 4 * own)) or 1.0
    power = math.floor(math.log10(reach)) if reach >= _HUGE else 0
    return np.nan_to_num(values) / 10.0**power, reach / 10.0**power, f" (× 1e{power})" * bool(power)


def _as_pictures(snapshot: Snapshot) -> Floats:
    first_layer = explain.linear_weights(snapshot.classifier)[:_MOST_PICTURES]
    return explain.weight_pictures(snapshot.problem.encoder, first_layer)


def _pictures(slide: Slide, snapshot: Snapshot, finale: Snapshot) -> str:
    model, unit_names = snapshot.classifier.model, snapshot.problem.unit_names
    pictures, reach, unit = _scaled(_as_pictures(snapshot), _as_pictures(finale))
    count, height, width = pictures.shape
    total = len(model.hidden[0].bias) if model.hidden else model.units
    # The number of rows that makes each picture largest.
    rows = max((1, 2, 3), key=lambda n: min(_ROOM / -(-count // n) / width, 1 / n / height))
    columns = -(-count // rows)
    grid = [slide.add_subplot(rows, columns, at + 1) for at in range(count)]
    names = [f"unit {at}" for at in range(count)] if model.hidden else unit_names
    images = []
    for axes, picture, name in zip(grid, pictures, names, strict=False):
        images.append(axes.imshow(picture, cmap=_SIGNS, vmin=-reach, vmax=reach))
        axes.spines[:].set_visible(True)
        if count > 1:
            axes.set_title(plain(name, 70 // columns), size=12)
            axes.set(xticks=[], yticks=[])
        else:
            axes.xaxis.set_major_locator(whole_ticks())
            axes.yaxis.set_major_locator(whole_ticks())
    corner = grid[(rows - 1) * columns]
    corner.set(xlabel="pixel column", ylabel="pixel row")

    if snapshot.problem.encoder.sees_edges:
        # These weights are not a picture; what is shown is one that they score highly.
        meaning = "preference\nblue wants blank, orange wants ink"
    elif model.hidden:
        meaning = f"weight{unit}\nblue inhibits, orange excites"
    else:
        toward = plain(class_words(names[0]), 16) if count == 1 else "the class"
        meaning = f"weight{unit}\nblue against, orange for {toward}"
    # An animation's ticks change in width, so they have room to spare and no label to push.
    slide.draw_within(0.93)
    scale = slide.colorbar(images[0], ax=grid, pad=0.02)
    scale.set_label(meaning, size=12)
    scale.ax.yaxis.set_label_position("left")
    if count < total:
        return f"the first {count} of {total:,}"
    return "" if model.hidden or count > 1 else f"bias {model.bias[0]:.4g}"


def _bars(slide: Slide, snapshot: Snapshot, finale: Snapshot) -> str:
    problem, model, classes = snapshot.problem, snapshot.classifier.model, snapshot.dataset.classes
    names = snapshot.weight_names()
    kind = "training sample" if problem.encoder.kernel else "input"
    kind = "last hidden layer" if model.hidden else kind
    units = min(model.units, _MOST_CLASSES)
    last = finale.classifier.model.with_bias[:units]
    room = min(_MOST_BARS // units, _MOST_ROWS) - 1
    largest = np.argsort(-np.abs(last[:, :-1]).max(axis=0), kind="stable")[:room]
    shown = [*np.sort(largest), len(names)]
    values, reach, unit = _scaled(model.with_bias[:units, shown], last[:, shown])

    is_scaled = problem.encoder.centre is not None and problem.rule.is_linear
    axes = slide.chart(f"weight{unit}" + ", on scaled inputs" * is_scaled, kind)
    places, thickness = np.arange(len(shown)), 0.75 / units
    for at, row in enumerate(values):
        colours = colour(at) if units > 1 else [ORANGE if each > 0 else BLUE for each in row]
        bars = axes.barh(places + (at - (units - 1) / 2) * thickness, row, thickness, color=colours)
        if values.size <= 20 and values.any():
            axes.bar_label(bars, fmt="{:.3g}", padding=3, size=11)
    axes.set_yticks(places, [plain([*names, "bias"][at], 20) for at in shown])
    axes.set(xlim=(-1.35 * reach, 1.35 * reach), ylim=(len(shown) - 0.5, -0.5))
    axes.axvline(0, color=INK, linewidth=1)
    axes.grid(True, axis="x")
    if not values.any():
        say_in(axes, "Every weight is 0.")
    named = enumerate((problem.unit_names if units > 1 else classes)[:_MOST_CLASSES])
    slide.key([(Patch(color=colour(at)), f"for {class_words(name)}") for at, name in named])
    remarks = [f"the largest {room} of {len(names):,}"] * (room < len(names))
    return ", ".join(remarks + [f"{units} of {model.units} classes"] * (units < model.units))
