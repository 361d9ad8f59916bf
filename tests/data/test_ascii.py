import contextlib
import io
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.pictures.ascii import parse_picture, picture_text, read_picture
from perceptron_tui.data.pictures.grid import crop_to_ink, fit_to_grid

SEVEN = np.array([[1, 1, 1, 1], [0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0], [0, 1, 0, 0]])
pictures = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=8))


def drawn(ink="#", blank=" ", between="", end="\n"):
    return "".join(between.join(ink if bit else blank for bit in row) + end for row in SEVEN)


def greys(text):
    return parse_picture(text, "x").tolist()


@pytest.mark.parametrize("ink", "#*Xx@1%█■8oO")
@pytest.mark.parametrize("blank", " .")
def test_inks(ink, blank):
    assert greys(drawn(ink, blank)) == (SEVEN * 255).tolist()


@pytest.mark.parametrize(
    "text",
    [
        drawn("1", "0"),
        drawn("0", " "),
        drawn("0", "."),
        drawn("#", "-"),
        drawn("█", "░"),
        drawn("⬛️", "⬜️"),
        drawn("#", "\xa0"),
        drawn("1", "0", " "),
        drawn("1", "0", ","),
        drawn("1", "0", ", ", ",\n"),
        drawn("1", "0", "\t"),
        drawn('"1"', '"0"', ";"),
        drawn("1.0", "0.0", " "),
        drawn("1,0", "0,0", ";"),
        drawn(" 1", "-1", " "),
        drawn("*", ".", " "),
        drawn("#", "", ","),
        drawn("#", "", "\t"),
        str(SEVEN),
        str(SEVEN.astype(float)),
        str(SEVEN.tolist()).replace("], ", "],\n"),
        drawn(end="\r\n"),
        drawn(end="\r"),
        drawn("1", "0", end="\n\n"),
        drawn("1.00E+00", "0.00E+00", ","),
        drawn("*", ".", end="  \n") + "\n\n",
        "\ufeff" + drawn().rstrip(),
    ],
)
def test_other_ways_to_write_a_picture(text):
    assert greys(text) == (SEVEN * 255).tolist()


def test_light_ink_ragged_lines_and_a_stray_zero():
    assert greys("\n+#0#\n #\n") == [[0, 0, 0, 0], [128, 255, 0, 255], [0, 255, 0, 0]]


def test_tabs_that_indent_are_eight_columns():
    assert greys("\t##\n#\t#\n") == greys("        ##\n#       #\n")


def test_the_sides_of_a_zero_are_not_separated_cells():
    zero = " ####### \n" + "#       #\n" * 5 + " ####### \n"
    assert greys(zero.replace("#", "o")) == greys(zero.replace("#", "0")) == greys(zero)
    indented = "".join(f"\t{line.rstrip()}\n" for line in zero.splitlines())
    assert greys(indented.replace("#       #", "#\t#")) == greys(indented.expandtabs())


def test_half_blocks_are_two_rows():
    assert greys("▀▄█\n") == [[255, 0, 255], [0, 255, 255]]


@pytest.mark.parametrize("text", ["\n", "   \n\n", "...\n...\n", "000\n000\n000\n"])
def test_no_ink_is_a_blank_picture(text):
    picture = parse_picture(text, "x")
    assert picture.size > 0
    assert not picture.any()


@pytest.mark.parametrize(
    "text",
    [
        "Dear reader,\nthis is no picture.\n",
        "hello",
        "5.1,3.5,setosa\n4.9,3.0,setosa\n",
        "0.1 1.0 1\n-0.1 0.0 -1\n1.1 0.1 1\n",
        "0,0,0\n0,1,1\n1,0,1\n1,1,0\n",
        "0\n1\n1\n0\n",
        "3\n1\n4\n1\n",
        "0\n0.1\n0.0\n0.0\n",
        '{"version": 1}',
    ],
)
def test_prose_and_tables_are_no_pictures(text):
    with pytest.raises(InputError, match=r"^x: this is .*not a picture"):
        parse_picture(text, "x")


@pytest.mark.parametrize("title", ["My seven", "7", "1", "X", "# digit 7"])
def test_a_title_is_left_out(title):
    assert np.array_equal(parse_picture(f"\n{title}\n\n{drawn()}", "x"), SEVEN * 255)


@pytest.mark.parametrize("title", ["My seven", "7", "1", "Digit: 7\nby me"])
@pytest.mark.parametrize("between", [",", " ", "\t", ""])
def test_a_title_above_bits_is_left_out(title, between):
    assert np.array_equal(parse_picture(f"{title}\n" + drawn("1", "0", between), "x"), SEVEN * 255)


@pytest.mark.parametrize(("top", "line"), [("##?##", 1), ("##a##", 1), ("Seven\n#####\n#?#", 3)])
def test_a_row_with_a_slip_is_no_title(top, line):
    with pytest.raises(InputError, match=f"x, line {line}: .* is not a row"):
        parse_picture(f"{top}\n{drawn()}", "x")


@pytest.mark.parametrize("text", ["#" * 513, "#\n" * 513])
def test_size_limit(text):
    with pytest.raises(InputError, match=r"513 picture \w+ is over the limit of 512"):
        parse_picture(text, "x")


@given(st.text("#+01.,; \t\n▀-a[", max_size=30))
def test_any_text_is_a_picture_or_a_message(text):
    with contextlib.suppress(InputError):
        assert set(np.unique(parse_picture(text, "x"))) <= {0, 128, 255}


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "it is empty"), (b"\x89PNG\r\n\x1a\n\0", "image is damaged")]
)
def test_files_that_hold_no_picture(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_picture(tmp_path / "a")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(drawn().encode("utf-16"))))
    assert (read_picture(Path("-")) == SEVEN * 255).all()


def test_grey_thresholds():
    assert picture_text(np.array([[19, 20, 191, 192, 255]], np.uint8)) == " ++##\n"


@given(pictures)
def test_written_pictures_read_back_in_place(picture):
    again = fit_to_grid(parse_picture(picture_text(picture), "x"), picture.shape, "x")
    assert (again == np.select([picture < 20, picture < 192], [0, 128], 255)).all()


@given(pictures, st.integers(0, 12), st.integers(0, 12))
def test_fitting_never_loses_ink(picture, top, left):
    fitted = fit_to_grid(np.pad(picture, ((top, 3), (left, 3))), (8, 9), "x")
    assert fitted.shape == (8, 9)
    assert np.array_equal(crop_to_ink(fitted), crop_to_ink(picture))


@pytest.mark.parametrize(
    ("at", "lands"), [((3, 4), [3, 4]), ((25, 4), [0, 4]), ((3, 33), [3, 29]), ((19, 29), [19, 29])]
)
def test_ink_moves_only_when_it_must(at, lands):
    picture = np.zeros((40, 40), np.uint8)
    picture[at] = 255
    assert np.argwhere(fit_to_grid(picture, (20, 30), "x")).tolist() == [lands]


def test_ink_larger_than_the_grid_names_both_sizes():
    with pytest.raises(InputError, match=r"big: its ink covers 21 x 5 .* 20 x 30"):
        fit_to_grid(np.ones((21, 5), np.uint8), (20, 30), "big")
