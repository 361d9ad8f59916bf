"""Models, training runs and analysis. The learning rules are in `rules/formulas.py`.

>>> from perceptron_tui.engine import Run, load
>>> Run(load("and")).finish().stop
'converged'
"""

from .model.classifier import Classifier
from .model.model import Model
from .model.trained import load_classifier
from .settings import Settings
from .sources import Source
from .storage.run_file import read_run, save_run
from .training.history import Epoch
from .training.problem import Problem, from_arrays, load
from .training.run import Run
from .training.snapshot import Snapshot

__all__ = [
    "Classifier",
    "Epoch",
    "Model",
    "Problem",
    "Run",
    "Settings",
    "Snapshot",
    "Source",
    "from_arrays",
    "load",
    "load_classifier",
    "read_run",
    "save_run",
]
