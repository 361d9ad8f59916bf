"""What a name on the command line, or in the app's Open dialog, turns into."""

from typing import NamedTuple

from ....data.dataset import Picture
from ....data.errors import Unclear
from ....engine.training.model_only import ModelOnly
from ....engine.training.run import Run


class OpenedPicture(NamedTuple):
    text: str | Picture  # ASCII art, or an image that is yet to be scaled to the canvas
    name: str


Opened = Run | ModelOnly | OpenedPicture | Unclear
