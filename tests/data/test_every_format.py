"""The same samples give the same dataset and the same answers, whatever form they come in."""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
from drawings import FONT
from perceptron_tui.data import ReadOptions, read_dataset
from reading import labels_of
from running import document, run

pytestmark = pytest.mark.usefixtures("here")

RANDOM = np.random.default_rng(0)
Y = np.array([0, 1, 2, 2, 1, 0, 0, 2, 1, 1, 0, 2])
NARROW = RANDOM.integers(1, 40, (12, 4)) / 4 + Y[:, None]
WIDE = RANDOM.integers(1, 9, (12, 1100)) / 4 * (RANDOM.random((12, 1100)) < 0.01)
WIDE[:, [0, -1]] = NARROW[:, :2]
IDS = [f"s{at * 7 % 12}x" for at in range(12)]
SHUFFLED = RANDOM.permutation(12)


def write(name, lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    return name


def rows(x, y, between=","):
    cells = (
        x.tolist()
        if y is None
        else [[*row, label] for row, label in zip(x.tolist(), y, strict=True)]
    )
    return [between.join(map(str, row)) for row in cells]


def names(x, y):
    return [f"f{at}" for at in range(x.shape[1])] + ["label"] * (y is not None)


def arff(x, y, is_sparse):
    head = [f"@attribute {name} {'{0,1,2}' if name == 'label' else 'real'}" for name in names(x, y)]
    body = rows(x, y)
    if is_sparse:
        cells = [enumerate(row.split(",")) for row in body]
        body = ["{" + ",".join(f"{at} {v}" for at, v in row if float(v)) + "}" for row in cells]
    return write("t.arff", [*head, "@data", *body])


def libsvm(x, y, first):
    pairs = [" ".join(f"{at + first}:{row[at]}" for at in np.flatnonzero(row)) for row in x]
    return write("t.svm", pairs if y is None else map("{} {}".format, y, pairs))


def workbook(x, y):
    book = openpyxl.Workbook()
    for row in [names(x, y), *(map(float, row.split(",")) for row in rows(x, y))]:
        book.active.append(list(row))
    book.save("t.xlsx")
    return "t.xlsx"


def arrays(save, name, x, y):
    save(name, {"X": x} if y is None else {"X": x, "y": y})
    return name


def octave(name, variables):
    blocks = [(key, np.reshape(array, (12, -1))) for key, array in variables.items()]
    head = "# name: {}\n# type: matrix\n# rows: 12\n# columns: {}"
    write(
        name,
        [line for key, a in blocks for line in [head.format(key, a.shape[1]), *rows(a, None, " ")]],
    )


def records(x, y):
    cells = [map(float, row.split(",")) for row in rows(x, y)]
    return write("t.json", [json.dumps(dict(zip(names(x, y), row, strict=True))) for row in cells])


FORMATS = {
    "csv": lambda x, y: write("t.csv", [",".join(names(x, y)), *rows(x, y)]),
    "spaces": lambda x, y: write("t.txt", rows(x, y, " ")),
    "workbook": workbook,
    "json": records,
    "arff": lambda x, y: arff(x, y, is_sparse=False),
    "sparse arff": lambda x, y: arff(x, y, is_sparse=True),
    "libsvm": lambda x, y: libsvm(x, y, first=1),
    "libsvm from 0": lambda x, y: libsvm(x, y, first=0),
    "npz": lambda x, y: arrays(lambda name, each: np.savez(name, **each), "t.npz", x, y),
    "mat": lambda x, y: arrays(scipy.io.savemat, "t.mat", x, y),
    "sparse mat": lambda x, y: arrays(scipy.io.savemat, "t.mat", scipy.sparse.csc_array(x), y),
    "octave": lambda x, y: arrays(octave, "t.oct", x, y),
}
LABELS = {
    "column": lambda: write("key.txt", Y),
    "headed": lambda: write("key.txt", ["digit", *Y]),
    "row": lambda: write("key.txt", [" ".join(map(str, Y))]),
    "one-hot": lambda: write("key.csv", rows(np.eye(3, dtype=int)[Y], None)),
    "numbered": lambda: write("key.csv", ["id,label", *(f"{at + 1},{Y[at]}" for at in SHUFFLED)]),
    "npy": lambda: np.save("key.npy", Y) or "key.npy",
}
AS_GIVEN = [
    "--scale",
    "none",
    "--order",
    "file",
    "--keep",
    "last",
    "--epochs",
    "3",
    "--margin",
    "0",
]


def assert_is(dataset, x):
    values = dataset.values.toarray() if dataset.bag else dataset.values
    assert values.tolist() == x.tolist()
    assert labels_of(dataset) == tuple(map(str, Y))


def scores(file, *flags):
    answers = document("classify", file, "--model", "m.json", *flags)
    return [score for each in answers for score in each["scores"].values()]


@pytest.mark.parametrize("x", [NARROW, WIDE], ids=["narrow", "wide"])
@pytest.mark.parametrize("form", FORMATS)
def test_a_table_in_any_format(form, x):
    assert_is(read_dataset(file := FORMATS[form](x, Y)), x)
    trained = document("train", file, *AS_GIVEN, "--save", "m.json")
    own_scores = scores(file)
    run("train", libsvm(x, Y, first=1), *AS_GIVEN, "--save", "m.json")
    assert own_scores == pytest.approx(scores("t.svm"))
    measured = document("evaluate", FORMATS[form](x, Y), "--model", "m.json")
    assert (measured["accuracy"], measured["trained_on"]) == (trained["train_accuracy"], 12)
    assert scores(FORMATS[form](x, None)) == pytest.approx(own_scores)


@pytest.mark.parametrize("form", FORMATS)
def test_a_table_in_any_format_with_any_labels_file(form):
    file = FORMATS[form](NARROW, None)
    for labels in LABELS.values():
        assert_is(read_dataset(file, ReadOptions(labels=labels())), NARROW)


@pytest.mark.parametrize("labels", LABELS)
def test_sparse_rows_with_any_labels_file(labels):
    scipy.sparse.save_npz("t.npz", scipy.sparse.csr_array(WIDE))
    dataset = read_dataset("t.npz", ReadOptions(labels=LABELS[labels]()))
    assert dataset.bag == "pairs"
    assert_is(dataset, WIDE)
    assert "with no labels. Give --labels FILE" in run("inspect", "t.npz", code=1).stderr


GLYPHS = np.stack([FONT["047"[label]] for label in Y])
ART = ["".join("".join(".#"[bit] for bit in row) + "\n" for row in glyph) for glyph in GLYPHS]


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("between", ["\n", ""], ids=["apart", "stacked"])
def test_pictures_with_any_labels_file(labels, between):
    Path("font.txt").write_text(between.join(ART))
    key = LABELS[labels]()
    assert_is(read_dataset("font.txt", ReadOptions(labels=key)), GLYPHS.reshape(12, -1) * 255)
    run("train", "font.txt", "--labels", key, "--save", "m.json")
    assert document("evaluate", "font.txt", "--labels", key, "--model", "m.json")["accuracy"] == 1


TEXTS = [
    " ".join([*["so"] * (at % 3), "it was", ("red", "green", "blue")[y]]) for at, y in enumerate(Y)
]
WITH_IDS = {
    "table": lambda: write(
        "t.csv", ["id,a,b,c,d", *map("{},{}".format, IDS, rows(NARROW + 9 * Y[:, None], None))]
    ),
    "texts": lambda: write("t.txt", map("{} {}".format, IDS, TEXTS)),
    "pictures": lambda: (
        [write(f"set/{i}.txt", [art]) for i, art in zip(IDS, ART, strict=True)] and "set"
    ),
}


@pytest.mark.parametrize("form", WITH_IDS)
def test_ids_travel_with_their_rows(form):
    file = WITH_IDS[form]()
    key = write("key.csv", ["id,label", "other,1", *(f"{IDS[at]},{Y[at]}" for at in SHUFFLED)])
    dataset = read_dataset(file, ReadOptions(labels=key))
    found = {
        dataset.id_of(at).removesuffix(".txt"): label for at, label in enumerate(labels_of(dataset))
    }
    assert found == dict(zip(IDS, map(str, Y), strict=True))
    trained = document(
        "train", file, "--labels", key, "--test", file, "--save", "m.json", "--epochs", 2000
    )
    assert trained["test_accuracy"] == trained["train_accuracy"] == 1
    two = write("two.txt", [f"{IDS[at]} {'ab'[at % 2]} {Y[at]}" for at in SHUFFLED])
    assert document("evaluate", file, "--labels", two, "--model", "m.json")["accuracy"] == 1
    if form != "pictures":
        assert [each["id"] for each in document("classify", file, "--model", "m.json")] == IDS
