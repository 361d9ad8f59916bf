"""Typing ASCII art on the canvas."""

import numpy as np
from driving import SMALL, key_for, opened
from perceptron_tui.data.schema import Ink
from perceptron_tui.data.user.collection import collection_folder
from perceptron_tui.data.user.sheet import parse_sheet, read_sheet, sheet_from, sheet_text

EIGHT = " _\n|_|\n|_|"
NUMBER = " _   _   _  _\n _| | |  _|  |\n|_  |_| |_   |"


async def typed(user, *keys):
    """Send the keys in one burst, and return the text on the canvas."""
    user.send(*({"\n": "enter", " ": "space"}.get(key, key) for key in keys))
    await user.settle()
    return sheet_text(user.picture).rstrip()


async def test_a_typed_eight_is_read_tinted_taught_and_kept():
    async with opened(size=SMALL) as user:
        await user.press("3")
        assert "W type" in user.text()
        assert await typed(user, "W", *EIGHT) == EIGHT
        assert "It is 8" in user.text() and "what it sees" in user.text()
        assert "esc stop typing" in user.text()
        assert "q quit" not in user.text() and "c clear" not in user.text()
        evidence = user.bench.draw.pictures.canvas.evidence
        assert evidence.sum() > 0 and not evidence[user.picture == 0].any()
        await user.press("escape", key_for("copy"), key_for("that-was"), "3")
        assert user.app.clipboard.rstrip() == EIGHT
    assert [file.read_text().rstrip() for file in collection_folder().glob("3/*")] == [EIGHT]
    async with opened() as user:
        assert await typed(user) == EIGHT
        assert "It is 3" in user.text()


async def test_the_keys_edit_as_in_a_text_editor_and_half_typed_text_is_kept():
    async with opened() as user:
        await user.press("3")
        assert await typed(user, "W", *"q?1\n[b]") == "q?1\n[b]"
        assert await typed(user, "up", "left", "x", "enter") == "q?x\n1\n[b]"
        assert await typed(user, "backspace", "backspace", "end", "delete") == "q?1[b]"
        assert await typed(user, "ctrl+z", "home", *"八\u0301") == "八\u0301q?1\n[b]"
        assert "▯▯q?1" in user.text()
        await user.drag(user.pixel(1, 0))
        await user.paste("-" * 40 + "\r")
        text = await typed(user, "escape", "u", "U")
        assert text == "八\u0301q?1\n" + "-" * 40 + "\n[b]"
    async with opened() as user:
        assert await typed(user) == text


async def test_a_pasted_number_keeps_its_characters_and_is_read_whole():
    async with opened() as user:
        await user.press("3")
        await user.paste(NUMBER)
        assert await typed(user) == NUMBER
        assert "2027" in user.text()
        await user.press(key_for("that-was"))
        assert "one at a time" in user.notice


def test_a_bitmap_keeps_its_characters_unless_some_are_not_pixels():
    for text, kept in {
        "010\n010\n011": "010\n010\n011",
        "0,1,0\n0,1,0\n0,1,1": " #\n #\n ##",
    }.items():
        sheet = parse_sheet(text, "", Ink())
        assert sheet_text(sheet).rstrip() == kept
        assert np.argwhere(read_sheet(sheet, Ink()).picture).tolist() == [
            [0, 1],
            [1, 1],
            [2, 1],
            [2, 2],
        ]


def test_the_classic_detector_gets_only_hashes_as_full_ink():
    picture = read_sheet(sheet_from(["/#", "|_"], ""), Ink(only_hash=True)).picture
    assert (picture == 255).tolist() == [[False, True], [False, False]]
