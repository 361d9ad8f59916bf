import io

import numpy as np
import pytest
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.pictures.ascii import PictureReader, parse_picture, picture_text
from perceptron_tui.data.pictures.side_by_side import digit_columns
from PIL import Image, ImageDraw, ImageFont
from running import document, run

BITMAP_101 = """\
  #     ###     #
 ##    #   #   ##
# #   #     # # #
  #   #     #   #
  #   #     #   #
  #    #   #    #
#####   ###   #####
"""
SEGMENTS_2027 = """\
 _   _   _   _
 _| | |  _|   |
|_  |_| |_    |
"""


def png(greys):
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * greys.clip(0, 1))).save(file, "PNG")
    return file.getvalue()


def printed(number, size=60):
    """Return the ink of spaced digits, with a margin."""
    image = Image.new("L", (size * (len(number) + 1), 2 * size))
    for at, digit in enumerate(number):
        place = size * (at + 0.7), size * 0.4
        ImageDraw.Draw(image).text(place, digit, 255, ImageFont.load_default(size))
    return np.array(image) / 255


def answer(content, *flags):
    return document("classify", "-", *flags, input=content)[0]


@pytest.mark.parametrize(("text", "number"), [(BITMAP_101, "101"), (SEGMENTS_2027, "2027")])
def test_a_number_in_text(text, number):
    found = answer(text)
    assert (found["label"], found["scores"]) == (number, None)
    assert [digit["label"] for digit in found["digits"]] == list(number)
    assert found["sure"] == all(digit["sure"] for digit in found["digits"])
    assert number in run("classify", "-", input=text).stdout


@pytest.mark.parametrize("number", ["11", "31415926535897932384626433832795"])
def test_a_number_in_an_image_with_a_margin_or_none(number):
    ink = printed(number)
    rows, columns = np.nonzero(ink)
    cropped = ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    for page in (1 - ink, 1 - cropped, (0.8 - 0.6 * ink) * np.linspace(1, 0.6, ink.shape[1])):
        assert answer(png(page))["label"] == number


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("#...# #...# #...# ###.# ....# ....#", 1),  # an open 4
        ("#.#.## #..... ###... ..#... ###...", 1),  # a 5 with a loose bar
        ("..#.. #...# #...# #...# #...# #...# #...# #...# #...# ..#..", 1),  # a segmented 0
        ("#.# #.# #.# #.# #.#", 2),
    ],
)
def test_separate_strokes_are_one_digit_unless_each_is_whole(rows, count):
    assert len(digit_columns(np.array([list(row) for row in rows.split()]) == "#")) == count


def test_a_scribble_is_not_sure_but_gets_a_guess():
    cross = "#     #\n #   #\n  # #\n#######\n  # #\n #   #\n#     #\n"
    found = answer(cross)
    assert found["sure"] is False
    assert f"Not sure: {found['label']}?" in run("classify", "-", input=cross).stdout
    plain = answer(png(1 - printed("3")))
    assert (plain["label"], plain["sure"], "digits" in plain) == ("3", True, False)


@pytest.mark.parametrize(("classes", "length"), [("0123456789", 3), ("abcdefghij", 1)])
def test_only_a_model_of_the_ten_digits_reads_numbers(tmp_path, classes, length):
    pictures, labels = bundled_digits()[:2]
    for digit, name in enumerate(classes):
        (tmp_path / name).mkdir()
        for at, picture in enumerate(pictures[labels == digit][:2]):
            (tmp_path / name / f"{at}.txt").write_text(picture_text(picture))
    model = tmp_path / "run.json"
    run("train", tmp_path, "--features", "pixels", "--epochs", 1, "--save", model)
    found = answer(png(1 - printed("407")), "--model", model)
    assert (len(found["label"]), found["sure"]) == (length, None)


@pytest.mark.parametrize("zoom", [1, 10])
@pytest.mark.parametrize("rows", ["#### #..# #..# #### #..# ####", "### #.# ### ..# ###"])
def test_a_glyph_with_no_margin_is_read_either_way_round(rows, zoom):
    glyph = np.kron(parse_picture(rows.replace(" ", "\n"), "x") > 0, np.ones((zoom, zoom)))
    for page in (1 - glyph, glyph):
        assert np.array_equal(PictureReader().read(png(page), "x"), 255 * glyph)


def test_faint_ruling_in_a_dim_photo_is_no_ink():
    ruling = np.zeros((140, 140))
    ruling[118:128] = ruling[:, 8:18] = ruling[:, 124:134] = 0.4
    ink = np.maximum(printed("8", 120)[55:195, 45:185], ruling)
    page = 0.32 - 0.2 * ink + np.random.default_rng(0).normal(0, 0.004, ink.shape)
    result = run("classify", "-", input=png(page))
    assert "It is 8" in result.stdout
    assert not result.stderr
