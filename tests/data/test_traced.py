import numpy as np
from perceptron_tui.data.digits import traced
from perceptron_tui.data.digits.convert_pendigits import convert
from perceptron_tui.data.digits.sets import ten_digits
from scipy.ndimage import label

# A 5 whose bar, at the top, is a stroke of its own; then a shorter path, an upright 1.
UNIPEN = """.SEGMENT DIGIT 0-1 ? "5"
.PEN_DOWN
 100 160
 120 120
 100 100
.PEN_UP
.DT 100
.PEN_DOWN
 100 200
 180 200
.PEN_UP

.SEGMENT DIGIT 2 ? "1"
.PEN_DOWN
 300 400
 300 100
.PEN_UP
"""


def test_converted_paths_are_upright_and_lift_the_pen_and_only_copies_lean(tmp_path, monkeypatch):
    (tmp_path / "paths.tra").write_text(UNIPEN)
    convert(tmp_path / "paths.tra", tmp_path / "paths.npz")
    monkeypatch.setattr(traced, "PATHS_FILE", tmp_path / "paths.npz")
    pictures, labels = traced.traced_digits(20, seed=0)
    assert labels.tolist() == [5, 1] * 10
    assert [label(ink, np.ones((3, 3)))[1] for ink in pictures[:2]] == [2, 1]
    row_lengths = np.count_nonzero(pictures[0], axis=1)
    assert row_lengths.argmax() == np.flatnonzero(row_lengths)[0]
    widths = pictures[1::2].any(axis=1).sum(axis=1)
    assert widths[0] == 1 < widths.max()


def test_every_bundled_path_is_drawn_before_the_first_copy():
    pictures, labels = traced.traced_digits(traced.PATH_COUNT + 100, seed=0)
    # The counts that UCI publishes for its training part.
    published = [780, 779, 780, 719, 780, 720, 720, 778, 719, 719]
    assert np.bincount(labels[: traced.PATH_COUNT]).tolist() == published
    assert np.array_equal(labels[traced.PATH_COUNT :], labels[:100])
    assert pictures.any(axis=(1, 2)).all()


def test_paths_and_art_follow_the_other_digits_and_leave_them_as_they_were():
    before, after = ten_digits(10, 10), ten_digits(10, 10, traced=10, art=10)
    assert len(after) == len(before) + 20
    assert np.array_equal(after.values[: len(before)], before.values)
