"""The two themes' colours. Orange and blue stay apart for colour-blind eyes."""

from functools import cache

from rich.color import Color, blend_rgb
from rich.style import Style

LEVELS = 6  # shades on each side of zero

# Most are on the 256-colour cube, so a terminal that rounds colours keeps their hue.
DARK = {
    "background": "#121212",
    "panel": "#262626",
    "text": "#e4e4e4",
    "muted": "#9e9e9e",
    "faint": "#444444",
    "accent": "#5fd7af",
    "positive": "#ffaf00",
    "negative": "#5fafff",
    "wrong": "#ff87af",
}
LIGHT = {
    "background": "#ffffff",
    "panel": "#e4e4e4",
    "text": "#1c1c1c",
    "muted": "#626262",
    "faint": "#c6c6c6",
    "accent": "#00875f",
    "positive": "#d75f00",
    "negative": "#005fd7",
    "wrong": "#af005f",
}
_CLASS_COLOURS = ("negative", "positive", "accent", "wrong", "text", "muted")


class Palette:
    def __init__(self, is_dark: bool, has_colour: bool) -> None:
        self.has_colour = has_colour
        self.colours = {name: Color.parse(c) for name, c in (DARK if is_dark else LIGHT).items()}
        self.text, self.muted, self.faint = map(self.style, ("text", "muted", "faint"))
        self.accent, self.wrong = self.style("accent"), self.style("wrong")
        self.positive, self.negative = self.style("positive"), self.style("negative")
        self.strong = self.text + Style(bold=True)
        self.key = self.accent + Style(bold=True)
        self.chosen = self.key + Style(reverse=True)
        self.cursor = Style(reverse=True)
        self.resting_cursor = Style(bgcolor=self.colours["panel"], bold=True)

        levels = range(-LEVELS, LEVELS + 1)
        heat = [self.mix("panel", self.sign_colour(n), self._strength(n)) for n in levels]
        greys = [self.mix("panel", "text", abs(n) / LEVELS) for n in levels]
        # Half-block styles, by the level of the upper pixel and then of the lower.
        self.heat = [Style.from_color(upper, lower) for upper in heat for lower in heat]
        self.greys = [Style.from_color(upper, lower) for upper in greys for lower in greys]
        self.tinted_ink = [self.mix("text", self.sign_colour(n), abs(n) / LEVELS) for n in levels]

    def style(self, name: str) -> Style:
        return Style.from_color(self.colours[name], self.colours["background"])

    def mix(self, start: str, end: str, share: float) -> Color:
        first, second = (self.colours[name].get_truecolor() for name in (start, end))
        return Color.from_triplet(blend_rgb(first, second, share))

    def by_sign(self, value: float) -> Style:
        return self.positive if value > 0 else self.negative if value < 0 else self.muted

    @staticmethod
    def sign_colour(value: float) -> str:
        return "positive" if value > 0 else "negative"

    @staticmethod
    def class_colour(label: int) -> str:
        return _CLASS_COLOURS[label % len(_CLASS_COLOURS)]

    @staticmethod
    def _strength(level: int) -> float:
        return 0.12 + 0.88 * abs(level) / LEVELS if level else 0.0


@cache
def palette(is_dark: bool, has_colour: bool) -> Palette:
    return Palette(is_dark, has_colour)
