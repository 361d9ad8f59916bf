"""This gathers the functions that paint the views. Importing it loads Matplotlib."""

from .comparisons import (
    accuracy_curves,
    histogram,
    loss_curves,
    mistake_curves,
    mse_curves,
)
from .confusion import confusion
from .curves import accuracy, cumulative, loss, mistakes, mse
from .hidden import hidden
from .regions import regions
from .trends import capacity, learning_curve, setting
from .weights import weights

__all__ = [
    "accuracy",
    "accuracy_curves",
    "capacity",
    "confusion",
    "cumulative",
    "hidden",
    "histogram",
    "learning_curve",
    "loss",
    "loss_curves",
    "mistake_curves",
    "mistakes",
    "mse",
    "mse_curves",
    "regions",
    "setting",
    "weights",
]
