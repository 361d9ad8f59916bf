import struct

import numpy as np
import pytest
from drawings import FONT, SEVEN
from perceptron_tui.data import InputError, ReadOptions, read_dataset
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.errors import Unclear
from running import document, run

BITS = np.stack(list(FONT.values()))
LABELS = list(FONT)


def lines(rows, between="", glyphs="01"):
    return "".join(between.join(glyphs[bit] for bit in row) + "\n" for row in rows)


def answers(path, *flags):
    return [each["label"] for each in document("classify", path, *flags)]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "names").write_text("\n".join(LABELS))
    return tmp_path / "font.txt"


@pytest.mark.parametrize(("between", "glyphs"), [("", " #"), ("", ".*"), (" ", "01"), (",", "01")])
def test_blank_lines_or_titles_set_pictures_apart(file, between, glyphs):
    file.write_text("\n".join(lines(each, between, glyphs) for each in BITS))
    assert answers(file) == LABELS
    with pytest.raises(InputError, match="6 pictures and no labels"):
        read_dataset(file)
    file.write_text("".join(f"Digit {n}:\n{lines(FONT[n], between, glyphs)}\n" for n in FONT))
    dataset = read_dataset(file)
    assert (list(dataset.classes), answers(file)) == (LABELS, LABELS)
    assert np.array_equal(dataset.values, BITS.reshape(6, -1) * 255)


@pytest.mark.parametrize(("between", "glyphs"), [("", " #"), ("", "01"), (" ", "01")])
def test_a_stack_asks_for_its_shape_and_the_advice_works(file, between, glyphs):
    file.write_text(lines(BITS.reshape(-1, 5), between, glyphs))
    assert "--shape 7x5" in run("classify", file, code=1).output
    assert answers(file, "--shape", "7x5") == LABELS
    with pytest.raises(InputError, match=r"--shape 7x5.*--labels FILE"):
        read_dataset(file)
    dataset = read_dataset(file, ReadOptions(shape="7x5", labels=str(file.with_name("names"))))
    assert np.array_equal(dataset.values, BITS.reshape(6, -1) * 255)


def test_one_a_row_is_told_by_its_strokes_unless_it_is_called_a_table(file):
    file.write_text(lines(BITS.reshape(6, -1), ","))
    assert answers(file) == LABELS
    with pytest.raises(Unclear, match=r"6 pictures and no labels.*--label 35"):
        read_dataset(file)
    assert read_dataset(file, ReadOptions(label="35")).values.shape == (6, 34)


@pytest.mark.parametrize(
    ("shape", "message"),
    [("5x7", "do not make"), ("8x5", "do not make"), ("seven", "such as 7x5"), ("0x5", "such as")],
)
def test_a_shape_that_does_not_fit(file, shape, message):
    file.write_text(lines(BITS.reshape(-1, 5), " "))
    assert message in run("classify", file, "--shape", shape, code=1).output


@pytest.mark.parametrize("text", [SEVEN.replace("\n", "\n\n", 1), "##\n" * 9 + "\n" + " #\n" * 6])
def test_a_gap_in_a_stroke_or_a_thin_one_is_one_picture(file, text):
    file.write_text(text)
    assert len(answers(file)) == 1


@pytest.mark.parametrize("shape", [(70, 5), (10, 35), (200, 16)])
def test_a_table_of_bits_stays_a_table(file, shape):
    bits = np.random.default_rng(0).integers(0, 2, shape)
    for rows in (bits, bits[np.lexsort(bits.T[::-1])]):
        file.write_text(lines(rows, ","))
        assert read_dataset(file).kind == "table"


@pytest.mark.parametrize("digit", LABELS)
def test_the_lines_of_one_bold_picture_are_not_pictures(file, digit):
    file.write_text(lines(np.pad(FONT[digit].repeat(4, 0).repeat(4, 1), ((2, 2), (6, 6))), ","))
    assert answers(file) == [digit]


def test_emnist_is_turned_upright_and_its_letters_are_named(tmp_path):
    pictures = (BITS[:2] * 255).astype(np.uint8)
    stored = struct.pack(">4I", 0x803, 2, 5, 7) + pictures.transpose(0, 2, 1).tobytes()
    (tmp_path / "emnist-letters-test-images-idx3-ubyte").write_bytes(stored)
    labels = struct.pack(">2I2B", 0x801, 2, 1, 2)
    (tmp_path / "emnist-letters-test-labels-idx1-ubyte").write_bytes(labels)
    (tmp_path / "emnist-letters-mapping.txt").write_text("1 65 97\n2 66 98\n")
    dataset = read_dataset(tmp_path)
    assert dataset.classes == ("A", "B")
    assert np.array_equal(dataset.picture(1), pictures[1])


def test_emnist_as_a_table_is_turned_upright_too(tmp_path):
    pictures, labels = (each[::100] for each in bundled_digits()[:2])
    rows = np.column_stack([labels, pictures.transpose(0, 2, 1).reshape(len(labels), -1)])
    np.savetxt(path := tmp_path / "emnist-digits-test.csv", rows, "%d", ",")
    assert np.array_equal(read_dataset(path).picture(3), pictures[3])
    assert answers(path)[3] == str(labels[3])


@pytest.mark.parametrize("glyphs", [("0", "1"), ("-1", "1"), ("0", "255")])
def test_shape_makes_pictures_of_a_tables_rows(file, glyphs):
    rows = lines(BITS.reshape(6, -1), ",", glyphs)
    file.write_text(rows)
    assert answers(file, "--shape", "7x5") == LABELS
    apart = read_dataset(file, ReadOptions(shape="7x5", labels=str(file.with_name("names"))))
    file.write_text("".join(f"{row},d{n}\n" for row, n in zip(rows.split(), FONT, strict=True)) * 2)
    for dataset in (apart, read_dataset(file, ReadOptions(shape="7x5"))):
        assert np.array_equal(dataset.picture(2), BITS[2] * 255)
    with pytest.raises(InputError, match="30 pixels, but each row has 35"):
        read_dataset(file, ReadOptions(shape="6x5"))


def test_wide_rows_of_bits_are_not_taken_for_one_picture(file):
    file.write_text(lines(np.column_stack([BITS.reshape(6, -1), [0, 1] * 3]), ","))
    assert "--shape 6x36" in run("classify", file, code=1).output
    assert len(answers(file, "--shape", "6x36")) == 1
    assert answers(file, "--shape", "7x5", "--label", "36") == LABELS


@pytest.mark.parametrize("width", [5, 35])
def test_a_long_file_is_told_by_its_start(file, width):
    file.write_text(lines(BITS.reshape(-1, width), " ") * 200)
    with pytest.raises(Unclear, match="pictures"):
        read_dataset(file)
