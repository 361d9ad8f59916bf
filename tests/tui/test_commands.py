import csv
import json
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from drawings import SEVEN, THIN_EIGHT, TOO_LARGE
from perceptron_tui.data.digit_sets import eights
from perceptron_tui.data.pictures.ascii import picture_text
from perceptron_tui.engine import load
from perceptron_tui.tui.commands.main import cli
from sklearn.datasets import load_digits, load_wine

pytestmark = pytest.mark.usefixtures("here")


def run(*words, code=0, **options):
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result


def document(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)


def mistakes(trained):
    return [row["mistakes"] for row in trained["epochs"]]


@pytest.fixture
def classic(here):
    dataset = eights()
    for folder, members in {
        "train8": range(30),
        "trainOthers": range(100, 140),
        "test": [300],
    }.items():
        (here / "data" / folder).mkdir(parents=True)
        for at in members:
            (here / "data" / folder / f"{at}.txt").write_text(picture_text(dataset.picture(at)))
    return here / "data"


def test_the_published_eight_detector_is_reproduced(samples):
    printed = run("train", samples / "eight/features.csv", "--save", "w.csv").stdout
    assert "89 44 29 25 17 15 18 11 7 6 2 0 0 0 0" in printed
    assert (
        np.loadtxt("w.csv")[:602].tolist()
        == np.loadtxt(samples / "eight/weights.csv")[:602].tolist()
    )
    assert mistakes(document("train", samples / "eight/features.csv", "--bias", "learn"))[:3] == [
        87,
        48,
        27,
    ]

    run("features", samples / "eight", "-o", "f.csv")
    ours, theirs = (
        sorted(path.read_text().split()) for path in (Path("f.csv"), samples / "eight/features.csv")
    )
    assert ours == theirs

    files = sorted((samples / "eight/data/test").glob("*.txt"))
    answers = document("classify", *files, "--model", samples / "eight/weights.csv")
    assert [round(each["scores"]["8"], 6) for each in answers] == [2.3, 7.3, -7.5, 10.1, -1.7, -1.7]


def test_the_classic_way_from_folders_to_a_verdict(classic):
    run("features", classic)
    trained = document("train", "features.csv", "--save", "weights.csv")
    assert (len(trained["epochs"]), trained["bias"], trained["settings"]["order"]) == (
        15,
        0.1,
        "file",
    )
    picture = classic / "train8" / "3.txt"
    lines = [line.ljust(30) for line in picture.read_text().splitlines()]
    score = 0.1 + sum(
        w for w, mark in zip(trained["weights"], "".join(lines), strict=False) if mark == "#"
    )
    assert document("classify", picture, "--model", "weights.csv")[0]["scores"][
        "8"
    ] == pytest.approx(score)
    assert "It is a 8" in run("classify", picture, "--model", "weights.csv").stdout
    assert "300.txt" in run("train", classic).stdout


@pytest.mark.parametrize(("tie", "expected"), [("negative", [37, 8, 0]), ("positive", [39, 2, 0])])
def test_the_homework_figures(samples, tie, expected):
    flags = [
        "--order=file",
        "--init=zeros",
        "--rate=1",
        "--scale=none",
        "--validation=0",
        "--keep=last",
    ]
    trained = document("train", samples / "tables/hw1_15_train.dat", *flags, "--tie", tie)
    assert mistakes(trained) == expected
    if tie == "negative":
        assert [trained["bias"], *trained["weights"]] == pytest.approx(
            [-3, 3.0841436, -1.583081, 2.391305, 4.5287635]
        )


def test_every_sample_table_trains_with_no_flags_and_beats_the_baseline(samples):
    for path in (samples / "tables").iterdir():
        trained = document("train", path)
        assert trained["validation_accuracy"] > trained["baseline_accuracy"], path.name


def test_letters_with_a_test_folder(samples):
    letters = samples / "pictures/letters"
    assert (
        document("train", letters / "training_data", "--test", letters / "test_data")[
            "test_accuracy"
        ]
        > 0.9
    )


def check_certificate(answer, x, positive):
    if answer["separable"]:
        leads = np.where(positive, 1, -1) * (x @ answer["weights"] + answer["bias"])
        assert leads.min() / np.linalg.norm(answer["weights"]) == pytest.approx(answer["margin"])
        assert leads.min() > 0
    else:
        shares = np.zeros(len(x))
        shares[[each["sample"] for each in answer["witness"]]] = [
            each["weight"] for each in answer["witness"]
        ]
        assert [shares[positive].sum(), shares[~positive].sum()] == pytest.approx([1, 1])
        np.testing.assert_allclose(
            shares[positive] @ x[positive], shares[~positive] @ x[~positive], atol=1e-7
        )


@pytest.mark.parametrize(
    ("name", "positive", "expected"),
    [
        ("eight/features.csv", "8", True),
        ("tables/sonar.all-data.csv", "R", True),
        ("tables/iris.data", "Iris-setosa", True),
        ("tables/iris.data", "Iris-versicolor", False),
        ("tables/data_banknote_authentication.txt", "1", False),
    ],
)
def test_separable_on_real_files(samples, name, positive, expected):
    cells = np.loadtxt(
        (samples / name).read_text().split(), str, delimiter=",", skiprows=int(positive == "8")
    )
    answer = document("separable", samples / name, "--positive", positive)
    assert answer["separable"] is expected
    check_certificate(
        answer, cells[:, :-1].astype(float), cells[:, -1] == positive.replace("8", "1")
    )


@pytest.mark.parametrize(("name", "expected"), [("sum", True), ("parity", False), ("xor", False)])
def test_separable_on_experiments(name, expected):
    problem, answer = load(name), document("separable", name)
    assert answer["separable"] is expected
    check_certificate(
        answer, problem.dataset.values[problem.train], problem.dataset.labels[problem.train] == 1
    )
    assert ("Novikoff" if expected else "form an XOR") in run("separable", name).stdout


def test_separable_takes_each_class_against_the_rest(fruit):
    assert [each["positive"] for each in document("separable", fruit)["classes"]] == [
        "fig",
        "pear",
        "plum",
    ]


def test_compare_shows_that_nothing_rescues_parity():
    words = ["compare", "parity", "--vary", "rate=0.001,1", "--vary", "epochs=2,6", "--seeds", "3"]
    variants = document(*words)["variants"]
    assert [each["changes"] for each in variants][-1] == {"rate": 1, "epochs": 6}
    assert all(each["converged"] == 0 and each["train_accuracy"]["high"] < 0.6 for each in variants)
    assert run(*words).stdout.count("0/3") == 4


def test_classify_keeps_order_and_survives_a_bad_file(here):
    for name, text in {"7.txt": SEVEN, "blank.txt": "\n\n", "8.txt": THIN_EIGHT}.items():
        (here / name).write_text(text)
    result = run(
        "classify", "7.txt", "gone.txt", "blank.txt", "-", "8.txt", "--json", code=1, input=SEVEN
    )
    assert [each["label"] for each in json.loads(result.stdout)] == ["7", None, None, "7", "8"]
    assert result.stderr.count("\n") == result.stderr.count("gone.txt") == 1


@pytest.mark.skipif(not shutil.which("figlet"), reason="figlet is not installed")
def test_figlets_banner_digits_are_read():
    for digit in "0123456789":
        art = subprocess.check_output(["figlet", "-f", "banner", digit])
        assert document("classify", "-", input=art)[0]["label"] == digit


def test_a_table_from_training_to_new_rows(fruit, here):
    seen = document("inspect", fruit)
    assert (seen["samples"], seen["features"], seen["classes"]["fig"], seen["shape"]) == (
        90,
        3,
        30,
        None,
    )
    assert "'id'" in run("inspect", fruit).stdout
    run("train", fruit, "--save", "run.json", "--predictions", "p.csv", "--history", "h.csv")
    (here / "new.csv").write_text("Weight;Colour;Width\n131;red;6\n88;green;3,5\n")
    assert [each["label"] for each in document("classify", "new.csv", "--model", "run.json")] == [
        "pear",
        "fig",
    ]
    rows = list(csv.DictReader((here / "p.csv").read_text().splitlines()))
    measured = document("evaluate", fruit, "--model", "run.json")
    assert measured["accuracy"] == np.mean([row["label"] == row["prediction"] for row in rows])
    assert (here / "h.csv").read_text().startswith("epoch,mistakes,")


def test_weights_are_given_in_the_files_own_units(here):
    x = np.random.default_rng(0).normal([1000, -5], [200, 0.1], (30, 2))
    np.savetxt("t.csv", np.column_stack([x, x[:, 0] > 1000]), delimiter=",")
    trained = document("train", "t.csv")
    assert ((x @ trained["weights"] + trained["bias"] > 0) == (x[:, 0] > 1000)).all()


def test_a_saved_run_carries_on():
    run("train", "parity", "--epochs", 3, "--save", "run.json")
    assert document("train", "run.json", "--epochs", 7) == document(
        "train", "parity", "--epochs", 7
    )


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("train gone.csv", 1, "gone.csv: cannot read it"),
        ("train empty", 1, "empty"),
        ("train binary.csv", 1, "binary"),
        ("train one.csv", 1, "only the class a"),
        ("train partiy", 1, "Did you mean parity?"),
        ("trian sum", 2, "Did you mean train?"),
        ("train sum --rate 0", 2, "rate must be a number above 0, not 0."),
        ("train sum --rate nan", 2, "not nan"),
        ("train sum --positive 7", 1, "no class 7"),
        ("train sum --save nowhere/run.json", 1, "no folder"),
        ("train fruit.csv --history fruit.csv", 1, "this is an input"),
        ("train fruit.csv --save w.csv", 1, "one unit"),
        ("train and --positive 0 --save w.csv", 1, "wrong ones"),
        ("classify large.txt --model eight", 1, "larger than the grid of 20 x 30"),
        ("classify fruit.csv", 1, "fruit.csv"),
        ("classify large.txt --model fruit.csv", 1, "not a model"),
        ("evaluate fruit.csv", 1, "the model reads pictures"),
        ("compare sum --vary pace=1,2", 2, "pace is not a setting"),
        ("compare moons --vary hidden=4,16", 2, "hidden has no effect here: it is for mlp."),
        ("sum", 1, "needs a terminal"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(fruit, here, words, code, message):
    (here / "empty").mkdir()
    (here / "binary.csv").write_bytes(bytes(range(256)) * 9)
    (here / "one.csv").write_text("x,class\n1.5,a\n2.5,a\n")
    (here / "large.txt").write_text(TOO_LARGE)
    before = fruit.read_bytes()
    result = run(*words.split(), code=code)
    assert message in result.stderr
    assert (result.stderr.count("\n"), result.stdout, fruit.read_bytes()) == (1, "", before)


def test_divergence_is_a_result_not_an_error():
    assert document("train", "sum", "--rate", "1e308")["stop"] == "diverged"
    assert "grew too large" in run("train", "sum", "--rate", "1e308").stdout


def test_awkward_names_stay_text_everywhere(here):
    names = ["=SUM(A1)", '[/b]\x1b[31m"""<b>|']
    with (here / "[red].csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["=1+1", "\x1b]0;x\x07'", "class"],
                *([n / 2, n % 3 / 4, names[n > 5]] for n in range(12)),
            ]
        )
    exports = {
        "history": "h.csv",
        "predictions": "p.csv",
        "trace": "t.csv",
        "report": "r.md",
        "python": "m.py",
        "save": "r.json",
    }
    outputs = [
        run("train", "[red].csv", *(f"--{flag}={name}" for flag, name in exports.items())).output,
        *(run(command, "[red].csv").output for command in ("inspect", "separable")),
        *(
            run(command, "[red].csv", "--model", "r.json").output
            for command in ("evaluate", "classify")
        ),
    ]
    assert all("[/b]" in output for output in outputs)
    assert not any(
        "\x1b" in text
        for text in [*outputs, *((here / name).read_text() for name in exports.values())]
    )
    for name in ("p.csv", "t.csv"):
        assert not any(
            cell.startswith("=")
            for row in csv.reader((here / name).read_text().splitlines())
            for cell in row
        )
    assert "<b>" not in (here / "r.md").read_text()
    assert runpy.run_path("m.py")["predict"]([0, 0]) == "=SUM(A1)"


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("tr", "train"), ("train par", "parity"), ("train sum --tie n", "negative")],
)
def test_shell_completion(typed, offer):
    shell = {
        "_PT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"pt {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert f"plain,{offer}" in run(env=shell, prog_name="pt").stdout


def test_help_has_examples_and_there_is_a_version():
    assert all(
        "Example" in run(*command, "--help").stdout
        for command in [[], *([name] for name in cli.list_commands(None))]
    )
    assert run("--version").stdout.startswith("perceptron-tui, version 0.")


def test_pixel_columns_are_matched_by_their_names():
    table = load_digits(as_frame=True).frame[:300]
    table.to_csv("plain.csv", index=False)
    table[table.columns[::-1]].to_csv("reversed.csv", index=False)
    run("train", "plain.csv", "--save", "run.json")
    plain, backward = (
        document("evaluate", name, "--model", "run.json") for name in ("plain.csv", "reversed.csv")
    )
    assert plain == backward


def test_headerless_rows_may_have_their_label_at_the_other_end():
    table = load_wine(as_frame=True).frame
    table.to_csv("last.csv", index=False, header=False)
    table[["target", *table.columns[:-1]]].to_csv("first.csv", index=False, header=False)
    run("train", "last.csv", "--save", "run.json")
    last, first = (
        document("evaluate", name, "--model", "run.json") for name in ("last.csv", "first.csv")
    )
    assert last == first


def test_a_weights_file_is_evaluated_on_the_table_that_it_came_from(here):
    (here / "t.csv").write_text(
        "a,b,y\n" + "".join(f"{n / 7},{n % 4 / 3},{1 if n > 9 else -1}\n" for n in range(20))
    )
    run("train", "t.csv", "--save", "w.csv")
    assert document("evaluate", "t.csv", "--model", "w.csv")["accuracy"] == 1


@pytest.mark.parametrize(("ink", "paper"), [("*", "."), ("█", " "), ("o", "-")])
def test_the_eight_detector_reads_other_inks_as_its_own(ink, paper):
    other = (
        "".join(line.ljust(12) + "\n" for line in SEVEN.splitlines())
        .replace("#", ink)
        .replace(" ", paper)
    )
    plain, other = (
        document("classify", "-", "--model", "eight", input=art) for art in (SEVEN, other)
    )
    assert plain == other


def test_an_idle_setting_is_pointed_out():
    assert "hidden has no effect" in run("train", "sum", "--hidden", 16).stderr
