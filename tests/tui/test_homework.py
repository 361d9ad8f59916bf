"""Exercises on paper: the table of steps, the worksheet, practice, and a typed table."""

import csv
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from driving import SMALL, key_for, opened
from running import document, run

POINTS = [("2", "-1"), ("1", "1"), ("-1", "2"), ("3", "0.5"), ("0.5", "2")]
EXAM = ["--init", "0.2,-0.1", "--start-bias", "0.1", "--rate", "0.1"]
SETTINGS = {"init": "0.2,-0.1", "start_bias": 0.1, "rate": 0.1}


@pytest.fixture
def four(here):
    Path("four.csv").write_text("x1,x2,label\n2,-1,1\n1,1,0\n-1,2,0\n3,0.5,1\n")
    return "four.csv"


@pytest.mark.parametrize("tie", ["positive", "negative", "mistake"])
@pytest.mark.parametrize(
    "labels", [("0", "1"), ("-1", "1"), ("-1", "+1"), ("1", "2"), ("no", "yes"), ("-", "+")]
)
@pytest.mark.parametrize("outputs", ["binary", "bipolar"])
def test_steps_equal_a_loop_in_exact_fractions(here, tie, labels, outputs):
    targets = [1, 0, 0, 1, 1]
    lines = [f"{a},{b},{labels[y]}\n" for (a, b), y in zip(POINTS, targets, strict=True)]
    Path("t.csv").write_text("x1,x2,label\n" + "".join(lines))
    w, b, expected = [Fraction("0.2"), Fraction("-0.1")], Fraction("0.1"), []
    for epoch in range(6):
        for sample, (point, y) in enumerate(zip(POINTS, targets, strict=True)):
            x = list(map(Fraction, point))
            s = w[0] * x[0] + w[1] * x[1] + b
            answer = int(s > 0) if s else {"positive": 1, "negative": 0, "mistake": None}[tie]
            c = Fraction(1 + (outputs == "bipolar"), 10) * (2 * y - 1) * (answer != y)
            w, b = [w[0] + c * x[0], w[1] + c * x[1]], b + c
            named = labels[y], float(s), None if answer is None else labels[answer]
            expected.append(
                [epoch, sample, list(map(float, x)), *named, list(map(float, w)), float(b)]
            )
    flags = ["--tie", tie, "--outputs", outputs, "--epochs", 6, "--stop", "limit"]
    assert [list(row.values()) for row in document("steps", "t.csv", *EXAM, *flags)] == expected
    assert outputs == "bipolar" or any(row[4] == 0 for row in expected)


def test_the_worksheet_has_blanks_and_its_key_the_numbers(four):
    exercise, key = run("steps", four, *EXAM, "--worksheet").stdout.split("# Answer key")

    def second_row(text):
        return [
            cell.strip()
            for cell in [n for n in text.splitlines() if n[:1] == "|"][3].split("|")[1:-1]
        ]

    assert second_row(exercise) == ["1", "2", "1", "1", "0", "", "", "", "", "", ""]
    assert second_row(key) == ["1", "2", "1", "1", "0", "0.2", "1", "✗", "0.1", "-0.2", "0"]


def test_users_text_stays_text_in_a_worksheet(here):
    Path("t.csv").write_text("<b>,label\n1,<script>\n2,b\n3,b\n")
    run("steps", "t.csv", "--worksheet", "w.html")
    page = Path("w.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script>" not in page and "<b>" not in page


def test_starting_weights_are_in_the_files_own_units(four):
    flags = [*EXAM, "--scale", "standard", "--rate", 1e-300, "--epochs", 1]
    result = document("train", four, *flags)
    np.testing.assert_allclose([*result["weights"], result["bias"]], [0.2, -0.1, 0.1])


def test_a_least_squares_start_is_numpys_fit(here):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(5000, 3)), random.integers(0, 2, 5000)
    np.savetxt("t.csv", np.column_stack([x, y]), delimiter=",")
    result = document(
        "train",
        "t.csv",
        "--init",
        "least-squares",
        "--rate",
        1e-300,
        "--epochs",
        1,
        "--validation",
        0,
    )
    expected = np.linalg.lstsq(np.column_stack([x, np.ones(5000)]), 2 * y - 1)[0]
    np.testing.assert_allclose([*result["weights"], result["bias"]], expected)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (
            "steps four.csv --init 1,2,3",
            2,
            "init has 3 weights, but four.csv needs 2: one for each input (x1, x2)",
        ),
        ("train four.csv --init one", 2, "or numbers such as 0.2,-0.1, not one."),
        ("train four.csv --classes 1,7", 1, "it has no class 7. Its classes: 0, 1."),
        ("train four.csv --classes 1", 1, "at least two different classes"),
        ("weights four.csv --of 7", 1, "it has no class 7"),
        ("train four.csv --train-size 9", 1, "it has 4 training samples, not 9."),
        ("compare four.csv --folds 9", 1, "4 samples do not make 9 folds."),
        ("steps xor --learner mlp", 1, "is for one layer"),
    ],
)
def test_one_clear_message(four, words, code, message):
    (line,) = [n for n in run(*words.split(), code=code).stderr.splitlines() if "Error" in n]
    assert message in line


def test_each_random_mistake_is_one_and_the_limit_is_kept():
    steps = document("steps", "moons", "--order", "random-mistake", "--max-updates", 230)
    assert len(steps) == 230
    assert all(row["answer"] != row["label"] for row in steps)
    result = document("train", "moons", "--max-updates", 30)
    assert (result["stop"], result["updates"]) == ("update-limit", 30)


def test_folds_hold_out_each_sample_once_and_sizes_nest(fruit):
    def part(name, *flags):
        run("train", fruit, "--epochs", 1, "--predictions", "p.csv", *flags)
        with Path("p.csv").open() as file:
            return [row for row in csv.DictReader(file) if row["part"] == name]

    folds = [part("validation", "--fold", f"{fold}/3") for fold in (1, 2, 3)]
    assert sorted(int(row["sample"]) for fold in folds for row in fold) == list(range(90))
    assert [row["label"] for row in folds[0]].count("fig") == 10
    assert [len(part("train", "--train-size", size)) for size in ("0.5", "25%", "9")] == [36, 18, 9]


def test_compare_writes_the_runs_behind_its_means(fruit):
    result = document(
        "compare", fruit, "--learning-curve", "--seeds", 3, "--epochs", 2, "--csv", "r.csv"
    )
    with Path("r.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [int(row["samples"]) for row in rows[::3]] == [round(7.2 * n) for n in range(1, 11)]
    updates = [int(row["updates"]) for row in rows[-3:]]
    spread = result["variants"][-1]["updates"]
    assert (spread["mean"], spread["std"]) == pytest.approx(
        (np.mean(updates), np.std(updates, ddof=1))
    )


def test_the_strongest_weights_of_one_class_against_another(fruit):
    each = {
        e["class"]: {w["input"]: w["weight"] for w in e["strongest"]}
        for e in document("weights", fruit)
    }
    (result,) = document("weights", fruit, "--of", "plum", "--against", "fig", "--top", 1)
    lead = each["plum"]["width"] - each["fig"]["width"]
    assert result["strongest"] == [{"input": "width", "index": 0, "weight": lead}]


def place(user):
    now = user.bench.snapshot
    return now.epoch, now.offset, now.last_model.with_bias.round(9).ravel().tolist()


async def test_choosing_a_step_shows_that_moment_and_r_keeps_the_start(four):
    async with opened(four, **SETTINGS) as user:
        await user.press("escape", "f")
        user.bench.train.select_table(True)
        await user.settle()
        await user.press("home", "down")
        assert "0 1 1 1 0 0.2 1 ✗ 0.1 -0.2 0" in user.text(user.bench.train.steps)
        assert place(user) == (0, 2, [0.1, -0.2, 0])
        assert "0.2×1 + (-0.1)×1 + 0.1 = 0.2" in user.story
        assert user.bench.train.steps.count == 8
        await user.press("r")
        assert place(user) == (0, 0, [0.2, -0.1, 0.1])


@pytest.mark.parametrize(("forward", "back"), [("s", "S"), ("m", "M")])
async def test_going_back_retraces_the_way_there(forward, back):
    async with opened("and") as user:
        way = []
        for _ in range(9):
            way.append((place(user), user.bench.snapshot.step and user.bench.snapshot.step.sample))
            await user.press(forward)
        for expected in reversed(way):
            await user.press(back)
            assert (
                place(user),
                user.bench.snapshot.step and user.bench.snapshot.step.sample,
            ) == expected


@pytest.mark.parametrize(
    ("reply", "hint"),
    [
        (("0.1", "1", "0.1, -0.2", "0"), "That is w·x alone"),
        (("0.2", "1", "0, -0.3", "-0.1"), "right if the error were ±2"),
        (("0.2", "1", "0.1, -0.2", "0.1"), "right if the bias never changed"),
        (("0.2", "1", "0.3, 0", "0.2"), "goes the wrong way"),
    ],
)
async def test_practice_explains_a_wrong_reply(four, reply, hint):
    async with opened(four, SMALL, **SETTINGS) as user:

        async def answer(*texts):
            await user.fill(**dict(zip(("score", "answer", "new w", "new b"), texts, strict=True)))

        await user.press("escape", "P")
        await answer("0.6", "1", "0.2 -0.1", "0.1")
        assert "x = (1, 1) label = 0" in user.text()
        await answer(*reply)
        assert hint in user.text()
        assert place(user)[1] == 1
        await answer("0.2", "1", "(0.1, -0.2)", "0")
        assert "1 of 2 right first time" in user.text()


async def test_practice_names_another_way_with_a_tie():
    async with opened("and") as user:
        await user.press("P")
        await user.fill(**{"score": 0, "answer": 1, "new w": "0,0", "new b": -1})
        assert "right if a score of 0 answered 1" in user.text()


async def test_a_table_is_typed_from_nothing_changed_and_saved(here, own_home):
    async with opened("eight") as user:
        await user.press(key_for("type-a-table"))
        await user.paste("1,2,a\r")
        await user.press("tab")
        assert "two different labels" in user.text()
        await user.press("escape", key_for("type-a-table"))
        await user.paste("3,-4.5,b\r")
        await user.press("tab", key_for("type-a-table"))
        await user.paste("5,6,a")
        await user.press("tab", "ctrl+s")
        await user.click("The data")
        await user.click("with your points")
        await user.press("enter")
        assert len(user.bench.snapshot.problem.train) == 3
    assert (here / "table.csv").read_text() == "x1,x2,label\n1,2,a\n3,-4.5,b\n5,6,a\n"
