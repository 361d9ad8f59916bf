"""Cover (1965) counted the labellings of a set of points that a plane can separate."""

from ..training.problem import Problem


def separable_share(points: int, weights: int) -> float:
    """Return the share of all labellings of points in general position that the weights can fit.

    It is the chance of fewer than `weights` heads in `points - 1` tosses of a coin.
    """
    from scipy.special import bdtr

    return 1.0 if points <= weights else float(bdtr(weights - 1, points - 1, 0.5))


def free_weights(problem: Problem) -> int | None:
    """Count the weights and a learned bias, or return None where Cover's theorem does not hold."""
    encoder, learns_bias = problem.encoder, problem.settings.learns_bias
    experiment = problem.source.experiment
    has_coin_labels = experiment and experiment.has_coin_labels and not problem.source.is_changed
    if not (has_coin_labels and problem.rule.is_linear and encoder.extra == "none"):
        return None
    # Centred points are not in general position about the origin, and a held bias is no weight.
    is_off_origin = encoder.centre is not None or problem.settings.used("bias") == "fixed"
    return None if is_off_origin and not learns_bias else problem.inputs.width + learns_bias


def cover_share(problem: Problem) -> float | None:
    """Return the chance that the problem's samples are separable, if Cover's theorem gives it."""
    weights = free_weights(problem)
    return None if weights is None else separable_share(len(problem.train), weights)
