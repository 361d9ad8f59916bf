import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.digits.pen import enlarge, thicken, trace
from perceptron_tui.data.digits.stroke_styles import BLOCKY, RARE, WRITTEN
from perceptron_tui.data.digits.strokes import stroke_digits
from perceptron_tui.data.digits.warps import warped_digits


def art(ink):
    return ["".join(".#"[int(cell)] for cell in row) for row in ink]


@given(st.integers(0, 40), st.integers(0, 2**32))
def test_any_count_is_balanced_and_inked(count, seed):
    pictures, labels = stroke_digits(count, seed)
    assert (pictures.shape, pictures.dtype, len(labels)) == ((count, 28, 28), np.uint8, count)
    assert np.ptp(np.bincount(labels, minlength=10)) <= 1
    assert (pictures.max(axis=(1, 2)) == 255).all()


def test_the_seed_decides_the_pictures():
    first, again, other = (stroke_digits(50, seed)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_sizes_proportions_and_pens_vary():
    ink = stroke_digits(2000, seed=0)[0] > 0
    heights, widths = ink.any(axis=2).sum(axis=1), ink.any(axis=1).sum(axis=1)
    thick = (ink[:, 1:, 1:] & ink[:, :-1, 1:] & ink[:, 1:, :-1] & ink[:, :-1, :-1]).sum(axis=(1, 2))
    for kind in (heights < 10, heights > 22, widths > 1.3 * heights, thick == 0, thick > 50):
        assert kind.sum() >= 20


def test_no_nine_has_its_loop_filled_in():
    for picture in stroke_digits(3000, seed=0)[0][9::10]:
        assert any(re.search(r"#\.+#", row) for row in art(picture > 0))


def test_warped_copies_are_balanced_and_new():
    pictures, labels = warped_digits(5010, seed=0)
    assert np.bincount(labels).tolist() == [501] * 10
    assert np.unique(pictures).tolist() == [0, 128, 255]
    assert len({picture.tobytes() for picture in pictures}) == 5010


def test_every_digit_has_well_formed_styles():
    stroke = r"\d\d( \d\d!?)+"
    for styles in (WRITTEN, RARE, BLOCKY):
        assert list(styles) == list(range(10))
        for style in (style for named in styles.values() for style in named.values()):
            assert re.fullmatch(rf"{stroke}( \| {stroke})*", style)


def test_lines_are_unbroken_and_skip_where_the_pen_is_up():
    points = np.array([[[0, 0], [3, 3], [3, 0], [2, 0]]], float)
    lines = trace(points, np.array([[True, False, True]]), np.array([1]), side=4)
    assert art(lines[0]) == ["#.##", ".#..", "..#.", "...#"]


def test_each_picture_gets_its_own_brush_and_zoom():
    dots = np.zeros((2, 3, 3), bool)
    dots[:, 0, 0] = True
    assert [art(ink) for ink in thicken(dots, np.array([4, 1]))] == [
        [".#.", "###", ".#."],
        ["##.", "...", "..."],
    ]
    assert [art(ink) for ink in enlarge(dots, np.array([[3, 1], [1, 2]]))] == [
        ["###", "...", "..."],
        ["#..", "#..", "..."],
    ]
