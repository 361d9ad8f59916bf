"""A saved run knows its samples by these digests."""

import hashlib
from typing import NamedTuple

import numpy as np

from ...data.dataset import Dataset
from ..model.digests import digests
from ..training.plan import epoch_order
from ..training.problem import Problem


class Identity(NamedTuple):
    """This tells whether a run meets the same samples, in the same order, as when it was saved."""

    sha256: str
    parts: str  # a digit for each sample, so that no later NumPy can split them otherwise
    order: str

    @staticmethod
    def of(problem: Problem) -> "Identity":
        parts = (problem.parts + ord("0")).astype(np.uint8).tobytes().decode()
        return Identity(fingerprint(problem.dataset), parts, order_digest(problem))


def fingerprint(dataset: Dataset) -> str:
    values = dataset.values
    if dataset.bag == "pairs":
        values = digests(dataset, np.arange(len(dataset))).astype("<i8")
    elif dataset.bag:
        values = np.frombuffer("\n".join(values[:, 0]).encode(), np.uint8)
    elif values.dtype.kind == "f":  # nan and zero each have more than one spelling in bytes
        values = np.where(np.isnan(values), np.inf, values + 0.0)
    digest = hashlib.sha256(np.ascontiguousarray(values).data)
    digest.update(dataset.labels.astype("<i8").data)
    return digest.hexdigest()


def order_digest(problem: Problem) -> str:
    return hashlib.sha256(epoch_order(problem, 0).astype("<i8").data).hexdigest()[:16]
