"""A run at one moment. It never changes, so any thread may read it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ...data.dataset import Dataset, Floats, Indices, Part
from ...data.generators import all_bits
from ..classifying.classifier import Classifier
from ..model.model import Model
from .history import Checkpoint, Edit, Epoch, Step, Stop
from .judging import judged_answers
from .metrics import Confusion
from .problem import Problem
from .steps import Steps


@dataclass(frozen=True)
class AllInputs:
    """How a bit problem's model does on every possible input."""

    count: int
    accuracy: float
    never_seen: int  # inputs that are not among the training samples
    never_seen_accuracy: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """All that the screen, a figure or an export shows."""

    problem: Problem
    classifier: Classifier  # with the kept weights, which give the answers
    last_model: Model  # the weights that learning goes on from
    known_scores: Floats | None  # of every sample, unless they are left until they are needed
    history: tuple[Epoch, ...] = ()
    edits: tuple[Edit, ...] = ()
    epoch: int = 0
    offset: int = 0
    rate: float = 1.0
    edits_made: int = 0
    stop: Stop | None = None
    step: Step | None = None
    epoch_start: Checkpoint | None = None  # all it takes to come here again

    updates: int = 0
    steps: Steps | None = None  # the latest, or those around this moment

    has_data: ClassVar[bool] = True  # unless it is a ModelOnly

    def __repr__(self) -> str:
        return f"<Snapshot of {self.dataset.name}, epoch {self.epoch}: {self.classifier.model!r}>"

    @property
    def keep(self) -> str:
        """Which weights give the answers."""
        return self.problem.settings.keep

    @property
    def dataset(self) -> Dataset:
        return self.problem.dataset

    @property
    def done(self) -> tuple[Epoch, ...]:
        """The epochs up to this moment."""
        return self.history[: self.epoch]

    @property
    def has_started(self) -> bool:
        return bool(self.epoch or self.offset or self.edits)

    @cached_property
    @np.errstate(all="ignore")
    def scores(self) -> Floats:
        """Return every sample's scores, as samples x units."""
        known = self.known_scores
        return self.problem.inputs.scores(self.classifier.model) if known is None else known

    @np.errstate(all="ignore")
    def scores_of(self, samples: Indices) -> Floats:
        """A list that shows a few samples need not wait for the scores of all."""
        if self.known_scores is not None:
            return self.known_scores[samples]
        inputs = self.problem.inputs
        return replace(inputs, stored=inputs.stored[samples]).scores(self.classifier.model)

    @cached_property
    def answers(self) -> Indices:
        return self.classifier.model.answers(self.scores)

    @cached_property
    def judged(self) -> Indices:
        """The answers as they are counted: a sample is right if this is its label."""
        return judged_answers(self.problem, self.classifier.model, self.scores)

    @property
    def kept_name(self) -> str:
        """What sets the weights that give the answers apart from the last, if anything."""
        return {"best": "pocket", "average": "averaged", "vote": "voted"}.get(self.keep, "")

    @cached_property
    def kept_is_last(self) -> bool:
        """Whether the weights that give the answers are the ones being learned."""
        kept, last = self.classifier.model, self.last_model
        return (
            not kept.voters
            and np.array_equal(kept.weights, last.weights)
            and np.array_equal(kept.bias, last.bias)
        )

    @cached_property
    def margins(self) -> Floats:
        return self.classifier.model.margins(self.scores, self.dataset.labels)

    @cached_property
    def score_reach(self) -> float:
        """The size of the largest score, to set others beside."""
        return float(np.abs(self.scores).max(initial=0))

    def prepared(self) -> "Snapshot":
        """With the slow figures worked out, so that a screen need not wait for them."""
        if self.known_scores is not None:
            _ = self.judged, self.stop not in (None, "diverged") and self.all_inputs
        return self

    def weight_names(self) -> list[str]:
        """With its data at hand, a kernel's weights go by their samples' numbers."""
        if self.classifier.encoder.kernel and len(self.problem.train):
            return [f"sample {at}" for at in self.problem.train]
        return self.classifier.weight_names()

    def confusion(self, part: Part) -> Confusion:
        return self._confusion_of(self.problem.split.members[part])

    def _confusion_of(self, samples: Indices) -> Confusion:
        dataset = self.dataset
        confusion = Confusion.of(dataset.classes, dataset.labels[samples], self.judged[samples])
        return confusion.without_absent(dataset.listed_classes)

    @cached_property
    def unseen_tests(self) -> Confusion:
        """Of the test samples that are not training samples too."""
        return self._confusion_of(self.problem.split.unseen_tests)

    @cached_property
    def before_step(self) -> Model:
        """The weights that the last step's sample met."""
        assert self.step is not None
        if self.step.before is not None:
            return self.last_model.with_weights(self.step.before)
        direction = self.problem.inputs.directions(np.array([self.step.sample]))[0]
        moved = np.outer(self.step.change, [*direction, self.problem.settings.learns_bias])
        return self.last_model.with_weights(self.last_model.with_bias - moved)

    @cached_property
    def all_inputs(self) -> AllInputs | None:
        problem = self.problem
        rule = problem.source.experiment and problem.source.experiment.bit_rule
        if not rule:
            return None
        inputs = all_bits(problem.settings.bits)
        answers = self.classifier.model.answers(self.classifier.scores(inputs))
        right = (answers == self.dataset.classes.index("1")) == rule.is_true(inputs)
        never_seen = np.ones(len(inputs), bool)
        place_values = 2 ** np.arange(problem.settings.bits)[::-1]
        never_seen[(self.dataset.values[problem.train] > 0) @ place_values] = False
        return AllInputs(
            len(inputs),
            float(right.mean()),
            int(never_seen.sum()),
            float(right[never_seen].mean()) if never_seen.any() else None,
        )
