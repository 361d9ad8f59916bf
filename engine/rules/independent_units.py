"""A layer of units that each learn as a lone perceptron would."""

from dataclasses import replace
from typing import Any

from ..model.model import Model
from .classes import OWN_TARGETS
from .learner import State
from .single_layer import SingleLayer


class IndependentUnits(SingleLayer):
    """Each unit has an error of its own: against its target, or for its class against the rest."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.error_size = self.settings.error_size

    def model(self, state: State, rate: float) -> Model:
        return replace(super().model(state, rate), has_targets=self.rule.multiclass is OWN_TARGETS)
