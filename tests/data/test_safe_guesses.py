"""Nothing is thrown away on weak evidence, and each flag that is advised works."""

import re
import shlex

import numpy as np
import pytest
import scipy.io
from drawings import FONT
from perceptron_tui.data import InputError, ReadOptions, read_dataset
from perceptron_tui.data.errors import Unclear
from perceptron_tui.data.read import read
from reading import labels_of, read_rows, read_table, write_files
from running import document, run


def lines(*rows):
    return "".join(f"{row}\n" for row in rows).encode()


def advised(path):
    """What each flag in the message makes of the file."""
    message = run("inspect", path, code=1).stderr.split("Give ")[-1]
    flags = re.findall(r"--(?:[\w-]*header|[\w-]*case|\w+ \S+?(?=[.,]?\s))", message)
    return {flag: document("inspect", path, *shlex.split(flag)) for flag in flags}


POINTS = [f"{at * 37 % 50 / 8},{at * 11 % 30 / 4},{at % 2}" for at in range(9)]
ARFF = "@attribute a real\n@attribute class {NA,a,A}\n@data"


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        (lines("x1,x2,y", "-1,1,1", "1,0,-1", "10,-1,1"), (3, 2)),
        (lines("days,x,y", *(f"{at},{at % 5},{int(at > 7)}" for at in range(1, 31))), (30, 2)),
        (lines("9 2", *(row.replace(",", " ") for row in POINTS)), (9, 2)),
        (
            lines("2 2 9", *(f"1.5 {row}".replace(",", " ") for row in POINTS)).replace(
                b"2 2 9", b"3 2 9"
            ),
            (9, 3),
        ),
        (lines(*(":".join(row.rsplit(",", 1)) for row in POINTS)), (9, 2)),
        (lines(*(f"{row}  # sample" for row in POINTS)), (9, 2)),
        (
            lines(
                "(sky, go)",
                *(f"{at}: {['sun', 'rain', 'fog'][at % 3]}, {'ab'[at % 2]};" for at in range(1, 9)),
            ),
            (8, 1),
        ),
        (lines(ARFF, "1,NA", "2,a%c", "3,A,{1.0E-4}"), (3, 1)),
    ],
    ids=["header", "days", "sizes", "three sizes", "colon", "remarks", "numbered", "arff"],
)
def test_every_row_and_column_is_kept(content, shape):
    assert read_table(content, "t").values.shape == shape


def test_what_arff_declares_is_believed():
    trained = read_table(lines(ARFF, "1,NA", "2,a", "3,A", "4,?"), "t")
    assert labels_of(trained) == ("NA", "a", "A")
    assert labels_of(read_rows(lines(ARFF, "1,A", "2,NA"), trained.schema)) == ("A", "NA")


@pytest.mark.parametrize(
    ("values", "count"),
    [
        ("AA Aa aa", 3),
        ("AaBb AABB aabb", 3),
        ("Yes yes No no", 2),
        ("Y y N n", 2),
        ("B " * 11 + "b C", 2),
    ],
)
def test_letter_case(values, count):
    rows = [f"{value},{at % 2}" for at, value in enumerate(values.split() * 3)]
    dataset = read_table(lines("code,label", *rows), "t")
    assert len(dataset.columns[0].categories) == count
    assert (
        read_rows(lines("code,label", *rows), dataset.schema).values.tolist()
        == dataset.values.tolist()
    )


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        (
            lines("x,label", *(f"{at / 3},{'AaBb'[at % 4]}" for at in range(12))),
            {"--match-case": (12, 1, 4), "--no-match-case": (12, 1, 2)},
        ),
        (
            lines(
                "practice,x,won", *(f"{at},{at * 7 % 9 / 2},{int(at > 9)}" for at in range(1, 21))
            ),
            {"--drop 1": (20, 1, 2), "--use 1": (20, 2, 2)},
        ),
        (lines("9,2,1", *POINTS), {"--header": (9, 2, 2), "--no-header": (10, 2, 2)}),
    ],
)
def test_it_asks_and_each_answer_works(here, content, answers):
    (here / "t.csv").write_bytes(content)
    found = {
        flag: (d["samples"], d["features"], len(d["classes"]))
        for flag, d in advised("t.csv").items()
    }
    assert found == answers


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (lines(*POINTS, "1,2"), "cut short"),
        (lines("0.5,1.5", *(f"1,{row}" for row in POINTS)), "line 1"),
        (lines("a,b,c", *POINTS, "", "da,db,dc", "1,2,3"), "line 12: another table starts here"),
        (
            lines("0.5,1.5,2.5,0.1,0.2,0.7", "1.5,0.5,2.1,0.3,0.4,0.9", "1,1,-1,1,-1,-1"),
            "row for each sample",
        ),
        (lines(*(f"{at / 7},{at / 3},{at / 9}" for at in range(30))), "No column holds any"),
    ],
)
def test_where_no_flag_helps_it_says_what_to_change(content, advice):
    with pytest.raises(InputError, match=advice) as raised:
        read_table(content, "t")
    assert not getattr(raised.value, "choices", [])


def test_version_4_of_mat(here):
    scipy.io.savemat("t.mat", {"X": np.eye(4)[:, :3] * 1.5, "y": [[0.0, 1, 1, 0]]}, format="4")
    assert labels_of(read_dataset("t.mat")) == tuple("0110")


def test_wide_sparse_rows_from_the_other_base_are_shifted_or_asked_about():
    def rows(first, count):
        return lines(
            *(f"{at % 2} {first + 5 + 4 * (at % 2)}:1 {first + 20 + at}:1" for at in range(count))
        )

    trained = read_table(rows(0, 30) + b"0 0:1 4999:1\n", "t")
    for first in (0, 1):
        assert (read_rows(rows(first, 20), trained.schema).values != trained.values[:20]).nnz == 0
    with pytest.raises(Unclear, match="--first-index 0 if"):
        read_rows(b"1 77:1 5000:1 5001:1\n", trained.schema)


def art(digit, shift):
    return "".join(" " * shift + "".join(" #"[bit] for bit in row) + "\n" for row in FONT[digit])


def test_folders_of_writers_are_asked_about(here):
    files = {f"{w}/{w}_{d}_{n}.txt": art(d, 0) for w in "PQ" for d in "047" for n in "123"}
    found = advised(write_files(here / "set", files))
    assert {flag: list(each["classes"]) for flag, each in found.items()} == {
        "--label name2": list("047"),
        "--label folder1": list("PQ"),
    }


def test_a_scratch_folder_does_not_replace_the_pictures_beside_it(here):
    files = {f"{d}_{n}.txt": art(d, n) for d in "047" for n in range(3)}
    dataset = read_dataset(
        write_files(here, files | {f"old/{s}/step_a.txt": art("1", 0) for s in "ab"})
    )
    assert dataset.class_counts() == dict.fromkeys("047", 3)
    assert "Left out 2 files with no label, such as old/a/step_a.txt." in dataset.notes


def sentence(label, number):
    return (
        f"The soup on day {number} was {'warm and fine' if label == 'pos' else 'cold and dull'}.\n"
    )


@pytest.mark.parametrize(
    "pattern", ["{0}/{1}.txt", "{0}/{2}/{1}.txt", "fold{2}/{0}/{1}", "{1}.{0}.txt"]
)
def test_a_text_in_each_file(here, pattern):
    files = {
        pattern.format(y, n, n % 2): sentence(y, n) * 2 for y in ("pos", "neg") for n in range(6)
    }
    run("train", write_files(here / "set", files), "--save", "m.json")
    assert read_dataset("set").class_counts() == {"neg": 6, "pos": 6}
    new = write_files(here, {"new.txt": "Dear all,\n\n" + sentence("pos", 9)}) / "new.txt"
    assert [each["label"] for each in document("classify", new, "--model", "m.json")] == ["pos"]


@pytest.mark.parametrize("pattern", ["lines.{}", "{}.txt", "{}/all.txt"])
def test_a_file_for_each_class(here, pattern):
    write_files(
        here, {pattern.format(y): "".join(sentence(y, n) for n in range(7)) for y in ("pos", "neg")}
    )
    assert read_dataset(here).class_counts() == {"neg": 7, "pos": 7}
    assert (
        len(read_dataset(here, ReadOptions(text="file", label=read_dataset(here).layout.label)))
        == 2
    )


def test_many_texts_report_their_progress(here):
    write_files(here, {f"{y}/{n}.txt": sentence(y, n) for y in ("pos", "neg") for n in range(101)})
    reports = []
    read(here, progress=lambda *report: reports.append(report))
    assert ("Reading texts", 200, 202) in reports


SUMS = ",".join(map(str, np.loadtxt(POINTS, delimiter=",").sum(axis=0)))
COLUMNS = [",".join(column) for column in zip(*(row.split(",") for row in POINTS), strict=True)]
OCTAVE = "# name: X\n# type: matrix\n# rows: 4\n# columns: 2\n 0 0\n 0 1\n 1 0"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([*POINTS, SUMS], "line 10: from here on"),
        ([*POINTS, "", "2.5,3.1,0.44"], "line 11: from here on"),
        (["x1,0,0,1,1", "x2,0,1,0,1", "t,0,0,0,1"], "its last row looks like labels"),
        (COLUMNS[::-1], "its first row looks like labels"),
        ([OCTAVE], "cut short"),
        (["9,2,yes", *POINTS], "count the rows"),
        (["a,sleep,pass", *(f"{n * 1.5},{n % 4}," for n in range(12))], "'pass' is empty"),
        (["dose,b,ok", *(f"{n},{n % 3},{int(7 < n < 16)}" for n in range(1, 25))], "counts up"),
    ],
)
def test_what_is_no_plain_table_is_not_read_as_one(tmp_path, rows, cause):
    (tmp_path / "data.txt").write_bytes(lines(*rows))
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "data.txt")


def test_labels_with_ids_are_never_paired_in_order(tmp_path):
    inputs = "id,a\n001,.5\n002,.1\n003,.7\n004,.2\n"
    key = "file,label\n4.txt,no\n1.txt,yes\n3.txt,yes\n2.txt,no\n"
    write_files(tmp_path, {"in.csv": inputs, "key.csv": key, "other.csv": key.replace(".txt", "b")})
    dataset = read(tmp_path / "in.csv", ReadOptions(labels=str(tmp_path / "key.csv")))
    assert list(labels_of(dataset)) == ["yes", "no", "yes", "no"]
    with pytest.raises(InputError, match="same ids"):
        read(tmp_path / "in.csv", ReadOptions(labels=str(tmp_path / "other.csv")))


def test_a_counter_among_categories_is_asked_about(tmp_path):
    rows = ["sun,weak,no", "sun,strong,no", "rain,weak,yes", "rain,strong,no", "sun,weak,yes"]
    lines = [f"{day},{row}" for day, row in enumerate(rows, 1)]
    (tmp_path / "tennis.csv").write_text("\n".join(["Day,Outlook,Wind,Play", *lines]))
    with pytest.raises(InputError, match="'Day' counts up"):
        read_dataset(str(tmp_path / "tennis.csv"))


def test_a_rounded_row_of_totals_is_no_sample(tmp_path):
    text = "a,b,label\n1.26,2.51,1\n2.14,0.33,0\n3.37,1.72,1\n0.58,0.94,0\n1.11,2.02,1\n8.5,7.5,3\n"
    (tmp_path / "totals.csv").write_text(text)
    with pytest.raises(InputError, match="totals"):
        read_dataset(str(tmp_path / "totals.csv"))
