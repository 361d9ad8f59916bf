"""Words and sparse rows, against scikit-learn and against the same data written out in full."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data import read_dataset
from perceptron_tui.data.bags import END, words_in
from perceptron_tui.data.errors import InputError, Unclear
from perceptron_tui.data.schema import ReadOptions
from perceptron_tui.engine import Run, Source, load, read_run, save_run
from perceptron_tui.engine.analysis.evaluation import evaluate
from reading import labels_of, read_rows
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Perceptron

GOOD = [
    "fine soup, and warm",
    "warm bread and a smile",
    "we loved it, truly",
    "a fine and fair price",
]
BAD = ['cold soup, "and slow', "slow and rude staff", "we hated it, truly", "a cold and dear meal"]
TEXTS = [text for pair in zip(GOOD, BAD, strict=True) for text in pair]
ROWS = [(f"r{at}", text, ("good", "bad")[at % 2]) for at, text in enumerate(TEXTS)]


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def finished(source, **changes):
    run = Run(load(source, changes))
    run.finish()
    return run


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", lambda id, text, label: f"{text}\t{label}"),
        ("", lambda id, text, label: f"{label}\t{text}"),
        ("", lambda id, text, label: f"{label} {text}"),
        ("", lambda id, text, label: f"{id} {label} {text}"),
        ("Review\tLiked\n", lambda id, text, label: f"{text}\t{label}"),
        ("v1,v2,,\n", lambda id, text, label: f"{label},{quoted(text)},,"),
        ("id;text;label\n", lambda id, text, label: f"{id};{quoted(text)};{label}"),
    ],
)
def test_sentences_are_read_however_they_are_laid_out(tmp_path, header, line):
    path = tmp_path / "texts.txt"
    path.write_text(header + "".join(line(*row) + "\n" for row in ROWS))
    dataset = read_dataset(path)
    assert dataset.values[:, 0].tolist() == TEXTS
    assert [dataset.classes[at] for at in dataset.labels] == [row[2] for row in ROWS]


def test_a_total_under_the_sentences_is_no_sample(tmp_path):
    rows = [f"{quoted(text)},{at % 2}" for at, text in enumerate(TEXTS)]
    (path := tmp_path / "texts.csv").write_text("\n".join(["text,label", *rows, "Total,4"]))
    assert read_dataset(path).class_counts() == {"0": 4, "1": 4}


def test_two_labels_before_the_words_are_asked_about(tmp_path):
    path = tmp_path / "hotels.txt"
    lines = [
        f"h{at} {'True' if at % 3 else 'Fake'} {ROWS[at % 8][2]} {TEXTS[at % 8]} no{at}"
        for at in range(24)
    ]
    path.write_text("\n".join(lines))
    with pytest.raises(Unclear, match="--label"):
        read_dataset(path)
    assert read_dataset(path, ReadOptions(label="3")).classes == ("bad", "good")


@given(st.lists(st.text(), max_size=5))
def test_words_do_not_depend_on_their_neighbours(texts):
    assert words_in(texts) == [word for text in texts for word in words_in([text])]
    assert words_in(texts).count(END) == len(texts)


def test_reviews_learn_what_scikit_learn_learns_from_the_same_words():
    run = finished("reviews", order="file", keep="last", epochs=3, bias="none")
    problem = run.problem
    texts, labels = problem.dataset.values[problem.train, 0], problem.dataset.labels[problem.train]
    words = CountVectorizer(binary=True, token_pattern=r"[^\W_]+")
    x = words.fit_transform(text.replace("'", "") for text in texts)
    peer = Perceptron(shuffle=False, max_iter=3, tol=None, fit_intercept=False).fit(x, labels)
    assert list(problem.encoder.words) == list(words.get_feature_names_out())
    np.testing.assert_array_equal(run.snapshot().last_model.weights, peer.coef_)


def test_reviews_reach_80_percent_and_the_saved_model_reads_plain_lines(tmp_path):
    run = finished("reviews")
    assert run.snapshot().confusion(1).accuracy >= 0.8
    save_run(run, tmp_path / "run.json")
    model = read_run(tmp_path / "run.json").classifier
    lines = b"I love it, great food\nI hate it, poor and bland\n" * 2
    rows = read_rows(lines, model.schema)
    assert model.predict(rows.values) == ["good", "bad", "good", "bad"]
    for headed in (
        b"id,message\n1,great food\n2,poor and bland\n",
        b"text\ngreat food\npoor, bland",
    ):
        rows = read_rows(headed, model.schema)
        assert model.predict(rows.values) == ["good", "bad"]
    two = read_rows(b"good\tgreat food here\nbad\tso bland\n", model.schema)
    assert labels_of(two) == ("good", "bad")
    assert evaluate(model, "reviews", ReadOptions()).unseen.samples in range(590, 601)


def test_plain_lines_are_read_with_any_line_end_and_the_encoding_given():
    like = load("reviews").dataset.schema
    content = "une pêche, merci\rtrop cher\r".encode("cp1252")
    rows = read_rows(content, like, encoding="cp1252")
    assert rows.values[:, 0].tolist() == ["une pêche, merci", "trop cher"]


@pytest.fixture
def wide(tmp_path):
    random = np.random.default_rng(0)
    x = random.integers(1, 4, (60, 1200)) * (random.random((60, 1200)) < 0.02)
    dump_svmlight_file(
        x, random.integers(0, 3, 60), str(path := tmp_path / "wide.svm"), zero_based=False
    )
    return str(path)


@pytest.mark.parametrize(
    "changes",
    [
        {"keep": "average"},
        {"keep": "vote"},
        {"keep": "best", "order": "random-mistake"},
        {"learner": "logistic", "batch": 7, "decay": 0.1, "rate": 0.1, "keep": "last"},
        {"learner": "mlp", "hidden": "4", "rate": 0.01, "keep": "last"},
        {"learner": "kernel", "keep": "last", "gamma": 0.01},
    ],
)
def test_sparse_rows_learn_as_they_do_written_out_in_full(wide, changes):
    changes |= {"epochs": 3, "scale": "none"}
    sparse, dense = (
        finished(wide, **changes),
        finished(Source(wide, ReadOptions(dense=True)), **changes),
    )
    assert (sparse.problem.dataset.bag, dense.problem.dataset.bag) == ("pairs", "")
    np.testing.assert_allclose(sparse.snapshot().scores, dense.snapshot().scores, atol=1e-5)
    scores = sparse.snapshot().classifier.scores(sparse.problem.dataset.values)
    np.testing.assert_allclose(scores, dense.snapshot().scores, atol=1e-5)


def test_sparse_rows_are_what_scikit_learn_reads(wide):
    assert (load(wide).inputs.stored != load_svmlight_file(wide, zero_based=False)[0]).nnz == 0


def test_many_categories_are_kept_sparse_and_mean_the_same(tmp_path):
    random = np.random.default_rng(1)
    rows = [
        f"a{random.integers(400)},{random.normal(50, 9):.2f},b{random.integers(400)},{at % 2}"
        for at in range(2000)
    ]
    (path := tmp_path / "many.csv").write_text("\n".join(["town,age,street,label", *rows]))
    problem = load(str(path))
    full = problem.encoder.encode(problem.dataset.values)
    np.testing.assert_allclose(problem.inputs.stored.toarray(), full)
    assert abs(full[problem.train, len(problem.dataset.columns[0].categories)].std() - 1) < 1e-9


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,2 3:1", "several labels"), ("1 6000000:1", "limit"), ("1 9000:nan", "finite")],
)
def test_sparse_rows_that_cannot_be_learned_are_refused(tmp_path, row, cause):
    (path := tmp_path / "bad.svm").write_text(f"0 1:1 9000:1\n1 2:1\n{row}\n")
    with pytest.raises(InputError, match=f"line 3.*{cause}"):
        read_dataset(path)


def test_a_sparse_arffs_weights_have_its_attributes_names(here):
    words = [f"word{at}" for at in range(1500)]
    head = [f"@attribute {word} numeric" for word in words] + ["@attribute kind {ham,spam}"]
    rows = [f"{{{at} 1,{100 + at} 2,1500 {('ham', 'spam')[at % 2]}}}" for at in range(60)]
    (here / "mail.arff").write_text("\n".join([*head, "@data", *rows]))
    problem = load("mail.arff")
    assert (problem.dataset.bag, problem.encoder.term_names()) == ("pairs", words)
