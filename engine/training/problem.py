"""A dataset made ready to learn from: split into parts and turned into inputs."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ...data.dataset import Dataset, Floats, Indices, Part, Values
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..classifying.classifier import Classifier
from ..document import VIEWING, Document
from ..features.encoder import Encoder
from ..features.inputs import Inputs
from ..model.model import Model
from ..rules.classes import ONE_UNIT_EACH, OWN_TARGETS, MistakeCriterion
from ..rules.learner import Learner
from ..rules.network import Network
from ..rules.rule import Rule
from ..rules.single_layer import IndependentUnits, SingleLayer
from ..settings import Settings
from ..sources import Source
from .samples import checked_parts, depends_on_training_part, inputs_for
from .split import Split


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Everything that a run needs but its position."""

    document: Document
    dataset: Dataset  # the document's view
    parts: Values  # a Part for each sample
    encoder: Encoder
    inputs: Inputs
    rule: Rule

    def __post_init__(self) -> None:
        if self.dataset.targets and self.rule.has_layers:
            raise InputError(
                "--targets trains a single layer, and a network takes one class for each sample. "
                "Choose another learner, or give --label."
            )
        if self._has_independent_units:
            strategy = OWN_TARGETS if self.dataset.targets else ONE_UNIT_EACH
            object.__setattr__(self, "rule", replace(self.rule, multiclass=strategy))

    @property
    def _has_independent_units(self) -> bool:
        return bool(self.dataset.targets) or self.settings.used("multiclass") == "one-vs-rest"

    def __repr__(self) -> str:
        sizes = ", ".join(
            f"{len(at):,} {p.name.lower()}" for p, at in self.split.members.items() if len(at)
        )
        return f"<Problem {self.dataset.name} for {self.rule.name}: {sizes}>"

    @property
    def source(self) -> Source:
        return self.document.source

    @cached_property
    def settings(self) -> Settings:
        return self.document.settings

    @property
    def paths(self) -> list[Path]:
        """The user's files that it is made from, which nothing may be saved over."""
        return [*self.source.paths, *self.rule.files]

    @cached_property
    def rate(self) -> float:
        """An automatic one is a round number, small enough that no sample overshoots."""
        if self.settings.rate is not None:
            return self.settings.rate
        most = self.rule.auto_rate / self.inputs.squared_norms(True)[self.train].max(initial=1)
        mantissa, _, power = f"{max(most, 1e-300):.9e}".partition("e")
        return float(f"{max(each for each in (1, 2, 5) if each <= float(mantissa))}e{power}")

    @property
    def batch(self) -> int:
        """Samples in a step."""
        return batch if isinstance(batch := self.settings.used("batch"), int) else len(self.train)

    @cached_property
    def update_size(self) -> float:
        """About how far one update moves a weight; far less than this is rounding error."""
        c = self.rule.change(1.0, 0.0, self.rate, self.inputs.typical_effect, True)
        return abs(c) * self.inputs.typical_effect**0.5

    def criterion(self) -> MistakeCriterion:
        """What counts as a mistake, in a single layer."""
        learner = self.learner()
        assert isinstance(learner, SingleLayer)
        return learner.criterion(self.rate)

    def learner(self) -> Learner:
        layer = IndependentUnits if self._has_independent_units else SingleLayer
        kind, labels = Network if self.rule.has_layers else layer, self.dataset.labels
        return kind(self.rule, self.inputs, labels, self.units, self.settings, self.batch)

    @cached_property
    def training_rows(self) -> Floats:
        return self.inputs.rows(self.train)

    @cached_property
    def split(self) -> Split:
        is_test_disjoint = bool(self.source.experiment and not self.source.test)
        return Split(self.dataset, self.parts, is_test_disjoint)

    @cached_property
    def train(self) -> Indices:
        return self.split.members[Part.TRAIN]

    @property
    def units(self) -> int:
        classes = len(self.dataset.classes)
        return len(self.dataset.targets) or (1 if classes == 2 else classes)

    @property
    def unit_names(self) -> tuple[str, ...]:
        """What each output unit speaks for: its target's column, or its class."""
        return self.dataset.targets or self.dataset.classes[-self.units :]

    @property
    def answers_by_sign(self) -> bool:
        """Whether each unit says yes or no. Otherwise the highest score wins."""
        return self.units == 1 or bool(self.dataset.targets)

    def classifier(self, model: Model) -> Classifier:
        """The model, with all that it needs to read new samples as these were read."""
        dataset = self.dataset
        return Classifier(
            self.encoder,
            model,
            dataset.classes,
            dataset.layout,
            dataset.ink,
            dataset.label_type,
            trained_on=self.split.trained_on,
        )

    def with_settings(self, settings: Settings, progress: Progress = silent) -> "Problem":
        is_same_rule = settings.learner == self.settings.learner
        rule = self.rule if is_same_rule else rule_named(settings, progress)
        if self._has_independent_units:  # the new settings may not ask for them
            rule = replace(rule, multiclass=settings.rule.multiclass)
        document, dataset = self.document.with_settings(settings, progress), self.dataset
        if document.original is not self.document.original or settings.differs(
            self.settings, VIEWING
        ):
            dataset = document.view()
        if self._has_the_inputs_for(settings, dataset):
            parts = checked_parts(self.source, dataset)
            return Problem(document, dataset, parts, self.encoder, self.inputs, rule)
        return prepare(document, progress, rule, dataset)

    def _has_the_inputs_for(self, settings: Settings, dataset: Dataset) -> bool:
        old, has_kernel = self.settings, settings.rule.has_kernel
        names = [
            "features",
            "inputs",
            "scale",
            "extra",
            *["learner", "hidden"] * self.encoder.is_sparse,
        ]
        names += ["kernel", "degree", "gamma"] * has_kernel
        if dataset.values is not self.dataset.values or has_kernel != old.rule.has_kernel:
            return False
        is_fitted = depends_on_training_part(settings, dataset)
        assert dataset.parts is not None
        is_same_split = dataset is self.dataset or np.array_equal(dataset.parts, self.parts)
        return not settings.differs(old, names) and (is_same_split or not is_fitted)


def rule_named(settings: Settings, progress: Progress = silent) -> Rule:
    if not settings.rule.is_users_own:
        return settings.rule
    from ..rules.own import load_rule

    return load_rule(settings.learner, progress)


def prepare(
    document: Document,
    progress: Progress = silent,
    rule: Rule | None = None,
    view: Dataset | None = None,
    like: Encoder | None = None,
) -> Problem:
    """`like` is a saved run's encoder, whose scaling its weights depend on."""
    dataset = document.view() if view is None else view
    parts = checked_parts(document.source, dataset)
    rule = rule or rule_named(document.settings, progress)
    return Problem(document, dataset, parts, *inputs_for(document, dataset, progress, like), rule)
