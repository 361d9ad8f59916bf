"""New rows for a trained model."""

import numpy as np
import pytest
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import Column, Schema
from reading import labels_of, read_rows, read_table

FRUIT = "Id,mass_g,skin,fruit\n1,1.5,green,pear\n2,2.5,blue,fig\n3,3.5,green,pear\n4,4,blue,fig\n"


def new_rows(text, training=FRUIT):
    trained = read_table(training.encode(), "old.csv")
    return read_rows(text.encode(), trained.schema)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("SKIN;Mass (g);shop\nGreen;7,5;A\n", None),
        ("Fruit,skin,mass_g\nFIG,green,7.5\n", ("fig",)),
        ("mass_g,skin,fruit\n7.5,green,\n", None),
        ("7.5,green", None),
        ("7.5,green,fig", ("fig",)),
        ("9,7.5,green", None),
        ("9,7.5,green,plum,", ("plum",)),
    ],
)
def test_one_row_by_name_or_by_position(text, labels):
    rows = new_rows(text)
    assert (rows.values.tolist(), labels_of(rows)) == ([[7.5, 1]], labels)


def test_gaps_and_unseen_categories():
    rows = new_rows("mass_g,skin,fruit\n,blue,fig\n2,red,\n")
    np.testing.assert_array_equal(rows.values, [[np.nan, 0], [2, np.nan]])
    assert labels_of(rows) == ("fig", None)
    assert any("'red'" in note for note in rows.notes)
    np.testing.assert_array_equal(new_rows(",blue").values, [[np.nan, 0]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mass_g,fruit\n1,fig\n", "needs 'skin'"),
        ("1,2,3,4,5\n", "5 columns, but the model needs 2"),
        ("mass_g,skin\n1,blue\nheavy,blue\n", "line 3: 'heavy'"),
    ],
)
def test_rows_that_do_not_fit(text, message):
    with pytest.raises(InputError, match=message):
        new_rows(text)


def test_a_single_row_of_words_is_not_a_header():
    training = "sky,air,play\nsunny,hot,no\nrain,mild,yes\nsunny,mild,yes\nrain,hot,no\n"
    assert new_rows("sunny,mild\n", training).values.tolist() == [[1, 1]]


def test_a_header_that_training_did_not_have():
    assert new_rows("a,b\n3,4\n", "0.5,2,x\n1.5,1,y\n").values.tolist() == [[3, 4]]


def test_generated_data_has_no_layout():
    columns = (Column("x1"), Column("x2"))
    for text in (b"x2,x1,label\n2,1,a\n", b"1 2 a\n"):
        rows = read_rows(text, Schema(("a",), columns))
        assert (rows.values.tolist(), labels_of(rows)) == ([[1, 2]], ("a",))


def test_libsvm_rows_with_fewer_indices():
    training = "+1 1:1 3:2\n-1 2:1\n"
    rows = new_rows("1.0 2:5\n", training)
    assert (rows.values.tolist(), labels_of(rows)) == ([[0, 5, 0]], ("+1",))
    assert labels_of(new_rows("1:4\n", training)) is None


@pytest.mark.parametrize(
    ("text", "labels"),
    [("0,255,9,0", None), ("7,0,255,9,0", ("7",)), ("a,b,c,d,label\n0,255,9,0,7", ("7",))],
)
def test_picture_rows(text, labels):
    rows = read_rows(text.encode(), Schema(("7",), shape=(2, 2)))
    assert (rows.values.tolist(), labels_of(rows)) == ([[0, 255, 9, 0]], labels)
    assert rows.values.dtype == np.uint8
    with pytest.raises(InputError, match="3 x 3"):
        read_rows(text.encode(), Schema(("7",), shape=(3, 3)))


@pytest.mark.parametrize("file", ["Iris.csv", "breast-cancer-wisconsin.data", "penguins.csv"])
def test_a_real_table_read_as_new_rows_is_itself(samples, file):
    text = (samples / "tables" / file).read_text()
    trained, rows = read_table(text.encode(), file), new_rows(text, text)
    np.testing.assert_array_equal(rows.values, trained.values)
    assert labels_of(rows) == tuple(trained.classes[label] for label in trained.labels)
