import numpy as np
from perceptron_tui.data.digits import bundled as digits
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.digits.convert_mnist import convert


def test_500_of_each_digit_in_three_inks():
    pictures, labels = bundled_digits()
    assert (pictures.shape, pictures.dtype, labels.dtype) == ((5000, 28, 28), np.uint8, np.intp)
    assert np.flatnonzero(np.bincount(pictures.ravel())).tolist() == [0, 128, 255]
    assert np.bincount(labels).tolist() == [500] * 10


def test_labels_belong_to_their_pictures():
    pictures, labels = bundled_digits()
    assert pictures[labels == 0, 14, 14].mean() < 20
    assert pictures[labels == 1, 14, 14].mean() > 235


def test_a_selection_is_the_same_digits_and_the_callers_own():
    pictures, labels = bundled_digits()
    some = np.array([4999, 0, 777])
    chosen, their_labels = bundled_digits(some)
    np.testing.assert_array_equal(chosen, pictures[some])
    np.testing.assert_array_equal(their_labels, labels[some])
    labels[:] = 3
    assert bundled_digits()[1][0] == 0


def test_conversion_keeps_three_levels_of_grey(tmp_path, monkeypatch):
    row = [0, 19, 20, 191, 192, 255] + [0] * 778 + [7]
    (tmp_path / "mnist.csv").write_text(",".join(map(str, row)))
    convert(tmp_path / "mnist.csv", tmp_path / "digits.npz")
    monkeypatch.setattr(digits, "DIGITS_FILE", tmp_path / "digits.npz")
    monkeypatch.setattr(digits, "_stored", digits._stored.__wrapped__)
    pictures, labels = bundled_digits()
    assert pictures[0, 0, :6].tolist() == [0, 0, 128, 128, 255, 255]
    assert labels.tolist() == [7]
