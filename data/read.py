"""The one way in. Every file, for training or for a trained model, goes through five steps.

1. `detect` reads its bytes and names its format.
2. That format's parser, in formats/, gives a table of raw columns, sparse rows or pictures.
3. `with_labels` joins a labels file to it, if there is one.
4. `infer` guesses each column's role and notation. For a model, `align` matches them to its own.
5. `convert` gives the dataset.

Where a step cannot tell what is meant, it raises `Unclear` with the choices. Each of those is
tried, and only the ones that work are offered to the user.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from .align import align
from .convert import convert
from .dataset import Dataset
from .detect import Detected, detect, labels_file
from .errors import Choice, InputError, Unclear
from .field import text_field
from .files import STANDARD_INPUT, display_name
from .formats import File
from .formats.folder import tables_near
from .infer.roles import infer
from .join_labels import with_labels
from .labels_file import files_beside, named_as_labels
from .progress import Progress, silent
from .schema import ReadOptions, Schema
from .table import Table
from .text import counted, printable, shell_word

_MOST_CHOICES = 6
_ENOUGH_ROWS = 0.8  # the share of them that a choice has to keep
_USUAL_MARGIN = 4  # lines of titles and footers
_ROLE_OPTIONS = {"label", "drop", "use", "match_case", "first_index"}  # these need no new parsing
_NOT_DATA = {
    "pictures": "this is one picture, not a set to learn from. Classify it, or name its folder.",
    "weights": "this is a weights.csv: a model, not a set to learn from. Give it to --model.",
    "run": "this is a run file, not a set to learn from. Open it, or give it to --model.",
}


class NotADataset(InputError):
    """The file is something else that the program opens: one picture, weights or a run."""

    def __init__(self, found: Detected, remark: str = "") -> None:
        super().__init__(f"{found.file.name}: {_NOT_DATA[found.format.holds]}{remark}")
        self.file, self.holds = found.file, found.format.holds


def read(
    path: Path,
    options: ReadOptions = ReadOptions(),  # noqa: B008 - frozen
    like: Schema | None = None,
    progress: Progress = silent,
    content: bytes | None = None,
    needs_labels: bool = True,
) -> Dataset:
    """Read a file or a folder. Given a model's schema as `like`, read it as new data for that."""
    files = detect(path, options, like, progress, content)
    table = None
    try:
        table = _parse(files, needs_labels)
        dataset = _interpret(table, files[0], needs_labels)
    except Unclear as question:
        raise _with_advice(question, files, table, needs_labels) from None
    return replace(dataset, name=printable(_short_name(path)))


def _parse(files: list[Detected], needs_labels: bool) -> Table:
    tables = []
    for found in files:
        if found.format.parse is None:
            raise NotADataset(found)
        table, file = found.parse(), found.file
        if needs_labels or file.options.labels:
            table = with_labels(table, file.labels, file.options)
        tables.append(table)
    return tables[0] if len(files) == 1 else _as_parts(files, tables)


def _interpret(table: Table, found: Detected, needs_labels: bool) -> Dataset:
    options, like = found.file.options, found.file.like
    if needs_labels and table.pictures is not None and len(table) == 1 and not table.fields:
        width = table.pictures[0].shape[1]
        may_be_table = found.format.is_text and b"1" in found.file.content
        raise NotADataset(found, f" If it is a table, give --label {width}." * may_be_table)
    reading = align(table, options, like, needs_labels) if like else infer(table, options)
    return convert(reading, options, keeps_unlabelled=not needs_labels)


def _as_parts(files: list[Detected], tables: list[Table]) -> Table:
    """Join a folder's files of pictures, with a column that says which part each came from."""
    labels, parts, pictures = [], [], []
    whole = Table(str(files[0].file.path.parent), [], np.arange(sum(map(len, tables))) + 1)
    for found, table in zip(files, tables, strict=True):
        assert found.part is not None and table.pictures is not None
        part = found.part.name.lower()
        labels += table.fields[-1].all_cells.tolist() if table.fields else [""] * len(table)
        parts += [part] * len(table)
        pictures.append(table.pictures)
        whole.guesses += table.guesses
        whole.remarks += table.remarks
        whole.note(f"{found.file.path.name} is the {part} part: {counted(len(table), 'picture')}")
    whole.fields = [
        text_field(parts, "part"),
        text_field(labels, "label", position=1, declared="label"),
    ]
    are_arrays = all(isinstance(each, np.ndarray) for each in pictures)
    if are_arrays and len({each.shape[1:] for each in pictures}) == 1:
        whole.pictures = np.concatenate(pictures)
    else:
        whole.pictures = [picture for each in pictures for picture in each]
    whole.ink = tables[0].ink
    return whole


def _short_name(path: Path) -> str:
    if path == STANDARD_INPUT:
        return display_name(path)
    return Path(os.path.abspath(path)).name or str(path)  # noqa: PTH100 - links keep their name


def _with_advice(
    question: Unclear, files: list[Detected], table: Table | None, needs_labels: bool
) -> Unclear:
    """Keep only the choices that work. If none does, say what to change in the file."""
    file, choices = files[0].file, question.choices[:_MOST_CHOICES]
    if question.layout and question.layout.label is None and not file.options.labels:
        others = [p for p in named_as_labels(files_beside(file.path)) if p != file.path]
        choices += [Choice({"labels": str(path)}) for path in others[:_MOST_CHOICES]]
    if table is not None and table.is_folder and not file.options.labels:
        choices[:0] = [Choice({"labels": str(path)}) for path in _listing_files(file, table)]
    working = [each for choice in choices for each in _tried(choice, files, table, needs_labels)]
    ways = [f"{flags_for(each)} {each.meaning}".strip() for each in working]
    advice = f"Give {', or '.join(ways)}." if ways else question.otherwise
    advised = Unclear(f"{question.cause} {advice}".strip(), working)
    advised.cause, advised.layout = question.cause if ways else str(advised), question.layout
    return advised


def _listing_files(file: File, table: Table) -> Iterator[Path]:
    """Yield the tables that name the folder's files, as a train.csv beside train/ does."""
    for path in tables_near(file.path)[:_MOST_CHOICES]:
        with suppress(InputError):
            options = replace(file.options, labels=str(path))
            with_labels(table, labels_file(file.path, options), options)
            yield path


def _tried(
    choice: Choice,
    files: list[Detected],
    table: Table | None,
    needs_labels: bool,
    may_ask: bool = True,
) -> Iterator[Choice]:
    """Yield the choice if the reading then succeeds and keeps its rows. One flag may be added."""
    with suppress(InputError):
        chosen = [each.with_options(answered(each.file.options, choice)) for each in files]
        is_parsed = choice.options.keys() <= _ROLE_OPTIONS and chosen[0].format is files[0].format
        try:
            if table is None or not is_parsed or table.declared("label"):
                table = _parse(chosen, needs_labels)
            dataset = _interpret(table, chosen[0], needs_labels)
        except Unclear as further:
            for more in further.choices[:_MOST_CHOICES] if may_ask else ():
                if choice.options.keys().isdisjoint(more.options):
                    meaning = " and ".join(filter(None, (choice.meaning, more.meaning)))
                    both = Choice({**choice.options, **more.options}, meaning)
                    yield from _tried(both, files, table, needs_labels, may_ask=False)
            return
        rows = len(table) + max(table.skipped_lines - _USUAL_MARGIN, 0)
        if len(dataset) >= _ENOUGH_ROWS * rows or table.is_folder:
            yield choice


def answered(options: ReadOptions, choice: Choice) -> ReadOptions:
    """Return the options with this choice made. Columns to drop or use join the earlier ones."""
    changes = dict(choice.options)
    for name in changes.keys() & {"drop", "use"}:
        changes[name] = (*getattr(options, name), *str(changes[name]).split())
    return replace(options, **changes)


def flags_for(choice: Choice) -> str:
    flags = []
    for name, value in choice.options.items():
        if value is None:  # this flag is to be taken away
            continue
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            values = str(value).split() if name in ("drop", "use") else [str(value)]
            flags += [f"--{flag} {shell_word(each)}" for each in values]
    return " ".join(flags)
