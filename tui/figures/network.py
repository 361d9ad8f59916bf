"""A network on two inputs: its layers, each unit with its own little plane, and the wires."""

import numpy as np
from rich.segment import Segment

from ...engine.training.snapshot import Snapshot
from ..text.lines import Block, braille, fitted, thickened
from .cells import Cells
from .heat import heat_map, key_to_signs
from .palette import Palette
from .window import Window

_LEAST_GAP, _NAME_WIDTH = 4, 4


@np.errstate(all="ignore")
def network(snapshot: Snapshot, p: Palette, width: int, height: int) -> Block:
    """Of a wide layer, the units with the largest weights onward."""
    problem, model = snapshot.problem, snapshot.classifier.model
    layers, room = [*model.hidden, model], max(height - 2, 2)
    tallest = min(max(len(layer.bias) for layer in layers), max((room + 1) // 3, 1))
    widest = (width - _NAME_WIDTH) // len(layers) - _LEAST_GAP
    tile_rows = max(min((room + 1) // tallest - 1, widest // 2, 8), 1)
    side, names = 2 * tile_rows, problem.encoder.term_names()[: max(room, 1)]
    shown = [list(range(len(names)))]
    for layer, onward in zip(layers, [*layers[1:], None], strict=True):
        pull = np.abs(onward.weights).sum(axis=0) if onward else np.zeros(len(layer.bias))
        shown.append(sorted(np.argsort(-pull, kind="stable")[:tallest].tolist()))
    gap = max((width - _NAME_WIDTH) // len(layers) - side, 1)

    def middle(depth: int, at: int) -> float:
        return (at + 0.5) * room / len(shown[depth])

    inputs = problem.encoder.encode(
        Window.around(problem, (0, 1), side, tile_rows).samples(problem, side, side)
    )
    block: Block = [[Segment(" " * _NAME_WIDTH, p.text)] for _ in range(room)]
    for at, name in enumerate(names):
        block[int(middle(0, at))] = [Segment(fitted(name, _NAME_WIDTH - 1) + " ", p.strong)]
    titles = " " * _NAME_WIDTH
    for depth, layer in enumerate(layers, 1):
        weights, wires = layer.weights[np.ix_(shown[depth], shown[depth - 1])], Cells(room, gap)
        shares = weights / max(np.abs(weights).max(), 1e-300)
        for to, source in sorted(np.ndindex(weights.shape), key=lambda pair: abs(shares[pair]))[
            -24:
        ]:
            share = shares[to, source]
            ends = (0, middle(depth - 1, source)), (gap - 0.1, middle(depth, to))
            dots = wires.dots_along(*ends, every=1 if abs(share) > 0.25 else 3)
            dots = thickened(dots) if abs(share) > 0.6 else dots
            wires.lay(braille(dots), "positive" if share > 0 else "negative")
        outputs = (
            model.scores(inputs) if layer is model else model.hidden_activations(inputs, depth)
        )
        outputs = outputs - 0.5 * (layer is not model and model.activation == "sigmoid")
        tiles: Block = [[Segment(" " * side, p.text)] for _ in range(room)]
        for at, unit in enumerate(shown[depth]):
            top = min(max(round(middle(depth, at) - tile_rows / 2), 0), room - tile_rows)
            tiles[top : top + tile_rows] = heat_map(
                outputs[:, unit].reshape(side, side), p, side, tile_rows
            )
        for line, between, tile in zip(block, wires.block(p), tiles, strict=True):
            line += [*between, *tile]
        some = f"{len(shown[depth])} of " * (len(shown[depth]) < len(layer.bias))
        titles += ("output" if layer is model else f"{some}{len(layer.bias)} hidden").rjust(
            gap + side
        )
    return [
        [Segment(titles, p.muted)],
        *block,
        key_to_signs(p, "above 0, or excites", "below 0, or inhibits"),
    ]
