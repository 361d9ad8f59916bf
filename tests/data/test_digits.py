import numpy as np
import pytest
from perceptron_tui.data import digits
from perceptron_tui.data.convert_mnist import convert
from perceptron_tui.data.digits import bundled_digits


def test_500_of_each_digit_in_three_inks():
    pictures, labels = bundled_digits()
    assert (pictures.shape, pictures.dtype, labels.dtype) == ((5000, 28, 28), np.uint8, np.intp)
    assert np.flatnonzero(np.bincount(pictures.ravel())).tolist() == [0, 128, 255]
    assert np.bincount(labels).tolist() == [500] * 10


def test_labels_belong_to_their_pictures():
    pictures, labels = bundled_digits()
    assert pictures[labels == 0, 14, 14].mean() < 20
    assert pictures[labels == 1, 14, 14].mean() > 235


def test_the_shared_arrays_cannot_be_changed():
    for array in bundled_digits():
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_conversion_keeps_three_levels_of_grey(tmp_path, monkeypatch):
    row = [0, 19, 20, 191, 192, 255] + [0] * 778 + [7]
    (tmp_path / "mnist.csv").write_text(",".join(map(str, row)))
    convert(tmp_path / "mnist.csv", tmp_path / "digits.npz")
    monkeypatch.setattr(digits, "DIGITS_FILE", tmp_path / "digits.npz")
    pictures, labels = bundled_digits.__wrapped__()
    assert pictures[0, 0, :6].tolist() == [0, 0, 128, 128, 255, 255]
    assert labels.tolist() == [7]
