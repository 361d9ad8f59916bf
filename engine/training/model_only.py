"""A model whose data is not at hand: it classifies and has a history, but cannot train."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...data.dataset import Dataset
from ...data.text import printable
from ..classifying.classifier import Classifier
from ..document import Document
from ..features.inputs import Inputs
from ..settings import Settings
from ..sources import Source
from .problem import Problem
from .snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class ModelOnly(Snapshot):
    why: str = ""

    has_data = False

    @staticmethod
    def of(classifier: Classifier, file: str, settings: Settings, why: str) -> "ModelOnly":
        encoder, model, none = classifier.encoder, classifier.model, np.zeros(0, np.intp)
        kind, name = "pictures" if encoder.shape else "table", printable(Path(file).name)
        dataset = Dataset(
            name, encoder.blank(0), none, classifier.classes, kind, encoder.columns, encoder.shape
        )
        if model.has_targets:
            dataset = replace(dataset, layout=classifier.layout)
        inputs = Inputs(encoder.encode(encoder.blank(1))[:0])
        # By its full path, since a file may be named like an experiment.
        source = Source(str(Path(file).absolute()))
        problem = Problem(
            Document(source, settings, dataset), dataset, none, encoder, inputs, settings.rule
        )
        return ModelOnly(problem, classifier, model, np.zeros((0, model.units)), why=why)

    @property
    def has_started(self) -> bool:
        return True

    @property
    def keep(self) -> str:
        return "last"
