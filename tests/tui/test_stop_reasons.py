"""What is said of a run's end is true of that run."""

import numpy as np
import pytest
from driving import SMALL, opened
from perceptron_tui.engine import load
from running import document, run

pytestmark = pytest.mark.usefixtures("here")
DELTA_RULE = """
def update(weights, bias, x, label, rate):
    step = rate * (label - weights @ x - bias)
    return weights + step * x, bias + step
"""


@pytest.mark.parametrize("share", [0.5, 0.99, 1.02, 1.5])
def test_batch_adaline_diverges_just_where_the_theory_says(share):
    problem = load("moons")
    x = np.column_stack([problem.dataset.values[problem.train], np.ones(len(problem.train))])
    highest_stable_rate = 2 / np.linalg.eigvalsh(x.T @ x / len(x)).max()
    flags = ["--learner", "adaline", "--batch", "all", "--rate", share * highest_stable_rate]
    assert (document("train", "moons", *flags)["stop"] == "diverged") == (share > 1)


@pytest.mark.parametrize(
    "flags",
    [
        "sum --learner adaline --rate 0.2 --epochs 1",
        "moons --learner adaline --rate 5 --batch 50 --max-updates 30",
        "sum --learner delta.py --rate 0.2 --epochs 1",
        "moons --learner mlp --rate 250 --epochs 4",
    ],
)
def test_a_finite_loss_that_explodes_is_said_to_diverge(flags, here):
    (here / "delta.py").write_text(DELTA_RULE)
    printed = run("train", *flags.split(), "--report", "report.md")
    for text in printed.stdout, (here / "report.md").read_text("utf-8"):
        assert "the loss grows without bound" in text
        assert "Lower the rate" in text
    assert "separable" not in printed.output
    assert "1 run diverged. Lower the rate" in run("compare", *flags.split(), "--seeds", 1).stdout


@pytest.mark.parametrize(
    "flags",
    [
        "--learner adaline --rate 0.9",
        "--learner adaline --init 1e6,1e6 --rate 0.0001",
        "--learner logistic --rate 1e9",
        "--learner svm --rate 1e9",
        "--learner hebb",
        "--learner mlp --rate 10 --activation tanh",
        "--rate 1e9",
    ],
)
def test_a_noisy_but_bounded_run_is_not(flags):
    words = ["train", "moons", "--noise", 0.3, "--epochs", 30, *flags.split()]
    assert document(*words)["stop"] == "epoch-limit"


@pytest.mark.parametrize(
    ("learner", "why"),
    [
        ("perceptron", "made no mistake."),
        ("mira", "made no mistake and no update."),
        ("svm", "made no update, as every sample cleared the margin."),
        ("mlp", "had a loss below 0.01, with every sample right."),
    ],
)
def test_each_rule_says_why_it_converged(learner, why):
    assert document("train", "and", "--learner", learner, "--epochs", 99)["reason"].endswith(why)


def test_weights_that_get_every_sample_right_need_no_proof():
    assert "separable" not in run("train", "and", "--inputs", "bipolar", "--learner", "hebb").output
    assert "separable" in run("train", "xor").output


async def test_the_app_says_why_too():
    async with opened("moons", SMALL, learner="adaline", batch="all", rate=5, epochs=9) as user:
        await user.press("f")
        assert "diverged" in user.lines[0]
        assert "Lower the rate" in user.story
        assert "never will" not in user.story
    async with opened("and", learner="mlp") as user:
        await user.press("f")
        assert "had a loss below 0.01" in user.story
