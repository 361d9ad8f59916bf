"""Which column is the label, which are features, and which tables are pictures."""

import numpy as np
import pytest
from perceptron_tui.data.errors import InputError, Unclear
from perceptron_tui.data.schema import ReadOptions
from reading import read_table

# Kinds of column, from which tables in the shape of well-known ones are made up.
KINDS = {
    "real": lambda random, n: random.normal(5, 2, n).round(3),
    "count": lambda random, n: random.integers(200, 1700, n),
    "bit": lambda random, n: random.integers(0, 2, n),
    "three": lambda random, n: random.integers(1, 4, n),
    "score": lambda random, n: random.integers(0, 16, n),
    "year": lambda random, n: random.integers(2007, 2010, n),
    "yes": lambda random, n: random.choice(["y", "n"], n),
    "party": lambda random, n: random.choice(["left", "right"], n),
    "word": lambda random, n: random.choice(list("abcdefg"), n),
    "row": lambda random, n: np.arange(1, n + 1),
    "id": lambda random, n: random.integers(800_000, 9_000_000, n),
    "name": lambda random, n: [f'"Doe, J. {at}"' for at in range(n)],
    "same": lambda random, n: [1] * n,
}


def read(text, **options):
    return read_table(text.encode(), "t.csv", ReadOptions(**options))


def as_csv(rows, header=""):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def made_up(kinds, header=""):
    random = np.random.default_rng(0)
    return as_csv(zip(*(KINDS[kind](random, 120) for kind in kinds.split()), strict=True), header)


@pytest.mark.parametrize(
    ("kinds", "header", "label", "left_out"),
    [
        ("three real real count", "", 1, []),  # wine
        ("id party real real", "", 2, [1]),  # wdbc
        ("row real real three", "", 4, [1]),  # glass
        ("name bit bit score three", "", 5, [1]),  # zoo
        ("score count real bit", "", 4, []),  # Pima
        ("count word count yes party", "", 5, []),  # adult
        ("party yes yes yes yes", "", 1, []),  # votes
        ("word score score score score", "", 1, []),  # letters
        (
            "row bit three name party real word",
            "PassengerId,Survived,Pclass,Name,Sex,Age,Port",
            2,
            [1, 4],
        ),
        ("party word word", "class,cap,habitat", 1, []),
        ("word yes real year", "species,sex,mass,year", 1, []),
        ("real real word", "x,y,colour", 3, []),
        ("bit real real", "y,x1,x2", 1, []),
        ("party count count bit", "gender,age,salary,bought", 4, []),
        ("real yes same", "size,ripe,batch", 2, []),
        ("real real same", "", 3, []),
        ("real real real bit", "0,1,2,3", 4, []),
        ("real real real bit", "400,410,420,class", 4, []),
    ],
)
def test_label_and_ids(kinds, header, label, left_out):
    dataset = read(made_up(kinds, header))
    names = dataset.layout.names
    assert len(dataset) == 120
    assert dataset.layout.label == names[label - 1]
    assert dataset.layout.left_out == tuple(names[number - 1] for number in left_out)
    assert all(
        any(repr(name) in note for note in dataset.notes) for name in dataset.layout.left_out
    )


@pytest.mark.parametrize(
    ("kinds", "header", "message"),
    [
        ("real real real", "", "'column 3' looks like a continuous quantity"),
        ("real bit count", "area,garden,price", "'price' looks like a continuous.*'garden'"),
        ("real yes real", "a,b,target", "'target' looks like a continuous"),
        ("party word yes yes word", "", "not clear.*--label 1, or --label 5"),
        ("bit bit same", "a,b,c", "not clear.*'c'"),
        ("bit word real", "survived,class,fare", "not clear.*'survived'.*'class'"),
    ],
)
def test_the_user_is_asked(kinds, header, message):
    with pytest.raises(Unclear, match=message) as raised:
        read(made_up(kinds, header))
    assert "--label" in str(raised.value)
    assert raised.value.layout.label is None
    assert len(raised.value.layout.head[0]) == len(kinds.split())


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("0,0,0\n0,1,0\n1,0,0\n1,1,1\n", (4, 2)),
        ("A B AND\nF F F\nF T F\nT F F\nT T T\n", (4, 2)),
        ("x1,x2,y\n1,4,1\n2,3,-1\n3,9,1\n4,1,-1\n5,0,-1\n", (5, 2)),
        ("1,2,a\n2,1,b\n", (2, 2)),
        ("x,y,z\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n", (4, 2)),
        (",,a\n1,2,b\n3,4,a\n5,1,b\n", (4, 2)),
        ("Made,today\nBy,me\n\nsky,air,go\nsun,hot,no\nrain,hot,yes\nsun,mild,yes\n", (3, 2)),
        ("".join(f"{n},{int(n > 9)}\n" for n in range(20)), (20, 1)),
        ("sunny,hot,no\nsunny,mild,no\nrain,hot,yes\nrain,mild,yes\n", (4, 2)),
    ],
)
def test_tiny_tables_lose_nothing(text, shape):
    dataset = read(text)
    assert dataset.values.shape == shape
    assert dataset.layout.label == dataset.layout.names[-1]


def test_the_user_decides():
    text = made_up("row real yes bit", "Id,size,ripe,sold")
    dataset = read(text, label="RIPE", drop=("2",), use=("id",))
    assert [column.name for column in dataset.columns] == ["Id", "sold"]
    with pytest.raises(InputError, match=r"--label 'rype'.*'ripe'"):
        read(text, label="rype")


def test_spellings_merge_and_typos_do_not():
    dataset = read(as_csv((n / 2, word) for n, word in enumerate(["pear"] * 9 + [" Pear", "peer"])))
    assert dataset.class_counts() == {"pear": 10, "peer": 1}
    assert any("'pear', 'Pear' are taken as the same" in note for note in dataset.notes)
    assert any("'peer'" in note and "typo" in note for note in dataset.notes)
    assert read("0.5,1\n0.7,1.0\n0.1,0.0\n").class_counts() == {"0": 1, "1": 2}


def test_a_word_that_recurs_among_few_numbers_is_a_category():
    dataset = read(
        as_csv([(doors, n % 2) for n, doors in enumerate([2, 4, "5more"] * 4)], "doors,y")
    )
    assert dataset.columns[0].categories == ("2", "4", "5more")
    assert any("mixes numbers with words" in note for note in dataset.notes)


def test_a_feature_that_gives_the_label_away_is_pointed_out():
    dataset = read(as_csv([(n / 3, "ab"[n % 2], n % 2) for n in range(20)], "x,name,target"))
    assert any("'name' gives the label away" in note for note in dataset.notes)


@pytest.mark.parametrize("label_first", [True, False])
def test_pixel_table(label_first):
    from sklearn.datasets import load_digits

    pixels, digits = (part[:60].astype(int) for part in load_digits(return_X_y=True))
    dataset = read(as_csv(np.column_stack([digits, pixels][:: 1 if label_first else -1])))
    assert (dataset.kind, dataset.shape, dataset.values.dtype) == ("pictures", (8, 8), np.uint8)
    np.testing.assert_allclose(dataset.values, pixels * 255 / 16, atol=0.5)
    np.testing.assert_array_equal(dataset.labels, digits)
    with pytest.raises(Unclear, match="no label column"):
        read(as_csv(pixels))


def test_named_pixels_are_scaled_to_full_ink():
    header = "label," + ",".join(f"pixel{n}" for n in range(9))
    dataset = read(as_csv([["x"] + [1, 0] * 4 + [1], ["o"] + [1] * 4 + [0] + [1] * 4], header))
    assert dataset.picture(0).tolist() == [[255, 0, 255], [0, 255, 0], [255, 0, 255]]


@pytest.mark.parametrize("kind", ["score", "bit", "real"])
def test_a_square_number_of_columns_is_not_enough(kind):
    assert read(made_up(f"{kind} " * 64 + "party")).kind == "table"


def test_the_classic_features_file_is_a_table():
    dataset = read(made_up("bit " * 601, ",".join([*map(str, range(600)), "LABEL"])))
    assert (dataset.kind, dataset.values.shape) == ("table", (120, 600))
    assert dataset.columns[-1].name == "599"


@pytest.mark.parametrize(
    ("file", "shape", "counts"),
    [
        ("iris.data", (150, 4), [50, 50, 50]),
        ("Iris.csv", (150, 4), [50, 50, 49, 1]),
        ("Iris-spreadsheet-export.csv", (150, 4), [50, 50, 50]),
        ("sonar.all-data.csv", (208, 60), [111, 97]),
        ("data_banknote_authentication.txt", (1372, 4), [762, 610]),
        ("breast-cancer-wisconsin.data", (699, 9), [458, 241]),
        ("penguins.csv", (344, 7), [152, 68, 124]),
        ("hw1_15_train.dat", (400, 4), None),
        ("hw1_18_train.dat", (500, 4), None),
        ("heart_scale", (270, 13), [150, 120]),
        ("validationsample.csv", (500, 784), None),
        ("mnist_train_100.csv", (100, 784), None),
    ],
)
def test_real_files(samples, file, shape, counts):
    dataset = read_table((samples / "tables" / file).read_bytes(), file)
    assert dataset.values.shape == shape
    assert dataset.shape == ((28, 28) if shape[1] == 784 else None)
    assert counts in (None, list(dataset.class_counts().values()))
    assert any("typo" in note for note in dataset.notes) == (file == "Iris.csv")
