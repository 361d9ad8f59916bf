"""A problem from a source or from arrays, with the defaults that suit its data."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...data.dataset import Dataset, reach_of
from ...data.errors import InputError
from ...data.labels import encode_labels, label_names
from ...data.progress import Progress, silent
from ...data.schema import numbered_columns
from ..defaults import suited_to, tuned
from ..document import Document
from ..settings import Settings
from ..sources import Source
from .problem import Problem, prepare


def load(
    source: Source | str, changes: Mapping[str, object] | None = None, progress: Progress = silent
) -> Problem:
    """An experiment or a user's data, with its default settings and any `changes` to them."""
    source = Source(source) if isinstance(source, str) else source
    return prepare(Document.open(source, changes or {}, progress), progress)


def from_arrays(
    values: ArrayLike, labels: Iterable[object], changes: Mapping[str, object] | None = None
) -> Problem:
    """A table of numbers (nan where missing) and a label for each row, with a table's defaults."""
    table = np.array(values, dtype=np.float64)
    names, label_type = label_names(labels)
    codes, classes = encode_labels(names, "labels")
    if table.ndim != 2 or len(table) != len(codes) or not table.size or np.isinf(table).any():
        raise InputError("values must be a table of finite numbers, with a row for each label.")
    columns = tuple(
        replace(column, units=("",), reach=reach_of(cells))
        for column, cells in zip(numbered_columns(table.shape[1]), table.T, strict=True)
    )
    dataset = Dataset("arrays", table, codes, classes, columns=columns, label_type=label_type)
    changes = changes or {}
    defaults = suited_to(dataset, changes.get("learner", Settings.learner))
    return prepare(Document(Source("-"), tuned(defaults, changes), dataset))
