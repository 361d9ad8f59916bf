import pickle
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from perceptron_tui.engine import Estimator, Run, load
from perceptron_tui.engine.settings import SPECS
from sklearn.datasets import load_iris
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

X, Y = load_iris(return_X_y=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("learner", ["perceptron", "logistic"])
def test_scikit_learns_own_checks(learner):
    results = check_estimator(Estimator(learner=learner, epochs=15, keep="average"), on_fail=None)
    faults = {e["check_name"]: e["exception"] for e in results if e["status"] == "failed"}
    assert (faults, len(results) > 40) == ({}, True)


def test_very_wide_rows_of_bytes_learn_as_their_floats_do():
    x = np.full((2, 140_000), 255, np.uint8)
    x[0, ::2] = x[1, 1::2] = 0
    fits = (Estimator(learner="mira", epochs=1).fit(each, [0, 1]) for each in (x, x * 1.0))
    np.testing.assert_allclose(*(each.coef_ for each in fits))


def test_every_epochs_mistakes_are_a_plain_loops():
    weights, expected = np.zeros(5), [0] * 12
    rows, signs = np.column_stack([np.round(X * 10), np.ones(len(X))]), np.where(Y == 1, 1, -1)
    for epoch in range(12):
        for row, sign in zip(rows, signs, strict=True):
            if sign * (weights @ row) <= 0:
                weights += sign * row
                expected[epoch] += 1
    estimator = Estimator(epochs=12, order="file", rate=1, tie="mistake")
    assert estimator.fit(rows[:, :-1], signs).mistakes_ == expected


def test_it_gives_scikit_learns_weights():
    ours = Estimator(epochs=7, order="file", stop="limit").fit(X + 0.013, Y == 1)
    theirs = Perceptron(max_iter=7, tol=None, shuffle=False).fit(X + 0.013, Y == 1)
    np.testing.assert_allclose(ours.coef_, theirs.coef_)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X))
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


def test_partial_fit_carries_on_even_from_batches_of_one_class():
    ours = Estimator(learner="adaline", rate=0.001, order="file")
    theirs = SGDClassifier(
        "squared_error", penalty=None, learning_rate="constant", eta0=0.001, shuffle=False
    )
    for batch in np.split(np.arange(150), 6) * 2:
        for model in (ours, theirs):
            model.partial_fit(X[batch], Y[batch], classes=[0, 1, 2])
        ours = pickle.loads(pickle.dumps(ours))
    np.testing.assert_allclose(ours.coef_, theirs.coef_)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_)


@pytest.mark.parametrize(
    "changes", [{"keep": "average"}, {"learner": "mlp", "hidden": (8,)}, {"keep": "best"}]
)
def test_epochs_by_partial_fit_are_those_of_fit(changes):
    whole, by_parts = Estimator(epochs=3, **changes).fit(X, Y), Estimator(**changes)
    for _ in range(3):
        by_parts.partial_fit(X, Y)
    np.testing.assert_allclose(by_parts.decision_function(X), whole.decision_function(X))


@pytest.mark.parametrize("learner", ["svm", "kernel", "mlp"])
def test_cross_validation_of_a_pipeline(learner):
    pipeline = make_pipeline(StandardScaler(), Estimator(learner=learner, epochs=30))
    assert cross_val_score(pipeline, X, Y).mean() > 0.9


def test_columns_in_another_order_are_refused():
    frame = pd.DataFrame(X, columns=list("abcd"))
    with pytest.raises(ValueError, match="columns must be those"):
        Estimator(epochs=1).fit(frame, Y).predict(frame[list("dcba")])


def test_its_parameters_are_the_settings_that_do_not_choose_the_samples():
    about_samples = {"validation", "fold", "train_size", "classes", "positive"}
    names = {name for name, spec in SPECS.items() if not spec.data} - about_samples
    assert {each.name for each in fields(Estimator)} == names


def test_a_run_and_a_model_read_well():
    run = Run(load("and")).finish()
    assert repr(run) == "<Run of perceptron on and: epoch 6, converged>"
    assert (
        repr(run.snapshot().classifier)
        == "<Classifier of 0, 1: Model(weights=[[2.0, 1.0]], bias=[-2.0])>"
    )
