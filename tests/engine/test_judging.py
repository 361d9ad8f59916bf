import numpy as np
import pytest
from perceptron_tui.engine import Run, load


@pytest.mark.parametrize("keep", ["last", "best", "average"])
def test_a_tie_that_is_a_mistake_is_not_counted_as_right(keep):
    run, best = Run(load("xor", {"tie": "mistake", "keep": keep})), 0
    while not run.stop:
        run.step_epoch()
        now = run.snapshot()
        right = np.mean(np.where(now.dataset.labels, 1, -1) * now.scores[:, 0] > 0)
        assert now.done[-1].train_accuracy == right
        assert right >= best
        best = right * (keep == "best")
