"""The default settings suit the data, and then adapt to the learner and to `--textbook`."""

from collections.abc import Mapping

import numpy as np

from ..data.dataset import Dataset
from ..data.split import TINY
from .experiments import EIGHT, FOR_PICTURES, FOR_TEXT, Experiment
from .rules.rule import Rule
from .settings import SPECS, Settings

_DIRECTIONS_UP_TO = 20_000  # more pictures than this take seconds to turn into stroke directions
_DIRECTIONS_FROM_SIDE = 12  # pixels: a smaller picture has no edges to speak of
_TEXTBOOK = {
    "scale": "none",
    "validation": 0,
    "keep": "last",
    "margin": 0,
    "init": "zeros",
    "features": "pixels",
}


def suited_to(dataset: Dataset, learner: object = "perceptron") -> Settings:
    """Choose the defaults for a user's file, by its kind and its size."""
    if dataset.classic:
        return EIGHT.changed({"order": "file" if dataset.classic == "features" else "once"})
    if dataset.bag:
        return Settings(order="file") if len(dataset) < TINY else FOR_TEXT
    if dataset.shape is None:
        is_linear = Settings().changed({"learner": learner}).rule.is_linear
        if len(dataset) < TINY and (is_linear or np.isin(dataset.values, (-1, 0, 1)).all()):
            # As in a textbook, so that its updates can be checked on paper. A kernel or a
            # network is scaled all the same, unless this is a truth table.
            return Settings(order="file", positive="+" if dataset.classes == ("+", "-") else None)
        return Settings(scale="standard", keep="best")
    if len(dataset) > _DIRECTIONS_UP_TO:
        return Settings(epochs=10, keep="average")
    if min(dataset.shape) >= _DIRECTIONS_FROM_SIDE:
        return FOR_PICTURES
    # A margin keeps a handful of clean pictures from being only just learned.
    return Settings(keep="average", margin=dataset.values.shape[1] // 2)


def _has_order(dataset: Dataset) -> bool:
    """Files that come class by class are in the order of their folders, which nobody chose."""
    labels = dataset.labels if dataset.parts is None else dataset.labels[dataset.parts == 0]
    changes_of_class = int(np.count_nonzero(np.diff(labels)))
    return not dataset.sample_names or changes_of_class >= len(dataset.classes)


def _textbook(rule: Rule, origin: Experiment | Dataset | None) -> dict[str, object]:
    """Return the changes that leave the algorithm as a book gives it."""
    changes: dict[str, object] = dict(_TEXTBOOK)
    if rule.counts_mistakes:
        changes["rate"] = 1
    if isinstance(origin, Experiment) and origin.data in SPECS["generated"].data:
        changes["generated"] = 0
    if origin is None or (_has_order(origin) if isinstance(origin, Dataset) else origin.has_order):
        changes["order"] = "file"
    return changes


def tuned(
    defaults: Settings, changes: Mapping[str, object], origin: Experiment | Dataset | None = None
) -> Settings:
    """Adapt `defaults` to the learner and the textbook, as `changes` asks, and then change them."""
    experiment = origin if isinstance(origin, Experiment) else None
    asked = Settings().changed(
        {name: changes.get(name, getattr(defaults, name)) for name in ("learner", "textbook")}
    )
    rule = asked.rule
    adapted = dict(rule.defaults)
    is_wide = defaults.features in ("pixels", "directions", "strokes")
    if rule.has_layers and is_wide and defaults.epochs <= 20:
        adapted["rate"] = 0.002  # hundreds of inputs move a hidden unit together
    adapted |= experiment.tuning.get(rule.name, {}) if experiment else {}
    optimiser = Settings().changed({"optimiser": changes.get("optimiser", "adam")}).optimiser
    if rule.has_layers and optimiser == "plain":
        adapted |= {"batch": 1, "decay": 0, "rate": 0.05}
        if experiment and experiment.data == "gate":  # as the textbooks work XOR
            adapted |= {"activation": "sigmoid", "rate": 1, "epochs": 3000}
    is_bipolar = SPECS["inputs"].parse("inputs", changes.get("inputs", "binary")) == "bipolar"
    if is_bipolar and defaults.features == FOR_PICTURES.features:
        adapted["features"] = "pixels"  # the directions of edges are no bits
    if asked.is_textbook:
        adapted |= _textbook(rule, origin)
    return defaults.changed({**adapted, **changes})
