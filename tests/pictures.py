"""`make pictures`: the manual's pictures, taken from the running app and from its commands."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import matplotlib
from driving import opened
from PIL import Image, ImageDraw, ImageFont
from running import run

SIZE, CELL = (120, 30), (9, 18)
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
PLAIN, BOLD, SYMBOLS = (
    ImageFont.truetype(FONTS / f"DejaVuSans{name}.ttf", 15) for name in ("Mono", "Mono-Bold", "")
)
THREE = [(4, 7), (2, 12), (2, 18), (5, 22), (8, 19), (9, 13), (11, 21), (14, 23), (17, 16), (16, 6)]
TYPED_THREE = " _____\n|___ /\n  |_ \\\n ___) |\n|____/"
TWO_UNITS = {"learner": "mlp", "hidden": "2"}
FIGURES = {
    "regions": "train moons",
    "loss": "compare blobs --learner adaline --epochs 15 --vary rate=0.001,0.01 --view loss",
    "learning-curve": "compare digits --textbook --validation 0.1 --epochs 3 --learning-curve "
    "--seeds 5",
}


def colour(given, otherwise):
    return given.get_truecolor().hex if given else otherwise


def with_few_colours(image):
    return image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def photograph(user):
    image = Image.new("RGB", (SIZE[0] * CELL[0], SIZE[1] * CELL[1]))
    pen = ImageDraw.Draw(image)
    for row, strip in enumerate(user.app.screen._compositor.render_strips()):
        cells = [(glyph, part.style) for part in strip for glyph in part.text]
        for column, (glyph, style) in enumerate(cells):
            ink, paper = colour(style.color, "#e4e4e4"), colour(style.bgcolor, "#121212")
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            x, y = column * CELL[0], row * CELL[1]
            pen.rectangle((x, y, x + CELL[0], y + CELL[1]), paper)
            font = SYMBOLS if "⠀" <= glyph <= "⣿" else BOLD if style.bold else PLAIN
            pen.text((x, y), glyph, ink, font)
    return with_few_colours(image)


async def take_stills(folder):
    async with opened(size=SIZE) as user:
        await user.drag(*(user.pixel(*pixel) for pixel in THREE))
        photograph(user).save(folder / "draw.png")
        await user.press("2", "f")
        photograph(user).save(folder / "eight.png")
    for name, source, changes, keys in [
        ("and", "and", {}, "m"),
        ("blobs", "blobs", {}, "mmm"),
        ("xor", "xor", {}, "fy"),
        ("hidden", "xor", TWO_UNITS, "f"),
    ]:
        async with opened(source, SIZE, **changes) as user:
            await user.press(*keys)
            photograph(user).save(folder / f"{name}.png")


async def record_animation(path):
    frames, durations = [], []

    async def show(user, keys, seconds):
        for key in keys:
            await user.press("enter" if key == "\n" else key)
            frames.append(photograph(user))
            durations.append(int(1000 * seconds))

    async with opened(size=SIZE) as user:
        await show(user, "3", 1)
        await user.press("c", "W")
        await show(user, TYPED_THREE, 0.08)
        await show(user, ["escape"], 1.5)
        await show(user, "2" + "n" * 14, 0.25)
        await show(user, "n", 2.5)
    async with opened("xor", SIZE) as user:
        await show(user, "fy", 1.8)
    async with opened("xor", SIZE, **TWO_UNITS) as user:
        await show(user, "n" * 24, 0.15)
        await show(user, "f", 2.5)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0)


def draw_figures(folder):
    for name, command in FIGURES.items():
        run(*command.split(), "--figure", path := folder / f"{name}.png")
        with_few_colours(Image.open(path).convert("RGB").reduce(2)).save(path)


def in_a_new_home(work):
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"PERCEPTRON_TUI_HOME": home, "COLORTERM": "truecolor"}
        asyncio.run(work)


images = Path(sys.argv[1])
in_a_new_home(take_stills(images))
in_a_new_home(record_animation(images / "app.gif"))
draw_figures(images)
