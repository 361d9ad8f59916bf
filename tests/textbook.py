"""The recipes' algorithms as their sources give them, in plain loops.

With two classes, each row of `x` ends in a 1 for the bias, and `y` is -1 or +1.
"""

import numpy as np


def perceptron(x, y, start, orders, rate=1.0, is_wrong=lambda y, score: y * score <= 0):
    """Return the weights at the start, and after each sample."""
    trail = [np.array(start, float)]
    for sample in np.concatenate(orders):
        weights = trail[-1]
        if is_wrong(y[sample], weights @ x[sample]):
            weights = weights + rate * y[sample] * x[sample]
        trail.append(weights)
    return np.array(trail)


def updates_in(trail):
    return int(np.diff(trail, axis=0).any(axis=1).sum())


def signs(scores):
    return np.where(scores > 0, 1, -1)


def on_random_mistakes(x, y, start, draws, is_wrong):
    """Return the weights at the start and after each update. A draw picks among the mistakes."""
    trail = [start]
    for draw in draws:
        wrong = np.flatnonzero(is_wrong(y, x @ trail[-1]))
        if not len(wrong):
            break
        sample = wrong[int(draw * len(wrong))]
        trail.append(trail[-1] + y[sample] * x[sample])
    return trail


def batch_adaline(x, y, rate, epochs):
    """The step is on the sum over the samples, as Raschka has it."""
    weights = np.zeros(x.shape[1])
    for _ in range(epochs):
        weights += rate * (y - x @ weights) @ x
    return weights


def pegasos(x, y, orders, decay):
    """There is no bias here, and no projection, which the paper leaves optional."""
    weights = np.zeros(x.shape[1])
    for step, sample in enumerate(np.concatenate(orders), 1):
        rate, is_inside = 1 / (decay * step), y[sample] * (weights @ x[sample]) < 1
        weights = (1 - rate * decay) * weights + is_inside * rate * y[sample] * x[sample]
    return weights


def many_classes(x, labels, orders, cap=None):
    """The multi-class perceptron or, with a cap on its step, MIRA."""
    weights = np.zeros((labels.max() + 1, x.shape[1]))
    for sample in np.concatenate(orders):
        row, label = x[sample], labels[sample]
        scores = (weights @ row).round(11)  # so that what ties on paper ties here
        if (guess := scores.argmax()) != label:
            step = min(cap, (scores[guess] - scores[label] + 1) / (2 * row @ row)) if cap else 1
            weights[label] += step * row
            weights[guess] -= step * row
    return weights


def backpropagation(x, targets, hidden, output, orders):
    """Return each epoch's mean cross-entropy, for sigmoid units at rate 1."""
    losses = []
    for order in orders:
        losses.append(0)
        for sample in order:
            activations = np.append(1 / (1 + np.exp(-hidden @ x[sample])), 1)
            probability = 1 / (1 + np.exp(-output @ activations))
            error = probability - targets[sample]
            losses[-1] -= np.log(1 - abs(error)) / len(order)
            hidden_errors = (error * output * activations * (1 - activations))[:-1]
            output = output - error * activations
            hidden = hidden - np.outer(hidden_errors, x[sample])
    return losses
