import numpy as np
from perceptron_tui.engine import Run
from perceptron_tui.engine.plots.hidden_space import HiddenSpace
from perceptron_tui.engine.training.loading import load


def test_xor_moves_until_one_line_splits_it():
    run = Run(load("xor", {"learner": "mlp", "hidden": "2", "optimiser": "plain"}))
    assert "wrong side" in HiddenSpace.of(run.snapshot()).verdict
    snapshot = run.finish().snapshot()
    space, layer = HiddenSpace.of(snapshot), snapshot.last_model.hidden[0]
    sums = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) @ layer.weights.T + layer.bias
    assert np.allclose(space.points, 1 / (1 + np.exp(-sums)))
    assert space.verdict == "one line splits them"
    assert "(0,1) (1,0)" in [caption for _, caption in space.captions(snapshot.problem)]
