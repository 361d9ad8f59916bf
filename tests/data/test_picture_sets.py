import gzip
import struct

import numpy as np
import pytest
from perceptron_tui.data import limits, read_dataset
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.progress import Cancelled
from perceptron_tui.data.read import read
from reading import kind_of

BAR, BOX, DOT = ".#.\n.#.\n.#.\n", "###\n#.#\n###\n", "...\n.#.\n...\n"


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def label_names(dataset):
    return [dataset.classes[label] for label in dataset.labels]


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def test_a_folder_per_class_is_padded_to_one_size(tmp_path):
    files = {"car/x.txt": "##\n", "train/y.txt": "#\n+\n", "README.md": "# Hi", ".git/a": "#"}
    dataset = read_dataset(make(tmp_path / "set", files))
    assert (dataset.name, dataset.shape, dataset.parts) == ("set", (2, 2), None)
    assert dataset.values.tolist() == [[255, 255, 0, 0], [255, 0, 128, 0]]
    assert label_names(dataset) == ["car", "train"]
    assert dataset.sample_names == ("car/x.txt", "train/y.txt")
    assert "README.md" in " ".join(dataset.notes)


def test_one_class_is_read(tmp_path):
    assert label_names(read_dataset(make(tmp_path / "a", {"7/1.txt": BAR}))) == ["7"]
    named = make(tmp_path / "b", {"7_0.txt": BAR, "7_1.txt": BAR})
    assert label_names(read_dataset(named)) == ["7", "7"]


@pytest.mark.parametrize(
    ("pattern", "classes"),
    [
        ("{label}_{copy}.txt", "017"),
        ("{copy}_{label}.txt", "017"),
        ("{label}_{copy}.txt", ["10", "11", "12"]),
        ("{label}_{copy}.txt", ["-1", "0", "1"]),
        ("{label}{copy}.txt", "abc"),
        ("{label}-{copy}.txt", ["one", "seven", "zero"]),
        ("img_{serial:03}_{label}.txt", "017"),
        ("digit{label}_sample{copy}", "017"),
        ("label_{label}_{copy}.txt", "017"),
        ("{writer}_{label}_{copy}.txt", "017"),
        ("{label} ({copy}).txt", "017"),
    ],
)
def test_labels_in_file_names(tmp_path, pattern, classes):
    expected, files = {}, {}
    for label, picture in zip(classes, (BAR, BOX, DOT), strict=True):
        for copy in range(4):
            writer = ["ann", "bo"][copy % 2]
            name = pattern.format(label=label, copy=copy, serial=len(files), writer=writer)
            expected[name], files[name] = label, picture
    dataset = read_dataset(make(tmp_path, files))
    assert dict(zip(dataset.sample_names, label_names(dataset), strict=True)) == expected
    assert "file names" in dataset.notes[0]


@pytest.mark.parametrize(
    ("stems", "labels"),
    [
        (["0", "1"], ["0", "1"]),
        (["digit_3", "digit_4"], ["3", "4"]),
        (["cat", "dog"], ["cat", "dog"]),
        (["eight_1", "eight_2", "not_eight_1", "not_eight_2"], ["eight"] * 2 + ["not eight"] * 2),
    ],
)
def test_labels_in_few_file_names(tmp_path, stems, labels):
    assert label_names(read_dataset(make(tmp_path, {f"{s}.txt": BAR for s in stems}))) == labels


def test_serial_numbers_are_no_labels(tmp_path):
    with pytest.raises(InputError, match="hold no label"):
        read_dataset(make(tmp_path, {f"img{number}.txt": BAR for number in range(12)}))


def test_strays_are_skipped_with_a_note(tmp_path):
    files = {f"{label}_{copy}.txt": BAR for label in "01" for copy in range(3)}
    strays = {"notes.txt": "Drawn in class.", "0_1.png": b"\x89PNG\0", "sketch.txt": BOX}
    dataset = read_dataset(make(tmp_path, files | strays))
    assert label_names(dataset) == list("000111")
    assert all(name in " ".join(dataset.notes) for name in strays)


@pytest.mark.parametrize("damage", ["", b"\0\1\2\0", "oops", BOX + "#?#\n", "#" * 600])
def test_a_damaged_picture_is_named(tmp_path, damage):
    with pytest.raises(InputError, match=r"1_2\.txt"):
        read_dataset(make(tmp_path, {"0_1.txt": BAR, "1_1.txt": BOX, "1_2.txt": damage}))


@pytest.mark.parametrize("name", ["{}/a/1.txt", "set/{}_data/a1.txt"])
def test_training_and_test_folders_are_parts(tmp_path, name):
    files = {name.format(part): BAR for part in ("test", "train", "val")}
    files[name.format("train").replace("a/1", "b/1").replace("a1", "b1")] = BOX
    dataset = read_dataset(make(tmp_path, files))
    assert (label_names(dataset), dataset.parts.tolist()) == (list("abaa"), [0, 0, 1, 2])


def test_a_test_folder_without_labels_is_kept_aside(tmp_path):
    files = {"train/a/1.txt": BAR, "train/b/1.txt": BOX, "test/1.txt": DOT}
    dataset = read_dataset(make(tmp_path, files))
    assert (len(dataset), dataset.parts) == (2, None)
    assert [name for name, _ in dataset.unlabelled] == ["test/1.txt"]


def test_folders_that_hold_no_set(tmp_path):
    with pytest.raises(InputError, match="the folder is empty"):
        read_dataset(tmp_path)
    with pytest.raises(InputError, match="image is damaged"):
        read_dataset(make(tmp_path, {"a/1.png": b"\x89PNG\0", "b/1.png": b"\x89PNG\0"}))


def test_padding_is_checked_against_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "VALUES", 150)
    with pytest.raises(InputError, match="over the limit of 150"):
        read_dataset(make(tmp_path, {"a1.txt": "#" * 10, "b1.txt": "#\n" * 10}))


def test_reading_can_be_cancelled(tmp_path):
    def cancel(task, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        read(make(tmp_path, {"a1.txt": BAR}), progress=cancel)


STACK = "    \n #+ \n    \n" + "    \n ## \n  # \n" + "    \n#   \n    \n"


@pytest.mark.parametrize("given", ["", "trainimages", "trainlabels"])
@pytest.mark.parametrize(
    "stack",
    [STACK, STACK + "\n", STACK.rstrip(), STACK.replace("\n", "\r\n").encode("utf-16")],
    ids=["exact", "extra line", "trimmed", "windows"],
)
def test_stacked(tmp_path, given, stack):
    make(tmp_path, {"trainimages": stack, "trainlabels": "7\n0\n7\n"})
    dataset = read_dataset(tmp_path / given)
    assert (label_names(dataset), dataset.shape[0]) == (["7", "0", "7"], 3)
    ink = [np.argwhere(dataset.picture(sample)).tolist() for sample in range(3)]
    assert ink == [[[1, 1], [1, 2]], [[1, 1], [1, 2], [2, 2]], [[1, 0]]]
    assert kind_of(tmp_path / given) == "dataset"


@pytest.mark.parametrize("count", [20, 39, 41, 54, 80, 160])
def test_stacked_with_the_wrong_number_of_labels(tmp_path, count):
    stack = "    \n ## \n ## \n    \n" * 40
    make(tmp_path, {"facetrain": stack, "facetrainlabels": "1\n" * count})
    with pytest.raises(InputError, match=f"160 lines do not make .* {count} labels"):
        read_dataset(tmp_path / "facetrain")


@pytest.mark.parametrize("margin", ["", " ", "  "])
def test_trailing_spaces_do_not_change_a_stack_of_squares(tmp_path, margin):
    lines = ["       "] + ["  ██ ██"] * 6 + ["       "]
    make(tmp_path, {"a.txt": f"{margin}\n".join(lines * 4) + margin, "a_labels.txt": "1 2 3 4"})
    assert read_dataset(tmp_path / "a.txt").shape == (8, 8)


def test_stacked_without_labels(tmp_path):
    make(tmp_path, {"digits": STACK * 200})
    with pytest.raises(InputError, match="their labels with --labels FILE"):
        read_dataset(tmp_path / "digits")


GREYS = np.arange(24, dtype=np.uint8).reshape(4, 2, 3)
IDX_FILES = {
    "train-images-idx3-ubyte.gz": gzip.compress(idx(GREYS)),
    "train-images-idx3-ubyte": idx(GREYS),
    "train-labels.idx1-ubyte": idx(np.array([10, 2, 2, 10], np.uint8)),
}


@pytest.mark.parametrize("given", ["", *IDX_FILES])
def test_idx(tmp_path, given):
    dataset = read_dataset(make(tmp_path, IDX_FILES) / given)
    assert (dataset.shape, dataset.values.dtype) == ((2, 3), np.uint8)
    assert (dataset.values == GREYS.reshape(4, 6)).all()
    assert (dataset.classes, dataset.labels.tolist()) == (("2", "10"), [1, 0, 0, 1])


def test_idx_parts(tmp_path):
    test = {"t10k-images": idx(GREYS[:1]), "t10k-labels": idx(np.array([2], np.uint8))}
    assert read_dataset(make(tmp_path, IDX_FILES | test)).parts.tolist() == [0, 0, 0, 0, 2]


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (idx(GREYS)[:-1], "cut short: its header promises 24 bytes of data, and it holds 23"),
        (idx(GREYS)[:7], "header is damaged"),
        (idx(GREYS[:3]), "holds 3 pictures, but labels holds 4 labels"),
        (idx(GREYS[:0]), "holds nothing"),
        (idx(GREYS[0]), "does not hold grey pictures"),
        (struct.pack(">4I", 0x803, 2**31, 28, 28), "over the limit"),
        (b"", "it is empty"),
    ],
)
def test_bad_idx(tmp_path, images, message):
    make(tmp_path, {"images": images, "labels": idx(np.zeros(4, np.uint8))})
    with pytest.raises(InputError, match=f"images: .*{message}"):
        read_dataset(tmp_path / "images")


@pytest.mark.parametrize("given", ["", "images-ubyte"])
def test_idx_without_labels(tmp_path, given):
    with pytest.raises(InputError, match="needs a file of labels"):
        read_dataset(make(tmp_path, {"images-ubyte": idx(GREYS)}) / given)


@pytest.mark.parametrize(
    ("name", "count", "shape"),
    [("scanned", 500, (32, 32)), ("pen-strokes", 600, (20, 30)), ("letters", 42, (9, 7))],
)
def test_real_folders(samples, name, count, shape):
    dataset = read_dataset(samples / "pictures" / name)
    assert (len(dataset), dataset.shape) == (count, shape)
    assert label_names(dataset) == [name.split("/")[-1][0] for name in dataset.sample_names]


def test_real_stacked_digits(samples):
    folder = samples / "pictures/digitdata"
    dataset = read_dataset(folder)
    assert np.bincount(dataset.parts).tolist() == [5000, 1000]
    assert label_names(dataset)[5000:] == (folder / "validationlabels").read_text().split()
    last = (folder / "validationimages").read_text().splitlines()[27972:28000]
    assert dataset.picture(5999).tolist() == [
        [{" ": 0, "+": 128, "#": 255}[glyph] for glyph in line] for line in last
    ]
