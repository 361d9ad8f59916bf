"""Folders laid out as well-known sets are, with generated contents."""

import pytest
from perceptron_tui.data.errors import Unclear
from perceptron_tui.data.progress import silent
from perceptron_tui.data.read import answered, read
from perceptron_tui.data.schema import ReadOptions
from perceptron_tui.engine.classifying.matching import with_test_set
from reading import write_files

GOOD, BAD = "what a good film this was", "it is such a dull story"
BAR, BOX = ".#.\n.#.\n.#.\n", "###\n#.#\n###\n"


def labels_of(dataset):
    return [dataset.classes[label] for label in dataset.labels]


def first_advice(folder):
    with pytest.raises(Unclear) as asked:
        read(folder)
    return read(folder, answered(ReadOptions(), asked.value.choices[0]))


def test_unsupervised_texts_are_no_class(tmp_path):
    kinds = {"neg": BAD, "pos": GOOD, "unsup": GOOD}
    files = {f"{kind}/{at}.txt": text for kind, text in kinds.items() for at in range(3)}
    assert labels_of(read(write_files(tmp_path, files))) == ["neg"] * 3 + ["pos"] * 3


def test_numbered_batches_are_not_taken_for_classes(tmp_path):
    files = {f"part{at % 2}/3-{at}msg1.txt": GOOD for at in range(6)}
    files |= {f"part{at % 2}/spmsg{'abc'[at % 3]}{at}.txt": BAD for at in range(4)}
    dataset = first_advice(write_files(tmp_path, files))
    is_spam = ["spmsg" in name for name in dataset.sample_names]
    assert [label == "letter" for label in labels_of(dataset)] == is_spam


def test_a_table_that_lists_the_files_is_advised(tmp_path):
    files = {f"train/{at + 10}.txt": (BAR, BOX)[at % 2] for at in range(4)}
    files["train.csv"] = "id,label\n13,box\n10,bar\n12,bar\n11,box\n"
    assert labels_of(first_advice(write_files(tmp_path, files) / "train")) == ["bar", "box"] * 2


def test_one_class_folder_is_not_labelled_by_its_counters(tmp_path):
    files = {f"{digit}/{at}.txt": art for digit, art in enumerate([BOX, BAR]) for at in range(2)}
    schema = read(write_files(tmp_path, files)).schema
    assert labels_of(read(tmp_path / "1", like=schema)) == ["1", "1"]


def test_a_test_file_is_labelled_by_the_key_beside_it(tmp_path):
    rows = [(f"a{at}f", "Fake" if at < 10 else "True", ("Pos", "Neg")[at % 2]) for at in range(20)]
    texts = [f"Room{at} " + (GOOD, BAD)[at % 2] + " too" * (at % 5) for at in range(20)]
    pairs = list(zip(rows, texts, strict=True))
    files = {
        "train.txt": "".join(f"{' '.join(row)} {text}\n" for row, text in pairs),
        "dev-text.txt": "".join(f"{row[0]} {text}\n" for row, text in pairs),
        "dev-key.txt": "".join(f"{' '.join(row)}\n" for row in reversed(rows)),
    }
    options = ReadOptions(label="3")
    training = read(write_files(tmp_path, files) / "train.txt", options)
    whole = with_test_set(training, str(tmp_path / "dev-text.txt"), options, silent)
    assert labels_of(whole)[20:] == ["Pos", "Neg"] * 10
