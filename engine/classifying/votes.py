"""A voted perceptron is a list of weight vectors, each with the votes that it earned."""

from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices
from ..model.model import Model


class VotedVector(NamedTuple):
    number: int  # counted from 1, in the order in which they arose
    votes: int
    rows: Floats  # of its whole epoch, which its vectors share
    members: Indices

    @property
    def with_bias(self) -> Floats:
        """Return each unit's weights, and then its bias."""
        return self.rows[self.members]


def voted_vectors(model: Model) -> list[VotedVector]:
    """List the vectors in order. One that outlasts an epoch is listed once, with all its votes."""
    vectors: list[VotedVector] = []
    for epoch in model.voters:
        for members, votes in zip(epoch.members, epoch.votes.tolist(), strict=True):
            vector = VotedVector(len(vectors) + 1, votes, epoch.rows, members)
            if vectors and np.array_equal(vectors[-1].with_bias, vector.with_bias):
                vectors[-1] = vectors[-1]._replace(votes=vectors[-1].votes + votes)
            else:
                vectors.append(vector)
    return vectors
