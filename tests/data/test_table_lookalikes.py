"""Tables in which something else looks like the label, a feature or a row."""

import itertools
import json

import numpy as np
import pytest
from perceptron_tui.data import read_dataset
from perceptron_tui.data.errors import InputError, Unclear
from perceptron_tui.data.schema import ReadOptions
from reading import read_table

RANDOM = np.random.default_rng(0)
BIT = RANDOM.integers(0, 2, 120)
NOISE = RANDOM.integers(0, 2, (120, 8))
SYMPTOMS = (RANDOM.random((120, 8)) < 0.2 + 0.5 * BIT[:, None]).astype(int)
POINTS = RANDOM.normal(size=(120, 2)).round(2)
RANKS = RANDOM.integers(1, 5, 120)
ROBOTS = np.array(list(itertools.product([1, 2, 3], [1, 2, 3], [1, 2], [1, 2, 3], [1, 2])))
ALIKE = (ROBOTS[:, 0] == ROBOTS[:, 1]).astype(int)


def table(*parts, header=""):
    rows = np.column_stack([np.asarray(part).astype(object) for part in parts])
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def read(text, **options):
    return read_table(text.encode(), "t.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("label", "inputs", "header", "cause"),
    [
        (np.sort(BIT), NOISE, "", "sorted by 'column 1'"),
        (BIT, SYMPTOMS, "", "tell far more about 'column 1'"),
        (ALIKE, ROBOTS, "", "never in 'column 1'"),
        (2 * BIT - 1, NOISE[:, :3], "", "only column of -1 and"),
        (BIT, np.column_stack([POINTS, RANKS]), "admit,gre,gpa,rank", "'admit' has two values"),
    ],
)
def test_a_label_that_comes_first_is_asked_about_and_one_that_comes_last_is_not(
    label, inputs, header, cause
):
    with pytest.raises(Unclear, match=f"{cause}.*Give --label 1.*, or"):
        read(table(label, inputs, header=header))
    np.testing.assert_array_equal(
        read(table(label, inputs, header=header), label="1").values, inputs
    )
    header = header and "gre,gpa,rank,admit"
    np.testing.assert_array_equal(read(table(inputs, label, header=header)).values, inputs)


def test_with_no_sign_either_way_the_other_end_is_named():
    assert "'column 1' could be the label too" in " ".join(read(table(NOISE)).notes)
    assert "could be" not in " ".join(read(table(POINTS, BIT)).notes)


def test_class_among_the_inputs():
    with pytest.raises(Unclear, match=r"Give --label 4 .*, or --label 3"):
        read(table(POINTS, RANKS, BIT, header="age,miles,Class,satisfied"))


def test_y_beside_x_is_a_coordinate():
    assert read(table(BIT, RANKS[::-1], RANKS, header="type,x,y")).layout.label == "type"


def test_the_label_spelled_another_way_is_no_feature():
    text = table(POINTS, BIT, np.array(["fig", "pear"])[BIT], header="a,b,target,species")
    np.testing.assert_array_equal(read(text).values, POINTS)
    assert read(text, use=("species",)).values.shape == (120, 3)


def test_a_first_line_of_counts():
    text = table(POINTS, BIT, header="2,2,120")
    with pytest.raises(Unclear, match="Give --header"):
        read(text)
    np.testing.assert_array_equal(read(text, header=True).values, POINTS)


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "({}, {}, {})"),
        ("x,y,label\n", "[{},{}],{}"),
        ("", "({},{}) {}"),
        ("[\n", "  ([{}, {}], '{}'),"),
        ("a\tb\tkind\nc\tc\td\n\t\tclass\n", "{}\t{}\t{}"),
    ],
)
def test_rows_in_brackets_or_below_oranges_headings(top, row):
    data = read(top + "\n".join(row.format(*x, y) for x, y in zip(POINTS, BIT, strict=True)))
    np.testing.assert_array_equal(data.values, POINTS)
    np.testing.assert_array_equal(data.labels, BIT)


@pytest.mark.parametrize("stray", [{"note": "look at this one"}, {"weight": 2}, {"class": 1}])
@pytest.mark.parametrize("at", [0, 3])
def test_a_stray_json_key_is_left_out(stray, at):
    records = [{"a": a, "b": b, "c": int(a > 0)} for a, b in POINTS[:6].tolist()]
    records[at] |= stray
    data = read(json.dumps(records))
    np.testing.assert_array_equal(data.values, POINTS[:6])
    assert any("in only 1 of the 6 records" in note for note in data.notes)


@pytest.mark.parametrize(
    "text",
    [
        "1\n-1\n-1\n1\n",
        "label\r\n0\r\n2\r\n1\r\n",
        "1 0 0 1 1 0 1 0\n",
        "cat\ndog\ncat\ndog\n",
        "1,0,0\n0,1,0\n0,0,1\n" * 6,
    ],
)
def test_labels_by_themselves(tmp_path, text):
    (path := tmp_path / "y.txt").write_text(text)
    with pytest.raises(InputError, match="give this one to --labels"):
        read_dataset(path)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_label_beside_a_point_is_found_in_any_order(order):
    columns, names = (BIT, RANKS[::-1], RANKS), ("colour", "x", "y")
    content = table(*(columns[at] for at in order), header=",".join(names[at] for at in order))
    assert read(content).layout.label == "colour"


@pytest.mark.parametrize("row", ["({0}; {1}; {2})", "{2}, ({0}, {1})", '"[{0}","{1}]",{2}'])
def test_half_a_bracket_is_never_a_category(row):
    rows = [row.format(at % 7, at % 5, at % 2) for at in range(30)]
    with pytest.raises(InputError, match="open a bracket"):
        read_table("\n".join(rows).encode(), "t")
