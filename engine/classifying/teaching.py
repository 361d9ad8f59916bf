"""A model is put right on one sample, by the rule that trained it."""

from dataclasses import replace

import numpy as np

from ...data.dataset import Values
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..features.inputs import Inputs
from ..rules.classes import OWN_TARGETS
from ..rules.formulas import PERCEPTRON
from ..rules.learner import Plan
from ..rules.rule import Rule
from ..rules.single_layer import SingleLayer
from ..settings import Settings
from .classifier import Classifier

_MOST_UPDATES = 1000


def taught(
    classifier: Classifier,
    values: Values,
    label: int,
    rule: Rule = PERCEPTRON,
    rate: float = 1.0,
    settings: Settings = Settings(),  # noqa: B008 - frozen
    progress: Progress = silent,
) -> tuple[Classifier, int]:
    """Update the output layer until the sample is right, and count the updates that it took."""
    model, labels = classifier.model, np.array([label])
    inputs = classifier.encoder.encode(values[None])
    settings = settings.changed({"tie": "mistake", "decay": 0, "order": "file"})
    if model.has_targets:
        rule = replace(rule, multiclass=OWN_TARGETS)
    learner = SingleLayer(
        rule, Inputs(model.hidden_activations(inputs)), labels, model.units, settings, 1
    )
    learner.adopt(state := {}, model)
    plan = Plan(np.zeros(1, np.intp), rate, np.array([rate]))
    for updates in range(_MOST_UPDATES):
        if model.margins(model.scores(inputs), labels)[0] > 0:
            return replace(classifier, model=model), updates
        results = learner.learn(state, plan, progress)
        if learner.has_overflowed(state, results):
            break
        model = model.with_weights(state["weights"].copy())
    raise InputError(
        "A thousand updates on this sample did not put the answer right. "
        "Change the rate, or use ink that the model sees."
    )
