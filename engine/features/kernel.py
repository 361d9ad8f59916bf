"""A kernel perceptron's inputs are a sample's kernel values with each training sample."""

from dataclasses import dataclass

import numpy as np

from ...data.dataset import Floats
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..settings import Settings

MAX_KERNEL_BYTES = 1_000_000_000
_CHUNK = 256


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    gamma: float
    degree: int
    landmarks: Floats  # the training samples

    def matrix(self, inputs: Floats, progress: Progress = silent) -> Floats:
        """Return k(x, z) for each input x and each landmark z."""
        # Distances do not depend on the origin, and lose no digits when it is near the data.
        origin = self.landmarks[0] if self.name == "rbf" else 0.0
        z = self.landmarks - origin
        z_squared = (z * z).sum(axis=1)
        matrix = np.empty((len(inputs), len(z)))
        for start in range(0, len(inputs), _CHUNK):
            progress("Working out the kernel", start, len(inputs))
            x = inputs[start : start + _CHUNK] - origin
            if self.name == "rbf":
                squared_distances = (x * x).sum(axis=1)[:, None] - 2 * x @ z.T + z_squared
                block = np.exp(-self.gamma * np.maximum(squared_distances, 0))
            elif self.name == "linear":
                block = x @ z.T
            else:
                block = (self.gamma * x @ z.T + 1) ** self.degree
            matrix[start : start + _CHUNK] = block
        return matrix

    @property
    def formula(self) -> str:
        """Return k(x, z) as it is written on paper."""
        return {
            "rbf": f"exp(-{self.gamma:.10g} × |x - z|²)",
            "polynomial": f"({self.gamma:.10g} × x·z + 1) to the power of {self.degree}",
            "linear": "x·z",
        }[self.name]


def fit_kernel(training: Floats, settings: Settings) -> Kernel:
    variance = float(training.var(axis=0).sum()) or 1.0
    return Kernel(settings.kernel, settings.gamma or 1 / variance, settings.degree, training)


def check_kernel_size(name: str, samples: int, training_samples: int) -> None:
    needed = samples * training_samples * 8
    if needed > MAX_KERNEL_BYTES:
        raise InputError(
            f"{name}: a kernel compares each of {samples:,} samples with {training_samples:,} "
            f"others, which takes {needed / 1e9:.1f} GB of memory; the limit is "
            f"{MAX_KERNEL_BYTES / 1e9:g} GB. Use fewer samples, or the mlp learner."
        )
