"""This runs the loop with a user's own rule in place of the built-in update."""

from typing import Any

from ...data.dataset import Floats
from ...data.progress import Progress
from ..settings import Settings
from .mistakes import loop_for
from .rule import Rule, RuleCopy


class OwnRuleLoop:
    """It holds the one copy of the user's rule that a learner calls. It is never compiled."""

    def __init__(self, rule: Rule, units: int, settings: Settings) -> None:
        self._rule, self._units, self._settings = rule, units, settings
        self.rule_copy: RuleCopy | None = None  # made when it first learns

    def run(self, progress: Progress, weights: Floats, *arguments: Any) -> tuple[int, int, int]:
        """Run the loop on a copy of `weights`, so that an abandoned call cannot spoil them."""
        rule, settings = self._rule, self._settings
        assert rule.fresh_copy
        self.rule_copy = self.rule_copy or rule.fresh_copy(settings.seed, progress)
        strategy = rule.strategy(self._units)
        loop = loop_for(strategy, rule.change, self.rule_copy.move, settings.draws_mistakes)
        learned = weights.copy()
        counts = self.rule_copy.run(progress, loop, learned, learned, *arguments)
        weights[:] = learned
        return counts
