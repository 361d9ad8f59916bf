"""How the rate falls as training goes on."""

from collections.abc import Callable

from ...data.dataset import Indices, Values

# What the rate is divided by, given each update's step (from 1) and its epoch (from 0).
SCHEDULES: dict[str, Callable[[Indices, int], Values] | None] = {
    "constant": None,
    "inverse": lambda step, epoch: step,
    "inverse-sqrt": lambda step, epoch: step**0.5,
    "inverse-epoch": lambda step, epoch: 0 * step + 1 + epoch,
}
