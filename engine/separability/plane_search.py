"""These two searches propose a plane between two classes, which is then to be checked.

Few samples decide where the plane lies, so both solve for a working set, add the samples that the
answer gets most wrong, and solve again. `signs` is +1 or -1 for each sample.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress

if TYPE_CHECKING:
    from highspy import Highs

TASK = "Checking whether a plane separates the classes"
SLACK = 1e-4  # a margin within this share of the widest counts as the widest
_BLOCK_VALUES = 500_000
_QUICK_PROGRAM_VALUES = 20_000
_SOLVER_TOLERANCE = 1e-10  # the tightest that HiGHS takes


def blocks(inputs: Values, progress: Progress) -> Iterator[Floats]:
    """Yield the samples as float64, a few at a time, so that they are never copied whole."""
    rows = max(1, _BLOCK_VALUES // max(1, inputs.shape[1]))
    for start in range(0, len(inputs), rows):
        progress(TASK, 0, 0)
        yield np.asarray(inputs[start : start + rows], dtype=np.float64)


def scores(inputs: Values, weights: Floats, progress: Progress) -> Floats:
    return np.concatenate([block @ weights for block in blocks(inputs, progress)])


def term_sizes(inputs: Values, weights: Floats, progress: Progress) -> Floats:
    """Sum |w * x| for each sample. The rounding error in its score grows with this."""
    return np.concatenate([np.abs(block) @ np.abs(weights) for block in blocks(inputs, progress)])


def lowest(values: Floats, below: float, count: int) -> Indices:
    found = np.flatnonzero(values < below)
    return found[np.argsort(values[found], kind="stable")[:count]]


@dataclass(frozen=True)
class Scaler:
    """This makes the columns alike in size. It changes no answer, only how well it is computed."""

    centre: Floats
    scale: Floats

    @staticmethod
    def of(points: Values) -> "Scaler":
        """Centre on the median of some 500 of the points."""
        return Scaler.around(points, np.median(points[:: 1 + len(points) // 500], axis=0))

    @staticmethod
    def around(points: Values, centre: Values, if_constant: Floats | float = 1.0) -> "Scaler":
        centre = centre.astype(np.float64)
        reach = np.maximum(points.max(axis=0) - centre, centre - points.min(axis=0))
        return Scaler(centre, np.where(reach > 0, reach, if_constant))

    def __call__(self, points: Values) -> Floats:
        return (points - self.centre) / self.scale


def solve_linear_program(
    inputs: Values,
    signs: Floats,
    scaler: Scaler,
    progress: Progress,
    may_tie: NDArray[np.bool_] | None = None,
) -> tuple[Floats, Floats]:
    """Mix each class's samples so that the two mixtures are as close as they can be.

    With z = sign * (x, 1): minimise |sum of share * z| over shares >= 0 that sum to 1. A distance
    of 0 makes the shares a witness; otherwise the dual solution is a separating plane.
    Returns that plane's weights, in the inputs' units, and each sample's share.

    Given `may_tie`, the plane has no bias and those samples may lie on it: z ends in 0, and their
    shares are left out of the sum to 1.
    """
    constant, must_clear = (1.0, np.ones(len(inputs), bool)) if may_tie is None else (0.0, ~may_tie)
    size = inputs.shape[1] + 1
    highs = _empty_program(size)
    # Giving each z the same length keeps an outlier from drowning the rest.
    lengths = np.concatenate(
        [np.abs(scaler(block)).max(axis=1, initial=1) for block in blocks(inputs, progress)]
    )
    batch = min(max(50, size // 2), 1 + _BLOCK_VALUES // size)
    working = np.empty(0, np.intp)
    weights, shares = np.zeros(size - 1), np.zeros(len(inputs))
    new = np.random.default_rng(0).permutation(len(inputs))[:batch]
    if not must_clear[new].any():
        new[0] = must_clear.argmax()
    while len(new):
        points = np.column_stack([scaler(inputs[new]), np.full(len(new), constant)])
        _add_samples(highs, points * (signs / lengths)[new, None], must_clear[new])
        working = np.concatenate([working, new])
        _run(highs, len(working) * size < _QUICK_PROGRAM_VALUES, progress)
        solution = highs.getSolution()
        if not (solution.value_valid and solution.dual_valid):
            break
        shares[working] = np.array(solution.col_value[2 * size :]) / lengths[working]
        duals = np.array(solution.row_dual)
        plane, distance = -duals[:size], float(duals[size])
        weights = plane[:-1] / scaler.scale
        if distance < _SOLVER_TOLERANCE / 1000:
            break
        bias = constant * plane[-1] - weights @ scaler.centre
        clearance = signs * (scores(inputs, weights, progress) + bias) / lengths
        clearance[working] = np.inf
        new = lowest(clearance - np.where(must_clear, distance / 2, -1e-13), 0, batch)
    return weights, shares


def _empty_program(size: int) -> "Highs":
    """Give each coordinate a row and two slack columns, and add a row that sums the shares."""
    from highspy import Highs

    highs = Highs()
    highs.silent()
    highs.setOptionValue("presolve", "off")
    highs.setOptionValue("simplex_strategy", 4)  # primal: new columns leave the last basis valid
    highs.setOptionValue("simplex_iteration_limit", 10_000 + 100 * size)
    highs.setOptionValue("small_matrix_value", 1e-12)
    highs.setOptionValue("primal_feasibility_tolerance", _SOLVER_TOLERANCE)
    highs.setOptionValue("dual_feasibility_tolerance", _SOLVER_TOLERANCE)
    totals, nothing = np.append(np.zeros(size), 1.0), np.empty(0, np.int32)
    highs.addRows(size + 1, totals, totals, 0, nothing, nothing, np.empty(0))
    ones, rows = np.ones(size), np.arange(size, dtype=np.int32)
    for direction in (ones, -ones):
        highs.addCols(size, ones, 0 * ones, np.inf * ones, size, rows, rows, direction)
    return highs


def _add_samples(highs: "Highs", points: Floats, is_summed: NDArray[np.bool_]) -> None:
    count = len(points)
    columns = np.column_stack([points, is_summed.astype(np.float64)])
    column, row = np.nonzero(columns)
    starts = np.searchsorted(column, np.arange(count)).astype(np.int32)
    zeros, values = np.zeros(count), columns[column, row]
    highs.addCols(
        count, zeros, zeros, zeros + np.inf, len(row), starts, row.astype(np.int32), values
    )


def _run(highs: "Highs", quick: bool, progress: Progress) -> None:
    """Solve in a second thread, which holds no GIL, while this one listens for a cancellation."""

    def solve() -> None:
        highs.run()
        highs.resetThreadScheduler(False)  # as highspy's own thread does, or Windows may deadlock

    # Listening takes the GIL at every pivot, which is slow beside a busy screen.
    highs.HandleUserInterrupt = not quick
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solve)
        try:
            while not wait([solving], timeout=0.02).done:
                progress(TASK, 0, 0)
        except BaseException:
            highs.cancelSolve()
            raise
        solving.result()


class _ShortestWeights:
    """This keeps the shortest w with w.gap >= 1 for each gap so far (Goldfarb and Idnani, 1983).

    w is the sum of multiplier * gap over the gaps that hold with equality. `inverse` is the
    pseudo-inverse of those gaps, updated as they come and go.
    """

    def __init__(self, features: int) -> None:
        self.weights = np.zeros(features)
        self.gaps = np.empty((0, features))
        self.inverse = np.empty((0, features))
        self.multipliers = np.empty(0)

    def require(self, gap: Floats) -> bool:
        """Return False if no weights can meet this gap together with the others."""
        multiplier = 0.0
        while True:
            # Split the gap into a mix of the held gaps and a new direction; twice, for accuracy.
            mix = self.inverse @ gap
            mix += self.inverse @ (gap - mix @ self.gaps)
            direction = gap - mix @ self.gaps
            direction -= (self.inverse @ direction) @ self.gaps
            length = direction @ direction
            is_new = len(mix) < len(gap) and length > 1e-28 * (gap @ gap)
            full_step = (1 - self.weights @ gap) / length if is_new else np.inf
            limits = np.where(mix > 0, self.multipliers / mix, np.inf)
            step = min(full_step, limits.min(initial=np.inf))
            if not np.isfinite(step):
                return False
            if is_new:
                self.weights = self.weights + step * direction
            self.multipliers -= step * mix
            multiplier += step
            if step == full_step:
                row = direction / length
                self.inverse = np.vstack([self.inverse - np.outer(mix, row), row])
                self.gaps = np.vstack([self.gaps, gap])
                self.multipliers = np.append(self.multipliers, multiplier)
                return True
            self._release(int(limits.argmin()))

    def _release(self, held: int) -> None:
        row = self.inverse[held]
        self.inverse = np.delete(self.inverse, held, axis=0)
        self.inverse -= np.outer(self.inverse @ row / (row @ row), row)
        self.gaps = np.delete(self.gaps, held, axis=0)
        self.multipliers = np.delete(self.multipliers, held)


def widest_plane(inputs: Values, signs: Floats, progress: Progress) -> Floats:
    """Return the weights with the largest margin or, if they are out of reach, the last tried.

    They are the shortest that score every positive sample 1 above every negative one.
    """
    features = inputs.shape[1]
    shortest = _ShortestWeights(features)
    steps_left = 1000 + 30 * min(inputs.shape)
    batch = min(max(100, features // 2), 1 + _BLOCK_VALUES // features)
    working = np.empty(0, np.intp)
    while True:
        score = scores(inputs, shortest.weights, progress)
        low = lowest(np.where(signs > 0, score, np.inf), np.inf, batch)
        high = lowest(np.where(signs < 0, -score, np.inf), np.inf, batch)
        if np.isin(np.append(low[:1], high[:1]), working).all():
            return shortest.weights
        working = np.union1d(working, np.append(low, high))
        above, below = (inputs[working[signs[working] == s]].astype(np.float64) for s in (1, -1))
        while True:
            progress(TASK, 0, 0)
            gap = above[(above @ shortest.weights).argmin()]
            gap = gap - below[(below @ shortest.weights).argmax()]
            if shortest.weights @ gap > 1 - SLACK:
                break
            steps_left -= 1
            if steps_left < 0 or not shortest.require(gap):
                return shortest.weights
