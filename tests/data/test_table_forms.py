"""The ways in which one table can be saved, and the ways in which a file can be broken."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data import limits
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.progress import Cancelled
from perceptron_tui.data.schema import ReadOptions
from reading import read_table

HEADER = "width,height,fruit\n"
BODY = "1.5,20,pear\n2.25,-3,fig\n0.5,7,pear\n4.75,11,fig\n"
CSV = HEADER + BODY
VALUES = [[1.5, 20], [2.25, -3], [0.5, 7], [4.75, 11]]
FRUIT = ["pear", "fig", "pear", "fig"]


def read(text, **options):
    content = text.encode() if isinstance(text, str) else text
    return read_table(content, "t.csv", ReadOptions(**options))


def labels(dataset):
    return [dataset.classes[label] for label in dataset.labels]


def each_line(pattern, text=CSV):
    return "".join(pattern.format(*line.split(",")) + "\n" for line in text.splitlines())


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


FORMS = {
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "decimal comma": CSV.replace(",", ";").replace(".", ","),
    "decimal comma and spaces": CSV.replace(",", " ").replace(".", ","),
    "quoted decimal comma": each_line('"{}","{}","{}"', CSV).replace(".", ","),
    "lined up": each_line("  {:8} {:>8}\t{}"),
    "spaces after commas": each_line('{}, {} , "{}"'),
    "old Mac": CSV.replace("\n", "\r"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "utf-16": CSV.encode("utf-16"),
    "byte order mark": CSV.encode("utf-8-sig"),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "titles": "Fruit of the year\nExported: May, 2024\n\n" + CSV,
    "padded title": "Fruit,,\n,,\n" + CSV + ",,\n",
    "group names": "Size,Size,\n" + CSV,
    "units": HEADER + "cm,,\n" + BODY,
    "comments": "# weighed in crates\n" + HEADER + "# first crate\n" + BODY + "#end\n",
    "commented header": "# " + CSV,
    "total": CSV + "Total,35,\n",
    "source": CSV + "\nSource: the market\n",
    "empty columns": each_line(",{},,{},{},,"),
    "markdown": "```\n" + each_line("| {} | {} | {} |").replace("\n", "\n|---|---|---|\n", 1),
    "typographic minus": CSV.replace("-", "−"),
    "pandas index": ",width,height,fruit\n"
    + "".join(f"{at},{row}\n" for at, row in enumerate(BODY.split())),
    "R row names": '"width" "height" "fruit"\n'
    + "".join(f'"{at}" {row.replace(",", " ")}\n' for at, row in enumerate(BODY.split(), 1)),
    "rows in one cell": each_line('"{},{},{}"'),
    "rows in one cell, with a margin": each_line('"{};{};""{}""",,').replace(".", ","),
    "some rows in one cell": CSV.replace("0.5,7,pear", '"0.5,7,""pear"""'),
    "a row commented out": CSV + "# 9.5,1,fig\n",
    "header again": CSV.replace("0.5,", HEADER + "0.5,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    dataset = read(FORMS[form])
    assert dataset.values.tolist() == VALUES
    assert labels(dataset) == FRUIT
    assert [column.name for column in dataset.columns] == ["width", "height"]


@pytest.mark.parametrize(
    "text",
    [BODY, "My fruit\n" + BODY, each_line("{} {}\t{}", BODY), each_line("{}\t\t{}\t{}", BODY)],
)
def test_without_a_header(text):
    dataset = read(text)
    assert dataset.values.tolist() == VALUES
    assert not dataset.layout.has_header


def test_rows_in_one_cell_of_a_workbook():
    assert read(workbook(data=[[line] for line in CSV.split()])).values.tolist() == VALUES


def test_a_cell_that_may_be_one_number_is_split_on_request():
    text = '"6,0"\n"2,1"\n"7,0"\n'
    with pytest.raises(InputError, match="Give --separator"):
        read(text)
    assert read(text, separator=",").values.tolist() == [[6], [2], [7]]


@pytest.mark.parametrize("sizes", [["# 2", "% fat", "//x", "big"], ["# 1", "# 2"] * 2])
def test_values_that_look_like_comments(sizes):
    rows = [f"{size},{row}" for size, row in zip(sizes, BODY.split(), strict=True)] * 2
    dataset = read("\n".join(["size," + HEADER + "# a remark", *rows]))
    assert dataset.values[:, 1:].tolist() == VALUES * 2
    assert "Skipped 1 comment line (line 2)." in dataset.notes


def test_windows_encoding():
    assert read(CSV.replace("pear", "poiré").encode("cp1252")).classes == ("fig", "poiré")


def test_a_guessed_encoding_shows_a_word_to_check_it_by():
    content = CSV.replace("pear", "pêche").encode("cp1252")  # as good in Windows-1250: pęche
    guessed = read(content)
    assert any(f"check that '{guessed.classes[1]}'" in note for note in guessed.notes)
    assert read(content, encoding="cp1252").classes == ("fig", "pêche")


def test_names_are_unique_and_harmless():
    dataset = read("a,a,,\x1b[1m\n1,2,3,x\n4,5,6,[/b]\n")
    assert dataset.layout.names == ("a", "a (2)", "column 3", "\\x1b[1m")
    assert dataset.layout.head[1] == ("4", "5", "6", "[/b]")


def test_overrides():
    assert len(read("1,2,3\n4,5,0\n6,7,1\n", header=True)) == 2
    assert len(read("a,b,c\nx,y,p\nx,z,q\n", header=False, label="3")) == 3
    assert read(CSV.replace(",", ":"), separator=":").values.tolist() == VALUES


def test_missing_values_keep_their_row_and_missing_labels_do_not():
    dataset = read("a,b,class\n?,red,x\n2,,y\n#DIV/0!,None,x\n4,red,NA\n")
    np.testing.assert_array_equal(dataset.values, [[np.nan, 1], [2, np.nan], [np.nan, 0]])
    assert dataset.columns[1].categories == ("None", "red")
    assert "Left out 1 row with no label (first on line 5)." in dataset.notes


def test_an_ambiguous_comma_is_not_guessed():
    text = 'a,class\n"1,234",x\n"2,500",y\n'
    with pytest.raises(InputError, match=r"line 2.*1,234.*--decimal"):
        read(text)
    assert read(text, decimal=",").values.ravel().tolist() == [1.234, 2.5]
    assert read(text, decimal=".").values.ravel().tolist() == [1234, 2500]


def test_other_numbers_settle_the_marks():
    dataset = read("a;b;class\n1.234;0,5;x\n2.500;1,250;y\n")
    assert dataset.values.tolist() == [[1234, 0.5], [2500, 1.25]]
    assert any("'1.234' is read as 1234" in note for note in dataset.notes)


def test_units_in_cells():
    dataset = read("mass,class\n" + "".join(f"{n}.5 kg,{n % 2}\n" for n in range(8)))
    assert dataset.values.ravel().tolist() == [n + 0.5 for n in range(8)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("\n,,\n", "empty"),
        (HEADER, "line 1: there is a header but no rows"),
        (bytes(range(256)), "binary"),
        (CSV + "3.5,1", "line 6: 2 cells where the table has 3 columns"),
        (CSV + "3.", "line 6: 1 cell "),
        (CSV + "3,5,1,fig\n", "line 6: 4 cells"),
        (CSV.replace("fig", '"fig', 1), "line 3: a quotation mark is left open"),
        (CSV.replace("2.25", "inf"), "line 3: 'inf' in 'width' is not a finite"),
        (CSV.replace("2.25", "2.2S"), "line 3: '2.2S' in 'width' is not a number"),
        (BODY.replace("1.5", "l.5"), "line 1: 'l.5'"),
        (HEADER + "nan,nan,fig\nnan,nan,pear\n", "missing"),
        ("nan,nan,nan\n" * 3, "missing"),
        ("a,b,class\n1e-320,0,x\n2e-320,1,y\n", "'a' are all below.*--drop 1"),
        ("1\n2\n3\n", "one column"),
        ("1 1:2 2:3\n0 1:4 2:", "line 2: '2:' is not index:number"),
        ("1 1:2\n0 99999999999:1", "limit"),
        (b"PK\x03\x04 cut short", "workbook"),
    ],
)
def test_bad_files_get_a_clear_message(text, message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(text)


def test_libsvm_agrees_with_scikit_learn():
    from sklearn.datasets import load_svmlight_file

    content = b"# a remark\n+1 1:0.5 4:-2\n-1 2:1e-3 # another\n-1\n+1 3:7\n"
    features, targets = load_svmlight_file(io.BytesIO(content))
    dataset = read(content)
    np.testing.assert_array_equal(dataset.values, features.toarray())
    assert list(map(float, labels(dataset))) == targets.tolist()


def test_workbook():
    rows = [[None, *row, fruit] for row, fruit in zip(VALUES, FRUIT, strict=True)]
    content = workbook(
        cover=[["Fruit"]],
        data=[["Title"], [], [None, "width", "height", "fruit"], *rows],
        more=[["a", "b", "y"], [1.234, "1.500", 0], [2, "2,5", 1]],
    )
    assert (read(content).values.tolist(), labels(read(content))) == (VALUES, FRUIT)
    more = read(content, sheet="More", decimal=",")
    assert more.values.tolist() == [[1.234, 1500], [2, 2.5]]
    with pytest.raises(InputError, match="'cover', 'data', 'more'"):
        read(content, sheet="less")


def test_a_workbook_is_measured_after_unzipping(monkeypatch):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 20_000)
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="after unzipping is over the limit of 10,000"):
        read(saved.getvalue())


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("perceptron_tui.data.formats.delimited.BLOCK_CHARACTERS", 2000)


def long_table(changes=()):
    rows = [f"{n * 37 % 1000 / 8},{n % 5},{'ab'[n % 2]}" for n in range(1500)]
    for at, row in dict(changes).items():
        rows[at] = row
    return "size,count,class\n" + "\n".join(rows) + "\n"


@pytest.mark.usefixtures("small_blocks")
class TestBigFiles:
    def test_late_surprises_agree_with_pandas(self):
        import pandas

        text = long_table({700: "NA,300,a", 900: "", 1100: '1e3,,"b"', 1300: '2,1,"new\nline"'})
        expected = pandas.read_csv(io.StringIO(text))
        dataset = read(text + "Total,,\n")
        np.testing.assert_array_equal(dataset.values, expected[["size", "count"]])
        assert labels(dataset) == expected["class"].str.replace("\n", " ").tolist()

    @pytest.mark.parametrize("row", ["1,two,a", "1,2", "1,inf,a"])
    def test_a_late_fault_is_placed(self, row):
        with pytest.raises(InputError, match="line 1002:"):
            read(long_table({500: "", 1000: row}))

    def test_progress_can_cancel(self):
        def listener(task, done, total):
            assert 0 < done <= total
            raise Cancelled

        with pytest.raises(Cancelled):
            read_table(long_table().encode(), "t.csv", progress=listener)

    def test_row_limit(self, monkeypatch):
        monkeypatch.setattr(limits, "ROWS", 1000)
        with pytest.raises(InputError, match="rows is over the limit of 1,000"):
            read(long_table())


@given(
    st.lists(
        st.tuples(*[st.floats(-1e6, 1e6).filter(lambda x: not 0 < abs(x) < 1e-199)] * 2),
        min_size=2,
        max_size=12,
    ),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.booleans(),
)
def test_numbers_come_back_exactly(rows, separator, has_header):
    lines = [["a", "b", "kind"]] * has_header
    lines += [[*map(repr, row), "xy"[at % 2]] for at, row in enumerate(rows)]
    dataset = read("\n".join(map(separator.join, lines)), label="3", use=("1",))
    assert dataset.values.tolist() == [list(row) for row in rows]


@given(st.text('01.5-e,;\t "#:ab?\n\n\n', max_size=60))
def test_any_text_is_read_or_refused(text):
    try:
        dataset = read(text)
    except InputError:
        return
    assert len(dataset.values) == len(dataset.labels) > 0
