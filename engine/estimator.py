"""Every learner can be used through scikit-learn's interface, without depending on that library."""

import sys
import warnings
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..data import limits
from ..data.dataset import Dataset, Floats, Values
from ..data.errors import InputError
from ..data.schema import numbered_columns
from .classifying.classifier import NOT_LINEAR, Classifier
from .defaults import tuned
from .document import Document
from .features.encoder import Encoder
from .features.fitting import fit_encoder
from .features.inputs import Inputs
from .settings import Settings
from .sources import Source
from .training.problem import Problem, rule_named
from .training.run import Run


def _sklearn_class(name: str, otherwise: type) -> Any:
    """Return scikit-learn's own exception or warning, if the caller has imported it to catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


class _NotFitted(ValueError, AttributeError):
    pass


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator:
    """The parameters are the settings. One that is None has the learner's default.

    It trains on all of X as it is given: nothing is held out, and nothing is scaled unless asked.
    Bad input raises ValueError.
    """

    learner: str = "perceptron"
    textbook: bool | None = None
    rate: float | str | None = None
    schedule: str | None = None
    epochs: int | None = None
    max_updates: int | None = None
    seed: int | None = None
    order: str | None = None
    stop: str | None = None
    keep: str | None = None
    init: ArrayLike | str | None = None
    bias: str | None = None
    start_bias: ArrayLike | None = None
    tie: str | None = None
    outputs: str | None = None
    margin: float | None = None
    multiclass: str | None = None
    kernel: str | None = None
    degree: int | None = None
    gamma: float | None = None
    hidden: str | int | tuple[int, ...] | None = None
    activation: str | None = None
    optimiser: str | None = None
    batch: int | str | None = None
    decay: float | None = None
    extra: str | None = None
    scale: str | None = None

    def __repr__(self) -> str:
        given = [f"{name}={value!r}" for name, value in self._given().items()]
        return f"Estimator({', '.join(given[self.learner == Settings.learner :])})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def set_params(self, **params: Any) -> Self:
        for name in params.keys() - self.get_params().keys():
            raise ValueError(
                f"{name} is not a parameter. They are: {', '.join(self.get_params())}."
            )
        vars(self).update(params)
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        for name in [name for name in vars(self) if name.endswith("_") or name == "_saved"]:
            delattr(self, name)
        return self._learn(X, y, None, is_partial=False)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Train one more epoch on these. The first call's y, or `classes`, has every class."""
        return self._learn(X, y, classes, is_partial=True)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Give each sample a score or, with more than two classes, one for each class."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: ArrayLike) -> Values:
        scores = self._scores(X)
        return self.classes_[self.classifier_.model.answers(scores)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share that it gets right."""
        answers = self.predict(X)
        is_right = answers == _labels(y, len(answers))
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(is_right, weights=weights))

    @property
    def coef_(self) -> Floats:
        """Return the weights as units x inputs, in X's own units."""
        return self._linear()[0]

    @property
    def intercept_(self) -> Floats:
        return self._linear()[1]

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    def _given(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params().items() if value is not None}

    def _fitted(self) -> Classifier:
        if "classifier_" not in vars(self):
            raise _sklearn_class("NotFittedError", _NotFitted)(
                "This Estimator is not fitted yet: call fit."
            )
        return self.classifier_

    def _linear(self) -> tuple[Floats, Floats]:
        if not self._fitted().is_linear:
            raise AttributeError(NOT_LINEAR)
        return self.classifier_.in_file_units()

    def _scores(self, X: ArrayLike) -> Floats:
        return self._fitted().scores(self._matching(X))

    def _matching(self, X: Any) -> Values:
        """Turn X into numbers, and check that it has the columns of any earlier fit."""
        table, names = _table(X), getattr(X, "columns", None)
        if table.shape[1] != vars(self).get("n_features_in_", table.shape[1]):
            raise ValueError(
                f"X has {table.shape[1]} features, but Estimator is expecting "
                f"{self.n_features_in_} features as input."
            )
        known = vars(self).get("feature_names_in_")
        if names is not None and known is not None and list(names) != list(known):
            raise ValueError(
                f"X's columns must be those that were fitted, in order: {list(known)}."
            )
        return table

    def _learn(self, X: Any, y: ArrayLike, classes: ArrayLike | None, is_partial: bool) -> Self:
        table, is_first = self._matching(X), "classifier_" not in vars(self)
        y = _labels(y, len(table))
        known = (
            np.unique(y if classes is None else np.asarray(classes)) if is_first else self.classes_
        )
        if len(known) < 2:
            raise ValueError(
                "y has only 1 class; it takes two. partial_fit can be told the classes."
            )
        if len(unknown := np.setdiff1d(y if classes is None else np.append(y, classes), known)):
            raise ValueError(f"{unknown[:5].tolist()} is not among the classes {known.tolist()}.")
        try:
            run = self._run(table, known.searchsorted(y), tuple(map(str, known)), is_partial)
        except InputError as error:
            raise ValueError(str(error)) from error
        if run.stop == "diverged":
            raise ValueError("The weights overflowed. Lower the rate, or scale the inputs.")
        self.classes_, self.n_features_in_ = known, table.shape[1]
        if is_first and all(isinstance(name, str) for name in getattr(X, "columns", [0])):
            self.feature_names_in_ = np.array(X.columns, object)
        self.classifier_ = Classifier(run.problem.encoder, run.model(), run.problem.dataset.classes)
        self.n_iter_, self.n_updates_ = run.epoch, run.updates
        self.mistakes_ = [row.mistakes for row in run.history]
        self._saved = run.history, run.epoch_start, run.rule_copy
        return self

    def _run(
        self, table: Values, labels: Values, classes: tuple[str, ...], is_partial: bool
    ) -> Run:
        limits.check_limit("y", len(classes), limits.CLASSES, "classes")
        history, start, rule_copy = vars(self).get("_saved", ([], None, None))
        settings = tuned(Settings(), self._given())
        if is_partial:
            settings = settings.changed({"epochs": len(history) + 1, "stop": "limit"})
        if start and settings.rule.has_kernel:
            raise ValueError(
                "A kernel has a weight for each sample, so it cannot go on with others."
            )
        columns, parts = numbered_columns(table.shape[1]), np.zeros(len(table), np.int8)
        dataset = Dataset("X", table, labels, classes, columns=columns, parts=parts)
        encoder, inputs = Encoder(columns), Inputs(table)
        if settings.rule.has_kernel or {settings.scale, settings.extra} != {"none"}:
            like = self.classifier_.encoder if start else None
            encoder, inputs = fit_encoder(dataset, np.arange(len(table)), settings, like=like)
        document = Document(Source("-"), settings, dataset)
        problem = Problem(document, dataset, parts, encoder, inputs, rule_named(settings))
        run = Run(problem, figures=False)
        if start:
            start = replace(start, rate=settings.rate or min(start.rate, problem.rate))
            run.restore(history, [], start, 0)
            # The earlier samples are gone, so no replay could bring back what the rule remembers.
            run.go_on_with(rule_copy if rule_copy and rule_copy.name == settings.learner else None)
        return run.finish()


def _table(X: Any) -> Values:
    if hasattr(X, "toarray"):
        raise ValueError("X is sparse, which is not supported: give X.toarray().")
    table = np.asarray(X)
    if table.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    table = np.ascontiguousarray(
        table, table.dtype if table.dtype in (np.uint8, np.float32) else np.float64
    )
    if table.ndim != 2:
        raise ValueError(
            f"X must be 2D, with a row for each sample, not {table.ndim}D. Reshape your data."
        )
    if not table.size:
        empty = "sample(s)" if not len(table) else "feature(s)"
        raise ValueError(f"X has 0 {empty} (shape={table.shape}) while a minimum of 1 is required.")
    if not np.isfinite([table.min(), table.max()]).all():
        raise ValueError("X holds NaN or inf. Fill them in first.")
    return table


def _labels(y: Any, count: int) -> Values:
    if y is None:
        raise ValueError("Estimator requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.shape[1:] == (1,):
        warning = _sklearn_class("DataConversionWarning", UserWarning)
        warnings.warn("A column-vector y was passed when a 1d array was expected.", warning, 3)
        labels = labels.ravel()
    if labels.shape != (count,):
        raise ValueError(
            f"y must have one label for each of the {count} samples, not the shape {labels.shape}."
        )
    if labels.dtype.kind in "fc" and not np.isfinite(labels).all():
        raise ValueError("y holds NaN or inf.")
    if labels.dtype.kind in "fc" and (labels != np.round(labels)).any():
        raise ValueError("Unknown label type: y is continuous, and a classifier needs classes.")
    return labels
