"""The dual form, the vote and worksheets agree with plain loops and with the books."""

from pathlib import Path

import numpy as np
import pytest
from driving import opened
from running import document, run

X, Y = np.array([[3, 3], [4, 3], [1, 1]]), [1, 1, -1]  # Li Hang's example 2.2
DUAL = ["--textbook", "--learner", "kernel", "--kernel", "linear"]


@pytest.fixture
def points(here):
    np.savetxt("p.csv", np.column_stack([X, Y]), "%d", ",", header="x1,x2,y", comments="")
    return "p.csv"


def tables_in(markdown):
    blocks = [block.splitlines() for block in markdown.split("\n\n") if block.startswith("|")]
    return [
        [[cell.strip() for cell in line.split("|")[1:-1]] for line in (head, *rows)]
        for head, _, *rows in blocks
    ]


def test_the_dual_form_equals_a_plain_loop(points):
    gram, alphas, bias, expected = X @ X.T, np.zeros(3), 0, []
    for at in [0, 1, 2] * 6:
        if Y[at] * (gram[at] @ alphas + bias) <= 0:
            alphas[at] += Y[at]
            bias += Y[at]
        expected.append([*alphas, bias])
    assert expected[-1] == [2, 0, -5, -3]
    assert [[*row["alphas"], row["bias"]] for row in document("steps", points, *DUAL)] == expected
    text = " ".join(run("steps", points, *DUAL).stdout.split())
    assert "0 18 21 6 1 21 25 7 2 6 7 2" in text and "✓ 2 0 -5 -3" in text
    sheet = run("steps", points, *DUAL, "--worksheet").stdout
    matrix, _, (head, *key) = tables_in(sheet)
    assert matrix[1] == ["1", "18", "21", "6"]
    assert head[-4:] == ["α1", "α2", "α3", "b"] and all(head) and "\\=" not in sheet
    assert [list(map(float, row[-4:])) for row in key] == expected


async def test_the_app_works_out_a_step_of_the_dual_form(points):
    async with opened(points, textbook="yes", learner="kernel", kernel="linear") as user:
        await user.press("escape", "s", "s", "s")
        assert "1×6 + 0×7 + 0×2 + 1 = 7" in user.story
        assert "α: (1, 0, 0) → (1, 0, -1)" in user.story


def test_a_vote_lists_the_vectors_of_a_plain_loop(points):
    expected, w, b = [], np.zeros(2), 0
    for at in [0, 1, 2] * 6:
        if Y[at] * (w @ X[at] + b) <= 0:
            w, b = w + Y[at] * X[at], b + Y[at]
            expected.append({"vector": len(expected) + 1, "votes": 0, "weights": [*w], "bias": b})
        expected[-1]["votes"] += 1
    words = "weights", points, "--textbook", "--keep", "vote"
    assert document(*words) == expected
    assert run(*words, "--top", 1).stdout.split()[-5:] == ["7", "4", "1", "1", "-3"]


def test_a_wide_worksheet_is_split_and_has_each_units_weights(here):
    x, labels = np.random.default_rng(0).integers(-9, 9, (6, 4)), [0, 1, 2] * 2
    np.savetxt("t.csv", np.column_stack([x, labels]), "%d", ",", header="a,b,c,d,y", comments="")
    units, expected = np.zeros((3, 5)), []
    for row, label in zip(np.column_stack([x, np.ones(6)]), labels, strict=True):
        y = np.where(np.arange(3) == label, 1, -1)
        units += np.outer(y * (y * (units @ row) <= 0), row)
        expected.append(units.ravel().tolist())
    flags = "--textbook", "--multiclass", "one-vs-rest", "--epochs", 1, "--worksheet"
    _, *tables = tables_in(run("steps", "t.csv", *flags).stdout.split("# Answer key")[1])
    assert all(table[1][:2] == ["1", "1"] for table in tables)
    assert np.hstack([np.array(t[1:], float)[:, 2:] for t in tables]).tolist() == expected


def test_a_worksheet_of_one_sample_states_its_rule(here):
    Path("t.csv").write_text("x1,x2,y\n2,1,1\n")
    flags = "--init", "0.4,-0.9", "--start-bias", -0.2, "--epochs", 1, "--worksheet"
    sheet = run("steps", "t.csv", *flags).stdout
    assert "If it is below zero, the answer is 0." in sheet
    assert tables_in(sheet)[1][1][-3:] == ["2.4", "0.1", "0.8"]


@pytest.mark.parametrize(
    ("words", "is_separable"), [("and", True), ("xor", False), ("and --bias none", False)]
)
def test_a_linear_kernel_separates_only_what_a_plane_does(words, is_separable):
    assert document("separable", *words.split(), *DUAL)["separable"] is is_separable
