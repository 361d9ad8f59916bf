"""The training samples become points in a kernel's space, where k(x, z) is their dot product."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Indices
from ...data.errors import InputError
from ...data.progress import Progress
from ..features.kernel import Kernel
from .certificates import EPSILON, TOO_CLOSE, Separator, Witness
from .plane_search import TASK
from .sizes import check_size

_FEW_MONOMIALS = 500


@dataclass(frozen=True, eq=False)
class KernelSpace:
    matrix: Floats  # k(x, z) for each pair of training samples
    points: Floats  # points @ points.T is the matrix
    pivots: Indices | None  # the samples that span it, if the points come from the matrix

    @staticmethod
    def of(kernel: Kernel, matrix: Floats, progress: Progress) -> "KernelSpace":
        samples, features = kernel.landmarks.shape
        if kernel.name == "linear":
            check_size(samples, features)
            return KernelSpace(matrix, kernel.landmarks, None)
        monomials = math.comb(features + kernel.degree, features)
        # Monomials keep the digits that are lost in a kernel matrix.
        if kernel.name == "polynomial" and monomials <= max(samples, _FEW_MONOMIALS):
            check_size(samples, monomials)
            return KernelSpace(matrix, _monomials(kernel), None)
        check_size(samples, samples)
        return KernelSpace(matrix, *_cholesky(matrix, progress))

    @np.errstate(all="ignore")
    def alphas(self, plane: Separator, positive: NDArray[np.bool_]) -> Floats | None:
        """Write the plane as a weight on each sample, if the kernel matrix confirms it."""
        if self.pivots is None:
            alphas = np.linalg.lstsq(self.points.T, plane.weights)[0].astype(np.float64)
        else:
            alphas = np.zeros(len(self.matrix))
            alphas[self.pivots] = np.linalg.solve(self.points[self.pivots].T, plane.weights)
        leads = np.where(positive, 1, -1) * (self.matrix @ alphas + plane.bias)
        sizes = np.abs(self.matrix) @ np.abs(alphas) + abs(plane.bias)
        return alphas if all(leads > (np.count_nonzero(alphas) + 1) * EPSILON * sizes) else None

    def checked(
        self, found: Separator | Witness, positive: NDArray[np.bool_]
    ) -> Separator | Witness:
        """Points that come from the matrix are rounded, so the matrix must confirm an answer."""
        if self.pivots is None:
            return found
        if isinstance(found, Witness) and self._bears_out(found, positive):
            return found
        if isinstance(found, Separator) and self.alphas(found, positive) is not None:
            return found
        raise InputError(TOO_CLOSE)

    def _bears_out(self, witness: Witness, positive: NDArray[np.bool_]) -> bool:
        """Say whether all α's would give both classes' weighted means the same score."""
        rows = self.matrix[witness.samples]
        gap = np.where(positive[witness.samples], witness.weights, -witness.weights) @ rows
        return all(np.abs(gap) <= 1e-11 * (witness.weights @ np.abs(rows)))


def _monomials(kernel: Kernel) -> Floats:
    """Multiply out the terms of (gamma x·z + 1)^degree."""
    x = kernel.landmarks
    factors = np.column_stack([np.ones(len(x)), math.sqrt(kernel.gamma) * x])
    columns = []
    for chosen in combinations_with_replacement(range(factors.shape[1]), kernel.degree):
        repeats = math.prod(map(math.factorial, Counter(chosen).values()))
        orderings = math.factorial(kernel.degree) // repeats
        columns.append(math.sqrt(orderings) * factors[:, chosen].prod(axis=1))
    return np.column_stack(columns)


def _cholesky(matrix: Floats, progress: Progress) -> tuple[Floats, Indices]:
    """Each new axis points to the sample furthest from the others, until only rounding is left."""
    axes, lengths, pivots = np.empty_like(matrix), matrix.diagonal(), []
    left = lengths.copy()
    while (left / lengths).max() > 10 * len(matrix) * EPSILON:
        progress(TASK, 0, 0)
        pivot, rank = int((left / lengths).argmax()), len(pivots)
        axes[rank] = (matrix[pivot] - axes[:rank, pivot] @ axes[:rank]) / math.sqrt(left[pivot])
        left -= axes[rank] ** 2
        left[pivot] = 0
        pivots.append(pivot)
    return axes[: len(pivots)].T.copy(), np.array(pivots, np.intp)
