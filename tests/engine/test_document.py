"""Whatever is edited, filtered, saved and reopened, the document is what the user made it."""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data import read_dataset
from perceptron_tui.data.changes import Change, Point, change_to, unused_key
from perceptron_tui.data.file_names import distinct_file_names, unescaped
from perceptron_tui.data.progress import silent
from perceptron_tui.data.user.picture_folder import earlier_versions, write_pictures
from perceptron_tui.data.user.typed_table import typed_options
from perceptron_tui.engine import Run, Source, load, read_run, save_run
from perceptron_tui.engine.storage.exports import export_table
from perceptron_tui.engine.training.revision import revised

CLASSES = ("A", "b", "c")
CHOICES = [
    {"classes": "A,c"},
    {"classes": None},
    {"positive": "c"},
    {"positive": None},
    {"train_size": 0.5},
    {"train_size": None},
    {"validation": 0.3},
    {"seed": 4},
    {"rate": 0.5, "keep": "average", "epochs": 3},
]
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["add", "remove", "relabel", "redraw", "choose", "save", "reopen"]),
        st.integers(0, 99),
        st.sampled_from(CLASSES),
    ),
    max_size=10,
)


def picture(number):
    """A frame around the number's bits, so that each is different."""
    bits = np.array([number >> place & 1 for place in range(12)]).reshape(3, 4)
    return (np.pad(bits, 1, constant_values=1) * 255).astype(np.uint8)


def write_set(folder, labels, first=0):
    for number, label in enumerate(labels, first):
        (folder / label).mkdir(parents=True, exist_ok=True)
        art = "\n".join("".join(" #"[bool(grey)] for grey in row) for row in picture(number))
        (folder / label / f"{number}.txt").write_text(art)


def contents(dataset):
    labels = [dataset.classes[label] for label in dataset.labels]
    return Counter(zip(map(tuple, dataset.values.tolist()), labels, strict=True))


def with_source(run, **changes):
    document = run.problem.document
    return revised(run, replace(document, source=replace(document.source, **changes)))


def with_change(run, key, label, drawn=None):
    document = run.problem.document
    key = unused_key(document.source.changes) if key is None else int(key)
    change = change_to(document.original, key, label, drawn)
    return with_source(run, changes=(*document.source.changes, change))


def follow(run, steps, edit, save, folder):
    """`expected` and `settings` are kept by hand, from the user's own actions alone."""
    expected, settings = contents(run.problem.document.original), run.problem.settings
    for count, (action, number, label) in enumerate(steps):
        if action == "choose":
            settings = settings.changed(CHOICES[number % len(CHOICES)])
            run = Run(run.problem.with_settings(settings))
        elif action == "reopen":
            save_run(run.finish(), folder / "run.json")
            run = read_run(folder / "run.json").reopen()
        elif action == "save":
            run = save(run, count)
        else:
            seen = run.problem.dataset
            sample = number % len(seen)
            values = tuple(seen.values[sample].tolist())
            (old,) = (each for each in expected if each[0] == values)
            if min(Counter(name for _, name in expected).values()) > 8:
                run = edit(run, expected, action, sample, old, (1000 + count, label))
        assert contents(run.problem.document.own_samples()) == expected
        assert (run.problem.settings, run.remarks) == (settings, ())
        shown = {values for values, name in expected if name != "b" or not settings.classes}
        seen = {values for values, _ in contents(run.problem.dataset)}
        assert seen <= shown if settings.train_size else seen == shown


@given(STEPS)
def test_a_set_of_pictures_is_what_the_user_made_it(steps):
    def edit(run, expected, action, sample, old, new):
        key, (number, label) = run.problem.dataset.sample_keys[sample], new
        drawn = tuple(picture(number).ravel().tolist())
        if action == "add":
            expected[drawn, label] = 1
            return with_change(run, None, label, picture(number))
        del expected[old]
        if action == "remove":
            return with_change(run, key, None)
        if action == "relabel":
            expected[old[0], label] = 1
            return with_change(run, key, label)
        expected[drawn, old[1]] = 1
        return with_change(run, key, run.problem.document.label_of(key), picture(number))

    def save(run, count):
        write_pictures(run.problem.document.own_samples(), folder / "set", silent)
        return revised(run, run.problem.document.once_saved())

    with tempfile.TemporaryDirectory() as name:
        write_set((folder := Path(name)) / "set", CLASSES * 12)
        follow(Run(load(str(folder / "set"), {"epochs": 2})), steps, edit, save, folder)


@given(STEPS)
def test_a_table_is_what_the_user_made_it(steps):
    def edit(run, expected, action, sample, old, new):
        source, seen = run.problem.source, run.problem.dataset
        if action in ("add", "redraw"):
            expected[(new[0], -0.5), new[1]] = 1
            return with_source(run, added=(*source.added, Point((new[0], -0.5), new[1])))
        del expected[old]
        if Point(*old) in source.added:
            return with_source(run, added=tuple(p for p in source.added if p != Point(*old)))
        as_shown = Point(old[0], seen.classes[seen.labels[sample]])
        return with_source(run, removed=(*source.removed, as_shown))

    def save(run, count):
        export_table(run.snapshot(), path := folder / f"{count}.csv")
        source = Source(str(path), typed_options(path.read_bytes()))
        return revised(run, run.problem.document.with_data(source))

    with tempfile.TemporaryDirectory() as name:
        rows = [f"{at * 7 % 41 / 2},{at % 5},{CLASSES[at % 3]}\n" for at in range(41)]
        ((folder := Path(name)) / "t.csv").write_text("".join(["x1,x2,kind\n", *rows]))
        follow(Run(load(str(folder / "t.csv"), {"epochs": 2})), steps, edit, save, folder)


def test_a_saved_table_keeps_the_sources_own_split(here):
    run = Run(load("blobs", {"samples": 50, "train_size": 0.5}))
    export_table(run.snapshot(), here / "blobs.csv")
    original, again = run.problem.document.original, load("blobs.csv").dataset
    assert np.bincount(again.parts).tolist() == [50, 25, 25]
    assert (again.values.tolist(), again.parts.tolist()) == (
        original.values.tolist(),
        original.parts.tolist(),
    )


def test_a_test_file_is_not_saved_into_the_source_and_takes_nothing_from_it(here):
    write_set(here / "set" / "train", "AbAb")
    write_set(here / "set" / "test", "Ab", first=10)
    write_set(here / "other", "AbA", first=20)
    run = Run(load(Source("set", test="other")))
    assert np.bincount(run.problem.parts).tolist() == [4, 0, 3]
    run = with_change(run, run.problem.dataset.sample_keys[-1], None)
    run = with_change(run, None, "b", picture(99))
    write_pictures(run.problem.document.own_samples(), here / "set", silent)
    assert np.bincount(read_dataset("set").parts).tolist() == [5, 0, 2]
    assert np.bincount(revised(run, run.problem.document.once_saved()).problem.parts)[2] == 2


@pytest.mark.parametrize("has_earlier_folder", [True, False])
def test_a_run_saved_before_its_pictures_were_has_each_change_once(here, has_earlier_folder):
    write_set(here / "set", "AbAbAb")
    run = with_change(Run(load("set")), None, "b", picture(99))
    run = with_change(with_change(run, 0, "A", picture(98)), 1, None)
    save_run(run.finish(), "run.json")
    write_pictures(run.problem.document.own_samples(), here / "set", silent)
    if not has_earlier_folder:
        earlier_versions(here / "set")[0].rename("elsewhere")
    again = read_run("run.json").reopen().problem.dataset
    assert contents(again) == contents(run.problem.dataset)
    assert not any("Left out" in note for note in again.notes)


def test_a_picture_that_0_2_0_redrew_under_positive_keeps_its_own_label(here):
    write_set(here / "set", "Abc")
    run = Run(load("set", {"positive": "c"}))
    check = change_to(run.problem.document.original, 1, "b").check
    run = with_source(run, changes=(Change(1, check, "not c", ("##", "##")),))
    assert run.problem.document.own_samples().class_counts() == {"A": 1, "b": 1, "c": 1}


def test_a_setting_that_no_longer_fits_goes_alone_and_is_named(here):
    run = Run(load("and", {"init": "1,2", "rate": 0.3, "tie": "positive"}))
    wider = run.problem.document.with_data(Source("t.csv"), content=b"a,b,c,y\n1,2,3,0\n3,1,2,1\n")
    run = revised(run, wider)
    assert run.problem.settings == wider.settings.changed({"init": "zeros"})
    assert "init = 1,2 no longer applies" in run.remarks[0]


@given(st.lists(st.text("aAéÉe\u0301. _%2/:uxnl", min_size=1, max_size=4), unique=True))
def test_class_names_stay_apart_on_any_file_system(classes):
    names = distinct_file_names(classes)
    assert [unescaped(name) for name in names.values()] == classes
    assert len({name.casefold().rstrip(". ") for name in names.values()}) == len(classes)
    assert not {"aux", "nul"} & {name.lower() for name in names.values()}


@pytest.mark.parametrize(
    "classes", [("A", "a", "aux"), ("a/b", "c.d", "é"), ("test", "train"), ("_x", "50%")]
)
def test_saved_pictures_come_back_with_their_classes(here, classes):
    write_set(here / "set", "xyz"[: len(classes)])
    dataset = replace(read_dataset("set"), classes=classes)
    write_pictures(dataset, here / "new", silent)
    assert contents(read_dataset("new")) == contents(dataset)
    assert len({path.name.lower() for path in (here / "new").iterdir()} - {"aux"}) == len(classes)
