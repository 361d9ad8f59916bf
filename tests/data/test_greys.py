import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.formats.collector import parse_greys
from reading import read_table

cells = st.one_of(
    *[st.integers(0, 255).map(str)] * 9,
    st.sampled_from(["", "256", "1000", "007", "-1", "1.5", " 1", "1,2", "é"]),
)


@given(st.lists(st.lists(cells, min_size=3, max_size=3), min_size=1, max_size=3))
def test_it_agrees_with_int_or_declines(rows):
    greys = parse_greys([",".join(row) for row in rows], ",", 3)
    if all(cell.isdigit() and int(cell) < 256 for row in rows for cell in row):
        assert greys.tolist() == [list(map(int, row)) for row in rows]
    else:
        assert greys is None


def test_a_long_row_does_not_make_up_for_a_short_one():
    assert parse_greys(["1,2,3,4", "5,6"], ",", 3) is None


@pytest.mark.parametrize(
    "line", ["{label},{greys}\n", "{greys},{label}\r\n", '"{label}",{greys}\n']
)
def test_a_large_pixel_table_keeps_every_value(line):
    greys = np.random.default_rng(0).integers(0, 256, (600, 784))
    labels = ["cat", "dog"] * 300
    text = "".join(
        line.format(label=label, greys=",".join(map(str, row)))
        for label, row in zip(labels, greys.tolist(), strict=True)
    )
    dataset = read_table(text.encode(), "pixels.csv")
    np.testing.assert_array_equal(dataset.values, greys)
    assert [dataset.classes[label] for label in dataset.labels] == labels
