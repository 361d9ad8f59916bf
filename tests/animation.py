"""`make animation`: the README's GIF, recorded from the running app."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import matplotlib
from driving import opened
from PIL import Image, ImageDraw, ImageFont
from rich.color_triplet import ColorTriplet
from textual import events

SIZE, CELL = (120, 30), (9, 18)
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
PLAIN, BOLD, SYMBOLS = (
    ImageFont.truetype(FONTS / f"DejaVuSans{name}.ttf", 15) for name in ("Mono", "Mono-Bold", "")
)
THREE = [(3, 9), (1, 14), (3, 19), (7, 18), (9, 13), (11, 19), (15, 20), (18, 15), (16, 9)]


def colour(given, otherwise):
    return (given.get_truecolor() if given else ColorTriplet(*otherwise)).hex


def photograph(user):
    image = Image.new("RGB", (SIZE[0] * CELL[0], SIZE[1] * CELL[1]))
    pen = ImageDraw.Draw(image)
    for row, strip in enumerate(user.app.screen._compositor.render_strips()):
        cells = [(glyph, part.style) for part in strip for glyph in part.text]
        for column, (glyph, style) in enumerate(cells):
            ink, paper = colour(style.color, [228] * 3), colour(style.bgcolor, [18] * 3)
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            x, y = column * CELL[0], row * CELL[1]
            pen.rectangle((x, y, x + CELL[0], y + CELL[1]), paper)
            font = SYMBOLS if "⠀" <= glyph <= "⣿" else BOLD if style.bold else PLAIN
            pen.text((x, y), glyph, ink, font)
    return image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


async def record():
    frames = []
    async with opened(size=SIZE) as user:

        async def show(*keys, seconds):
            await user.press(*keys)
            await user.settle()
            frames.append((photograph(user), int(1000 * seconds)))

        await show("3", seconds=1.2)
        user.mouse(events.MouseDown, *user.pixel(*THREE[0]))
        await user.settle()
        for pixel in THREE[1:]:
            user.mouse(events.MouseMove, *user.pixel(*pixel))
            await show(seconds=0.2)
        user.mouse(events.MouseUp, *user.pixel(*THREE[-1]))
        await show("2", seconds=1.2)
        for _ in range(6):
            await show("n", seconds=0.45)
        await user.press("x")
        await user.click("blobs")
        await show("2", seconds=0.8)
        for _ in range(6):
            await show("m", seconds=0.8)
        await show("f", seconds=2)
    return zip(*frames, strict=True)


with tempfile.TemporaryDirectory() as home:
    os.environ |= {"PERCEPTRON_TUI_HOME": home, "COLORTERM": "truecolor"}
    (first, *rest), durations = asyncio.run(record())
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=list(durations), loop=0)
