"""Everything here exists only to open the run files of earlier versions.

Format 1 is that of 0.1.0, and format 2 that of 0.2.0.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...data.bags import as_bags, text_of
from ...data.dataset import Dataset, Part
from ...data.notation import LOST_UNITS
from ..classifying.classifier import Classifier
from ..document import Document
from ..model.digests import digests
from ..settings import Settings
from ..sources import Source
from .identity import fingerprint

RELEASES = {1: "0.1.0", 2: "0.2.0"}


def upgrade(document: dict[str, Any]) -> None:
    """Bring the JSON of a run file to the present format."""
    if document["version"] in RELEASES:
        _rename_key(document, "rounding", "tolerance")
    if document["version"] == 1:
        settings, kept = document["settings"], document["checkpoint"]["kept"]
        if not Settings(settings["learner"]).rule.has_layers:  # only a network took notice of these
            settings.update(batch=1, decay=0.0)
        kept["count"] = kept["tally"]
        document["data"]["options"]["dense"] = True  # as every table was read then
    if document["version"] == 2:
        classifier = document["classifier"]
        if any(column.get("bag") == "pairs" for column in classifier["encoder"]["columns"]):
            classifier["trained_on"] = None  # those were digests of each row's text


def _rename_key(document: dict[str, Any], old: str, new: str) -> None:
    """Rename the key in each of the document's models."""
    if old in document and "weights" in document:
        document[new] = document.pop(old)
    for value in document.values():
        if isinstance(value, dict):
            _rename_key(value, old, new)


def earlier_readings(source: Source, classifier: Classifier) -> Iterator[Source]:
    """Yield the source with the old guesses spelled out, since a newer reader may doubt them."""
    layout, options, columns = classifier.layout, source.options, classifier.encoder.columns
    if layout:
        named = replace(options, label=layout.label, match_case=False)
        if not classifier.encoder.bag:
            inputs = [name for name in layout.names if name not in (*layout.left_out, layout.label)]
            used = [column.name for column in columns] or inputs[:1] + inputs[-1:]
            named = replace(named, use=tuple(used), drop=layout.left_out)
        yield replace(source, options=named)
        yield replace(source, options=replace(named, header=layout.has_header))
    elif Path(source.name).is_dir():
        for label in ("folder1", "folder2"):
            yield replace(source, options=replace(options, label=label))


def earlier_samples(today: Dataset, settings: Settings) -> Iterator[Dataset]:
    """Yield the samples that an earlier version may have made of the same reading."""
    # A fold or a test file pooled the source's own validation and test parts.
    if today.parts is not None and settings.fold:
        yield replace(today, parts=today.parts.clip(max=1) * np.int8(Part.TEST), from_test_file=0)
    elif today.parts is not None and today.from_test_file:
        parts, own = today.parts.copy(), slice(-today.from_test_file)
        parts[own] = parts[own].clip(max=Part.VALIDATION)
        yield replace(today, parts=parts)
    # Folders inside a class's folder were passed over.
    depths = np.array([name.count("/") for name in today.sample_names])
    if len(set(depths)) > 1 and not today.from_test_file:
        yield replace(today.only(np.flatnonzero(depths == depths.min())), keys=None)


def earlier_fingerprint(document: Document, view: Dataset) -> str:
    """Format 2 knew sparse rows by their text, which for LIBSVM is the file's own."""
    if view.bag != "pairs":
        return fingerprint(view)
    original, source, texts = document.original, document.source, []
    own_count = len(original) - original.from_test_file
    for name, rows in (
        (source.name, range(own_count)),
        (source.test, range(own_count, len(original))),
    ):
        written = _libsvm_rows(name, source) if name else []
        texts += written if len(written) == len(rows) else [text_of(original, at) for at in rows]
    as_text = replace(view.columns[0], bag="words")
    return fingerprint(replace(view, values=as_bags(texts)[view.sample_keys], columns=(as_text,)))


def _libsvm_rows(name: str, source: Source) -> list[str]:
    from ...data.detect import detect
    from ...data.formats import libsvm, text_lines

    file, format, *_ = detect(Path(name), source.options)[0]
    if format.parse is not libsvm.parse_libsvm:
        return []
    rows = filter(None, map(libsvm.split_line, text_lines(file.utf8)))
    return [pairs for label, pairs in rows if label]


def completed_by(classifier: Classifier, dataset: Dataset) -> Classifier:
    """Add what its file leaves out: how its samples were written, and which it trained on."""
    columns = tuple(
        replace(now, name=then.name, categories=then.categories)
        for then, now in zip(classifier.encoder.columns, dataset.columns, strict=True)
    )
    full_ink = dataset.layout.full_ink if dataset.layout else 0
    return replace(
        classifier,
        encoder=replace(classifier.encoder, columns=columns),
        layout=classifier.layout and replace(classifier.layout, full_ink=full_ink),
        ink=dataset.ink,
        trained_on=np.sort(digests(dataset, np.flatnonzero(dataset.parts == 0))),
    )


def without_data(classifier: Classifier) -> Classifier:
    """Make the classifier refuse a cell that only its lost notation could explain."""
    if not classifier.lacks_notation:
        return classifier
    columns = tuple(replace(column, units=LOST_UNITS) for column in classifier.encoder.columns)
    return replace(classifier, encoder=replace(classifier.encoder, columns=columns))
