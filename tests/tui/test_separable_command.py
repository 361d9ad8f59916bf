import json
import subprocess
import sys

import numpy as np
import pytest
from driving import opened
from running import document, run

pytestmark = pytest.mark.usefixtures("here")


def said(*words):
    return " ".join(run("separable", *words).stdout.split())


def test_and_needs_a_bias():
    answer = document("separable", "and", "--bias", "none")
    assert (answer["separable"], answer["held_bias"]) == (False, 0)
    assert {each["sample"]: each["weight"] for each in answer["witness"]} == pytest.approx(
        {1: 1, 2: 1, 3: 1}
    )
    text = said("and", "--bias", "none")
    assert "no plane through the origin" in text
    assert "a bias that is learned can" in text


def test_sum_without_a_bias_rests_on_its_ties():
    answer = document("separable", "sum", "--bias", "none", "--epochs", 1)
    assert answer["weights"] == pytest.approx([1] * 10)
    assert (answer["bias"], answer["margin"], answer["mistake_bound"]) == (0, 0, None)
    assert not document("separable", "sum", "--bias", "none", "--tie", "mistake")["separable"]


def test_a_kernel_is_asked_in_its_own_space():
    answer = document("separable", "xor", "--learner", "kernel", "--gamma", 1)
    x = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    score = np.exp(-((x[:, None] - x) ** 2).sum(axis=2)) @ answer["alphas"] + answer["bias"]
    assert np.sign(score).tolist() == [-1, 1, 1, -1]
    assert answer["mistakes"] <= answer["mistake_bound"]


@pytest.mark.parametrize(
    ("flags", "advised", "not_advised"),
    [
        ("xor --learner mlp", "not proved either way", "it takes"),
        ("xor --learner kernel --kernel polynomial --degree 1", "a higher degree", "a kernel"),
        ("spiral --extra both", "a kernel or a hidden layer", "extra features"),
        ("xor --bias none", "form an XOR", "a bias that is learned"),
    ],
)
def test_it_advises_only_what_can_help_and_is_not_in_use(flags, advised, not_advised):
    text = said(*flags.split())
    assert advised in text
    assert not_advised not in text


@pytest.mark.parametrize("flags", ["", "--learner kernel", "--learner mlp", "--bias none"])
def test_no_learner_fits_equal_rows_with_different_labels(here, flags):
    (here / "twins.csv").write_text("a,b,y\n7,2,no\n1,5,yes\n7,2,yes\n3,9,no\n")
    text = said("twins.csv", *flags.split())
    assert "no learner can fit them" in text
    assert "it takes" not in text


async def test_without_a_bias_the_command_the_app_and_training_agree(here):
    rows = [f"{100 + at + 30 * (at >= 25)},{'ab'[at >= 25]}" for at in range(50)]
    (here / "far.csv").write_text("\n".join(["size,kind", *rows]))
    for scale, expected in (({}, True), ({"scale": "none"}, False)):
        flags = ["far.csv", "--bias", "none", *(f"--scale={each}" for each in scale.values())]
        assert document("separable", *flags)["separable"] is expected
        assert (document("train", *flags)["stop"] == "converged") is expected
        async with opened("far.csv", bias="none", **scale) as user:
            await user.press("escape", "y")
            assert f"{'Separable: a' if expected else 'Not separable: no'} plane thr" in user.text()


def test_nothing_that_the_solver_prints_reaches_the_json():
    script = (
        "import highspy; highspy.Highs.silent = lambda self: print('a banner')\n"
        "from perceptron_tui.tui.commands.main import cli; cli(['separable', 'xor', '--json'])"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert json.loads(printed.stdout)["separable"] is False
