"""The two themes' colours. Orange and blue stay apart for colour-blind eyes."""

from functools import cache

from rich.color import Color, blend_rgb
from rich.style import Style

LEVELS = 5  # shades on each side of zero

# All are on the 256-colour cube, so a terminal that rounds colours keeps their hue.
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
# From the most negative level to the most positive: for heat maps, then for ink on the canvas.
_DARK_RAMPS = (
    "87d7ff 00afff 0087d7 005faf 005f87 262626 875f00 af5f00 d78700 ffaf00 ffd787",
    "5fafff 87afff 87d7ff afd7ff e4e4e4 e4e4e4 e4e4e4 ffd7af ffd787 ffaf5f ffaf00",
)
_LIGHT_RAMPS = (
    "0000af 005fd7 5f87ff 87afff afd7ff e4e4e4 ffd7af ffaf5f ff8700 d75f00 af5f00",
    "0087ff 005fff 005fd7 005faf 444444 444444 444444 875f00 af5f00 d75f00 ff8700",
)
# Behind each class's points. The 256-colour cube has no faint hues, so there they are mostly grey.
_DARK_REGIONS = "131f2e 2b2112 122822 2b1622 2c2c2c 1c1c1c"
_DARK_CUBE_REGIONS = "1c1c1c 303030 080808 262626 3a3a3a 000000"
_LIGHT_REGIONS = "eaf3ff fff4e0 e8f8ee fdecf4 e4e4e4 f4f4f4"
_LIGHT_CUBE_REGIONS = "ffffff eeeeee dadada ffffd7 e4e4e4 d0d0d0"
_CLASS_COLOURS = ("negative", "positive", "accent", "wrong", "text", "muted")


class Palette:
    def __init__(self, is_dark: bool, has_colour: bool, has_tints: bool) -> None:
        self.has_colour = has_colour
        tints, on_cube = (
            (_DARK_REGIONS, _DARK_CUBE_REGIONS)
            if is_dark
            else (_LIGHT_REGIONS, _LIGHT_CUBE_REGIONS)
        )
        regions = tints if has_tints else on_cube
        self._regions = [Color.parse(f"#{code}") for code in regions.split()]
        self.colours = {name: Color.parse(c) for name, c in (DARK if is_dark else LIGHT).items()}
        self.text, self.muted, self.faint = map(self.style, ("text", "muted", "faint"))
        self.accent, self.wrong = self.style("accent"), self.style("wrong")
        self.positive, self.negative = self.style("positive"), self.style("negative")
        self.bold = Style(bold=True)
        self.strong = self.text + self.bold
        self.key = self.accent + Style(bold=True)
        self.chosen = self.key + Style(reverse=True)
        self.cursor = Style(reverse=True)
        self.resting_cursor = Style(bgcolor=self.colours["panel"], bold=True)

        levels = range(-LEVELS, LEVELS + 1)
        heat, self.tinted_ink = (
            [Color.parse(f"#{code}") for code in ramp.split()]
            for ramp in (_DARK_RAMPS if is_dark else _LIGHT_RAMPS)
        )
        greys = [self.mix("panel", "text", abs(n) / LEVELS) for n in levels]
        # Half-block styles, by the level of the upper pixel and then of the lower.
        self.heat = [Style.from_color(upper, lower) for upper in heat for lower in heat]
        self.greys = [Style.from_color(upper, lower) for upper in greys for lower in greys]

    def style(self, name: str) -> Style:
        return Style.from_color(self.colours[name], self.colours["background"])

    def mix(self, start: str, end: str, share: float) -> Color:
        first, second = (self.colours[name].get_truecolor() for name in (start, end))
        return Color.from_triplet(blend_rgb(first, second, share))

    def region_colour(self, label: int) -> Color:
        return self._regions[label % len(self._regions)]

    def by_sign(self, value: float) -> Style:
        return self.positive if value > 0 else self.negative if value < 0 else self.muted

    @staticmethod
    def class_colour(label: int) -> str:
        return _CLASS_COLOURS[label % len(_CLASS_COLOURS)]


@cache
def palette(is_dark: bool, has_colour: bool, has_tints: bool) -> Palette:
    return Palette(is_dark, has_colour, has_tints)
