"""A network as a diagram: every wire and number of the smallest, or the layers of any other."""

from itertools import chain

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats
from ...engine.model.model import Model
from ...engine.plots.hidden_space import UNIT_NAMES
from ...engine.training.snapshot import Snapshot
from ..text.lines import Block, Line, beside, fitted, width_of, wrapped
from ..text.number_format import lined_up
from .neuron import Flow, output_words
from .palette import Palette

NETWORK_HEIGHT = 9


@np.errstate(all="ignore")
def network(snapshot: Snapshot, p: Palette, width: int) -> Block:
    model = snapshot.last_model
    if [layer.weights.shape for layer in model.hidden] == [(2, 2)] and model.units == 1:
        for digits in (3, 2):
            if width_of(block := _wired(snapshot, digits, p, width)) <= width:
                return block + wrapped(f"h = {model.activation} of its sum", width, p.muted)
    return _layers(model, p, width)


def _wires(names: list[str], values: Floats, weights: Floats, digits: int, p: Palette) -> Block:
    """Each input has its name, its value and a wire that carries its weight."""
    inputs, factors = (
        lined_up(each.round(2).tolist(), digits=digits) for each in (values, weights)
    )
    return [
        [
            Segment(f"{fitted(name, 4)} ", p.muted),
            Segment(f"{value} ", p.strong),
            Segment(f"━ ×{factor} ━", p.by_sign(weight)),
        ]
        for name, value, factor, weight in zip(names, inputs, factors, weights, strict=True)
    ]


def _wired(snapshot: Snapshot, digits: int, p: Palette, width: int) -> Block:
    """Two hidden units, one above the other, meet at the output unit."""
    problem, model, flow = snapshot.problem, snapshot.last_model, Flow.now(snapshot)
    layer, names = model.hidden[0], [*problem.encoder.term_names(), "bias"]
    weights = np.column_stack([layer.weights, layer.bias]).ravel()
    first = _wires(2 * names, np.tile(np.append(flow.x, 1), 2), weights, digits, p)
    for line, corner in zip(first, 2 * ["┓", "╋▶", "┛"], strict=True):
        line.append(Segment(corner, p.muted))
    first.insert(3, [])

    hidden = np.append(model.hidden_activations(flow.x[None])[0], 1)
    upper, lower, bias = _wires([*UNIT_NAMES, "bias"], hidden, model.with_bias[0], digits, p)
    gap: Line = [Segment(" " * Segment.get_line_length(bias), p.text)]
    joints = zip((upper, gap, bias, gap, lower), "┓┃╋┃┛", strict=True)
    second = [[], *([*line, Segment(corner, p.muted)] for line, corner in joints)]

    scores = model.scores(flow.x[None])[0]
    output = output_words(problem, model, scores, 0, model.answer(scores), flow.label, p)
    block = beside([first, second, [[], [], [], *output]], 0, p.text)
    if width_of(block) <= width:
        return block
    # In a narrow pane, the sum goes on a line below the wires.
    block = beside([first, second, [[], [], [], [Segment("▶ Σ", p.muted)]]], 0, p.text)
    return [*block, [Segment("Σ = ", p.muted), *output[0][1:], *chain(*output[1:])]]


def _layers(model: Model, p: Palette, width: int) -> Block:
    layers = [*model.hidden, model]
    inputs = layers[0].weights.shape[1]
    rows = [(inputs, "inputs"), *((len(each.bias), model.activation) for each in model.hidden)]
    rows.append((model.units, "output" if model.units == 1 else "outputs"))
    most = max(min((width - 18) // 2, 16), 2)
    block: Block = []
    for (count, name), onward in zip(rows, [*layers, None], strict=True):
        units = " ".join("●" * count if count <= most else "●" * (most - 1) + "…")
        block.append(
            [Segment(units.center(2 * most), p.accent), Segment(f" {count:,} {name}", p.text)]
        )
        if onward:
            block.append([Segment(f"{'▼':^{2 * most}} {onward.weights.size:,} weights", p.muted)])
    return block
