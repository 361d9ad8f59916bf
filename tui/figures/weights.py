"""A model's weights, and what they make of one sample."""

from dataclasses import replace

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats, Values
from ...engine.classifying import explain
from ...engine.classifying.classifier import Classifier
from ...engine.classifying.explain import weights_for
from ...engine.features.encoder import Encoder
from ...engine.training.snapshot import Snapshot
from ..text.hints import key_of
from ..text.lines import Block, beside, fitted, short_names, wrapped
from ..text.number_format import lined_up, number
from .bars import bar_chart, largest
from .heat import gallery, gallery_size, heat_map, key_to_signs
from .palette import Palette
from .window import Window

_UNSEEN_CHANGE = 0.01  # as a share of the weights' length


class _ClassPictures:
    """Pictures of directions are slow to find, so each stays until its weights visibly move."""

    def __init__(self) -> None:
        self._features, self._weights, self._pictures = "", np.zeros(0), np.zeros(0)

    def __call__(self, encoder: Encoder, weights: Floats) -> Floats:
        if not encoder.sees_edges:
            return explain.weight_pictures(encoder, weights)
        if (encoder.features, weights.shape) != (self._features, self._weights.shape):
            self._features, self._weights = encoder.features, weights.copy()
            self._pictures = explain.weight_pictures(encoder, weights)
        change, length = (np.linalg.norm(w, axis=1) for w in (weights - self._weights, weights))
        if (has_moved := ~(change <= _UNSEEN_CHANGE * length)).any():
            self._weights[has_moved] = weights[has_moved]
            self._pictures[has_moved] = explain.weight_pictures(encoder, weights[has_moved])
        return self._pictures


_class_pictures = _ClassPictures()


def _title(text: str, p: Palette, width: int) -> Block:
    return [[Segment(fitted(text, width).rstrip(), p.muted)]]


def _named_bars(
    names: list[str], values: Floats, bias: float, p: Palette, width: int, rows: int
) -> Block:
    """The bias, and as many of the largest values as there is room for."""
    is_cut = len(values) > rows - 1
    shown = largest(values, rows - 1 - is_cut)
    chart = bar_chart([*(names[at] for at in shown), "bias"], [*values[shown], bias], p, width)
    return chart + (_title(f"and {len(values) - len(shown):,} smaller", p, width) if is_cut else [])


def _paged(
    count: int, shape: tuple[int, ...], page: int, width: int, height: int
) -> tuple[range, tuple[int, int]]:
    grid = gallery_size(min(count, 16), shape, width, height)
    size = grid[0] * grid[1]
    start = page % -(-count // size) * size
    return range(start, min(start + size, count)), grid


def which_weights(snapshot: Snapshot, p: Palette, width: int) -> Block:
    """The line above any view of the kept weights, unless they are simply the last."""
    if not (snapshot.kept_name and snapshot.has_started):
        return []
    if voters := sum(len(each.votes) for each in snapshot.classifier.model.voters):
        return _title(f"the latest weights; {voters:,} vote on the answers", p, width)
    if snapshot.kept_is_last:
        return _title(f"{snapshot.kept_name} weights, as the last", p, width)
    words = f"{snapshot.kept_name} weights, not the last"
    return [[Segment(fitted(words, width).rstrip(), p.accent)]]


def weights_view(snapshot: Snapshot, page: int, p: Palette, width: int, height: int) -> Block:
    classifier = snapshot.classifier
    model, encoder, classes = classifier.model, classifier.encoder, classifier.classes
    if not model.weights.any():
        text = f"Every weight is 0, so every score is the bias, {number(model.bias[0])}. "
        return wrapped(f"{text}Press {key_of('mistake')} to meet the first update.", width, p.muted)
    if encoder.shape and not model.hidden:
        weights = explain.linear_weights(classifier)
        if model.units == 1:
            key = key_to_signs(p, f"for {classes[1]}", f"against   bias {number(model.bias[0])}")
            return [
                *heat_map(explain.weight_pictures(encoder, weights)[0], p, width, height - 1),
                key,
            ]
        shape = explain.picture_shape(encoder)
        shown, grid = _paged(model.units, shape, page, width, height - 1)
        pictures = _class_pictures(encoder, weights[list(shown)])
        tiles = [
            (classifier.unit_names[at], picture)
            for at, picture in zip(shown, pictures, strict=True)
        ]
        # Direction weights are not a picture; what is shown is one that they score highly.
        key = ("wants ink", "wants blank") if encoder.sees_edges else ("for", "against")
        more = ("  ←→" + " more" * (width >= 40)) if len(shown) < model.units else ""
        return [
            *gallery(tiles, p, width, height - 1, grid),
            key_to_signs(p, key[0], key[1] + more),
        ]

    if encoder.bag and not (model.hidden or encoder.kernel or model.has_targets):
        return _strongest(classifier, page, p, width, height)

    names = snapshot.weight_names()
    unit = page % model.units
    title = f"toward {classifier.unit_names[unit]}"
    title += (
        ", on scaled inputs"
        if encoder.centre is not None and not (model.hidden or encoder.kernel)
        else ""
    )
    title += f"   ←→ other {'units' if model.has_targets else 'classes'}" * (model.units > 1)
    bars = _named_bars(names, model.weights[unit], model.bias[unit], p, width, height - 1)
    return _title(title, p, width) + bars


def _strongest(classifier: Classifier, page: int, p: Palette, width: int, height: int) -> Block:
    """Side by side, the words that speak most for each class."""
    count, names = len(classifier.classes), classifier.encoder.term_names()
    across, columns = min(max(width // 16, 1), count), []
    each, start = (width + 1) // across - 1, page % -(-count // across) * across
    for label in range(start, min(start + across, count)):
        values = weights_for(replace(classifier, model=replace(classifier.model, voters=())), label)
        shown = largest(values.clip(0), height - 1)
        shown = [at for at in sorted(shown, key=lambda at: -values[at]) if values[at] > 0]
        look = p.style(p.class_colour(label))
        bars = [
            [Segment(f"{text} ", look), Segment(fitted(names[at], each - len(text) - 1), p.text)]
            for at, text in zip(shown, lined_up(values[shown].tolist()), strict=True)
        ]
        title = f"for {classifier.classes[label]}" + "  ←→" * (across < count)
        columns.append(_title(title, p, each) + bars)
    return beside(columns, 1, p.text)


def against_view(
    snapshot: Snapshot, label: int, rival: int, p: Palette, width: int, height: int
) -> Block:
    """One class's weights less another's: what tells the two apart."""
    model, encoder, classes = (
        snapshot.classifier.model,
        snapshot.problem.encoder,
        snapshot.dataset.classes,
    )
    block = which_weights(snapshot, p, width)
    block += _title(f"{classes[label]} (←→) against {classes[rival]} (enter, ↑↓)", p, width)
    lead, room = model.with_bias[label] - model.with_bias[rival], height - len(block)
    if not encoder.shape:
        return block + _named_bars(encoder.input_names(), lead[:-1], lead[-1], p, width, room)
    picture = heat_map(explain.weight_pictures(encoder, lead[None, :-1])[0], p, width, room - 1)
    return [*block, *picture, key_to_signs(p, f"for {classes[label]}", f"for {classes[rival]}")]


def hidden_view(snapshot: Snapshot, page: int, p: Palette, width: int, height: int) -> Block:
    """What each hidden unit responds to, the most influential first."""
    classifier = snapshot.classifier
    model, encoder = classifier.model, classifier.encoder
    is_plane = snapshot.dataset.is_plane
    outgoing = [*(layer.weights for layer in model.hidden[1:]), model.weights]
    units = [
        (depth, int(unit))
        for depth in range(len(model.hidden) if is_plane else 1)
        for unit in np.argsort(-np.abs(outgoing[depth]).sum(axis=0), kind="stable")
    ]
    first = model.hidden[0].weights
    if not (is_plane or encoder.shape):
        # A row of weights for each unit, a column for each input.
        rows = max(height - 2, 1)
        start = page % -(-len(units) // rows) * rows
        zoom, reach = max(min((width - 10) // first.shape[1], 3), 1), float(np.abs(first).max())
        block = _title(f"each unit's weights on the {first.shape[1]} inputs", p, width)
        for _, unit in units[start : start + rows]:
            strip = np.tile(first[unit].repeat(zoom), (2, 1))
            line = heat_map(strip[:, : width - 10], p, width - 10, 1, reach)
            block.append([Segment(f"unit {unit:<5}", p.muted), *(line[0] if line else [])])
        return [*block, key_to_signs(p, "excites", "inhibits   ←→ more")]

    shape = (24, 24) if is_plane else explain.picture_shape(encoder)
    shown, grid = _paged(len(units), shape, page, width, height - 1)
    chosen = [units[at] for at in shown]
    if is_plane:
        inputs = encoder.encode(
            Window.around(snapshot.problem, (0, 1), 1, 1).samples(snapshot.problem, *shape)
        )
        outputs = [
            model.hidden_activations(inputs, depth + 1) for depth in range(len(model.hidden))
        ]
        tiles = [(f"L{d + 1} #{unit}", outputs[d][:, unit].reshape(shape)) for d, unit in chosen]
        key = key_to_signs(p, "fires", "below 0   ←→ more")
    else:
        numbers = [unit for _, unit in chosen]
        pictures = explain.weight_pictures(encoder, first[numbers])
        tiles = [(f"#{unit}", picture) for unit, picture in zip(numbers, pictures, strict=True)]
        key = key_to_signs(p, "excites", "inhibits   ←→ more")
    return [*gallery(tiles, p, width, height - 1, grid), key]


def contributions(
    classifier: Classifier, values: Values, p: Palette, width: int, height: int
) -> Block:
    """The terms that add up to a row's score."""
    model, encoder = replace(classifier.model, voters=()), classifier.encoder
    inputs = encoder.encode(values)
    scores = model.scores(inputs)[0]
    if not np.isfinite(scores).all():
        return wrapped("These values are so large that the score overflows.", width, p.wrong)
    unit = int(scores.argmax())
    terms = model.weights[unit] * model.hidden_activations(inputs)[0]
    names = classifier.weight_names()
    toward = short_names(classifier.unit_names)[unit]
    title = f"weight × input, for {toward}"
    if encoder.bag and not (model.hidden or encoder.kernel):  # only what the sample has
        present = np.flatnonzero(inputs[0])
        names, terms = [names[at] for at in present], terms[present]
    return _title(title, p, width) + _named_bars(
        names, terms, model.bias[unit], p, width, height - 1
    )
