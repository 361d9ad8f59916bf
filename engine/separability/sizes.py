"""The size of the data says which search suits it, and whether a proof is slow or out of reach."""

from ...data.errors import InputError
from ..training.problem import Problem

# Each limits the features times the lesser of samples and features. A kernel has a feature for
# each sample, so it may have 3,162 of them.
_SOLVER_VALUES = 10_000_000
_NEWTON_VALUES = 25_000_000
# `nearest_mixtures` cannot be cancelled, so it gets some seconds: enough for 1,500 features.
UNINTERRUPTED_WORK = 1e10


def is_too_large(samples: int, features: int) -> bool:
    return min(samples, features) * features > _SOLVER_VALUES


def suits_newton(samples: int, features: int) -> bool:
    side = min(samples, features)
    # On less, the other searches are done before SciPy has been imported.
    is_worth_it = side >= 150 and samples * side**2 >= 1e8
    return is_worth_it and side * features <= _NEWTON_VALUES


def _has_quick_search(samples: int, features: int) -> bool:
    """Say whether Newton's search can be expected to find the answer, whichever it is."""
    may_need_witness = samples > features
    witness_work = min(samples, 3 * features) * features**2 if may_need_witness else 0
    return suits_newton(samples, features) and witness_work <= UNINTERRUPTED_WORK


def check_size(samples: int, features: int) -> None:
    if is_too_large(samples, features):
        raise InputError(
            "The data is too large to check: features times the lesser of samples and "
            f"features is over the limit of {_SOLVER_VALUES:,}."
        )


def is_slow_to_prove(problem: Problem) -> bool:
    samples, inputs = len(problem.train), problem.inputs.width
    if problem.encoder.kernel and is_too_large(samples, samples):
        return False  # no plane is looked for
    is_quick = not problem.encoder.kernel and _has_quick_search(samples, inputs)
    return samples * min(inputs, samples) * inputs * problem.units > (2e11 if is_quick else 3e9)
