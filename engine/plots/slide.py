"""Every figure is drawn on a slide, which sets its size, type, colours, heading and legend."""

import io
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from unicodedata import east_asian_width

# A notebook names its back end to every program that it starts, and Matplotlib cannot be imported
# where that one is not installed. Slides need none, but our caller's own figures may.
if "matplotlib" not in sys.modules and (_backend := os.environ.pop("MPLBACKEND", None)):
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from ...data.text import counted, printable
from ..training.divergence import ending
from ..training.snapshot import Snapshot

BLUE, ORANGE, GREEN, RED = "#005fd7", "#d75f00", "#00875f", "#af005f"  # the light theme's
INK, GREY, FAINT = "#1c1c1c", "#626262", "#e4e4e4"
_COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", "#e6b800", "#5f0087", "#8c564b", GREY)
_COLOURS += ("#999933",)
_MARKERS = "os^Dv<>PhX*"  # so that no class is told by its colour alone

Entries = list[tuple[Artist, str]]  # of a legend

_LEGEND_FROM, _HEADING_FROM = 0.72, 0.865  # shares of the sheet's width and height
_STYLE = {
    "font.size": 13,
    "axes.labelsize": 14,
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": FAINT,
    "axes.axisbelow": True,
    "lines.linewidth": 2.2,
    "legend.fontsize": 12,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, to edit and to search
    "svg.hashsalt": "perceptron",  # the same figure gives the same file
    "pdf.fonttype": 42,
}
# For the scripts that Matplotlib's own font lacks, if they are installed.
_WIDER_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Microsoft YaHei", "Arial Unicode MS")
_styling = threading.RLock()  # Matplotlib's settings belong to the whole process


@cache
def _fonts() -> list[str]:
    installed = set(fontManager.get_font_names())
    return ["DejaVu Sans", *(name for name in _WIDER_FONTS if name in installed), "sans-serif"]


@contextmanager
def house_style() -> Iterator[None]:
    style = ["default", _STYLE | {"font.family": _fonts()}]
    with _styling, matplotlib.style.context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        with np.errstate(all="ignore"):
            yield


def plain(text: str, room: int = 23) -> str:
    """Escape users' text, so that no `$` starts a formula. A long one keeps both of its ends."""
    text = printable(text)
    wide = sum(each.isupper() + 2 * (east_asian_width(each) == "W") for each in text)
    room = round(room / (1 + 0.6 * wide / max(len(text), 1)))
    if len(text) > room:
        tail = (room - 1) // 2
        text = f"{text[: room - 1 - tail]}…{text[len(text) - tail :]}"
    return text.replace("$", r"\$")


def class_words(name: str) -> str:
    """A bare 0 or 1 in a legend would not say what it is."""
    return f"class {name}" if name.lstrip("+-").isdigit() else name


def tint(ink: str) -> str:
    """Return a pale but opaque shade, since some programs that read SVG ignore transparency."""
    red, green, blue = (1 - 0.14 * (1 - each) for each in to_rgb(ink))
    return to_hex((red, green, blue))


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def marker(number: int) -> str:
    return _MARKERS[number % len(_MARKERS)]


def dot_size(count: int) -> float:
    return float(np.clip(600 / np.sqrt(count or 1), 10, 170))


def whole_ticks() -> MaxNLocator:
    return MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])


def kept_name(snapshot: Snapshot) -> str:
    """Name the weights that give the answers, unless they are the last."""
    return "" if snapshot.kept_is_last else snapshot.kept_name


class Slide(Figure):
    """This Matplotlib figure has the shape of a slide, and needs no pyplot, even in a notebook."""

    @classmethod
    def blank(cls) -> "Slide":
        slide = cls(figsize=(10, 5.625), dpi=192)  # 16:9, and 1920 x 1080 pixels
        slide.draw_within(0.99)
        return slide

    def draw_within(self, right: float) -> None:
        self.set_layout_engine(ConstrainedLayoutEngine(rect=(0.01, 0.01, right, _HEADING_FROM)))

    def head(self, title: str, name: str, detail: str) -> None:
        self.text(0.02, 0.945, f"{title}: {plain(name, 60 - len(title))}", size=17, weight="bold")
        self.text(0.02, 0.9, plain(detail, 104), size=12, color=GREY)

    def head_run(self, title: str, snapshot: Snapshot, remark: str = "") -> None:
        counts = {"epoch": snapshot.epoch, "sample": snapshot.offset}
        done = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        state = f"after {done}, {counted(snapshot.updates, 'update')}" if done else "at the start"
        end = {"converged": "converged", "diverged": "it diverged"}.get(ending(snapshot) or "")
        detail = [f"{snapshot.problem.rule.name}, {state}", end, remark]
        self.head(title, snapshot.dataset.name, "; ".join(filter(None, detail)))

    def chart(self, across: str, up: str) -> Axes:
        axes = self.add_subplot()
        axes.set_xlabel(plain(across, 56))
        axes.set_ylabel(plain(up, 38))
        return axes

    def key(self, entries: Entries, start: float = _LEGEND_FROM) -> None:
        """The legend has a column of its own, where it hides no data."""
        self.draw_within(start - 0.01)
        # Named afterwards, since Matplotlib may skip an entry whose name starts with `_`.
        legend = self.legend(
            [artist for artist, _ in entries],
            ["entry"] * len(entries),
            loc="upper left",
            bbox_to_anchor=(start - 0.005, _HEADING_FROM + 0.015),
            handlelength=1.6,
            handletextpad=0.5,
            labelspacing=0.4,
        )
        for handle in legend.legend_handles:
            if isinstance(handle, PathCollection):  # the chart's dots may be tiny or huge
                handle.set_sizes(np.array([80]))
        for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
            text.set_text("\n".join(map(plain, name.split("\n"))))

    def savefig(self, *args: Any, **options: Any) -> None:
        with house_style():
            super().savefig(*args, **options)

    def as_bytes(self, kind: str, dpi: float | None = None) -> bytes:
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
        self.savefig(file := io.BytesIO(), format=kind, dpi=dpi or self.dpi, metadata=undated)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.as_bytes("png", 90)


def say_in(axes: Axes, words: str) -> None:
    """Write in the middle of a chart that has nothing to show."""
    axes.text(0.5, 0.5, words, transform=axes.transAxes, ha="center", va="center", color=GREY)
