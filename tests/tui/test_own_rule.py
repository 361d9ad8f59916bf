"""A student's own rule: in the commands, beside the textbook's, and in the app."""

import json
import threading
from pathlib import Path

import numpy as np
import pytest
from driving import opened
from running import document, run

RULE = """import numpy as np

def update(weights, bias, x, label, rate):
    if label * (np.dot(weights, x) + bias) <= 0:
        weights += rate * label * x
        bias += rate * label
    return weights, bias
"""
DELTA = """def update(weights, bias, x, label, rate):
    error = label - (sum(w * v for w, v in zip(weights, x)) + bias)
    return [w + rate * error * v for w, v in zip(weights, x)], bias + rate * error
"""


def written(text=RULE, old="", new=""):
    Path("mine.py").write_text(text.replace(old, new))
    return "mine.py"


@pytest.mark.parametrize(
    ("text", "name", "source"), [(RULE, "perceptron", "moons"), (DELTA, "adaline", "fruit.csv")]
)
def test_it_trains_as_the_textbooks_does(fruit, text, name, source):
    flags = ["--epochs", 5, "--rate", 0.01, "--keep", "average"]
    ours, theirs = (
        document("train", source, "--learner", e, *flags) for e in (name, written(text))
    )
    for key in ("mistakes", "updates", "train_accuracy"):
        assert [row[key] for row in theirs["epochs"]] == [row[key] for row in ours["epochs"]]
    np.testing.assert_allclose(theirs["weights"] or 0, ours["weights"] or 0)
    assert document("check", "mine.py", source, "--against", name) == {"agrees": True, "step": None}


def test_it_runs_in_the_other_commands_and_its_prints_stay_out_of_json(here):
    written(RULE, "    return", "    print('here')\n    return")
    result = document("compare", "and", "--vary", "learner=perceptron,mine.py", "--seeds", 2)
    assert [variant["converged"] for variant in result["variants"]] == [2, 2]
    assert document("separable", "and", "--learner", "mine.py")["separable"]
    run(
        "train",
        "and",
        "--learner",
        "mine.py",
        "--trace",
        "t.csv",
        "--python",
        "m.py",
        "--report",
        "r.md",
    )
    assert Path("t.csv").read_text().splitlines()[1] == "1,0,0,0,0,0,1,0.0,-1.0,-1.0,0.0,0.0"


@pytest.mark.parametrize(
    ("old", "new", "step", "hint"),
    [
        ("<= 0", "< 0", 0, "with a tie"),
        ("bias += rate * label", "bias -= rate * label", 0, "-1 times the textbook's"),
        ("weights += rate * label", "weights += label", 3, "(1, 1)"),
        ("rate * label", "2 * rate * label", 0, "with --outputs bipolar they agree"),
        ("bias += rate * label", "pass", 0, "never changes the bias"),
        ("rate * label", "label", 0, "leaves the rate unused"),
    ],
)
def test_check_finds_the_first_step_that_differs(here, old, new, step, hint):
    assert document("check", written(RULE, old, new)) == {"agrees": False, "step": step}
    printed = run("check", "mine.py").stdout
    assert f"at step {step}" in printed
    assert hint in printed
    assert ("convention" in printed) == ("they agree" in hint)


@pytest.mark.parametrize("source", [[], ["and"], ["eight"], ["sum"]])
def test_the_usual_rule_agrees_whatever_the_source_does_with_ties(here, source):
    assert "agrees with the perceptron rule" in run("check", written(), "--rate", 1, *source).stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rate * label\n", "rate * lable\n", "mine.py, line 6: NameError: name 'lable'"),
        ("<= 0:", "<= 0", "mine.py, line 4: SyntaxError"),
        (
            "return weights, bias",
            "return weights",
            "mine.py, line 3: update must return weights, bias",
        ),
        ("    return weights, bias", "", "It returned None"),
        ("return weights,", "return weights / 0,", "update returned nan, which is not a number"),
        ("bias += rate * label", "bias += np.inf", "line 3: update returned inf"),
        ("bias += rate * label", "input()", "line 6: RuntimeError: a rule cannot use input()"),
        ("bias += rate * label", "breakpoint()", "cannot use breakpoint()"),
        ("import numpy as np", "import pdb; pdb.Pdb()", "line 1: RuntimeError: a rule cannot use"),
        ("def update", "def train", "mine.py: it has no function update("),
        (", rate):", "):", "It must have a function update("),
        ("import numpy as np", "raise SystemExit(3)", "mine.py, line 1: SystemExit"),
    ],
)
def test_a_fault_names_the_file_and_line(here, old, new, message):
    assert message in run("train", "and", "--learner", written(RULE, old, new), code=1).stderr
    assert message in run("check", "mine.py", code=1).stderr


def test_a_run_file_never_runs_code(here):
    written(RULE + "open('ran', 'w').close()\n")
    run("train", "xor", "--learner", "mine.py", "--epochs", 2, "--save", "run.json")
    Path("ran").unlink()
    assert "name that file with --learner" in run("train", "run.json", code=1).stderr
    assert (
        json.loads(run("evaluate", "xor", "--model", "run.json", "--json").stdout)["samples"] == 4
    )
    assert not Path("ran").exists()
    assert len(document("train", "run.json", "--learner", "mine.py", "--epochs", 5)["epochs"]) == 5


async def test_the_app_shows_a_fault_and_reloads_the_mended_file(here):
    async with opened("and", learner=written(RULE, "<= 0:", "<= 0")) as user:
        assert "mine.py, line 4" in user.notice
        written(RULE, "rate * label\n", "1 / 0\n")
        await user.press("L", "s")
        assert "mine.py, line 6: ZeroDivisionError" in user.notice
        written()
        await user.press("L", "s")
        assert "mine.py changes the weights. w: (0, 0) → (0, 0) b: 0 → -1" in user.story
        await user.press("f", "N", "t", "enter", "f")
        assert user.bench.snapshot.stop == "converged"


async def test_the_app_restarts_a_rule_with_state_and_reloads_its_helper(here):
    Path("helper.py").write_text("import itertools\nSIZES = itertools.count(1)\n")
    text = "import helper\ndef update(w, b, x, y, rate):\n    return w, b + next(helper.SIZES)\n"
    async with opened("and", learner=written(text)) as user:
        for keys, bias in (("nn", 36), ("rn", 10), ("nNs", 15), ("Ln", 2 + 3 + 4 + 5)):
            await user.press(*keys)
            assert user.bench.snapshot.last_model.bias[0] == bias
            Path("helper.py").write_text("import itertools\nSIZES = itertools.count(2)\n")


async def test_a_rule_that_never_returns_can_be_left(here):
    async with opened(
        "and", learner=written(RULE, "    if label", "    while True: pass\n    if label")
    ) as user:
        user.send("s")
        await user.until(lambda: "Running mine.py" in user.text())
        await user.press("escape")
        for thread in (each for each in threading.enumerate() if each.name == "own rule"):
            thread.join()
        written()
        await user.press("L", "f")
        assert user.bench.snapshot.stop == "converged"


async def test_the_app_asks_for_the_file_of_a_new_rule_and_of_a_saved_runs(here):
    run("train", "xor", "--learner", written(), "--epochs", 2, "--save", "run.json")
    for source, epoch in (("or", 0), ("run.json", 2)):
        async with opened(source) as user:
            await user.press("L")
            await user.type("mine.py")
            await user.press("enter")
            snapshot = user.bench.snapshot
            assert (snapshot.problem.rule.name, snapshot.epoch, snapshot.has_data) == (
                "mine.py",
                epoch,
                True,
            )


@pytest.mark.parametrize("source", ["and", "fruit.csv"])
def test_a_rule_that_never_learns_has_stalled_not_converged(fruit, source):
    flags = [source, "--learner", written(RULE, "<= 0", "< 0")]
    result = document("train", *flags)
    assert (result["stop"], [row["converged"] for row in result["epochs"]]) == ("stalled", [False])
    assert "changed nothing" in result["reason"]
    assert "check mine.py" in result["reason"]
    assert "Converged: 0/2, 2 stalled" in run("compare", *flags, "--seeds", 2).stdout


async def test_the_app_says_that_a_rule_has_stalled(here):
    async with opened("and", learner=written(RULE, "<= 0", "< 0")) as user:
        await user.press("f", "s")
        assert "stopped: nothing changes" in user.lines[0]
        assert "Stalled after 1 epoch" in user.story
        assert "press L" in user.notice


def test_a_saved_run_goes_on_only_under_its_own_rule(here):
    run("train", "xor", "--learner", written(), "--epochs", 2, "--save", "run.json")
    Path("other.py").write_text(DELTA)
    refusal = run("train", "run.json", "--learner", "other.py", "--epochs", 3, code=2).stderr
    assert "trained by mine.py, not other.py" in refusal
    by_path = document("train", "run.json", "--learner", here / "mine.py", "--epochs", 3)
    assert len(by_path["epochs"]) == 3


def test_nothing_is_saved_over_the_rule(here):
    refusal = run("train", "and", "--learner", written(), "--python", here / "mine.py", code=1)
    assert "this is an input" in refusal.stderr
    assert Path("mine.py").read_text() == RULE


def test_a_sound_rule_at_too_high_a_rate_still_diverges(here):
    assert (
        document("train", "moons", "--learner", written(DELTA), "--rate", 50)["stop"] == "diverged"
    )


def test_check_sees_an_unused_rate_even_at_rate_1_and_allows_a_fixed_bias(here):
    assert "rate unused" in run("check", written(RULE, "rate * label", "label"), "--rate", 1).stdout
    printed = run("check", written(RULE, "bias += rate * label", "pass"), "--bias", "fixed").stdout
    assert "agrees" in printed
    assert "never changes" not in printed


@pytest.mark.parametrize("flags", [["--rate", 0.1], ["eight"]])
def test_check_tells_rounding_from_a_wrong_test_for_ties(here, flags):
    printed = run("check", written(), *flags).stdout
    assert "agrees with" in printed
    assert "Only rounding differs" in printed
    assert not document("check", written(RULE, "<= 0", "< 0"), *flags)["agrees"]


@pytest.mark.parametrize(
    ("test", "source", "has_ties"),
    [("<= 0", [], True), ("<= 0", ["sum"], False), ("< 0", ["blobs"], False)],
)
def test_check_claims_a_convention_for_ties_only_if_it_met_them(here, test, source, has_ties):
    printed = run("check", written(RULE, "<= 0", test), *source).stdout
    assert ("where a score of 0 is" in printed) == has_ties
    assert ("No tie arose" in printed) != has_ties
