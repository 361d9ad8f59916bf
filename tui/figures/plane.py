"""Two features as a plane: the points, each class's region, the boundary and the weight vector."""

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats, Values
from ...engine.model.model import Model
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from ..text.lines import Block, braille, fitted, flowed, short_names, thickened
from .cells import Cells, edges
from .palette import Palette
from .proof import DrawnProof
from .window import Window, with_axes

GLYPHS = "○●▲□◆△■◇"
WRONG, SUPPORT, KEPT_LINE, LAST_LINE, OLD_LINE, MARGIN = "✗", "◉", "⠤⠤", "⠒⠒", "⠂⠂", "·"
_MIXED = "◐"  # a cell that holds points of more than one class
_MOST_POINTS = 3000
_CROWD = 40  # points; with more, the arrows go over them, or they are lost
_LEAST_HEIGHT = 14  # of a plane that is only there to use spare room
_MOST_SLICED = 12  # features; two out of more say little
_WORK = 1_000_000  # multiplications to spend on one picture


def _interpolation(nodes: int, size: int) -> Floats:
    """The matrix that takes values at evenly spaced nodes onto `size` dots."""
    places = (np.arange(size) + 0.5) / size * (nodes - 1)
    return np.maximum(1 - np.abs(places[:, None] - np.arange(nodes)), 0)


def _is_straight(problem: Problem, model: Model) -> bool:
    return (
        not (model.hidden or model.voters or problem.encoder.kernel)
        and problem.encoder.extra == "none"
    )


def _coarse_scores(problem: Problem, model: Model, window: Window) -> Floats:
    """Units x nodes x nodes. A line needs only the corners."""
    work = 8 * model.weights.size + sum(layer.weights.size // 8 for layer in model.hidden)
    work += sum(voters.rows.size for voters in model.voters)
    nodes = 2 if _is_straight(problem, model) else int(np.clip(np.sqrt(4 * _WORK / work), 8, 48))
    scores = model.scores(problem.encoder.encode(window.samples(problem, nodes, nodes)))
    return np.nan_to_num(scores).T.reshape(-1, nodes, nodes)


def _fine(coarse: Floats, rows: int, columns: int) -> Floats:
    nodes = coarse.shape[1]
    return np.moveaxis(
        _interpolation(nodes, rows) @ coarse @ _interpolation(nodes, columns).T, 0, -1
    )


def _dotted_boundary(problem: Problem, model: Model, window: Window) -> Values:
    scores = _fine(_coarse_scores(problem, model, window), 4 * window.rows, 2 * window.columns)
    return edges(model.answers(scores))


def _old_model(snapshot: Snapshot) -> Model | None:
    """The weights before the update that is on show."""
    step = snapshot.step
    has_moved = step and (step.change.any() or step.before is not None)
    return snapshot.before_step if has_moved and not snapshot.last_model.hidden else None


def margin_of(snapshot: Snapshot) -> float:
    problem, model = snapshot.problem, snapshot.classifier.model
    if model.units > 1 or model.voters or not model.weights.any():
        return 0.0
    return problem.rule.margin or problem.settings.used("margin")


def _has_arrow(snapshot: Snapshot) -> bool:
    model = snapshot.last_model
    return model.units == 1 and _is_straight(snapshot.problem, model) and bool(model.weights.any())


@np.errstate(all="ignore")
def plane(
    snapshot: Snapshot,
    window: Window,
    p: Palette,
    cursor: tuple[int, int] | None = None,
    proof: DrawnProof | None = None,
) -> Block:
    """With its axes. The regions are those of the weights that give the answers.

    A proof takes the place of the run's regions, lines and arrows.
    """
    problem, model = snapshot.problem, snapshot.classifier.model
    cells, coarse = Cells(window.rows, window.columns), _coarse_scores(problem, model, window)
    scores = _fine(coarse, window.rows, window.columns)
    if not proof and (model.weights.any() or model.voters):
        cells.papers = model.answers(scores)
        if not p.has_colour:
            cells.lay(np.where(cells.papers % 2 == 1, "░", " "), "muted")
    ((x, y),) = np.floor(window.places(np.zeros((1, 2)))).clip(-1, 10_000).astype(int)
    row, column = np.indices(cells.texts.shape)
    cells.lay(np.array(list(" ─│┼"))[(row == y) + 2 * (column == x)], "faint")
    if proof:
        proof.draw(cells, window, p)
        _points(cells, snapshot, window, p)
        proof.mark(cells, window)
    else:
        _lines(cells, snapshot, window, coarse, p)
        is_crowded = len(problem.train) > _CROWD
        for layer in (_points, _arrows) if is_crowded else (_arrows, _points):
            layer(cells, snapshot, window, p)
        _marks(cells, snapshot, window, p)
    if cursor:
        glyph = str(cells.texts[cursor[1], cursor[0]])
        is_on_a_point = glyph in GLYPHS + WRONG and not window.held
        cells.put(*cursor, glyph if is_on_a_point else "+", "accent", is_marked=True)
    across, down = (snapshot.dataset.columns[at].name for at in window.features)
    return with_axes(cells.block(p), window, (across, down), p)


def _lines(cells: Cells, snapshot: Snapshot, window: Window, coarse: Floats, p: Palette) -> None:
    """The boundary, over its margin, where it was, and that of the last weights."""
    problem, model = snapshot.problem, snapshot.classifier.model
    if margin := margin_of(snapshot):
        scores = _fine(coarse, window.rows, window.columns)[..., 0]
        cells.lay(np.where(np.abs(scores) <= margin, MARGIN, " "), "muted")
    if (old := _old_model(snapshot)) is not None:
        cells.dotted(_dotted_boundary(problem, old, window), "muted")
    if not snapshot.kept_is_last:
        dots = _dotted_boundary(problem, snapshot.last_model, window)
        cells.lay(braille(dots if p.has_colour else thickened(dots)), "accent")
    answers = model.answers(_fine(coarse, 4 * window.rows, 2 * window.columns))
    cells.lay(braille(edges(answers)), "text")


def _arrows(cells: Cells, snapshot: Snapshot, window: Window, p: Palette) -> None:
    """w stands on the line, at right angles to it on screen. An update adds to the old w."""
    if not _has_arrow(snapshot):
        return
    size = np.array([window.columns, 2 * window.rows])  # in squares

    def slope_and_middle(model: Model) -> tuple[Floats, float]:
        (corners,) = _coarse_scores(snapshot.problem, model, window)
        rise = np.array([corners[0, 1] - corners[0, 0], corners[1, 0] - corners[0, 0]])
        return rise / size, float(corners.mean())

    new, middle = slope_and_middle(snapshot.last_model)
    old = slope_and_middle(before)[0] if (before := _old_model(snapshot)) is not None else new
    scale, foot = (
        0.36 * size.min() / max(np.hypot(*new), np.hypot(*old)),
        -middle * new / (new @ new),
    )
    if not np.isfinite([scale, *foot]).all():
        return
    foot = size / 2 + (foot if (np.abs(foot) < size / 2).all() else 0)

    def place(vector: Floats) -> tuple[float, float]:
        across, down = np.clip(foot + scale * vector, 0, size - 1) / (1, 2)
        return float(across), float(down)

    if np.hypot(*(scale * (new - old))) >= 2:
        if old.any():
            cells.lay(braille(cells.dots_along(place(0 * old), place(old), every=3)), "text")
        cells.arrow(place(old), place(new), "wrong")
    cells.arrow(place(0 * new), place(new), "accent", "w")


def _points(cells: Cells, snapshot: Snapshot, window: Window, p: Palette) -> None:
    problem, dataset = snapshot.problem, snapshot.dataset
    every = len(problem.train) // _MOST_POINTS + 1
    shown, glyphs = problem.train[::every], np.full(len(problem.train), "")[::every]
    if problem.encoder.kernel:
        glyphs = np.where(snapshot.last_model.weights[:, ::every].any(axis=0), SUPPORT, "")
    taken: dict[tuple[int, int], int] = {}
    columns, rows = window.cells(problem, dataset.values[shown])
    places: list[tuple[int, int]] = list(zip(columns.tolist(), rows.tolist(), strict=True))
    for glyph, place, label in sorted(
        zip(glyphs.tolist(), places, dataset.labels[shown].tolist(), strict=True)
    ):
        if taken.setdefault(place, label) != label and not glyph:
            cells.put(*place, _MIXED, "text")
        else:
            cells.put(*place, glyph or GLYPHS[label % len(GLYPHS)], p.class_colour(label))


def _marks(cells: Cells, snapshot: Snapshot, window: Window, p: Palette) -> None:
    """Every wrong point, and the one whose turn it was."""
    problem, dataset = snapshot.problem, snapshot.dataset
    has_answers = snapshot.has_started or snapshot.classifier.model.weights.any()
    wrong = (
        problem.train[snapshot.judged[problem.train] != dataset.labels[problem.train]]
        if has_answers
        else problem.train[:0]
    )
    columns, rows = window.cells(problem, dataset.values[wrong])
    inks = np.array([p.class_colour(label) for label in range(len(dataset.classes))], object)
    cells.texts[rows, columns], cells.inks[rows, columns] = WRONG, inks[dataset.labels[wrong]]
    if snapshot.step and snapshot.step.samples == 1:
        sample, label = snapshot.step.sample, int(dataset.labels[snapshot.step.sample])
        (x,), (y,) = window.cells(problem, dataset.values[[sample]])
        glyph = WRONG if sample in wrong else GLYPHS[label % len(GLYPHS)]
        cells.put(x, y, glyph, p.class_colour(label), is_marked=True)


def legend(snapshot: Snapshot, p: Palette, width: int) -> Block:
    """Of what can be in the picture, in as many lines as it takes."""
    names, kept = short_names(snapshot.dataset.classes), snapshot.kept_name
    shown = [(at, names[at]) for at in snapshot.dataset.listed_classes]
    is_one_layer = not snapshot.last_model.hidden
    entries = [
        *(
            (
                f"{GLYPHS[at % len(GLYPHS)]} {fitted(name, 14).rstrip()}",
                p.style(p.class_colour(at)),
                True,
            )
            for at, name in shown[: len(GLYPHS)]
        ),
        (f"░ side of {fitted(names[1], 10).rstrip()}", p.muted, not p.has_colour),
        (f"{WRONG} wrong", p.text, True),
        (f"{SUPPORT} support", p.text, snapshot.problem.encoder.kernel),
        (f"{KEPT_LINE} {kept}", p.text, kept),
        (f"{LAST_LINE} last weights", p.accent, kept),
        (
            f"{MARGIN * 3} margin",
            p.muted,
            snapshot.problem.rule.margin or snapshot.problem.settings.used("margin"),
        ),
        (f"{OLD_LINE} before", p.muted, is_one_layer),
        (
            "⠤→ update",
            p.wrong,
            snapshot.problem.units == 1 and _is_straight(snapshot.problem, snapshot.last_model),
        ),
    ]
    return flowed(((text, style) for text, style, applies in entries if applies), width)


def plane_through(
    snapshot: Snapshot, sample: Floats, feature: int, p: Palette, width: int, height: int
) -> Block:
    """The slice in which a table's sample lies, with `feature` across if that is a number."""
    problem, numeric = snapshot.problem, snapshot.dataset.number_columns
    if not 2 <= len(numeric) <= _MOST_SLICED or not len(problem.train) or height < _LEAST_HEIGHT:
        return []
    at = numeric.index(feature) if feature in numeric else 0
    below = [
        *legend(snapshot, p, width),
        [Segment("+", p.chosen), Segment(" this sample, and a slice through it", p.muted)],
    ]
    features, rows = (numeric[at], numeric[(at + 1) % len(numeric)]), height - len(below)
    window = Window.within(problem, features, width, min(rows, width // 2))
    (x,), (y,) = window.cells(problem, sample[None])
    return plane(snapshot, window._replace(held=tuple(sample)), p, (x, y)) + below
