"""What was saved opens: from the release, on other samples, at any size, or with a message."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from driving import opened
from perceptron_tui.data import limits
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.user.collection import add_drawing
from perceptron_tui.engine import Run, load, load_classifier, read_run, save_run
from perceptron_tui.engine.experiments import EXPERIMENTS
from perceptron_tui.engine.storage import saved_run, stored
from perceptron_tui.engine.training import plan
from perceptron_tui.engine.training.plan import epoch_order
from running import document, run

FIXTURES = Path(__file__).with_name("run_files")
# What 0.1.0 itself made of these files.
RELEASED_MISTAKES = {
    "version-1-eight": [65, 41, 34, 29, 17, 16, 7, 8, 12, 4, 7, 0, 0, 0, 0],
    "version-1-kernel": [4, 0, 1, 0, 0, 0],
    "version-1-mlp": [2, 3, 2, 1, 1, 2],
    "version-1-parity": [108, 110, 106, 92, 103, 105],
    "version-1-points": [49, 27, 37, 29, 33, 36],
    "version-1-table": [10, 12, 12, 10, 12, 11],
}
RELEASED_SEEDED = {
    "eight": "4ae12602d098",
    "sum": "5704515e890a",
    "parity": "e85394dea42e",
    "blobs": "8b1bbf6acfc2",
    "circle": "7cfbd7139e24",
    "moons": "2f66c3885c93",
    "spiral": "b79efe21f272",
}


def mistakes(each):
    return [row.mistakes for row in each.history]


@pytest.mark.parametrize("name", RELEASED_MISTAKES)
def test_the_releases_files_carry_on_and_rewind_to_the_same_mistakes(name):
    reopened = read_run(FIXTURES / f"{name}.json").reopen()
    assert (mistakes(reopened.finish()), reopened.remarks) == (RELEASED_MISTAKES[name], ())
    reopened.go_to(0)
    assert mistakes(reopened.finish()) == RELEASED_MISTAKES[name]


@pytest.mark.parametrize("name", RELEASED_SEEDED)
def test_seeded_samples_orders_and_starts_are_the_releases(name):
    problem, digest = load(name), hashlib.sha256()
    samples = problem.dataset.values, problem.dataset.labels, problem.parts
    start = Run(problem).snapshot().last_model.weights
    for array in (*samples, epoch_order(problem, 0), epoch_order(problem, 1), start):
        digest.update(np.asarray(array, "<f8").round(9).tobytes())
    assert digest.hexdigest()[:12] == RELEASED_SEEDED[name]


def test_the_digits_stay_the_same_but_for_a_pixel_that_a_processor_may_round_otherwise():
    problem = load("digits", {"features": "pixels"})
    seeded = np.concatenate([problem.dataset.labels, problem.parts, epoch_order(problem, 0)])
    assert hashlib.sha256(seeded.astype("<i8").tobytes()).hexdigest()[:12] == "bdd94ef32f5e"
    ink = (problem.dataset.values > 0).reshape(4, -1).sum(axis=1)
    np.testing.assert_allclose(ink, [352693, 349015, 269066, 266863], atol=10)


def as_format_1(path):
    """Leaves out of a run file what 0.1.0 did not write of its samples."""
    content = json.loads(Path(path).read_text())
    classifier = content["classifier"]
    del content["data"]["parts"], content["data"]["order"], classifier["trained_on"]
    del classifier["ink"]
    content["version"], kept = 1, content["checkpoint"]["kept"]
    kept["tally"] = kept.pop("count")
    for column in classifier["encoder"]["columns"]:
        del column["decimal"], column["units"], column["reach"]
    Path(path).write_text(json.dumps(content))


def test_a_model_of_format_1_gets_its_notation_from_its_table_or_says_that_it_has_none(here):
    rows = [(at, "low" if at < 50 else "high") for at in range(10, 90, 2)]
    for name, cell in (("shares", "0.{}"), ("percents", "{}%")):
        lines = [f"{cell.format(at)},{at % 3},{label}" for at, label in rows]
        Path(f"{name}.csv").write_text("\n".join(["part,other,class", *lines]))
    run("train", "shares.csv", "--save", "run.json")
    expected = document("evaluate", "shares.csv", "--model", "run.json")["accuracy"]
    as_format_1("run.json")
    assert document("evaluate", "percents.csv", "--model", "run.json")["accuracy"] == expected > 0.9
    assert "0.1.0" not in run("classify", "percents.csv", "--model", "run.json").stderr
    Path("shares.csv").unlink()
    for command in ("evaluate", "classify"):
        refusal = run(command, "percents.csv", "--model", "run.json", code=1).stderr
        assert "line 2: '10%' in 'part' is in '%', and 0.1.0 did not save" in refusal
    assert "taken as written" in read_run("run.json").snapshot().why


@pytest.fixture
def without_its_table(here):
    """A run of format 1 on prices that are dear from 1,000."""
    rows = [f"{price};{'dear' if price > 1000 else 'cheap'}" for price in range(50, 2000, 100)]
    Path("prices.csv").write_text("\n".join(["price;class", *rows]))
    made = saved_after(4, "prices.csv", scale="standard")
    as_format_1("run.json")
    Path("prices.csv").unlink()
    return made


def new_prices(cells):
    Path("new.csv").write_text("\n".join(["price;size", *(f"{cell};1" for cell in cells)]))
    return "classify", "new.csv", "--model", "run.json"


@pytest.mark.parametrize("cell", ["2.800", "2,800", "1,5", "12%", "100 g", "$5"])
@pytest.mark.parametrize("rows", [1, 8])
def test_without_its_notation_it_refuses_a_cell_that_depends_on_it(without_its_table, cell, rows):
    cells = [f"{cell[:1]}{cell[1:].replace('0', str(at), 1)}" for at in range(rows)]
    refusal = run(*new_prices(cells), code=1).stderr
    assert f"line 2: '{cell}' in 'price'" in refusal
    assert "0.1.0 did not save" in refusal


@pytest.mark.parametrize(
    ("cells", "flags", "labels"),
    [
        (["2800", "2.8", "0.125", "2.8e3"], [], ["dear", "cheap", "cheap", "dear"]),
        (["2.800", "1900.5"], [], ["cheap", "dear"]),
        (["2.800", "1,5"], ["--decimal", ","], ["dear", "cheap"]),
    ],
)
def test_without_its_notation_it_reads_what_is_plain(without_its_table, cells, flags, labels):
    result = run(*new_prices(cells), *flags, "--json")
    assert [row["label"] for row in json.loads(result.stdout)] == labels
    assert "taken in" not in result.stderr


def test_a_run_of_format_1_whose_inputs_are_now_refused_keeps_its_epochs(fruit, monkeypatch):
    def refuse(*_, **__):
        raise InputError("fruit.csv: too many features.")

    made = saved_after(2, str(fruit))
    as_format_1("run.json")
    monkeypatch.setattr(saved_run, "prepare", refuse)
    with pytest.raises(saved_run.DataUnavailable, match="now refused") as refusal:
        read_run("run.json").reopen()
    assert list(refusal.value.saved.snapshot().history) == made.history


async def test_without_its_table_the_app_has_its_epochs_and_weights(without_its_table):
    async with opened("run.json") as user:
        shown = user.bench.snapshot
        assert list(shown.history) == without_its_table.history
        assert shown.classifier.model.weights == without_its_table.model().weights
        await user.press("3", "enter")
        await user.type("2.125")
        await user.press("enter")
        assert "depends on the decimal mark" in user.text()
        await user.press("end", "0", "enter")
        assert "It is cheap" in user.text()
        await user.press("enter")
        assert "2.1250" in user.text()


def test_a_run_of_format_1_on_a_table_now_read_otherwise_is_trained_again_if_asked(fruit):
    saved_after(2, str(fruit))
    as_format_1("run.json")
    fruit.write_text(fruit.read_text() + "91,4.1,red,88.0,fig\n")
    assert "0.1.0 read it another way" in run("train", "run.json", code=1).stderr
    Path("other.csv").write_text(fruit.read_text())
    run("train", "run.json", "--data", "other.csv", code=1)
    result = document("train", "run.json", "--data", fruit)
    assert "trained again" in result["notes"][-1]
    assert result["epochs"] == document("train", fruit, "--stop", "limit", "--epochs", 4)["epochs"]


def test_a_run_whose_rule_has_been_edited_is_trained_again_and_says_so(here):
    rule = "def update(w, b, x, y, rate):\n    return w + {0} * y * x, b + {0} * y\n"
    Path("mine.py").write_text(rule.format("rate"))
    made = saved_after(2, "blobs", learner="mine.py")
    made.edit("halved", rate=0.05)
    made.step_sample()
    save_run(made, "run.json")
    Path("mine.py").write_text(rule.format("rate"), newline="\r\n")
    assert read_run("run.json").reopen(rule="mine.py").remarks == ()

    Path("mine.py").write_text(rule.format("-rate"))
    reopened = read_run("run.json").reopen(rule="mine.py")
    assert "mine.py has been edited" in reopened.remarks[0]
    assert (reopened.epoch, reopened.offset, reopened.rate) == (2, 1, 0.05)
    fresh = Run(load("blobs", {"learner": "mine.py", "stop": "limit", "epochs": 2})).finish()
    assert reopened.history == fresh.history != made.history


def saved_after(done, source, **changes):
    made = Run(load(source, {"stop": "limit", "epochs": 4, **changes}))
    made.go_to(done)
    save_run(made, "run.json")
    return made


def change_samples(monkeypatch, name, change):
    experiment = EXPERIMENTS[name]

    def make(settings):
        dataset = experiment.make(settings)
        return replace(dataset, values=change(dataset.values.copy()))

    monkeypatch.setitem(EXPERIMENTS, name, replace(experiment, make=make))


def test_a_generated_pixel_that_differs_is_said_and_the_run_goes_on(here, monkeypatch):
    def one_pixel(values):
        values[-1, 400] ^= 255
        return values

    made = saved_after(2, "digits", generated=50, features="pixels", positive="8")
    change_samples(monkeypatch, "digits", one_pixel)
    reopened = read_run("run.json").reopen()
    assert reopened.history == made.history
    np.testing.assert_array_equal(
        reopened.snapshot().last_model.weights, made.snapshot().last_model.weights
    )
    result = document("train", "run.json")
    assert len(result["epochs"]) == 4
    assert "not quite those" in result["notes"][-1]


@pytest.mark.parametrize("changes", [{"scale": "standard"}, {"learner": "kernel"}])
def test_on_other_samples_the_table_always_describes_the_weights_shown(here, monkeypatch, changes):
    made = saved_after(3, "moons", **changes)
    change_samples(monkeypatch, "moons", lambda values: values**3 + 0.3)
    reopened = read_run("run.json").reopen()
    assert (reopened.epoch, len(reopened.remarks)) == (3, 1)
    if "scale" in changes:
        points = made.problem.dataset.values
        assert reopened.snapshot().classifier.predict(points) == made.snapshot().classifier.predict(
            points
        )
    reopened.go_to(1)
    assert mistakes(reopened.finish()) == mistakes(Run(reopened.problem).finish())


def test_a_numpy_that_shuffles_otherwise_keeps_the_split_and_says_so(fruit, monkeypatch):
    made = saved_after(2, str(fruit))
    monkeypatch.setattr(plan, "_FEW", 0)  # or the orders so far would be remembered
    usual, usual_bits = np.random.default_rng, np.random.PCG64
    monkeypatch.setattr(np.random, "PCG64", lambda seed: usual_bits([*seed, 1]))
    monkeypatch.setattr(np.random, "default_rng", lambda seed: usual([*seed, 1]))
    reopened = read_run("run.json").reopen()
    np.testing.assert_array_equal(reopened.problem.parts, made.problem.parts)
    np.testing.assert_array_equal(reopened.snapshot().scores, made.snapshot().scores)
    assert "shuffles differently" in reopened.remarks[0]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("changes", [{}, {"learner": "kernel"}, {"features": "pixels"}])
def test_a_run_on_the_collection_is_untouched_by_later_drawings(here, version, changes):
    pictures, labels = bundled_digits(np.arange(0, 1500, 30))
    for picture, label in zip(pictures, labels, strict=True):
        add_drawing(picture, str(label))
    made = saved_after(2, "mine", **changes)
    if version == 1:
        as_format_1("run.json")
    add_drawing(pictures[0], "0")
    add_drawing(np.tri(40, 40, dtype=np.uint8) * 255, "7")
    reopened = read_run("run.json").reopen()
    assert "without the 2 drawings" in reopened.remarks[0]
    assert reopened.finish().history == made.finish().history


def test_a_run_on_the_collection_goes_on_after_a_drawing_is_taken_back(here):
    pictures, labels = bundled_digits(np.arange(0, 1000, 100))
    paths = [add_drawing(each, str(label)) for each, label in zip(pictures, labels, strict=True)]
    made = saved_after(2, "mine")
    paths[3].unlink()
    reopened = read_run("run.json").reopen()
    assert (reopened.history, len(reopened.problem.dataset)) == (made.history, 9)
    assert reopened.finish().epoch == 4


def test_large_arrays_are_packed_without_loss(here):
    made = saved_after(1, "xor", learner="mlp", hidden="500x500")
    assert Path("run.json").stat().st_size < 6 * 5 * 252_000  # five copies of each parameter
    assert stored.PACKED_FROM < 500 * 500
    np.testing.assert_array_equal(
        read_run("run.json").reopen().finish().snapshot().scores, made.finish().snapshot().scores
    )


def test_a_run_file_may_be_larger_than_a_dataset_and_is_never_written_past_its_limit(
    here, monkeypatch
):
    made = saved_after(2, "xor")
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert len(document("train", "run.json")["epochs"]) == 4
    assert load_classifier("run.json").classes == ("0", "1")
    monkeypatch.setattr(limits, "RUN_FILE_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        save_run(made, "other.json")
    assert not Path("other.json").exists()


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else range(min(len(value), 1))
        for key in keys:
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        pytest.param({"learner": "kernel"}, marks=pytest.mark.slow),
        pytest.param({"learner": "mlp", "hidden": "2"}, marks=pytest.mark.slow),
    ],
)
def test_whatever_is_damaged_there_is_a_result_or_one_message(fruit, changes):
    made = saved_after(1, str(fruit), epochs=2, **changes)
    made.edit("halved", rate=0.5, model=made.snapshot().last_model)
    made.step_sample()
    save_run(made, "run.json")
    text, refused = Path("run.json").read_text(), 0
    junk = [None, -1, 10**6, 10**30, "x\x1b\0", [], [[]], {}, float("inf"), 0, [1.5], True]
    for at, (*parents, last) in enumerate(list(places(json.loads(text)))[1:]):
        for value in junk[at % 3 :: 3]:
            holder = content = json.loads(text)
            for key in parents:
                holder = holder[key]
            holder[last] = value
            Path("bad.json").write_text(json.dumps(content))
            try:
                reopened = read_run("bad.json").reopen()
            except InputError as error:
                refused += 1
                assert "\x1b" not in str(error)
                continue
            assert "\x1b" not in run("train", "bad.json", "--epochs", "2").output
            reopened.go_to(0)
            reopened.go_to(2)
    assert refused > 100
