from fractions import Fraction

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.errors import InputError
from perceptron_tui.engine import Run, Settings, Source, from_arrays, load
from perceptron_tui.engine.document import Document
from perceptron_tui.engine.training.plan import epoch_order
from perceptron_tui.engine.training.problem import prepare
from sklearn.linear_model import Perceptron

AS_GIVEN = {"scale": "none", "validation": 0, "keep": "last", "stop": "limit", "epochs": 3}
rules = st.fixed_dictionaries(
    {
        "rate": st.sampled_from([1, 0.1, 0.01, 0.7]),
        "bias": st.sampled_from(["learn", "fixed", "none"]),
        "margin": st.sampled_from([0, 0, 0.3, 2]),
        "order": st.sampled_from(["shuffle", "once", "file"]),
        "seed": st.integers(0, 1000),
    }
)
two_class_rules = st.fixed_dictionaries(
    {
        "tie": st.sampled_from(["positive", "negative", "mistake"]),
        "outputs": st.sampled_from(["binary", "bipolar"]),
        "init": st.sampled_from(["zeros", "zeros", "normal"]),
        "start_bias": st.sampled_from([0, 0.1]),
    }
)
# Either side of a block's length, and of the width at which the way of scoring changes.
sizes = st.sampled_from([(4, 1), (9, 2), (140, 3), (30, 70)])


def small_numbers(size, classes, seed):
    """Whole numbers, so that there are many ties."""
    random = np.random.default_rng(seed)
    return random.integers(-1, 3, size), random.permutation(size[0]) % classes


def orders(run):
    return [epoch_order(run.problem, epoch) for epoch in range(run.epoch)]


def mistakes(run):
    return [row.mistakes for row in run.history]


@given(sizes, rules, two_class_rules)
def test_two_classes_match_the_naive_loop(size, rule, more):
    x, labels = small_numbers(size, 2, rule["seed"])
    run = Run(from_arrays(x, labels, AS_GIVEN | rule | more))
    start = run.snapshot().last_model
    end = run.finish().snapshot().last_model
    expected, trail = naive.perceptron(
        x, labels, orders(run), run.problem.settings, start.weights[0], start.bias[0]
    )
    assert mistakes(run) == expected
    np.testing.assert_allclose(
        [*end.weights[0], *end.bias], [*trail[-1][0], trail[-1][1]], atol=1e-9
    )


@given(sizes, rules, st.sampled_from(["last", "average"]))
def test_many_classes_match_the_naive_loop(size, rule, keep):
    x, labels = small_numbers(size, 3, rule["seed"])
    run = Run(from_arrays(x, labels, AS_GIVEN | rule | {"keep": keep, "epochs": 2})).finish()
    expected, trail = naive.multi_class(x.tolist(), labels, 3, orders(run), run.problem.settings)
    model = run.snapshot().classifier.model
    assert mistakes(run) == expected
    kept = trail[-1] if keep == "last" else np.mean(trail, axis=0)
    np.testing.assert_allclose(np.column_stack([model.weights, model.bias]), kept, atol=1e-9)


@pytest.mark.parametrize("rule", [{}, {"rate": 0.1}, {"margin": 1.5}, {"bias": "none"}])
def test_greys_stored_as_bytes_match_the_naive_loop(rule):
    greys = np.random.default_rng(0).choice(np.array([0, 128, 255], np.uint8), (40, 72))
    labels = np.arange(40) % 3
    dataset = Dataset("greys", greys, labels, tuple("abc"), "pictures", shape=(8, 9))
    run = Run(prepare(Document(Source("-"), Settings().changed(AS_GIVEN | rule), dataset))).finish()
    ink = [[Fraction(grey, 255) for grey in row] for row in greys.tolist()]
    expected, trail = naive.multi_class(ink, labels, 3, orders(run), run.problem.settings)
    model = run.snapshot().last_model
    assert mistakes(run) == expected
    np.testing.assert_allclose(np.column_stack([model.weights, model.bias]), trail[-1], atol=1e-9)


@pytest.mark.parametrize("width", [5, 100])
def test_matches_scikit_learn(width):
    random = np.random.default_rng(width)
    x, labels = random.normal(size=(3000, width)), random.integers(0, 2, 3000)
    model = Run(from_arrays(x, labels, AS_GIVEN | {"order": "file"})).finish().snapshot().last_model
    theirs = Perceptron(max_iter=3, tol=None, shuffle=False).fit(x, labels)
    np.testing.assert_allclose(model.weights, theirs.coef_)
    np.testing.assert_allclose(model.bias, theirs.intercept_)


@given(st.integers(0, 1000))
def test_the_pocket_holds_the_best_weights_after_any_update(seed):
    random = np.random.default_rng(seed)
    x, labels = random.normal(size=(30, 3)).round(3), random.permutation(30) % 2
    run = Run(from_arrays(x, labels, AS_GIVEN | {"keep": "best", "seed": seed})).finish()
    _, trail = naive.perceptron(x, labels, orders(run), run.problem.settings, [0, 0, 0], 0)
    best = max(np.mean((x @ weights + bias > 0) == labels) for weights, bias in trail)
    assert run.history[-1].train_accuracy == pytest.approx(best)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_the_kernel_perceptron_matches_the_naive_loop(kernel):
    random = np.random.default_rng(1)
    x, labels = random.normal(size=(90, 2)), random.integers(0, 2, 90)
    changes = {"learner": "kernel", "kernel": kernel, "gamma": 0.5, "order": "file"}
    model = Run(from_arrays(x, labels, AS_GIVEN | changes)).finish().snapshot().last_model
    alpha, bias = np.zeros(90), 0
    for sample in [*range(90)] * 3:
        rbf, polynomial = (
            np.exp(-0.5 * ((x - x[sample]) ** 2).sum(1)),
            (0.5 * x @ x[sample] + 1) ** 3,
        )
        sign = 2 * labels[sample] - 1
        if sign * (alpha @ (rbf if kernel == "rbf" else polynomial) + bias) <= 0:
            alpha[sample], bias = alpha[sample] + sign, bias + sign
    assert (model.weights[0].tolist(), model.bias[0]) == (alpha.tolist(), bias)


def test_a_kernel_too_large_for_memory_is_refused():
    with pytest.raises(InputError, match=r"GB of memory; the limit is 1 GB"):
        load("blobs", {"learner": "kernel", "samples": 50_000})


@pytest.mark.parametrize(
    "changes",
    [{"rate": 1e308}, {"rate": 1e308, "learner": "kernel"}, {"rate": 1e30, "learner": "mlp"}],
)
def test_overflow_stops_the_run_with_numbers_intact(changes):
    snapshot = Run(load("moons", changes)).finish().snapshot()
    assert snapshot.stop == "diverged"
    assert np.isfinite(snapshot.scores).all()
    assert all(np.isfinite(row.loss or 0) for row in snapshot.history)


def test_huge_values_are_scaled_without_overflow():
    x = np.array([[1e200], [3e200], [-1e200], [-2e200]])
    assert (
        Run(from_arrays(x, "aabb", {"scale": "standard"})).finish().history[-1].train_accuracy == 1
    )
    assert Run(from_arrays(x, "aabb", {"scale": "none"})).finish().stop == "diverged"
