"""Which samples are trained on, and which are held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data.dataset import Dataset, Indices, Part, Values
from ..model.digests import Digests, digests

_PARTS = tuple(Part)


@dataclass(frozen=True, eq=False)
class Split:
    dataset: Dataset
    parts: Values  # a Part for each sample
    is_test_disjoint: bool  # as an experiment's own is; a user's test file may repeat samples

    @cached_property
    def members(self) -> dict[Part, Indices]:
        return {part: (self.parts == part.value).nonzero()[0] for part in _PARTS}

    @cached_property
    def trained_on(self) -> Digests:
        return np.sort(digests(self.dataset, self.members[Part.TRAIN]))

    @cached_property
    def unseen_tests(self) -> Indices:
        """These are the test samples that are not training samples too."""
        tests = self.members[Part.TEST]
        if not len(tests) or self.is_test_disjoint:
            return tests
        return tests[~np.isin(digests(self.dataset, tests), self.trained_on)]

    @property
    def unseen_part(self) -> Part | None:
        """This held-out part is watched during training."""
        if len(self.members[Part.VALIDATION]):
            return Part.VALIDATION
        return Part.TEST if len(self.unseen_tests) else None

    @property
    def final_part(self) -> Part | None:
        """This held-out part judges the end of a run. One with no training sample comes first."""
        is_clean = 0 < len(self.unseen_tests) == len(self.members[Part.TEST])
        return Part.TEST if is_clean else self.unseen_part
