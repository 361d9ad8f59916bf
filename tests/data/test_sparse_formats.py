"""Sparse ARFF and .mat stay sparse, and a damaged .mat does not take the process with it."""

import io

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from perceptron_tui.data.bags import text_of
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import ReadOptions
from reading import labels_of, read_rows, read_table

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(1, 9, (12, 1100)) / 4 * (RANDOM.random((12, 1100)) < 0.01)
Y = np.arange(12) % 2
WORDS = [f"w{at}" for at in range(1100)]


def arff(label_at, words=WORDS):
    head = [f"@attribute {word} numeric" for word in words]
    head.insert(label_at, "@attribute kind {ham,spam}")
    rows = [
        ",".join(f"{at} {'spam' if at == label_at else row[at]}" for at in np.flatnonzero(row))
        for row in np.insert(X, label_at, Y, axis=1)
    ]
    return "\n".join([*head, "@data", *(f"{{{row}}}" for row in rows)]).encode()


def mat(**arrays):
    scipy.io.savemat(file := io.BytesIO(), arrays)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        arff(0),
        arff(1100),
        mat(X=scipy.sparse.csc_matrix(X), y=Y),
        mat(X=scipy.sparse.csc_matrix(X.T), y=scipy.sparse.csc_matrix(np.eye(2)[Y].T)),
    ],
    ids=range(4),
)
def test_it_stays_sparse(content):
    data = read_table(content, "t")
    assert (data.bag, data.labels.tolist()) == ("pairs", Y.tolist())
    np.testing.assert_array_equal(data.values.toarray(), X)
    again = read_rows(content, data.schema)
    assert again.values.toarray().tolist() == X.tolist()
    assert labels_of(again) == tuple(data.classes[at] for at in Y)


def test_dense_writes_it_out():
    np.testing.assert_array_equal(
        read_table(arff(0), "t", ReadOptions("kind", dense=True)).values, X
    )


def test_new_rows_may_be_written_out_but_not_have_other_words():
    data = read_table(arff(0), "t")
    rows = read_rows(mat(X=X), data.schema)
    assert (rows.values.toarray().tolist(), labels_of(rows)) == (X.tolist(), None)
    with pytest.raises(InputError, match="not the model's"):
        read_rows(arff(0, WORDS[::-1]), data.schema)


def test_wider_than_any_table():
    wide = scipy.sparse.eye(300, 1_000_000, 999_700, format="csc") * 2
    data = read_table(mat(X=wide, y=np.arange(300) % 2), "t")
    assert text_of(data, 299) == "1000000:2"


@pytest.mark.parametrize(
    ("inputs", "at", "byte"),
    [
        (np.eye(3), 176, 0),
        (np.eye(3), 176, 200),
        (np.eye(3), 145, 8),
        (scipy.sparse.csc_matrix(np.eye(3) * 2), 187, 100),
    ],
    ids=["no type", "unknown type", "called complex", "index out of bounds"],
)
def test_damage_inside_a_mat_file(inputs, at, byte):
    content = bytearray(mat(X=inputs, y=[0, 1, 1]))
    content[at] = byte
    with pytest.raises(InputError, match="damaged"):
        read_table(bytes(content), "t")


def test_a_column_of_a_lone_sparse_matrix_can_be_its_label():
    content = mat(X=scipy.sparse.csc_matrix(np.column_stack([X, Y])))
    with pytest.raises(InputError, match=r"with no labels\. Give --label 1101\."):
        read_table(content, "t")
    with pytest.raises(InputError, match="is no column's name or number"):
        read_table(content, "t", ReadOptions(label="kind"))
    data = read_table(content, "t", ReadOptions(label="1101"))
    assert (data.bag, data.labels.tolist()) == ("pairs", Y.tolist())
    np.testing.assert_array_equal(data.values.toarray(), X)


def test_a_sparse_attribute_of_numbers_is_the_label_by_its_name():
    content = arff(1100).replace(b"kind {ham,spam}", b"class numeric").replace(b"spam", b"1")
    for options in (ReadOptions(), ReadOptions(label="class")):
        assert read_table(content, "t", options).labels.tolist() == Y.tolist()
