import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.labels import encode_labels


@pytest.mark.parametrize(
    "ordered",
    [
        ("-1", "+1"),
        ("-10", "-2", "0.5", "2", "10"),
        ("class2", "class10"),
        ("apple", "Banana", "cherry"),
        ("7", "inf", "nan", "other"),
        ("only",),
    ],
)
def test_classes_come_in_natural_order(ordered):
    assert encode_labels(ordered[::-1], "x")[1] == ordered


@given(st.lists(st.text("ab1 -+._²", max_size=4), max_size=30))
def test_labels_lead_back_to_their_names_in_any_order(names):
    labels, classes = encode_labels(names, "x")
    assert [classes[label] for label in labels] == names
    assert encode_labels(names[::-1], "x")[1] == classes


def test_escape_codes_are_spelled_out():
    assert encode_labels(["\x1b[31m"], "x")[1] == ("\\x1b[31m",)


def test_too_many_classes_names_the_limit():
    with pytest.raises(InputError, match=r"big\.csv: 201 classes is over the limit of 200"):
        encode_labels([str(number) for number in range(201)], "big.csv")
