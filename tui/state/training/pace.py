"""How play goes: update by update on a small problem, and epoch by epoch on a large one."""

from ....data.split import TINY
from ....engine.training.problem import Problem
from ...text.number_format import number

_UPDATES, _EPOCHS = 2.0, 4.0  # a second
_LONGEST = 30.0  # seconds, within which the usual pace gets a network through its epochs
_SLOWEST, _FASTEST = -3, 8  # doublings


def goes_by_update(problem: Problem) -> bool:
    is_small = len(problem.train) < TINY or (
        problem.dataset.is_plane and len(problem.train) <= 1000
    )
    is_rare = bool(problem.rule.when) or problem.rule.is_users_own or len(problem.train) < TINY
    return is_small and is_rare and not problem.rule.has_layers


class Pace:
    def __init__(self) -> None:
        self._doublings = 0

    def change(self, faster: int) -> None:
        self._doublings = min(max(self._doublings + faster, _SLOWEST), _FASTEST)

    def per_second(self, problem: Problem) -> float:
        epochs = max(_EPOCHS, min(round(problem.settings.epochs / _LONGEST), 60))
        return (_UPDATES if goes_by_update(problem) else epochs) * 2.0**self._doublings

    def words(self, problem: Problem) -> str:
        unit = "updates" if goes_by_update(problem) else "epochs"
        return f"{number(self.per_second(problem))} {unit}/s"
