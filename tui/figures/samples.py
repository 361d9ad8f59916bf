"""A few samples of each class, to show what is to be learned."""

from itertools import zip_longest

from rich.segment import Segment

from ...engine.training.snapshot import Snapshot
from ..text.lines import Block, fitted, short_names
from ..text.wording import answer_name, sample_values, signed
from .heat import gallery, gallery_size
from .palette import Palette


def _some_of_each_class(snapshot: Snapshot, count: int) -> list[int]:
    """All the training samples if they fit; otherwise the classes take turns."""
    train, labels = snapshot.problem.train, snapshot.dataset.labels
    if len(train) <= count:
        return train.tolist()
    by_class = [train[labels[train] == label][:count] for label in snapshot.dataset.listed_classes]
    turns = zip_longest(*(each.tolist() for each in by_class))
    return [at for turn in turns for at in turn if at is not None][:count]


def samples_view(snapshot: Snapshot, p: Palette, width: int, height: int) -> Block:
    """Some of each class: as pictures, or as rows with the answer beside the label."""
    dataset, names = snapshot.dataset, short_names(snapshot.dataset.classes)
    if dataset.shape:
        grid = gallery_size(max(len(names), 6), dataset.shape, width, height)
        chosen = _some_of_each_class(snapshot, grid[0] * grid[1])
        tiles = [(names[dataset.labels[at]], dataset.picture(at)) for at in chosen]
        return gallery(tiles, p, width, height, grid, grey=True)
    chosen, size = (
        _some_of_each_class(snapshot, max(height - 1, 1)),
        min(max(6, *map(len, names)), 10),
    )
    values = [sample_values(dataset, at) for at in chosen]
    title = ", ".join(each.name for each in dataset.columns[:12])
    room = max(min(max(map(len, [title[:16], *values])), width - 2 * size - 13), 4)

    def line(*cells: str) -> str:
        sizes = room, size, size, 8, 1
        return " ".join(fitted(cell, size) for cell, size in zip(cells, sizes, strict=True))

    block = [[Segment(line(title, "label", "answer", "score", ""), p.strong)]]
    for at, text in zip(chosen, values, strict=True):
        label, score = dataset.labels[at], signed(snapshot.scores[at].max(), 3)
        is_right = bool(label == snapshot.judged[at])
        cells = text, names[label], answer_name(snapshot, at, names), score, "✗✓"[is_right]
        block.append([Segment(line(*cells), p.text if is_right else p.wrong)])
    return block
