"""The learning rules. Each says how far one sample moves the weights:

    weights += c * x
    bias += c

c is worked out from the label y, which is -1 or +1, and the score s = weights · x + bias.
`xx` is x · x, and `mistake` says whether the answer was wrong, or inside the margin.
"""

from dataclasses import replace
from math import exp

import numpy as np

from ...data.dataset import Values
from .classes import BEST_RIVAL, SOFTMAX
from .rule import Rule, perceptron_loss


def perceptron(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return rate * y if mistake else 0.0


def adaline(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return rate * (y - s)


def logistic(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return rate * y / (1 + exp(min(y * s, 700.0)))  # any further, and exp overflows


def svm(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return rate * y if y * s <= 1 else 0.0


def passive_aggressive(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return y * min(rate, max(0.0, 1 - y * s) / xx)


def mira(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return y * min(rate, (1 - y * s) / xx) if mistake else 0.0


def hebb(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
    return rate * y


def hinge_loss(y: Values, s: Values) -> Values:
    return np.maximum(0, 1 - y * s)


PERCEPTRON = Rule(
    "perceptron",
    "Rosenblatt's rule: add the sample, or take it away, after each mistake.",
    perceptron,
    formula="{rate} × {error}",
    when="on a mistake",
    loss=perceptron_loss,
    multiclass=BEST_RIVAL,
    settings=(*Rule.settings, "outputs", "margin"),
    counts_mistakes=True,
)

RULES = {
    rule.name: rule
    for rule in [
        PERCEPTRON,
        Rule(
            "adaline",
            "Widrow and Hoff's delta rule: gradient descent on the squared error.",
            adaline,
            formula="{rate} × ({y} - {s})",
            loss=lambda y, s: (y - s) ** 2 / 2,
            error=lambda y, s: y - s,
            defaults={"rate": None, "keep": "last"},
            auto_rate=0.5,
        ),
        Rule(
            "logistic",
            "Logistic regression: gradient descent on the cross-entropy.",
            logistic,
            formula="{rate} × {y} / (1 + exp({y} × {s}))",
            loss=lambda y, s: np.logaddexp(0, -y * s),
            error=lambda y, s: (y - np.tanh(s / 2)) / 2,  # of the probability
            multiclass=SOFTMAX,
            defaults={"rate": None, "keep": "last"},
            auto_rate=4,
        ),
        Rule(
            "svm",
            "A linear SVM: gradient descent on the hinge loss. With decay it is Pegasos.",
            svm,
            formula="{rate} × {y}",
            when="if y·s ≤ 1",
            loss=hinge_loss,
            multiclass=BEST_RIVAL,
            margin=1,
            defaults={"rate": None},
        ),
        Rule(
            "passive-aggressive",
            "The smallest update that gives the sample a margin of 1, capped by the rate.",
            passive_aggressive,
            formula="{y} × min({rate}, (1 - {y} × {s}) / {xx})",
            when="if y·s < 1",
            loss=hinge_loss,
            multiclass=BEST_RIVAL,
            margin=1,
            defaults={"rate": 1},
        ),
        Rule(
            "mira",
            "As passive-aggressive, but only after a mistake.",
            mira,
            formula="{y} × min({rate}, (1 - {y} × {s}) / {xx})",
            when="on a mistake",
            loss=hinge_loss,
            multiclass=BEST_RIVAL,
            defaults={"rate": 1},
        ),
        Rule(
            "hebb",
            "Hebb's rule: add every sample times its label, right or wrong.",
            hebb,
            formula="{rate} × {y}",
            loss=lambda y, s: -y * s,
            defaults={"rate": 1, "epochs": 1, "init": "zeros", "keep": "last"},
        ),
    ]
}

# These two put something between the inputs and a rule from above.
RULES["kernel"] = replace(
    PERCEPTRON,
    name="kernel",
    summary="The perceptron's rule on a kernel's values, so that the boundary can bend.",
    defaults={"rate": 1, "margin": 0, "tie": "mistake"},
    settings=("bias", "start_bias", "tie", "outputs", "margin", "kernel", "degree", "gamma"),
    has_kernel=True,
)
RULES["mlp"] = replace(
    RULES["logistic"],
    name="mlp",
    summary="A multi-layer perceptron: hidden layers, trained by backpropagation.",
    error=None,
    defaults={
        "rate": 0.01,
        "order": "shuffle",
        "stop": "converged",
        "keep": "last",
        "batch": 32,
        "decay": 0.01,
    },
    settings=("hidden", "activation", "optimiser", "batch", "decay"),
    has_layers=True,
)
