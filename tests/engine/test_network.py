import numpy as np
import pytest
from perceptron_tui.data.progress import silent
from perceptron_tui.engine import Run, from_arrays, load
from perceptron_tui.engine.rules.learner import Plan
from perceptron_tui.engine.rules.network import backpropagate


def network(classes, **changes):
    random = np.random.default_rng(classes)
    x, labels = random.normal(size=(12, 4)), np.arange(12) % classes
    settings = {"learner": "mlp", "hidden": "5x3", "scale": "none", **changes}
    return from_arrays(x, labels, settings).learner(), x, labels


def loss_and_gradient(learner, parameters, x, labels):
    gradient = np.empty_like(parameters)
    layers, activation = learner.layers(parameters), learner.settings.activation
    scores = backpropagate(layers, activation, x, learner.targets[labels], learner.layers(gradient))
    return learner.rule.losses(scores, labels).sum(), gradient


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_gradients_match_finite_differences(activation, classes):
    learner, x, labels = network(classes, activation=activation)
    parameters = learner.start()["parameters"].astype(float)

    def loss(nudge):
        return loss_and_gradient(learner, parameters + nudge, x, labels)[0]

    numeric = [(loss(nudge) - loss(-nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(parameters))]
    np.testing.assert_allclose(
        loss_and_gradient(learner, parameters, x, labels)[1], numeric, atol=1e-6
    )


def test_steps_match_adam_as_published():
    learner, x, labels = network(3, batch=5, decay=0.5, activation="tanh")
    state = learner.start()
    parameters, mean, square = state["parameters"].astype(float), 0, 0
    for step, batch in enumerate([slice(0, 5), slice(5, 10), slice(10, 12)], 1):
        gradient = loss_and_gradient(learner, parameters, x[batch], labels[batch])[1] / len(
            x[batch]
        )
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        parameters[: learner.weight_count] *= 1 - 0.01 * 0.5
        parameters -= 0.01 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    learner.learn(state, Plan(np.arange(12), 0.01, np.full(12, 0.01)), silent)
    np.testing.assert_allclose(state["parameters"], parameters, atol=1e-5)


def test_a_hidden_layer_learns_parity_even_where_it_saw_nothing():
    every = Run(load("parity", {"learner": "mlp"})).finish().snapshot().all_inputs
    assert every.accuracy >= 0.99
    assert every.never_seen > 300
    assert every.never_seen_accuracy >= 0.97


def test_it_follows_the_spiral():
    assert Run(load("spiral", {"learner": "mlp"})).finish().history[-1].test_accuracy >= 0.95
