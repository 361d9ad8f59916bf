import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from perceptron_tui.data import read_dataset
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import ReadOptions
from reading import kind_of

X = np.array([[0.5, 1], [1.5, 0], [2.5, 1], [3.5, 0], [4.5, 1], [5.5, 1]])
Y = np.array([0, 1, 1, 0, 2, 2])
ONE_HOT = np.eye(3, dtype=int)[Y]
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": Y})


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, ReadOptions(**options))

    return read


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def labels_of(data):
    return [data.classes[at] for at in data.labels]


def assert_is_the_sample(data):
    assert data.values.tolist() == X.tolist()
    assert labels_of(data) == list(map(str, Y))


ARFF = """% a comment
@RELATION 'two towns'
@ATTRIBUTE 'the town' {'Paris, FR', "it's", 'O\\'Hare',
   Rome} % it's a comment
@attribute colour{1,2,3}
@attribute\tmass REAL [0, 9]
@attribute kind {no,yes}

@DATA
'Paris, FR', 1, 2.5, no % remark
"it's",3,?,'yes'
% between rows
'O\\'Hare' 2 1e1 no
{0 Rome, 2 4, 3 yes}
{}
Rome,?,1,yes,{3}
"""


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arff(read, end):
    data = read(ARFF.replace("\n", end))
    assert [(each.name, each.categories) for each in data.columns] == [
        ("the town", ("it's", "O'Hare", "Paris, FR", "Rome")),
        ("colour", ("1", "2", "3")),
        ("mass", ()),
    ]
    expected = [[2, 0, 2.5], [0, 2, np.nan], [1, 1, 10], [3, 0, 4], [2, 0, 0], [3, np.nan, 1]]
    np.testing.assert_array_equal(data.values, expected)
    assert labels_of(data) == ["no", "yes"] * 3


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("Oslo,1,1,no", "'Oslo' in 'the town' is not one of"),
        ("Rome,1,x,no", "'x' in 'mass' is not a number"),
        ("Rome,1", "2 values for 4 attributes"),
        ("{4 no}", "a sparse row"),
        ("{1 2, 2", "a sparse row"),
    ],
)
def test_a_bad_arff_row_is_named(read, row, fault):
    with pytest.raises(InputError, match=f"line 17: {fault}"):
        read(ARFF + row)


PAIRS = list(zip(X.tolist(), Y.tolist(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=way) for way in ("records", "columns", "index", "split", "values")),
        FRAME.to_json(orient="table", index=False),
        FRAME.to_json(orient="records", lines=True),
        "\n".join(json.dumps([*x, y]) for x, y in PAIRS),
        json.dumps(FRAME.to_dict("list")),
        json.dumps(PAIRS),
        f"```json\n// by hand\n{FRAME.to_json(orient='records', lines=True)}```\n",
        FRAME.rename(columns={"label": "c"})
        .to_json(orient="records")
        .replace('"b":1.0,"c":0', '"c":0,"b":1', 1),
        json.dumps({"name": "and", "data": [{"output": [y], "input": x} for x, y in PAIRS]}),
        json.dumps([{"x": x, "y": ONE_HOT[at].tolist()} for at, (x, _) in enumerate(PAIRS)]),
        json.dumps({"inputs": X.tolist(), "targets": ONE_HOT.tolist()}),
        json.dumps({"data": X.tolist(), "target": Y.tolist(), "feature_names": ["a", "b"]}),
        json.dumps({"test": PAIRS[:2], "train": PAIRS}),
        json.dumps({"train": {"X": X.tolist(), "y": Y.tolist()}}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json(read, text, encoding):
    assert_is_the_sample(read(text.encode(encoding)))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('[{"a": 1},\n{"a": ', "line 2: this JSON is damaged"),
        ("[[1, 2, 0], [1, 1]]", "record 2: a list has 2 values"),
        ('{"a": [1, 2], "b": [1]}', "not lists of the same length"),
        ('{"a": [[1, 2]], "b": [[1, 2]]}', "Give --sheet .*, or --sheet"),
        ("[[" * 5000 + "1", "nested too deeply|cut short"),
    ],
    ids=range(5),
)
def test_bad_json(read, text, fault):
    with pytest.raises(InputError, match=fault):
        read(text)


@pytest.mark.parametrize(
    "text",
    ["{", '{\n"format": "percep', '{"format": "perceptron-tui run", "data": {"added": ['],
)
def test_a_damaged_run_is_still_a_run(text):
    assert kind_of("x", text.encode()) == "run"


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, np.column_stack([X, Y])),
        saved(np.save, FRAME.to_records(index=False)),
        saved(np.savez, X, Y),
        saved(np.savez, X, ONE_HOT),
        saved(np.savez_compressed, y_test=Y[::-1], x_test=-X, y_train=Y, x_train=X),
        saved(np.savez, data=X, target=Y.astype("S1"), feature_names=["a", "b"]),
        saved(scipy.io.savemat, {"X": X, "y": Y, "rate": 0.1}),
        saved(scipy.io.savemat, {"P": X.T, "T": ONE_HOT.T}, do_compression=True),
        saved(scipy.io.savemat, {"set": {"fea": scipy.sparse.csc_matrix(X), "gnd": Y}}),
        saved(scipy.io.savemat, {"meas": X, "species": Y.astype(str).astype(object)}),
    ],
    ids=range(10),
)
def test_arrays(read, content):
    assert_is_the_sample(read(content))
    for end in range(20, len(content) - 30, 37):
        try:
            read(content[:end])
        except InputError as error:
            assert "file" in str(error)


def test_sheet_picks_an_array(read):
    content = saved(np.savez, x1=X, y1=Y, x2=-X, y2=Y)
    with pytest.raises(InputError, match=r"Give --sheet .*, or --sheet"):
        read(content)
    assert_is_the_sample(read(content, sheet="x1"))


def test_an_array_of_pictures(read):
    pictures = np.random.default_rng(0).integers(0, 256, (6, 8, 8), np.uint8)
    data = read(saved(np.savez, images=pictures, labels=Y))
    assert data.picture(3).tolist() == pictures[3].tolist()


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_nothing_is_unpickled(read, save):
    with pytest.raises(InputError, match="pickled"):
        read(saved(save, X.astype(object)))


def test_the_encoding_is_stated_and_can_be_changed(read):
    text = "длина,ответ\n" + "1.5,да\n2.5,нет\n" * 4
    assert not any("encoding" in note for note in read(text).notes)
    data = read(text.encode("cp1251"))
    assert data.classes == ("да", "нет")
    assert "The encoding is Windows-1251 (--encoding names another)." in data.notes
    assert read(text.encode("cp866"), encoding="cp866").classes == ("да", "нет")
    for encoding, fault in (("utf-8", "not text in utf-8"), ("hex", "not known"), ("?", "known")):
        with pytest.raises(InputError, match=fault):
            read(text.encode("cp1251"), encoding=encoding)


def workbook(place, value, style="0.0"):
    book = openpyxl.Workbook()
    for row in [list(FRAME), *FRAME.values.tolist()]:
        book.active.append(row)
    book.active[place], book.active[place].number_format = value, style
    return saved(book.save)


def test_a_far_cell_that_is_only_formatted_is_no_part_of_the_sheet(read):
    assert_is_the_sample(read(workbook("XFD20000", None)))


def test_a_far_cell_is_refused_even_if_the_sheet_does_not_state_its_size(read):
    content, bare = workbook("CV1000000", "note"), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(bare, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"A1:CV1000000", b"A1"))
    for each in (content, bare.getvalue()):
        with pytest.raises(InputError, match="CV1000000"):
            read(each)


def test_a_duration_too_long_for_python(read):
    with pytest.raises(InputError, match="Format its column as numbers"):
        read(workbook("A3", 1_700_000_000, "[h]:mm:ss"))
