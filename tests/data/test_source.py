import contextlib
import io
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data import read_dataset
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import ReadOptions
from reading import kind_of

ZERO = "0,1,1,1,0\n" + "1,0,0,0,1\n" * 5 + "0,1,1,1,0\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (" ##\n#  #\n ##\n", "picture"),
        ("A title\n ##\n#  #\n ##\n", "picture"),
        ("0110\n1001\n0110\n", "picture"),
        ("\n\n", "picture"),
        (ZERO, "picture"),
        ("0\n0.1\n-0.2\n0.0\n", "weights"),
        ("0\n0.1\nnan\n0.0\n", "weights"),
        (' {\n "version": 1', "run"),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "dataset"),
        ("0 0 -1\n0 1 1\n1 0 1\n", "dataset"),
        ("a,b,c,d,y\n" + ZERO, "dataset"),
        ("a b c d y\n" + ZERO.replace(",", " "), "dataset"),
        (ZERO * 200, "dataset"),
        ("0,0\n1,0\n2,1\n", "dataset"),
        ("+1 1:1 10:1\n-1 1:0.1\n", "dataset"),
        ("1 1:1 10:1\n1 1:1 11:1\n-1 11:1\n", "dataset"),
        ("x,o,x,win\no,o,x,loss\n", "dataset"),
    ],
    ids=lambda value: value[:20],
)
def test_kinds(text, kind, encoding):
    assert kind_of("x", text.encode(encoding)) == kind


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"##\n##\n", "one picture"),
        (b"0\n0.1\n0.5\n", "a weights.csv"),
        (b'{"version": 1}', "a run file"),
        (b"", "it is empty"),
        (b"P2 2 2 1 0 1 1 0", "one picture"),
        (bytes(range(256)), "binary file"),
    ],
)
def test_what_is_no_dataset_is_called_by_its_name(tmp_path, content, message):
    (tmp_path / "it").write_bytes(content)
    with pytest.raises(InputError, match=f"it: .*{message}"):
        read_dataset(tmp_path / "it")


@pytest.mark.parametrize("read", [read_dataset, kind_of])
@pytest.mark.parametrize("name", ["gone", "x" * 5000], ids=["missing", "too long"])
def test_no_such_file(tmp_path, read, name):
    with pytest.raises(InputError, match="cannot read it"):
        read(tmp_path / name)


def test_a_table_goes_by_its_short_name_even_beside_a_labels_file(tmp_path):
    (tmp_path / "xor.txt").write_text("a,b,label\n" + "0,0,0\n0,1,1\n1,0,1\n1,1,0\n" * 9)
    (tmp_path / "xor_labels.txt").write_text("no\nyes\n")
    dataset = read_dataset(tmp_path / "xor.txt")
    assert (dataset.name, dataset.kind, len(dataset)) == ("xor.txt", "table", 36)


def test_a_label_column_makes_a_table_of_a_grid(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(ZERO.encode())))
    dataset = read_dataset(Path("-"), ReadOptions(label="5"))
    assert (dataset.name, dataset.labels.tolist()) == ("standard input", [0, 1, 1, 1, 1, 1, 0])


@given(st.binary(max_size=30) | st.text("01#.,;- \n{", max_size=40).map(str.encode))
def test_any_bytes_have_a_kind_or_a_message(content):
    with contextlib.suppress(InputError):
        kind_of("x", content)


def test_real_tables_are_datasets(samples):
    assert {kind_of(path) for path in (samples / "tables").iterdir()} == {"dataset"}
