"""Models, training runs and analysis. The learning rule is in `perceptron.py`.

>>> from perceptron_tui.engine import Run, load
>>> Run(load("and")).finish().stop
'converged'
"""

from .classifier import Classifier
from .history import Epoch
from .model import Model
from .problem import Problem, from_arrays, load
from .run import Run
from .run_file import read_run, save_run
from .settings import Settings
from .snapshot import Snapshot
from .sources import Source
from .trained import load_classifier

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
