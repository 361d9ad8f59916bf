import numpy as np
from drawings import SEVEN, THIN_EIGHT, TOO_LARGE
from driving import SMALL, key_for, opened
from perceptron_tui.data.pictures.ascii import picture_text
from perceptron_tui.data.user.collection import labelled_digits
from perceptron_tui.engine import load


def inked(user):
    return [tuple(cell) for cell in np.argwhere(user.picture).tolist()]


def readout(user):
    return user.text(user.bench.draw.pictures.query_one("#readout"))


async def test_a_first_drawing_is_read_before_any_training():
    async with opened(size=SMALL) as user:
        await user.press("3")
        assert "An example" in user.text()
        await user.drag(user.pixel(2, 8), user.pixel(2, 18), user.pixel(17, 11))
        assert {row for row, _ in inked(user)} == set(range(2, 18))
        assert "this run untrained recogniser It is 7" in readout(user)


async def test_the_recogniser_is_not_sure_of_a_scribble():
    async with opened(size=SMALL) as user:
        await user.press("3")
        corners = [(2, 3), (17, 9), (3, 14), (16, 22), (9, 2), (4, 24), (15, 4), (10, 25)]
        await user.drag(*(user.pixel(*corner) for corner in corners))
        assert "recogniser Not sure" in readout(user)


async def test_the_verdict_follows_every_epoch():
    async with opened() as user:
        await user.press("1", "down", "down", "enter")
        np.testing.assert_array_equal(user.picture, user.bench.snapshot.dataset.picture(1))
        for _ in range(2):
            await user.press("n")
            assert f"score {user.bench.snapshot.scores[1, 0]:+.4g}" in readout(user)


async def test_browsing_loses_neither_the_drawing_nor_an_edit_of_a_sample():
    async with opened(size=(120, 30)) as user:
        await user.press("3")
        await user.paste(SEVEN)
        own = user.picture
        await user.press("1", "down")
        np.testing.assert_array_equal(user.picture, user.bench.snapshot.dataset.picture(0))
        await user.press("enter", "c", "1", "up")
        np.testing.assert_array_equal(user.picture, own)
        await user.press("down")
        assert inked(user) == []


async def test_the_keyboard_tools_and_undo():
    async with opened() as user:
        await user.press("3", "space")
        assert inked(user) == [(3, 14)]
        await user.press("space", "d", "down", "right", "d", "down")
        assert inked(user) == [(3, 14), (4, 14), (4, 15)]
        await user.press("shift+left", "u", "u")
        assert inked(user) == []
        await user.press("U", "U")
        assert inked(user) == [(3, 13), (4, 13), (4, 14)]
        await user.press(
            "c", "h", key_for("line-tool"), "space", "down", "pagedown", "right", "space"
        )
        assert picture_text(user.picture).split() == ["+", "+", "+"]
        await user.press("e", "]", "]", "space")
        assert inked(user) == [(5, 15)]


async def test_the_mouse_tools():
    async with opened() as user:
        await user.drag(user.pixel(5, 5), user.pixel(5, 9))
        await user.drag(user.pixel(5, 7), button=3)
        assert inked(user) == [(5, 5), (5, 6), (5, 8), (5, 9)]
        await user.click("j move")
        await user.drag(user.pixel(5, 5), (0, 0))
        assert inked(user) == [(0, 0), (0, 1), (0, 3), (0, 4)]
        await user.click("line  ")
        await user.drag(user.pixel(9, 0), user.pixel(19, 19), user.pixel(9, 2))
        assert inked(user)[4:] == [(9, 0), (9, 1), (9, 2)]


async def test_pasting_and_copying():
    async with opened() as user:
        await user.press("3")
        await user.paste(SEVEN.replace("\n", "\r"))
        await user.paste(TOO_LARGE)
        assert "larger than the grid" in user.notice
        await user.press(key_for("copy"))
        assert user.app.clipboard.rstrip() == SEVEN.rstrip()


async def test_the_canvas_grows_for_a_model_that_reads_any_size():
    async with opened("digits", generated=0) as user:
        await user.press("3")
        await user.paste(TOO_LARGE)
        assert len(inked(user)) == 25 * 40


async def test_a_correction_is_made_at_once_and_is_there_at_the_next_start():
    async with opened() as user:
        await user.press("3")
        await user.paste(SEVEN)
        await user.press(key_for("that-was"), "1")
        assert "× x on a mistake, at rate 1, took its score from" in user.notice
        assert "It is 1" in readout(user)
    async with opened() as user:
        assert "+ 1 of yours" in readout(user)
        assert "It is 1" in readout(user)
        await user.press("3")
        await user.paste(THIN_EIGHT)
        await user.press(key_for("that-was"), "8")
    assert load("mine").dataset.class_counts() == {"1": 1, "8": 1}


async def test_a_correction_of_the_run_is_an_edit():
    async with opened() as user:
        await user.press("f", "3")
        await user.paste(THIN_EIGHT)
        assert "It is NOT a 8" in readout(user)
        await user.press(key_for("that-was"), "8")
        assert "It is a 8" in readout(user)
        assert "Taught a drawing of 8" in user.story


async def test_two_copies_keep_each_others_drawings():
    async with opened() as first, opened() as second:
        for user, art, digit in ((first, SEVEN, "7"), (second, THIN_EIGHT, "8")):
            await user.press("3")
            await user.paste(art)
            await user.press(key_for("that-was"), digit)
    assert [digit for _, digit in labelled_digits()] == [7, 8]
    async with opened() as user:
        found = {picture_text(user.picture).rstrip()}
        await user.press("o", "down", "down", "enter")
        assert found | {picture_text(user.picture).rstrip()} == {
            SEVEN.rstrip(),
            THIN_EIGHT.rstrip(),
        }


async def test_a_wrong_label_can_be_taken_back():
    async with opened() as user:
        await user.press("3")
        await user.paste(SEVEN)
        await user.press(key_for("that-was"), "1")
        assert "1 of yours" in readout(user)
        await user.press(key_for("take-back"))
        assert "It is 7" in readout(user)
        assert labelled_digits() == []


async def test_mouse_drawings_are_read_at_one_cell_to_a_character():
    strokes = {
        "7": [(2, 5), (2, 24), (17, 11)],
        "0": [(1, 15), (4, 7), (14, 6), (18, 14), (14, 23), (4, 23), (1, 15)],
        "2": [(4, 6), (1, 14), (4, 22), (9, 19), (17, 6), (17, 24)],
    }
    async with opened(size=(120, 30)) as user:
        left, top = user.pixel(0, 0)
        for digit, corners in strokes.items():
            await user.press("3", "c")
            await user.drag(*((left + column, top + row) for row, column in corners))
            assert f"recogniser It is {digit}" in readout(user)


async def test_a_drawing_on_tall_cells_is_read_in_the_proportions_that_it_shows():
    seven = [(2, 4), (2, 24), (16, 10)]
    async with opened(size=(120, 30)) as user:
        await user.drag(*(user.pixel(*corner) for corner in seven))
        reading = user.bench.draw.pictures.readers.by_recogniser
        assert reading.picture.any(axis=1).sum() == 2 * user.picture.any(axis=1).sum()
        assert "recogniser It is 7" in user.text()
        await user.press(key_for("that-was"), "1")
        assert "recogniser It is 1" in user.text()
