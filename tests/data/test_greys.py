import numpy as np
import pytest
from perceptron_tui.data.formats.collector import Collector
from reading import read_table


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


@pytest.mark.parametrize("odd", [256, -1, 2**40, 1.5])
def test_a_late_value_that_is_no_byte_is_kept_beside_many_categories(odd):
    numbers = [[row % 7, odd if row == 900 else row % 5] for row in range(1000)]
    lines = [f"{a},{b},town{row // 3},{'ny'[a % 2]}\n" for row, (a, b) in enumerate(numbers)]
    collector = Collector(4, {0, 1})
    assert collector.add_lines(lines, ",")
    assert collector.field(1, "b").stored.tolist() == [b for _, b in numbers]
    assert collector.field(2, "town").all_cells.tolist() == [f"town{r // 3}" for r in range(1000)]
