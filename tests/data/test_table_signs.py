"""Tables that invite a wrong reading: each is read rightly, or stops with advice that works."""

import json
import re

import numpy as np
import pytest
from perceptron_tui.data import read_dataset
from perceptron_tui.data.errors import InputError, Unclear
from perceptron_tui.data.schema import ReadOptions
from perceptron_tui.engine import Run, Source, load, read_run, save_run
from reading import labels_of, read_rows, read_table
from sklearn.datasets import load_digits

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(60, 2)).round(2)
CLASSES = np.arange(60) % 3
HOT = np.eye(3, dtype=int)[CLASSES]
BIT = RANDOM.integers(0, 2, 60)
GREYS, DIGITS = (part[:60].astype(int) for part in load_digits(return_X_y=True))
TEN = np.eye(10, dtype=int)[DIGITS]
NARROW = (GREYS.reshape(-1, 8, 8)[:, :, 1:7].reshape(60, -1) > 7).astype(int)  # 8 x 6 bits


def table(*parts, header=""):
    rows = np.column_stack([np.asarray(part).astype(object) for part in parts])
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def read(content, **options):
    return read_table(content, "t.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("content", "classes"),
    [
        (table(POINTS, HOT), "012"),
        (table(HOT, POINTS), "012"),
        (table(POINTS, 2 * HOT - 1), "012"),
        (table(POINTS, np.where(HOT, 0.9, 0.1)), "012"),
        (table(POINTS, HOT, header="x,y,p,q,r"), "pqr"),
        (table(POINTS, HOT == 1, header="a,b,kind_p,kind_q,kind_r"), "pqr"),
    ],
    ids=["last", "first", "signed", "soft", "named", "pandas"],
)
def test_one_hot_labels(content, classes):
    dataset = read(content)
    assert dataset.classes == tuple(classes)
    np.testing.assert_array_equal(dataset.values, POINTS)
    np.testing.assert_array_equal(dataset.labels, CLASSES)
    assert read(content, label=dataset.layout.label).classes == dataset.classes
    again = read_rows(content, dataset.schema)
    assert labels_of(again) == tuple(classes[at] for at in CLASSES)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("7,8,0,0,1", ("r",)),
        ("r,q,p,b,a\n-1,1,-1,8,7", ("q",)),
        ("7,8,q", ("q",)),
        ("7,8", None),
    ],
)
def test_new_rows_after_one_hot_labels(text, labels):
    trained = read(table(POINTS, HOT, header="a,b,p,q,r"))
    rows = read_rows(text.encode(), trained.schema)
    assert (rows.values.tolist(), labels_of(rows)) == ([[7, 8]], labels)


@pytest.mark.parametrize(
    "content",
    [table(DIGITS, GREYS / 8 - 1), table(GREYS, TEN), table(TEN, GREYS)],
    ids=["greys from -1", "one-hot last", "one-hot first"],
)
def test_pixel_tables(content):
    dataset = read(content)
    np.testing.assert_allclose(dataset.values, GREYS * 255 / 16, atol=0.5)
    np.testing.assert_array_equal(dataset.labels, DIGITS)
    again = read_rows(content, dataset.schema)
    np.testing.assert_array_equal(again.values, dataset.values)
    assert labels_of(again) == tuple(map(str, DIGITS))


SLIPPED = np.vstack([[0, 0, 0], HOT[1:]])
DOUBTFUL = {
    "lopsided": (table(CLASSES, POINTS, np.arange(60) == 7), "in 59 rows.*only 1", (60, 3)),
    "or a category": (table(POINTS, BIT, HOT), "add up to one", (60, 3)),
    "a row with no class": (table(POINTS, SLIPPED), "add up to one", (59, 2)),
    "an empty cell": (table(POINTS, HOT)[:-1], "add up to one", (59, 2)),
    "outputs": (table(POINTS, BIT, HOT[:, 0], header="a,b,t1,t2"), "outputs", (60, 2)),
    "a code": (table(POINTS, HOT[:, :2]), "outputs", (60, 2)),
    "no label": (table(NARROW * 2), "pictures 6 pixels wide", (60, 47)),
    "digit first": (table(DIGITS, NARROW[:, :12]), "'column 1' is not", (60, 12)),
    "bit first": (table(DIGITS % 2, NARROW), "pictures 6 pixels wide", (60, 48)),
    "one-hot first": (table(HOT, NARROW), "add up to one", (60, 48)),
    "counter": (table(range(1, 7), POINTS[:6], BIT[:6], header="Α/Α,a,b,c"), "counts up", (6, 2)),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_it_stops_and_all_of_its_advice_works(case):
    content, cause, shape = DOUBTFUL[case]
    with pytest.raises(Unclear, match=cause) as raised:
        read(content)
    shapes = []
    for advice in re.findall(r"(?:--\w+ \d[\d-]* ?)+", str(raised.value)):
        flags = re.findall(r"--(\w+) (\S+)", advice)
        options = {flag: (value,) if flag in ("drop", "use") else value for flag, value in flags}
        shapes.append(read(content, **options).values.shape)
    assert shapes[0] == shape
    assert read(content, label=raised.value.layout.names[-1])  # as chosen in the preview


def test_a_chosen_label_is_obeyed():
    dataset = read(table(POINTS, HOT), label="5")
    assert dataset.values.shape == (60, 4)
    assert any("give the label away (--label 3-5)" in note for note in dataset.notes)
    with pytest.raises(InputError, match="one for each class"):
        read(table(POINTS, HOT), label="2-5")


def test_a_run_from_before_the_signs_carries_on(tmp_path):
    (data := tmp_path / "t.csv").write_bytes(table(POINTS, HOT))
    save_run(
        Run(load(Source(str(data), options=ReadOptions(label="5")))).finish(), tmp_path / "run.json"
    )
    text = json.dumps(json.loads((tmp_path / "run.json").read_text()))
    assert '"label": "5"' in text
    (tmp_path / "run.json").write_text(text.replace('"label": "5"', '"label": null'))
    assert read_run(tmp_path / "run.json").reopen().problem.dataset.values.shape == (60, 4)


def test_a_small_table_of_bits_that_could_be_a_picture(tmp_path):
    (path := tmp_path / "t.csv").write_bytes(table(RANDOM.integers(0, 2, (10, 7))).strip())
    with pytest.raises(InputError, match="If it is a table, give --label"):
        read_dataset(path)
    assert read_dataset(path, ReadOptions(label="7")).values.shape == (10, 6)


AND = np.array([[int(bit) for bit in f"{number:05b}"] for number in range(32)])


@pytest.mark.parametrize(
    ("content", "label"),
    [
        (table(AND, AND.min(axis=1)), "column 6"),
        (table(AND[:4, 3:], 1 - AND[:4, 4], header="x1,x2,y"), "y"),
        (table(BIT, POINTS, HOT, header="class,a,b,port_c,port_q,port_s"), "class"),
        (table(HOT, POINTS, BIT), "column 6"),
        (table(NARROW, DIGITS % 2), "column 49"),
        (table(DIGITS, NARROW), "column 1"),
        (table(NARROW[:10], DIGITS[:10]), "column 49"),
        (table(RANDOM.integers(0, 2, (60, 30))), "column 30"),
        (table(range(1, 16), POINTS[:15], BIT[:15], header="x1,x2,x3,c"), "c"),
    ],
    ids=[
        "and",
        "not",
        "categories last",
        "categories first",
        "pixels",
        "digit first",
        "one of each",
        "bits",
        "x1 counts",
    ],
)
def test_no_false_alarm(content, label):
    layout = read(content).layout
    assert (layout.label, layout.left_out) == (label, ())


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("番号", range(1, 5)),
        ("Sorszám", range(1, 14)),
        ("Lfd", np.arange(60) % 20 + 1),
        ("Kunde", RANDOM.integers(20_000_000, 21_000_000, 40)),
    ],
)
def test_row_numbers_in_any_language(name, numbers):
    rows = len(numbers)
    dataset = read(table(numbers, POINTS[:rows], CLASSES[:rows], header=f"{name},a,b,c"))
    assert dataset.layout.left_out == (name,)


def test_row_numbers_after_the_label():
    assert read(table(POINTS, BIT, range(60))).layout.left_out == ("column 4",)


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("up,a,b,,down,a,b\n,5,6,,,0,1\n,6,5,,,1,0\n,7,7,,,,\n", ["up"] * 3 + ["down"] * 2),
        ("a,b,a,b\n5,6,0,1\n6,5,1,0\n7,7,,\n", list("11122")),
        ("a,b,c,a,b,c\n5,6,p,0,1,q\n6,5,q,1,0,p\n7,7,p,,,\n", list("pqpqp")),
    ],
)
def test_tables_side_by_side(text, classes):
    dataset = read(text.encode())
    assert dataset.values.tolist() == [[5, 6], [6, 5], [7, 7], [0, 1], [1, 0]]
    assert [dataset.classes[at] for at in dataset.labels] == classes
    again = read_rows(text.encode(), dataset.schema)
    assert list(labels_of(again)) == classes
