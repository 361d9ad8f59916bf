"""What stands beside the canvas: who answers, the verdict, and what the model sees."""

import numpy as np
from rich.segment import Segment

from ...engine.classifying.explain import as_seen
from ..state.readers import Readers
from ..text.hints import key_of
from ..text.lines import Block, beside, wrapped
from .heat import heat_map, key_to_signs
from .palette import Palette
from .verdict import verdict

_TEXT_WIDTH = 26


def readout(
    readers: Readers, shows_why: bool, is_example: bool, p: Palette, width: int, height: int
) -> Block:
    reading, other = readers.answering, readers.other
    encoder = reading.classifier and reading.classifier.encoder
    seen_width = (
        max(encoder.shape[1], 14) if encoder and encoder.shape and encoder.needs_grid else 24
    )
    is_two_columns = width >= seen_width + 2 + _TEXT_WIDTH and 10 <= height < 30
    text_width = min(width - (seen_width + 2) * is_two_columns, 60)
    block = wrapped(reading.reader, text_width, p.strong)
    if is_example:
        block = wrapped(
            f"An example: draw your own. Read by: {reading.reader}", text_width, p.strong
        )
    if reading.classifier is None or reading.scores is None or reading.picture is None:
        invitation = (
            f"Draw with the mouse, or press {key_of('pen-down')} and use the arrows. "
            f"You can also type ASCII art ({key_of('type-text')}), paste it, "
            "or press Enter on a sample in the Data pane."
        )
        style = p.wrong if reading.classifier and reading.trouble else p.muted
        return [*block, [], *wrapped(reading.trouble or invitation, min(width, 60), style)]

    reach = readers.snapshot.score_reach if readers.run_answers else 0.0
    weakest = reading.weakest if len(reading.digits) > 1 else None
    block += verdict(
        reading.classifier,
        reading.scores,
        reach,
        p,
        text_width,
        height - len(block),
        reading.verdict,
        f"scores for its {weakest.label}" if weakest else "",
    )
    footer = [key_to_signs(p, "for", "against")] if shows_why else []
    if other.verdict and readers.is_about_digits and readers.snapshot.has_started:
        footer += wrapped(
            f"{other.reader} ({key_of('switch-model')}): {other.verdict}", text_width, p.muted
        )

    room = (
        (seen_width, height - 1)
        if is_two_columns
        else (width, height - len(block) - len(footer) - 1)
    )
    if 0 <= room[1] < 4 and not is_two_columns and height >= 10:
        footer, room = [], (width, height - len(block) - 1)
    image = np.hstack(
        [as_seen(reading.classifier.encoder, each.picture) for each in reading.digits]
    )
    seen = [
        [Segment("what it sees", p.muted)],
        *heat_map(image, p, room[0], room[1], grey=True),
    ]
    if is_two_columns:
        padding = [[Segment(" " * text_width, p.text)]]
        return beside([block + footer + padding, seen], 2, p.text)
    return block + footer + (seen if room[1] >= 3 else [])
