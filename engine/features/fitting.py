"""Fits an encoder to the training samples, and works out every sample's inputs."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...data import limits
from ...data.dataset import Dataset, Floats, Indices, Values
from ...data.errors import InputError
from ...data.pictures.ascii import FULL_FROM
from ...data.progress import Progress, silent
from ...data.schema import Column
from ..settings import Settings
from ..spec import SettingError, applying
from .encoder import Encoder
from .inputs import Inputs, in_halves
from .kernel import check_kernel_size, fit_kernel

_CHUNK = 1024


@np.errstate(all="ignore")
def fit_encoder(
    dataset: Dataset,
    train: Indices,
    settings: Settings,
    progress: Progress = silent,
    like: Encoder | None = None,
) -> tuple[Encoder, Inputs]:
    """An encoder fitted on the `train` samples, and the inputs that it gives for all samples."""
    if settings.rule.has_kernel:
        check_kernel_size(dataset.name, len(dataset), len(train))
    fill = (
        None if dataset.shape or dataset.bag else _fillers(dataset.columns, dataset.values[train])
    )
    fill = like.fill if like else fill
    encoder = Encoder(dataset.columns, fill, dataset.shape, settings.features, settings.extra)
    if settings.inputs == "bipolar" and can_be_bipolar(dataset):
        encoder = _bipolar(encoder)
    is_changed = settings.rule.has_kernel or encoder.is_bipolar
    as_it_is = settings.extra == settings.scale == "none" and not is_changed
    if dataset.shape and encoder.needs_grid and as_it_is:
        if settings.features == "pixels":
            return encoder, Inputs(dataset.values, 1 / 255)
        return encoder, Inputs((dataset.values >= FULL_FROM).view(np.uint8))

    words_present: Any = None
    if dataset.bag == "words":
        from .sparse import with_vocabulary

        words, words_present = with_vocabulary(dataset.values[:, 0].tolist(), train, progress)
        if not words:
            raise InputError(f"{dataset.name}: its training texts have no words.")
        encoder = replace(encoder, words=words)
    if encoder.is_sparse and not settings.rule.has_kernel and (as_it_is or not dataset.bag):
        return _sparse(dataset, train, settings, encoder, like, words_present)

    width = encoder.term_count()
    where = dataset.name if settings.extra == "none" else f"{dataset.name} with extra features"
    limits.check_size(where, len(dataset), width)
    # Features of pictures are worked out in single precision, so nothing is lost by storing it.
    single = dataset.shape and not encoder.needs_grid and as_it_is
    terms: Values = np.empty((len(dataset), width), np.float32 if single else np.float64)

    @np.errstate(all="ignore")
    def work_out(rows: slice) -> None:
        if words_present is None:
            terms[rows] = encoder.terms(dataset.values[rows])
        else:
            terms[rows] = encoder.with_extra(words_present[rows].toarray())

    is_slow = bool(dataset.shape) and not encoder.needs_grid and len(dataset) > _CHUNK
    for start in range(0, len(dataset), _CHUNK):
        progress("Working out features", start, len(dataset))
        if is_slow:
            in_halves(work_out, start, min(start + _CHUNK, len(dataset)))
        else:
            work_out(slice(start, start + _CHUNK))
    if settings.scale == "standard":
        like = like or _with_scaling(encoder, terms[train])
        encoder = replace(encoder, centre=like.centre, spread=like.spread)
        terms = encoder.scaled(terms)
    if settings.rule.has_kernel:
        kernel = fit_kernel(terms[train], settings)
        encoder = replace(encoder, kernel=kernel)
        inputs = Inputs(kernel.matrix(terms, progress), landmarks=train)
    else:
        inputs = Inputs(terms)
    if not np.isfinite(inputs.largest):
        raise InputError(f"{dataset.name}: its values overflow once they are multiplied together.")
    return encoder, inputs


def can_be_bipolar(dataset: Dataset) -> bool:
    """Whether it holds pictures, or a table whose every input is 0 or 1."""
    if dataset.shape or dataset.bag or not len(dataset):
        return bool(dataset.shape)
    return all(
        column.categories or ((cells == 0) | (cells == 1) | np.isnan(cells)).all()
        for column, cells in zip(dataset.columns, dataset.values.T, strict=True)
    )


@applying("inputs")
def _bipolar(encoder: Encoder) -> Encoder:
    if encoder.shape and not encoder.needs_grid:
        raise SettingError(
            f"Bipolar inputs need the features pixels or hashes, not {encoder.features}."
        )
    return replace(encoder, is_bipolar=True)


def _sparse(
    dataset: Dataset,
    train: Indices,
    settings: Settings,
    encoder: Encoder,
    like: Encoder | None,
    words_present: Any,
) -> tuple[Encoder, Inputs]:
    from .sparse import SparseInputs

    width, classes = encoder.base_width, len(dataset.classes)
    units = settings.hidden_layers[0] * 4 if settings.rule.has_layers else classes - (classes == 2)
    limits.check_limit(dataset.name, width, limits.SPARSE_FEATURES, "features")
    limits.check_limit(dataset.name, width * units, limits.SPARSE_WEIGHTS, "weights")
    if settings.scale == "standard" and like:
        encoder = replace(encoder, centre=like.centre, spread=like.spread)
    elif settings.scale == "standard":
        # Scaled as if each text column were one input, since its 0s and 1s are left alone.
        narrow = [replace(each, categories=each.categories[:1]) for each in encoder.columns]
        small = replace(encoder, columns=tuple(narrow))
        small = _with_scaling(small, small.terms(dataset.values[train]))
        assert small.centre is not None and small.spread is not None
        sizes = [len(column.categories) or 1 for column in encoder.columns]
        encoder = replace(
            encoder, centre=small.centre.repeat(sizes), spread=small.spread.repeat(sizes)
        )
    return encoder, SparseInputs(
        encoder.compact(dataset.values) if words_present is None else words_present
    )


def _fillers(columns: tuple[Column, ...], training: Values) -> Floats:
    """Each column's median, or its commonest text."""
    fill = np.zeros(len(columns))
    for position, (column, cells) in enumerate(zip(columns, training.T, strict=True)):
        known = np.sort(cells[~np.isnan(cells)])
        if len(known) and column.categories:
            fill[position] = np.bincount(known.astype(np.intp)).argmax()
        elif len(known):
            fill[position] = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
    return fill


def _with_scaling(encoder: Encoder, training: Floats) -> Encoder:
    low, high = training.min(axis=0), training.max(axis=0)
    size = np.maximum(np.maximum(high, -low), 1e-300)  # dividing by it keeps the squares finite
    shrunk = training / size
    centre, spread = shrunk.mean(axis=0) * size, shrunk.std(axis=0) * size
    constant = low == high
    centre[constant], spread[constant] = low[constant], 1.0
    # A text column's 0/1 inputs stay so: scaled, a rare category would drown the rest.
    is_text = [bool(each.categories) for each in encoder.columns for _ in each.categories or "x"]
    text = np.flatnonzero(is_text)
    centre[text], spread[text] = 0.0, 1.0
    return replace(encoder, centre=centre, spread=spread)
