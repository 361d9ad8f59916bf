import pytest
from drawings import FONT, SEVEN, TOO_LARGE
from driving import SMALL, key_for, opened
from PIL import Image, ImageOps
from rich.style import Style
from textual import events

pytestmark = pytest.mark.usefixtures("here")


async def open_file(user, name):
    await user.press("o")
    await user.type(name)
    await user.press("enter")


async def test_a_table_is_previewed_and_its_label_can_be_changed(fruit):
    async with opened(size=SMALL) as user:
        await user.press("o", "f", "tab", "enter")
        assert "id names the rows" in user.text()
        assert "kind LABEL" in user.text()
        await user.press("l", "c", "enter")
        assert "colour LABEL" in user.text()
        await user.press("c")
        await user.fill(**{"leave out": "width"})
        assert "width left out" in user.text()
        await user.press("n")
        assert (user.bench.snapshot.epoch, user.bench.snapshot.dataset.classes) == (
            1,
            ("green", "red"),
        )


async def test_an_unclear_label_is_asked_for(here):
    rows = [f"{n * 0.37:.2f},{n % 2},{n * n / 7:.3f}" for n in range(60)]
    (here / "t.csv").write_text("\n".join(["a,b,price", *rows]))
    async with opened("t.csv") as user:
        assert "'price' looks like a continuous quantity" in user.text()
        await user.press("enter")
        assert "--label 2 ('b')" in user.text()
        await user.press("enter", "enter")
        assert user.bench.snapshot.dataset.class_counts() == {"0": 30, "1": 30}


async def test_editing_a_row_changes_the_verdict(fruit):
    async with opened(fruit) as user:
        await user.press("f", "3")
        assert "It is fig" in user.text()
        await user.press("enter")
        await user.fill(value="wide")
        assert "width must be a number, not wide." in user.text()
        await user.fill(value="9.5")
        await user.press("right")
        assert "width 9.6" in user.text()
        assert "It is plum" in user.text()
        await user.press("2")
        user.bench.train.select_view("scores")
        await user.settle()
        assert "label fig: 24" in user.text()
        await user.press("v", "tab", "right")
        assert "weight →" in user.text()


async def test_bad_files_leave_the_app_as_it_was(here):
    (here / "empty").mkdir()
    (here / "binary.csv").write_bytes(bytes(range(256)) * 9)
    (here / "large.txt").write_text(TOO_LARGE)
    async with opened() as user:
        await user.press("n", "3", "space")
        await open_file(user, "gone.csv")
        assert "there is no such file" in user.text()
        await user.press("escape")
        for name, cause in {
            "./empty": "empty",
            "binary.csv": "binary file",
            "large.txt": "larger than",
        }.items():
            await open_file(user, name)
            assert cause in user.notice
        assert "eight after epoch 0" in user.text()
        assert (user.picture > 0).sum() == 1


async def test_saving_a_drawing_asks_before_it_replaces(here):
    (here / "seven.txt").write_text(SEVEN)
    (here / "drawing.txt").write_text("mine")
    async with opened() as user:
        await open_file(user, "seven.txt")
        await user.press("ctrl+s", "enter", "enter")
        assert "drawing.txt exists. Replace it?" in user.text()
        await user.press("n")
        assert (here / "drawing.txt").read_text() == "mine"
        await user.press("ctrl+s", "enter", "enter", "y")
        assert (here / "drawing.txt").read_text().rstrip() == SEVEN.rstrip()


async def test_a_saved_run_reopens_with_or_without_its_data(fruit):
    async with opened(fruit, stop="limit") as user:
        await user.press("n", "n", "n", "ctrl+s", "enter", "enter", "enter", "ctrl+s")
        await user.click("The data")
        await user.press("h", "enter")
        await user.type("fruit.csv")
        await user.press("enter")
        assert "this is an input" in user.text()
    async with opened("run.json") as user:
        await user.press("n")
        assert "fruit.csv after epoch 3" in user.text()
    fruit.rename("moved.csv")
    async with opened("run.json") as user:
        assert "has moved" in user.notice
        await user.press("n", "y", "3")
        assert "It is " in user.text()
        await open_file(user, "moved.csv")
        assert "moved.csv after epoch 2" in user.text()


async def test_awkward_names_stay_text_on_screen(here):
    rows = [
        f"{n / 2},{n % 3 / 4},{n % 5 / 4},{['[/b]', chr(27) + '[31m'][n > 5]}" for n in range(12)
    ]
    (here / "[red].csv").write_text("\n".join(["[/i],[b]x,$y,class", *rows]))
    async with opened() as user:
        seen = ""
        for key in [
            "o",
            "[",
            "down",
            "enter",
            "l",
            "escape",
            "f",
            "y",
            "escape",
            key_for("edit-weights"),
            "escape",
            "3",
            "enter",
        ]:
            await user.press(key)
            seen += user.text()
        assert all(text in seen for text in ("[red].csv", "[/b]", "[/i]", "[b]x", "\\x1b[31m"))
        assert "\x1b" not in seen


@pytest.mark.parametrize("start", ["digits", "eight"])
async def test_an_image_opens_as_ascii_art_on_the_canvas(here, start):
    glyph = Image.fromarray((255 - 255 * FONT["8"]).astype("uint8")).resize((150, 210))
    ImageOps.expand(glyph, 200, 255).save(here / "photo.jpg")
    async with opened(start) as user:
        await open_file(user, "photo.jpg")
        picture = user.picture
        assert picture.shape == (20, 30)
        assert {0, 255} <= set(picture.ravel().tolist()) <= {0, 128, 255}
        assert start == "eight" or "It is 8" in user.text()


async def test_a_click_on_a_line_that_typing_has_just_removed_does_nothing(fruit):
    async with opened("and") as user:
        await user.press("o", *"zz")
        gone = Style(meta={"option": 1})
        click = events.Click(None, 1, 1, 0, 0, 1, False, False, False, style=gone)
        user.app.screen.query_one("OptionList").post_message(click)
        await user.settle()
        assert "Open an experiment" in user.text()
