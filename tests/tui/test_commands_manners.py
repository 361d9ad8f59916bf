import csv
import os
import runpy
import subprocess
import sys

import pytest
from drawings import TOO_LARGE
from perceptron_tui.tui.commands.main import cli
from running import run

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("train gone.csv", 1, "gone.csv: cannot read it"),
        ("train ./empty", 1, "empty"),
        ("train empty", 1, "no points"),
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


def test_an_idle_setting_is_pointed_out():
    assert "hidden has no effect" in run("train", "sum", "--hidden", 16).stderr


def test_an_early_end_of_file_is_named(monkeypatch):
    def end_early(*_):
        raise EOFError("Ran out of input")

    monkeypatch.setattr("perceptron_tui.engine.Run.__init__", end_early)
    assert "ended too soon: Ran out of input" in run("train", "and", code=1).stderr


def python(*words, **variables):
    done = subprocess.run([sys.executable, *words], capture_output=True, env=os.environ | variables)
    assert done.returncode == 0, done.stderr
    return done


def test_redirected_output_is_utf8_under_a_legacy_code_page(here):
    (here / "t.csv").write_text("x,вид\n0.5,a\n1.5,b\n", encoding="utf-8")
    done = python("-m", "perceptron_tui.tui", "steps", "t.csv", PYTHONIOENCODING="cp1252")
    assert "✓" in done.stdout.decode()
    assert "вид" in done.stderr.decode()


@pytest.mark.slow
def test_figures_need_no_back_end(here):
    # A notebook names its own. Matplotlib refuses any such name that is not installed.
    words = "-m perceptron_tui.tui train and --figure and.png --report and.html"
    python(*words.split(), MPLBACKEND="not_installed")
    assert (here / "and.png").read_bytes().startswith(b"\x89PNG")
    assert "<img" in (here / "and.html").read_text(encoding="utf-8")


def test_a_figure_leaves_the_back_end_to_its_caller():
    program = """
from perceptron_tui.engine import Run, figure, load
figure(Run(load("and")).finish())
import matplotlib, os
print(matplotlib.get_backend(), os.environ["MPLBACKEND"])"""
    assert python("-c", program, MPLBACKEND="svg").stdout.split() == [b"svg", b"svg"]
