"""Models, training runs and analysis. The learning rules are in `rules/formulas.py`.

>>> from perceptron_tui.engine import Run, load
>>> Run(load("and")).finish().stop
'converged'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .classifying.classifier import Classifier
from .model.model import Model
from .settings import Settings
from .sources import Source
from .training.history import Epoch
from .training.loading import from_arrays, load
from .training.problem import Problem
from .training.run import Run
from .training.snapshot import Snapshot

if TYPE_CHECKING:
    from .estimator import Estimator
    from .plots.figures import figure, save_figure
    from .storage.run_file import read_run, save_run
    from .storage.trained import load_classifier

__all__ = [
    "Classifier",
    "Epoch",
    "Estimator",
    "Model",
    "Problem",
    "Run",
    "Settings",
    "Snapshot",
    "Source",
    "figure",
    "from_arrays",
    "load",
    "load_classifier",
    "read_run",
    "save_figure",
    "save_run",
]

# Training needs none of these, so each is imported when it is first asked for.
_LATER = {
    "Estimator": ".estimator",
    "figure": ".plots.figures",
    "load_classifier": ".storage.trained",
    "read_run": ".storage.run_file",
    "save_figure": ".plots.figures",
    "save_run": ".storage.run_file",
}


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LATER[name], __name__), name)
