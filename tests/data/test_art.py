"""Art of lines, outlines and shading. The drawings here are generated, and are no font's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data import read_dataset
from perceptron_tui.data.digits.art import art_digits
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.pictures.art import read_art
from perceptron_tui.data.pictures.ascii import parse_picture
from perceptron_tui.data.schema import Ink
from perceptron_tui.engine.storage.trained import recogniser
from reading import kind_of, write_files

SEGMENTS = (
    " _     _  _     _  _  _  _  _ ",
    "| |  | _| _||_||_ |_   ||_||_|",
    "|_|  ||_  _|  | _||_|  ||_| _|",
)
OUTLINED_ZERO = r"""
  ______
 /  __  \
|  |  |  |
|  |  |  |
|  |__|  |
 \______/
"""
OUTLINED_SEVEN = r"""
 __________
|______    |
      /   /
     /   /
    /   /
   /___/
"""
SHADED_FOUR = '88   88\n88   88\n"8888888o\n     88\n     88\n'
SHADOWED_ONE = " /@@\n/@@@\n|/@@\n |@@\n |@@\n/@@@@\n|___/\n"
ARMOURED_SEVEN = "77777777\n7::::::7\n7777:::7\n   7::7\n  7::7\n 7::7\n 7777\n"
BOXED_TWO = "╶──┐\n   │\n┌──┘\n│\n└──╴\n"


def segments(digit):
    return "".join(row[3 * digit : 3 * digit + 3] + "\n" for row in SEGMENTS)


def answer(text):
    return recogniser().picture_scores([parse_picture(text, "x")])[0].argmax()


def test_every_seven_segment_digit_is_read():
    assert [answer(segments(digit)) for digit in range(10)] == list(range(10))


@pytest.mark.parametrize(
    ("text", "digit"),
    [
        (OUTLINED_ZERO, 0),
        (OUTLINED_SEVEN, 7),
        (SHADED_FOUR, 4),
        (BOXED_TWO, 2),
        (SHADOWED_ONE, 1),
        (ARMOURED_SEVEN, 7),
    ],
)
def test_each_style_is_read_however_it_is_saved(text, digit):
    indented = "".join(f"\t{line}  \r\n" for line in text.splitlines())
    assert [answer(each) for each in (text, indented, f"The digit\n\n{text}")] == [digit] * 3


def test_an_outline_is_filled_but_its_hole_is_not():
    picture = parse_picture(OUTLINED_ZERO, "x")
    across = picture[len(picture) // 2] > 127
    assert np.count_nonzero(np.diff(across)) == 4
    assert across.sum() >= 8


@pytest.mark.parametrize(
    "text",
    [
        "It was the best of times,\nit was the worst of times.\n",
        "+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n| 3 | 4 |\n+---+---+\n",
        "T T T\nT F F\nF T F\nF F F\n",
        "0.5 8.8\n8.0 0.8\n",
        "|_" * 9000 + "\n" + "_/ " * 9000 + "\n",
    ],
    ids=["prose", "ruled table", "truth table", "numbers", "too large"],
)
def test_other_text_is_still_no_picture(text):
    with pytest.raises(InputError, match="not a picture"):
        parse_picture(text, "x")


def test_the_classic_detector_counts_only_hashes():
    picture = parse_picture("/##\\\n|  |\n\\##/\n", "x", Ink(only_hash=True))
    assert (picture == 255).tolist() == [[0, 1, 1, 0], [0, 0, 0, 0], [0, 1, 1, 0]]


def test_a_folder_of_art_is_a_set(tmp_path):
    for digit, art in ((0, OUTLINED_ZERO), (7, OUTLINED_SEVEN)):
        (tmp_path / str(digit)).mkdir()
        for name, text in (("a.txt", art), ("b.txt", segments(digit))):
            (tmp_path / str(digit) / name).write_text(text)
    dataset = read_dataset(tmp_path)
    pictures = [dataset.picture(at) for at in range(len(dataset))]
    assert dataset.classes == ("0", "7")
    assert recogniser().picture_scores(pictures).argmax(axis=1).tolist() == [0, 0, 7, 7]


def test_art_with_a_few_commas_is_no_table():
    seven = b"HHHHHH\n    ,P\n    W\n   ,P\n   W\n   W\n"
    assert kind_of("seven.txt", seven) == "picture"


def test_among_art_an_odd_character_is_no_slip(tmp_path):
    one = " 11:1\n1:::1\n 1::1\n 1::l\n 1::1\n11111\n"
    with pytest.raises(InputError, match=r"line 4: .* is not a row"):
        parse_picture(one, "x")
    dataset = read_dataset(write_files(tmp_path, {"0/a.txt": OUTLINED_ZERO, "1/a.txt": one}))
    assert dataset.classes == ("0", "1")
    assert np.array_equal(parse_picture(one, "x", dataset.ink), read_art(one.splitlines()).picture)


@given(st.lists(st.text(" _|/\\.'8#┌▚⠀⣿é中", max_size=6), min_size=1, max_size=4))
def test_each_pixel_comes_from_a_cell_of_the_text(lines):
    art = read_art(lines)
    assert art.picture.shape == (len(art.lines), len(art.columns))
    assert art.lines.max() < len(lines)
    assert art.columns.max() < max(1, *map(len, lines))


def test_generated_art_repeats_with_its_seed():
    (first, labels), (second, _) = art_digits(20, seed=1), art_digits(20, seed=1)
    assert np.array_equal(first, second)
    assert (recogniser().picture_scores(list(first)).argmax(axis=1) == labels).mean() > 0.6
