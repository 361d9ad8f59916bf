"""The parts of a run as JSON values, and back. Nothing that is read is ever executed."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from ..data.dataset import Column, Floats, ReadOptions, TableLayout
from ..data.text import printable
from .classifier import Classifier
from .encoder import Encoder
from .history import Checkpoint, Edit, Epoch, Step
from .keeping import Kept
from .kernel import Kernel
from .model import Layer, Model
from .settings import SPECS

Json = Mapping[str, Any]


def plain(value: Any) -> Any:
    """The `default` for `json.dumps`."""
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    return value.tolist()


def _floats(stored: Any, dimensions: int) -> Floats:
    array = np.array(stored, dtype=np.float64)
    if array.ndim != dimensions or not np.isfinite(array).all():
        raise ValueError("a list of numbers has the wrong shape, or holds something else")
    return array


def _names(stored: Any) -> tuple[str, ...]:
    return tuple(printable(name) for name in stored)


def _layer(stored: Json) -> Layer:
    weights = _floats(stored["weights"], 2)
    return Layer(weights, _floats(stored["bias"], 1).reshape(len(weights)))


def read_model(stored: Json) -> Model:
    output = _layer(stored)
    return Model(
        output.weights,
        output.bias,
        tuple(map(_layer, stored["hidden"])),
        SPECS["activation"].parse("activation", stored["activation"]),
        bool(stored["tie_is_positive"]),
        float(stored["rounding"]),
    )


def _kernel(stored: Json) -> Kernel:
    name, degree = SPECS["kernel"].parse("kernel", stored["name"]), int(stored["degree"])
    return Kernel(name, float(stored["gamma"]), degree, _floats(stored["landmarks"], 2))


def _encoder(stored: Json) -> Encoder:
    vectors = {
        name: _floats(stored[name], 1) for name in ("fill", "centre", "spread") if stored[name]
    }
    shape = stored["shape"]
    return Encoder(
        columns=tuple(
            Column(printable(each["name"]), _names(each["categories"]))
            for each in stored["columns"]
        ),
        shape=(int(shape[0]), int(shape[1])) if shape else None,
        features=SPECS["features"].parse("features", stored["features"]),
        extra=SPECS["extra"].parse("extra", stored["extra"]),
        kernel=_kernel(stored["kernel"]) if stored["kernel"] else None,
        fill=vectors.get("fill"),
        centre=vectors.get("centre"),
        spread=vectors.get("spread"),
    )


def _layout(stored: Json) -> TableLayout:
    label = stored["label"] and printable(stored["label"])
    has_header = bool(stored["has_header"])
    return TableLayout(_names(stored["names"]), (), has_header, label, _names(stored["left_out"]))


def read_classifier(stored: Json) -> Classifier:
    layout = _layout(stored["layout"]) if stored["layout"] else None
    encoder, model = _encoder(stored["encoder"]), read_model(stored["model"])
    classes = _names(stored["classes"])
    if len(classes) != max(model.units, 2):
        raise ValueError("the classes do not match the weights")
    classifier = Classifier(encoder, model, classes, layout)
    classifier.scores(encoder.blank(1))  # fails if the sizes do not fit together
    return classifier


def read_options(stored: Json) -> ReadOptions:
    def text(name: str) -> str | None:
        return None if stored[name] is None else str(stored[name])

    drop, use = _names(stored["drop"]), _names(stored["use"])
    header = None if stored["header"] is None else bool(stored["header"])
    return ReadOptions(
        text("label"), drop, use, header, text("separator"), text("decimal"), text("sheet")
    )


def read_epoch(stored: Json) -> Epoch:
    def number(name: str) -> float | None:
        return None if stored[name] is None else float(_floats(stored[name], 0))

    return Epoch(
        int(stored["epoch"]),
        int(stored["mistakes"]),
        int(stored["updates"]),
        number("train_mse"),
        number("validation_mse"),
        float(stored["train_accuracy"]),
        number("validation_accuracy"),
        number("test_accuracy"),
        number("loss"),
        bool(stored["converged"]),
    )


def read_edit(stored: Json) -> Edit:
    return Edit(
        int(stored["epoch"]),
        int(stored["offset"]),
        printable(stored["note"]),
        stored["rate"] and SPECS["rate"].parse("rate", stored["rate"]),
        read_model(stored["model"]) if stored["model"] else None,
    )


def _step(stored: Json) -> Step:
    counts = int(stored["samples"]), int(stored["mistakes"])
    return Step(int(stored["sample"]), _floats(stored["change"], 1), *counts, float(stored["loss"]))


def read_checkpoint(stored: Json) -> Checkpoint:
    return Checkpoint(
        int(stored["epoch"]),
        {name: _floats(array, np.ndim(array)) for name, array in stored["state"].items()},
        Kept(read_model(stored["kept"]["model"]), int(stored["kept"]["tally"])),
        SPECS["rate"].parse("rate", stored["rate"]),
        int(stored["edits_made"]),
        _step(stored["step"]) if stored["step"] else None,
    )
