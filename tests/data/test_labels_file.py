import numpy as np
import pytest
from click.testing import CliRunner
from perceptron_tui.data import read_dataset
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import ReadOptions
from perceptron_tui.engine.sources import Source
from perceptron_tui.engine.storage.run_file import read_run
from perceptron_tui.tui.commands.main import cli

INPUTS = "0.5,1\n1.5,0\n2.5,1\n3.5,0\n4.5,2\n5.5,1\n"
LABELS = "0\n1\n1\n0\n0\n1\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return write


def assert_is_joined(data):
    assert data.values[:, 0].tolist() == [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]
    assert (len(data.columns), data.layout.label) == (2, "label")
    assert data.labels.tolist() == [0, 1, 1, 0, 0, 1]


def run(command):
    return CliRunner().invoke(cli, command.split())


@pytest.mark.parametrize(
    "names",
    [
        "X.txt y.txt",
        "q1x.dat q1y.dat",
        "Xtrain.csv Ytrain.csv",
        "train_data.csv train_labels.csv",
        "iris.txt iris-labels.txt",
        "inputs.csv targets.txt",
    ],
)
def test_a_pair_is_found_by_its_names(write, names):
    inputs, labels = (
        write(f"set/{name}", text)
        for name, text in zip(names.split(), (INPUTS, LABELS), strict=True)
    )
    assert_is_joined(read_dataset(inputs))
    assert_is_joined(read_dataset(inputs.parent))
    assert labels in Source(str(inputs)).paths


@pytest.mark.parametrize(
    "labels",
    [
        "0 1 1 0 0 1",
        "a,b,b,a,a,b\n",
        "answer\n" + LABELS,
        "a\nb\nb\na\na\nb\n",
        "kind\nbad\nvery good\nvery good\nbad\nbad\nvery good\n",
        "1,0\n0,1\n0,1\n1,0\n1,0\n0,1\n",
        "1 -1 -1 1 1 -1\n-1 1 1 -1 -1 1\n",
        "id,kind\n1,a\n2,b\n3,b\n4,a\n5,a\n6,b\n",
    ],
)
def test_forms_of_a_labels_file(write, labels):
    options = ReadOptions(labels=str(write("other", labels)))
    assert_is_joined(read_dataset(write("table", INPUTS), options))


def test_one_class_of_its_own_in_the_first_row_is_no_heading(write):
    write("y", "a\nb\nb\nb\nb\nb\n")
    assert read_dataset(write("X", INPUTS)).class_counts() == {"a": 1, "b": 5}


def test_ids_say_which_label_is_whose(write):
    rows = [f"p{at},{row}\n" for at, row in enumerate(INPUTS.split())]
    write("y.csv", "id,kind\np5,b\np4,a\np3,a\np2,b\np1,b\np0,a\n")
    assert_is_joined(read_dataset(write("X.csv", "id,a,b\n" + "".join(rows))))


def test_a_table_of_bits_is_no_picture_and_two_letters_are_no_table(write):
    grid = "1 0 0 0 1\n0 1 0 1 0\n0 0 1 0 0\n0 0 1 0 0\n0 1 0 1 0\n1 0 0 0 1\n"
    folder = write("set/x.txt", grid).parent
    write("set/y.txt", LABELS)
    assert read_dataset(folder).values.shape == (6, 5)
    write("set/y.txt", grid.replace("1 0 0 0 1", "0 1 1 1 0"))
    assert read_dataset(folder).classes == ("x", "y")


def test_sentences_with_their_labels_apart(write):
    text = "".join(
        f'"Well, it was good" said n{at}\nit is so very bad, dull, long n{at}\n' for at in range(9)
    )
    options = ReadOptions(labels=str(write("key", "up\ndown\n" * 9)))
    assert read_dataset(write("reviews", text), options).class_counts() == {"down": 9, "up": 9}


def test_samples_in_columns(write, tmp_path):
    np.save("X.npy", np.loadtxt(INPUTS.split(), delimiter=",").T)
    np.save("y.npy", np.loadtxt(LABELS.split()))
    assert_is_joined(read_dataset(tmp_path))


def test_a_wrong_count_is_refused_unless_the_file_may_only_list_the_classes(write):
    write("y.csv", LABELS[2:])
    with pytest.raises(InputError, match=r"6 rows, but .*y\.csv holds 5 labels.* --label 2 if"):
        read_dataset(inputs := write("X.csv", INPUTS))
    assert len(read_dataset(inputs, ReadOptions(label="2")).columns) == 1
    write("labels.csv", "no\nyes\n")
    assert len(read_dataset(write("data.csv", INPUTS)).columns) == 1


def test_a_file_that_may_be_a_programs_answers_is_asked_about(write):
    inputs = write("input.csv", INPUTS.replace(",2", ",1"))
    options = ReadOptions(labels=str(write("output.csv", LABELS)))
    with pytest.raises(InputError, match=r"Give --label 2, or --labels .*output\.csv"):
        read_dataset(inputs)
    assert len(read_dataset(inputs, ReadOptions(label="2")).columns) == 1
    assert_is_joined(read_dataset(inputs, options))


def test_a_run_keeps_its_labels_file_when_moved_and_nothing_is_saved_over_it(write, tmp_path):
    for name, text in {
        "t": INPUTS,
        "key": LABELS,
        "X_test": "1,1\n2,0\n",
        "y_test": "0\n1\n",
    }.items():
        write(f"old/{name}", text)
    train = "train old/t --labels old/key --test old/X_test --save old/"
    for name in ("key", "y_test"):
        assert "this is an input" in run(train + name).output
    assert run(train + "run.json").exit_code == 0
    (tmp_path / "old").rename("new")
    assert len(read_run("new/run.json").reopen().problem.dataset) == 8
