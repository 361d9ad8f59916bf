import itertools
import threading
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.progress import Cancelled
from perceptron_tui.engine.separability import decide
from perceptron_tui.engine.separability.certificates import Separator, Witness
from perceptron_tui.engine.separability.decide import check_separable, mistake_bound
from scipy.optimize import linprog
from sklearn.svm import SVC

TABLE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
seeds = st.integers(0, 10_000)


def dot(left, right):
    return sum(Fraction(a) * Fraction(b) for a, b in zip(left, right, strict=True) if a and b)


def proven(inputs, positive):
    """The answer, once its certificate has been verified in exact fractions."""
    answer = check_separable(inputs, positive)
    if isinstance(answer, Separator):
        signs = np.where(positive, 1, -1).tolist()
        scores = [dot(row, answer.weights) + Fraction(answer.bias) for row in inputs.tolist()]
        nearest = min(sign * score for sign, score in zip(signs, scores, strict=True))
        assert nearest > 0
        assert answer.margin == pytest.approx(nearest / np.linalg.norm(answer.weights), rel=1e-3)
        return answer
    side = positive[answer.samples]
    assert (answer.weights > 0).all()
    assert len(answer.samples) <= inputs.shape[1] + 2
    assert [answer.weights[side].sum(), answer.weights[~side].sum()] == pytest.approx([1, 1])
    for column in inputs[answer.samples].T.tolist():
        offsets = [Fraction(value) - Fraction(column[0]) for value in column]
        gap = dot(offsets, np.where(side, answer.weights, -answer.weights))
        assert abs(gap) <= 2e-9 * max(map(abs, offsets))
    return answer


def test_and_has_the_textbook_margin():
    assert proven(TABLE, TABLE.sum(axis=1) == 2).margin == pytest.approx(2**0.5 / 4)


def test_sum_is_separable():
    bits = np.random.default_rng(0).choice([-1, 1], (1000, 10))
    assert proven(bits, bits.sum(axis=1) >= 0).margin == pytest.approx(10**-0.5, rel=1e-3)


@pytest.mark.parametrize(("count", "low"), list(itertools.product([2, 5, 10, 12], [-1, 0])))
def test_parity_gives_an_xor_in_two_features(count, low):
    bits = np.random.default_rng(count).choice([low, 1], (1000, count))
    witness = proven(bits, (bits == 1).sum(axis=1) % 2 == 0)
    assert witness.is_xor
    assert witness.weights.tolist() == [0.5] * 4
    assert np.count_nonzero(np.ptp(bits[witness.samples], axis=0)) == 2


def test_four_points_on_a_line_are_no_xor():
    assert not proven(np.arange(4)[:, None], np.array([True, False, False, True])).is_xor


def test_twins_are_the_smallest_witness():
    inputs = np.vstack([TABLE, TABLE[1]]).astype(np.uint8)
    assert proven(inputs, np.array([0, 1, 1, 0, 0], bool)).samples.tolist() == [1, 4]


@pytest.mark.parametrize(("lift", "expected"), [(0, Witness), (1e-9, Separator), (-1e-9, Witness)])
def test_touching_hulls(lift, expected):
    inputs = np.array([[0, 0], [3, 3], [3, 0], [1, 1 + lift], [0, 3]])
    assert isinstance(proven(inputs, np.arange(5) > 2), expected)


def test_a_gap_that_floats_cannot_hold_is_too_close_to_call():
    with pytest.raises(InputError, match="too close to call"):
        check_separable(np.array([[2**60], [2**60 + 1]]), np.array([False, True]))


def test_more_features_than_samples():
    inputs = np.random.default_rng(0).normal(size=(10, 300)).astype(np.float32)
    assert isinstance(proven(inputs, np.arange(10) < 4), Separator)


def test_hopeless_sizes_are_refused():
    with pytest.raises(InputError, match="limit"):
        check_separable(np.eye(5100, dtype=np.uint8), np.arange(5100) < 9)


@given(seeds, st.integers(3, 20), st.integers(1, 5))
def test_agrees_with_scipy_whatever_the_units(seed, count, features):
    random = np.random.default_rng(seed)
    inputs, positive = random.integers(0, 6, (count, features)), random.random(count) < 0.3
    assume(0 < positive.sum() < count)
    rows = np.column_stack([inputs, np.ones(count)]) * np.where(positive, -1, 1)[:, None]
    program = linprog(np.zeros(features + 1), rows, -np.ones(count), bounds=(None, None))
    moved = inputs + random.choice([0, 2020, 1.7e9], features)
    moved *= random.choice([2.0**-20, 1, 2.0**20], features)
    for columns in (inputs, np.column_stack([moved, moved[:, 0], np.full(count, 7.1)])):
        assert isinstance(proven(columns, positive), Separator) == program.success


@pytest.mark.parametrize("seed", range(4))
def test_the_margin_is_a_support_vector_machines(seed):
    inputs = np.random.default_rng(seed).normal(size=(40, 4))
    positive = inputs.sum(axis=1) > 0.5
    machine = SVC(kernel="linear", C=1e8, tol=1e-6).fit(inputs, positive)
    widest = 1 / np.linalg.norm(machine.coef_)
    assert proven(inputs, positive).margin == pytest.approx(widest, rel=1e-3)


@pytest.mark.parametrize(
    ("file", "label", "expected"),
    [
        ("eight/features.csv", "1", Separator),
        ("tables/sonar.all-data.csv", "M", Separator),
        ("tables/iris.data", "Iris-setosa", Separator),
        ("tables/iris.data", "Iris-versicolor", Witness),
        ("tables/data_banknote_authentication.txt", "1", Witness),
    ],
)
def test_real_files(samples, file, label, expected):
    rows = [line.split(",") for line in (samples / file).read_text().split()]
    cells = np.array([row for row in rows if row[-1] != "LABEL"])
    positive = np.isin(cells[:, -1], [label, f"{label}.0"])
    assert isinstance(proven(cells[:, :-1].astype(float), positive), expected)


def test_cancelling_stops_the_solver_and_leaves_no_thread(monkeypatch):
    # Wide enough for the linear program to outlast its poll many times over.
    monkeypatch.setattr(decide, "suits_newton", lambda *_: False)
    threads = set(threading.enumerate())  # not a count: an earlier test's thread may end meanwhile

    def cancel_while_solving(task, done, total):
        if set(threading.enumerate()) - threads:
            raise Cancelled

    random = np.random.default_rng(0)
    with pytest.raises(Cancelled):
        check_separable(
            random.normal(size=(2000, 400)), random.random(2000) < 0.5, cancel_while_solving
        )
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def newton_alone(monkeypatch):
    monkeypatch.setattr(decide, "suits_newton", lambda *_: True)
    monkeypatch.setattr(decide, "check_size", lambda *_: pytest.fail("It fell back."))


@pytest.mark.parametrize("shape", [(1500, 30), (300, 200), (80, 300)])
@pytest.mark.parametrize("offset", [0, 2020])
def test_newtons_margin_is_a_support_vector_machines(newton_alone, shape, offset):
    inputs = np.random.default_rng(0).normal(size=shape)
    positive = inputs.sum(axis=1) > 2
    machine = SVC(kernel="linear", C=1e8, tol=1e-6).fit(inputs, positive)
    widest = 1 / np.linalg.norm(machine.coef_)
    assert proven(inputs + offset, positive).margin == pytest.approx(widest, rel=2e-4)


@pytest.mark.parametrize("flipped", [1, 30, 700])
def test_newton_finds_a_witness_among_sparse_greys(newton_alone, flipped):
    random = np.random.default_rng(flipped)
    greys = random.integers(0, 256, (1500, 40)) * (random.random((1500, 40)) < np.arange(40) / 60)
    score = greys @ random.normal(size=40)
    positive = score > np.median(score)
    positive[np.argsort(np.abs(score - np.median(score)))[750 : 750 + flipped]] ^= True
    assert isinstance(proven(greys.astype(np.uint8), positive), Witness)


@given(seeds, st.integers(3, 40), st.integers(1, 8), st.sampled_from([0, 6, 150]))
def test_trying_newton_first_changes_no_answer(seed, count, features, decades):
    random = np.random.default_rng(seed)
    inputs, positive = random.integers(0, 6, (count, features)), random.random(count) < 0.3
    assume(0 < positive.sum() < count)
    expected = type(proven(inputs, positive))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decide, "suits_newton", lambda *_: True)
        units = 8.0 ** random.integers(0, decades + 1) * 8.0 ** random.integers(0, 4, features)
        assert isinstance(proven(inputs * units, positive), expected)


def test_the_bound_from_zero_is_r_over_gamma_squared():
    separator = Separator(np.array([2.0, 2.0]), -3.0, 2**0.5 / 4)
    bound = mistake_bound(TABLE, TABLE.sum(axis=1) == 2, separator, np.zeros(2), 0, 0.1)
    assert bound == pytest.approx(3 * 17)


@given(seeds, st.sampled_from([0, 1, 10]), st.sampled_from([0.1, 1, 5]))
def test_a_plain_perceptron_keeps_within_the_bound(seed, spread, step):
    random = np.random.default_rng(seed)
    inputs = random.integers(-3, 4, (12, 3))
    positive = inputs.sum(axis=1) > 0
    assume(0 < positive.sum() < 12)
    weights, bias = spread * random.normal(size=3), spread * random.normal()
    bound = mistake_bound(inputs, positive, check_separable(inputs, positive), weights, bias, step)
    updates, before = 0, -1
    while updates > before:
        before = updates
        for x, y in zip(inputs, np.where(positive, 1, -1), strict=True):
            if y * (weights @ x + bias) <= 0:
                weights, bias, updates = weights + step * y * x, bias + step * y, updates + 1
    assert updates <= bound < np.inf
