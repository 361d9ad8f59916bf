"""The proof is about the model in hand: its bias, its rule for ties, and its kernel."""

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from perceptron_tui.engine import Run, load
from perceptron_tui.engine.separability.proof import prove
from perceptron_tui.engine.training.loading import from_arrays
from scipy.optimize import linprog
from sklearn.preprocessing import PolynomialFeatures

seeds = st.integers(0, 10_000)


def small_table(seed, count, features):
    """Few values, so that samples often lie on a plane or on one another."""
    random = np.random.default_rng(seed)
    x = random.integers(-2, 3, (count, features))
    score = x @ random.integers(-1, 2, features) + random.integers(-1, 2)
    positive = [score > 0, score >= 0, random.random(count) < 0.5][seed % 3]
    assume(0 < positive.sum() < count)
    return x, positive


def problem_of(x, positive, **changes):
    return from_arrays(x, positive.astype(int), {"scale": "none", "validation": 0, **changes})


def scipy_finds_a_plane(x, positive, bias=(None, None), tie="mistake"):
    rows = np.column_stack([x, np.ones(len(x))]) * np.where(positive, -1, 1)[:, None]
    may_tie = {"mistake": positive & False, "positive": positive, "negative": ~positive}[tie]
    bounds = [(None, None)] * x.shape[1] + [bias]
    return linprog(np.zeros(len(bounds)), rows, may_tie - 1.0, bounds=bounds).success


def check_bound(problem, proof):
    end = Run(problem).finish()
    assert sum(row.mistakes for row in end.history) <= proof.bound < np.inf


@settings(max_examples=250)
@given(
    seeds,
    st.integers(3, 12) | st.just(150),
    st.integers(1, 4),
    st.sampled_from([0, 0, 0.1, -3]),
    st.sampled_from(["mistake", "positive", "negative"]),
)
def test_a_held_bias_agrees_with_scipy(seed, count, features, bias, tie):
    x, positive = small_table(seed, count, features)
    changes = {"bias": "fixed" if bias or seed % 2 else "none", "init": "normal", "epochs": 30}
    problem = problem_of(x, positive, start_bias=bias, tie=tie, **changes)
    (proof,) = prove(problem)
    allowed = (1, None) if bias > 0 else (None, -1) if bias else (0, 0)
    assert proof.is_separable == scipy_finds_a_plane(x, positive, allowed, tie)
    found, signs = proof.certificate, np.where(positive, 1, -1)
    if proof.is_separable:
        score = (x @ found.weights + bias).round(11)
        assert found.bias == bias
        assert ((signs * score > 0) | ((score == 0) & (positive == (tie == "positive")))).all()
        assert (signs * score).min() / np.linalg.norm(found.weights) == pytest.approx(found.margin)
        assert found.margin > 0 or (tie != "mistake" and not bias)
        assert (proof.bound is not None) == (found.margin > 0 and not bias)
        if proof.bound is not None:
            check_bound(problem, proof)
    else:
        assert proof.blames_bias == scipy_finds_a_plane(x, positive)
        assert (found.weights > 0).all()
        gap = (signs[found.samples] * found.weights) @ x[found.samples]
        assert gap == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        ("and", {"bias": "none"}, False),
        ("or", {"bias": "none"}, True),  # (0, 0) ties, which counts as negative
        ("or", {"bias": "none", "tie": "mistake"}, False),
        ("and", {"bias": "fixed", "start_bias": -2}, True),
        ("and", {"bias": "fixed", "start_bias": 2}, False),
        ("xor", {"learner": "kernel"}, True),
        ("xor", {"learner": "kernel", "kernel": "polynomial", "degree": 1}, False),
        ("xor", {"learner": "kernel", "kernel": "polynomial", "degree": 2}, True),
        ("eight", {}, True),
    ],
)
def test_the_answer_is_what_training_finds(name, changes, expected):
    problem = load(name, {"epochs": 100, **changes})
    assert prove(problem)[0].is_separable == expected
    assert (Run(problem).finish().history[-1].mistakes == 0) == expected


def test_the_bound_without_a_bias_is_r_over_gamma_squared():
    problem = problem_of(np.array([[3, 4], [-3, 4]]), np.array([True, False]), bias="none")
    assert prove(problem)[0].bound == pytest.approx((5 / 3) ** 2)


@settings(max_examples=120)
@given(
    seeds,
    st.integers(3, 25),
    st.integers(1, 3),
    st.sampled_from([None, 1, 2, 3]),
    st.sampled_from(["learn", "fixed", "none"]),
)
@example(2, 25, 14, 3, "learn")  # too many monomials to multiply out
def test_a_kernel_agrees_with_scipy(seed, count, features, degree, bias):
    x, positive = small_table(seed, count, features)
    kernel = {"kernel": "polynomial", "degree": degree} if degree else {}
    problem = problem_of(
        x, positive, learner="kernel", gamma=0.5, bias=bias, start_bias=0.5, epochs=30, **kernel
    )
    (proof,) = prove(problem)
    if degree:
        expected = scipy_finds_a_plane(PolynomialFeatures(degree).fit_transform(x), positive)
        matrix = (0.5 * x @ x.T + 1) ** degree
    else:
        expected = not set(map(tuple, x[positive])) & set(map(tuple, x[~positive]))
        matrix = np.exp(-0.5 * ((x[:, None] - x) ** 2).sum(axis=2))
    assert proof.is_separable == expected
    found, signs = proof.certificate, np.where(positive, 1, -1)
    if expected:
        leads = signs * (matrix @ found.weights + found.bias)
        length = np.sqrt(found.weights @ matrix @ found.weights)
        assert 0 < leads.min() / length == pytest.approx(found.margin, rel=1e-4)
        assert found.bias == {"fixed": 0.5, "none": 0}.get(bias, found.bias)
        if bias != "fixed":
            check_bound(problem, proof)
    else:
        gap = (signs[found.samples] * found.weights) @ matrix[found.samples]
        assert gap == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("degree", "expected"), [(5, False), (6, True)])
def test_parity_takes_a_degree_as_high_as_its_bits(degree, expected):
    changes = {"learner": "kernel", "kernel": "polynomial", "bits": 6, "samples": 600}
    problem = load("parity", {**changes, "degree": degree})
    x, labels = problem.dataset.values[problem.train], problem.dataset.labels[problem.train]
    assert len(np.unique(x, axis=0)) == 64
    # Idle columns make too many monomials, so the kernel matrix is used.
    padded = problem_of(np.pad(x, [(0, 0), (0, 3)]), labels, **changes, degree=degree)
    assert [prove(each)[0].is_separable for each in (problem, padded)] == [expected] * 2


def test_rbf_splits_distinct_points_even_where_rounding_hides_the_plane():
    problem = problem_of(np.arange(60)[:, None], np.arange(60) % 2 == 0, learner="kernel")
    (proof,) = prove(problem)
    assert (proof.is_separable, proof.certificate, proof.bound) == (True, None, None)


def test_twins_are_found_among_samples_that_an_outlier_crowds_together():
    x = np.array([[1e30, 1], *([at * 1e-300, 0] for at in range(300)), [150 * 1e-300, 0]])
    (proof,) = prove(problem_of(x, np.arange(302) % 2 == 0, learner="kernel", gamma=1))
    assert proof.is_separable
    (proof,) = prove(problem_of(x, np.arange(302) % 301 == 0, learner="kernel", gamma=1))
    assert proof.certificate.samples.tolist() == [151, 301]
