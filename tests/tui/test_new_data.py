"""A model reads new data as it read its own, in the commands and in its Python export."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from driving import opened
from perceptron_tui.data.user.sheet import read_sheet
from running import document, run

pytestmark = pytest.mark.usefixtures("here")


def write(name, *lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return name


def train_on(cells):
    """The first half are `low`, and the rest `high`."""
    rows = [f'"{cell}",{"high" if at >= 3 else "low"}' for at, cell in enumerate(cells.split("|"))]
    run("train", write("t.csv", "x,label", *rows), "--save", "m.json", "--python", "m.py")


def scores(file, *flags):
    answers = document("classify", file, "--model", "m.json", *flags)
    return [list(each["scores"].values()) for each in answers]


def exported(*words):
    return subprocess.run([sys.executable, "-I", "m.py", *words], capture_output=True, text=True)


COMMA = "1,5|2,5|3,5|2.500,5|2.700,5|2.900,5"
POINT = "1.5|2.5|3.5|2500.5|2700.5|2900.5"
KILOS = "1 kg|2 kg|3 kg|7 kg|8 kg|9 kg"
DOLLARS = "$1|$2|$3|$7|$8|$9"
PERCENT = "10%|20%|30%|70%|80%|90%"
SHARES = "0.1|0.2|0.3|0.7|0.8|0.9"


@pytest.mark.parametrize(
    ("trained", "cell", "value"),
    [
        (COMMA, "2.800", 2800),
        (COMMA, "2,800", 2.8),
        (COMMA, "2.75", 2.75),
        (POINT, "2,800", 2800),
        (POINT, "2.800", 2.8),
        (KILOS, "8kg", 8),
        (KILOS, "1 200 kg", 1200),
        (KILOS, "8", 8),
        (DOLLARS, "($4)", -4),
        (PERCENT, "0.75", 75),
        (PERCENT, "75", 75),
        (SHARES, "75%", 0.75),
        ("10|20|30|70|80|90", "75%", 75),
    ],
)
def test_a_cell_is_read_as_in_training(trained, cell, value):
    train_on(trained)
    program = runpy.run_path("m.py")
    assert program["inputs"]([cell]) == [value]
    expected = pytest.approx(program["scores"]([value]))
    assert scores(write("new.csv", "x,z", f'"{cell}",1')) == [expected]


@pytest.mark.parametrize(
    ("trained", "cell", "message"),
    [
        (KILOS, "800 g", "is in 'g', but the model was trained on 'kg'"),
        (KILOS, "8%", "is in '%'"),
        (DOLLARS, "€8", "is in '€', but the model was trained on '$'"),
        (SHARES, "8 kg", "trained on plain numbers"),
        (SHARES, "2%", "may stand for 2 or 0.02"),
        ("1|2|3|7|8|9", "2,800", "may be 2.8 or 2800"),
    ],
)
def test_a_cell_in_another_notation_is_refused(trained, cell, message):
    train_on(trained)
    new = write("new.csv", "x,label", f'"{cell}",low')
    for words in ("classify", new, "--model", "m.json"), ("evaluate", new, "--model", "m.json"):
        assert f"line 2: '{cell}'" in (error := run(*words, code=1).stderr) and message in error
    assert message in run("train", "t.csv", "--test", new, code=1).stderr
    result = exported(cell)
    assert (result.returncode, message in result.stderr, result.stdout) == (1, True, "")


def test_a_mark_that_the_other_columns_contradict_is_asked_about():
    train_on(COMMA)
    new = write("new.csv", "x,z", "2.800,1.5")
    assert "--decimal" in run("classify", new, "--model", "m.json", code=1).stderr
    assert scores(new, "--decimal", ",") == scores(write("plain.csv", "x,z", "2800,1"))


def test_a_long_file_keeps_its_thousands_marks():
    train_on(COMMA)
    new = write("new.csv", "x,label", *(f"2.{500 + at % 400},high" for at in range(2000)))
    assert document("evaluate", new, "--model", "m.json")["accuracy"] == 1


def test_a_column_named_for_another_currency_does_not_match():
    run("train", write("t.csv", "cost ($),label", "1,a", "5,b"), "--save", "m.json")
    new = write("new.csv", "cost (€),z", "1,1")
    assert "needs 'cost ($)'" in run("classify", new, "--model", "m.json", code=1).stderr


def test_an_unseen_category_is_reported():
    train_on("red|red|red|blue|blue|blue")
    assert "'pink'" in exported("pink").stderr
    assert (exported("Blue.").stdout, exported("Blue.").stderr) == ("high\n", "")
    new = write("new.csv", "x,z", "pink,1")
    assert "'pink'" in run("classify", new, "--model", "m.json").stderr


def sparse(name, base):
    rows = [(0, 1, 5, 2), (0, 2, 6, 1), (1, 7, 1, 2), (1, 8, 2, 1)]
    lines = (f"{y} " + " ".join(f"{at}:{v}" for at, v in enumerate(x, base)) for y, *x in rows)
    return write(name, *lines)


@pytest.mark.parametrize("base", [0, 1])
def test_libsvm_rows_may_count_from_the_other_base(base):
    run("train", sparse("t.svm", base), "--save", "m.json")
    assert scores(sparse("new.svm", 1 - base)) == scores("t.svm")
    short = write("short.svm", f"1 {1 - base}:7 {2 - base}:1")
    assert "--first-index" in run("classify", short, "--model", "m.json", code=1).stderr
    same = write("same.svm", f"1 {base}:7 {base + 1}:1")
    assert scores(short, "--first-index", 1 - base) == scores(same)


def test_labels_go_by_name():
    train = write("t.csv", "x,label", "1,0", "2,0", "8,1", "9,1")
    test = write("new.csv", "x,label", "7,1", "10,1", "20,2")
    trained = document("train", train, "--test", test, "--save", "m.json")
    assert trained["test_accuracy"] == 1
    assert any("lacks: 2" in note for note in trained["notes"])
    measured = document("evaluate", test, "--model", "m.json")
    assert measured["confusion"] == [[0, 0, 0], [0, 2, 0], [0, 1, 0]]


@pytest.mark.parametrize("ink", ["o", "0", "Q", "é", "+"])
def test_any_ink_is_read_as_in_training(ink):
    upright, flat = [f"..{ink}.."] * 5, [".....", ".....", ink * 5, ".....", "....."]
    write("set/v/1.txt", *upright), write("set/h/1.txt", *flat)
    run("train", "set", "--save", "m.json", "--python", "m.py")
    assert exported("set/v/1.txt").stdout == "v\n"
    # By itself, so little of a strange character would not be taken for ink.
    short = write("new/v/1.txt", *upright[:2], *["....."] * 3)
    program = runpy.run_path("m.py")
    text = Path(short).read_text(encoding="utf-8")
    assert [at for at, grey in enumerate(program["inputs"](text)) if grey] == [2, 7]
    assert scores(short) == [pytest.approx(program["scores"](text))]
    assert document("evaluate", "new", "--model", "m.json")["accuracy"] == 1
    assert document("train", "set", "--test", "new")["test_accuracy"] == 1


def test_the_training_paper_may_be_another_pictures_ink():
    write("set/v/1.txt", *["ooxoo"] * 5), write("set/h/1.txt", *["ooooo"] * 4, "xxxxx")
    run("train", "set", "--save", "m.json")
    assert scores(write("dots.txt", *["..o.."] * 5)) == scores("set/v/1.txt")
    blank = write("blank.txt", *["ooooo"] * 5)
    assert document("classify", blank, "--model", "m.json")[0]["label"] is None


@pytest.mark.parametrize(
    ("lines", "flags"),
    [
        ("x,y,label 1,1,cat 2,1,cat 8,9,dog 9,8,dog", ["--positive", "cat"]),
        ("x,y,label 1,1,1 2,1,1 8,9,2 9,8,2", []),
        ("x,y,label 1,1,a 2,1,b 8,9,c 9,8,c", ["--positive", "c"]),
        ("x,y,label 1,1,0 2,,0 8,9,1 9,8,1", []),
        ("x,y,label $1,1,0 $2,1,0 $8,9,1 $9,8,1", []),
        ("up,a,b 0,0,0 0,0,1 1,1,0 1,1,1", ["--label", "up"]),
    ],
)
def test_weights_that_would_answer_otherwise_are_not_saved(lines, flags):
    result = run("train", write("t.csv", *lines.split()), *flags, "--save", "w.csv", code=1)
    assert "as a run file" in result.stderr and not Path("w.csv").exists()


@pytest.mark.parametrize(
    "lines", ["label,a,b 0,0,0 0,0,1 1,1,0 1,1,1", "x,y,label 1,1,cat 2,1,cat 8,9,dog 9,8,dog"]
)
def test_weights_that_are_saved_answer_alike(lines):
    run("train", write("t.csv", *lines.split()), "--save", "w.csv")
    measured = document("evaluate", "t.csv", "--model", "w.csv")
    assert (measured["accuracy"], measured["trained_on"]) == (1, None)
    unclear = write("new.csv", "a,b,label", "1,1,1", "8,9,2")
    assert "no class names" in run("evaluate", unclear, "--model", "w.csv", code=1).stderr


async def test_the_row_editor_reads_what_is_typed_as_in_training():
    write("t.csv", "w;y;z;label", *(f"{n},5 kg;1;{n % 2};{'ab'[n > 3]}" for n in range(1, 7)))
    async with opened("t.csv") as user:
        await user.press("f", "3", "enter")
        await user.fill(value="800 g")
        assert "is in 'g'" in user.text()
        await user.fill(value="2.800 kg")
        editor = user.bench.query_one("RowEditor")
        assert editor.values[0] == 2800
        await user.press("enter")
        await user.fill(value="1,125")
        await user.press("enter", "enter")  # what the box offers reads as the same value
        assert editor.values[0] == 1.125


async def test_pasted_and_opened_pictures_have_the_runs_ink():
    write("set/v/1.txt", *["..o.."] * 5), write("set/h/1.txt", *["....."] * 4, "ooooo")
    async with opened("set") as user:
        await user.press("f", "3")
        await user.paste("..o..\r..o..\r.....")
        ink = user.bench.snapshot.classifier.picture_ink
        assert read_sheet(user.picture, ink).picture.nonzero()[1].tolist() == [2, 2]
        await user.press("o")
        await user.type(write("dot.txt", ".o...", "....."))
        await user.press("enter")
        assert read_sheet(user.picture, ink).picture.nonzero()[1].tolist() == [1]
