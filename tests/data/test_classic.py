import csv
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data import read_dataset
from perceptron_tui.data.classic import parse_weights, write_features, write_weights
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.files import read_text
from reading import kind_of

SPREADSHEET_SAVES = {
    "plain": lambda text: text.encode(),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "european": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "lower case": lambda text: text.lower().encode(),
    "title": lambda text: f"My export\n\n{text}".encode(),
    "empty rows": lambda text: text.replace("\n", "\n\n").encode(),
    "empty column": lambda text: text.replace("\n", ",\n").encode(),
}


@pytest.fixture
def folder(tmp_path):
    files = {
        "Train8/1.txt": "#+\n *#\n",
        "Train8/.DS_Store": "\0\0",
        "TRAINOTHERS/10.txt": "\n\n#\n",
        "TRAINOTHERS/2.txt": " ##\n",
        "test/a.txt": "#\n",
    }
    for name, text in files.items():
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path


def read_weights(path):
    return parse_weights(read_text(path), str(path))


def full_pixels(dataset):
    return [np.flatnonzero(row == 255).tolist() for row in dataset.values]


@pytest.mark.parametrize("inner", ["", "data"])
def test_folders(folder, inner):
    dataset = read_dataset(folder / inner)
    assert (dataset.classic, dataset.shape, dataset.notes) == ("folders", (20, 30), ())
    assert [dataset.classes[label] for label in dataset.labels] == ["8", "not 8", "not 8"]
    assert full_pixels(dataset) == [[0, 32], [1, 2], [60]]
    assert dataset.values[0, [1, 31]].tolist() == [128, 128]
    assert [(name, picture.shape) for name, picture in dataset.unlabelled] == [
        ("test/a.txt", (20, 30))
    ]


def test_a_picture_too_large_for_the_grid_is_named(folder):
    (folder / "data/Train8/2.txt").write_text("#" * 31)
    with pytest.raises(InputError, match=r"2\.txt: its ink covers 1 x 31"):
        read_dataset(folder)


def test_a_picture_with_no_hash_is_pointed_out(folder):
    (folder / "data/Train8/2.txt").write_text("**\n**\n")
    assert "Only # counts" in read_dataset(folder).notes[0]


def test_an_empty_class_folder(folder):
    (folder / "data/Train8/1.txt").unlink()
    with pytest.raises(InputError, match="Train8: the folder holds no"):
        read_dataset(folder)


def test_features_are_written_in_the_original_layout(folder):
    write_features(folder / "f.csv", read_dataset(folder))
    header, *rows = csv.reader((folder / "f.csv").read_text().splitlines())
    assert header == [*map(str, range(600)), "LABEL"]
    assert [row[-1] for row in rows] == ["1", "-1", "-1"]
    assert rows[0][:600] == ["1" if pixel in (0, 32) else "0" for pixel in range(600)]


@pytest.mark.parametrize("save", SPREADSHEET_SAVES)
def test_features_as_spreadsheets_save_them(folder, save):
    path = folder / "f.csv"
    write_features(path, read_dataset(folder))
    path.write_bytes(SPREADSHEET_SAVES[save](path.read_text()))
    dataset = read_dataset(path)
    assert (dataset.classic, dataset.kind, dataset.shape) == ("features", "pictures", (20, 30))
    assert [dataset.classes[label] for label in dataset.labels] == ["8", "not 8", "not 8"]
    assert full_pixels(dataset) == [[0, 32], [1, 2], [60]]


def test_features_with_every_number_formatted(folder):
    path = folder / "f.csv"
    write_features(path, read_dataset(folder))
    path.write_text(re.sub(r"\d+", r"\g<0>.0", path.read_text()))
    assert full_pixels(read_dataset(path)) == [[0, 32], [1, 2], [60]]


@pytest.mark.parametrize("cell", ["", "nan", "7"])
def test_a_damaged_pixel_does_not_make_features_an_ordinary_table(folder, cell):
    path = folder / "f.csv"
    write_features(path, read_dataset(folder))
    path.write_text(path.read_text().replace("\n0,1,1,", f"\n0,{cell},1,"))
    with pytest.raises(InputError, match=r"line 3: .*column 1 holds something else"):
        read_dataset(path)


@pytest.mark.parametrize("save", SPREADSHEET_SAVES)
@pytest.mark.parametrize("count", [3, 600])
def test_weights_as_spreadsheets_save_them(tmp_path, save, count):
    path, weights = tmp_path / "w.csv", np.linspace(-1, 1e-20, count)
    write_weights(path, 0.1, weights)
    path.write_bytes(SPREADSHEET_SAVES[save](path.read_text()))
    bias, again = read_weights(path)
    assert (bias, again.tolist(), kind_of(path)) == (0.1, weights.tolist(), "weights")


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=9))
def test_weights_keep_every_digit(tmp_path_factory, numbers):
    path = tmp_path_factory.getbasetemp() / "w.csv"
    write_weights(path, np.float64(numbers[0]), np.array(numbers[1:]))
    assert [float(line) for line in path.read_text().split()] == [0, *numbers]
    bias, weights = read_weights(path)
    assert [bias, *weights] == numbers


@pytest.mark.parametrize(("tail", "count"), [("", 600), ("0.0\n", 600), ("0.5\n", 601)])
def test_only_an_unused_last_zero_is_dropped(tmp_path, tail, count):
    (tmp_path / "w.csv").write_text("0\n0.1\n" + "0.0\n" * 600 + tail)
    assert len(read_weights(tmp_path / "w.csv")[1]) == count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0\n0.1\nnan\n0.2\n", "line 3: 'nan'"),
        ("0\n0.1\n0.2\n1e999\n", "line 4"),
        ("0\n0.1\n", "not a weights.csv"),
        ("0,0\n0,1\n1,1\n", "not a weights.csv"),
        ("", "not a weights.csv"),
    ],
)
def test_bad_weights(tmp_path, text, message):
    (tmp_path / "w.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_weights(tmp_path / "w.csv")


def test_real_folders_give_the_published_features(samples, tmp_path):
    write_features(tmp_path / "f.csv", read_dataset(samples / "eight"))
    published = (samples / "eight/features.csv").read_text().split()
    assert sorted((tmp_path / "f.csv").read_text().split()) == sorted(published)


def test_real_features_keep_their_order(samples):
    rows = np.loadtxt(samples / "eight/features.csv", delimiter=",", skiprows=1)
    dataset = read_dataset(samples / "eight/features.csv")
    assert (dataset.values == rows[:, :-1] * 255).all()
    assert (dataset.labels == (rows[:, -1] > 0)).all()


def test_real_weights_give_the_published_scores(samples):
    bias, weights = read_weights(samples / "eight/weights.csv")
    pictures = read_dataset(samples / "eight").unlabelled
    scores = [bias + weights @ (picture.ravel() >= 192) for _, picture in pictures]
    assert scores == pytest.approx([-7.5, 10.1, 2.3, 7.3, -1.7, -1.7])
