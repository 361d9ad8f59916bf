"""What stands beside the canvas: both verdicts, the scores behind one, and what the model sees."""

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from ...engine.classifying.explain import as_seen
from ..state.editing.readers import Readers, Reading
from ..text.hints import key_of
from ..text.lines import Block, beside, wrapped
from ..text.number_format import signed
from .heat import heat_map, key_to_signs
from .palette import Palette
from .verdict import verdict

_TEXT_WIDTH, _NAME_WIDTH = 26, 11
_LEAST_FOR_SCORES = 4  # rows


def _named(name: str, words: str, score: str, style: Style, p: Palette, width: int) -> Block:
    """Return a verdict beside its model's name, or below it if there is no room."""
    title = Segment(name.ljust(_NAME_WIDTH), p.muted)
    room = width - _NAME_WIDTH - cell_len(words)
    if room < 0:
        return [[title], *wrapped(words, width, style)]
    return [[title, Segment(words, style), Segment(f" {score}" * (len(score) < room), p.muted)]]


def _verdicts(readers: Readers, p: Palette, width: int) -> Block:
    def line(name: str, reading: Reading) -> Block:
        scores = reading.scores
        score = signed(scores[0], 3) if scores is not None and len(scores) == 1 else ""
        return _named(name, reading.verdict or "–", score, p.strong, p, width)

    snapshot = readers.snapshot
    if snapshot.has_started or snapshot.edits_made or not snapshot.has_data:
        run = line("this run", readers.by_run)
    else:
        run = _named("this run", "untrained", "", p.muted, p, width)
    return run + line("recogniser", readers.by_recogniser)


def readout(readers: Readers, shows_why: bool, p: Palette, width: int, height: int) -> Block:
    reading = readers.answering
    encoder = reading.classifier and reading.classifier.encoder
    seen_width = (
        max(encoder.shape[1], 14) if encoder and encoder.shape and encoder.needs_grid else 24
    )
    is_two_columns = width >= seen_width + 2 + _TEXT_WIDTH and 10 <= height < 30
    text_width = min(width - (seen_width + 2) * is_two_columns, 60)
    block = _verdicts(readers, p, text_width)
    if reading.classifier is None or reading.scores is None or reading.picture is None:
        invitation = f"Draw with the mouse, type ASCII art ({key_of('type-text')}), or paste it."
        style = p.wrong if reading.classifier and reading.trouble else p.muted
        return [*block, *wrapped(reading.trouble or invitation, min(width, 60), style)]

    footer = [key_to_signs(p, "for", "against")] if shows_why else []
    if height - len(block) < _LEAST_FOR_SCORES:
        return block + footer

    block.append([])
    reach = readers.snapshot.score_reach if readers.run_answers and len(reading.scores) == 1 else 0
    weakest = reading.weakest if len(reading.digits) > 1 else None
    block += verdict(
        reading.classifier,
        reading.scores,
        reach,
        p,
        text_width,
        height - len(block),
        reading.reader,
        f"scores for its {weakest.label}" if weakest else "",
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
