"""What a figure plots is what the run did."""

import warnings
from itertools import zip_longest
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.patches import FancyArrowPatch
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import ReadOptions
from perceptron_tui.engine import Run, Source, figure, from_arrays, load, save_figure
from perceptron_tui.engine.analysis.compare import compare
from perceptron_tui.engine.plots.animation import MOST_EPOCHS, MOST_UPDATES, moments


def trained(name, **changes):
    return Run(load(name, changes)).finish()


def legend(slide):
    return [text.get_text() for text in slide.legends[0].get_texts()]


def drawn(slide, name):
    return [each for each in slide.axes[0].collections if each.get_label() == name]


def outline(slide, name):
    return np.concatenate([path.vertices for path in drawn(slide, name)[0].get_paths()])


def test_parity_shows_its_training_and_validation_error():
    run = trained("parity", epochs=5)
    slide = figure(run)
    training, validation = slide.axes[0].lines
    assert list(training.get_xdata()) == [row.epoch for row in run.history]
    assert list(training.get_ydata()) == [row.train_mse for row in run.history]
    assert list(validation.get_ydata()) == [row.validation_mse for row in run.history]
    assert legend(slide) == ["training", "validation"]


def test_a_curve_ends_where_the_run_is():
    run = trained("moons", epochs=6)
    run.go_to(3)
    (line,) = figure(run, "mistakes").axes[0].lines
    assert list(line.get_ydata()) == [row.mistakes for row in run.history[:3]]


def test_the_plane_has_the_pockets_line_the_last_line_and_every_mistake():
    snapshot = trained("moons", keep="best", epochs=10).snapshot()
    slide, problem = figure(snapshot), snapshot.problem
    lines = {"pocket boundary": snapshot.classifier.model, "last boundary": snapshot.last_model}
    for name, model in lines.items():
        assert problem.classifier(model).scores(outline(slide, name)) == pytest.approx(0, abs=1e-6)
    wrong = problem.train[(snapshot.judged != snapshot.dataset.labels)[problem.train]]
    (rings,) = drawn(slide, "misclassified")
    assert np.array_equal(rings.get_offsets(), snapshot.dataset.values[wrong])


@pytest.mark.parametrize("stretch", [1, 500])
def test_the_arrow_is_square_to_the_line_on_the_page(stretch):
    points = np.random.default_rng(0).normal(size=(60, 2))
    run = Run(from_arrays(points * [1, stretch], points @ [1, 2] > 0.3)).finish()
    slide = figure(run)
    slide.draw_without_rendering()
    axes, line = slide.axes[0], outline(slide, "boundary")
    (arrow,) = (each for each in axes.patches if isinstance(each, FancyArrowPatch))
    ends = np.array(arrow._posA_posB)
    along, out = (np.subtract(*axes.transData.transform(at)) for at in (line[[0, -1]], ends))
    assert along @ out / np.hypot(*along) / np.hypot(*out) == pytest.approx(0, abs=1e-6)
    assert run.snapshot().classifier.scores(ends)[1, 0] > 0
    across, up = np.subtract(*axes.transData.transform([[1, 1], [0, 0]]))
    assert (across == pytest.approx(up)) == (stretch == 1)


def test_the_margin_band_ends_at_the_margin():
    snapshot = trained("blobs", margin=0.5).snapshot()
    scores = snapshot.classifier.scores(outline(figure(snapshot), "margin"))
    assert (scores.min(), scores.max()) == pytest.approx((-0.5, 0.5))


def test_support_points_are_the_samples_with_a_weight():
    run = trained("circle", learner="kernel")
    support = run.problem.train[run.model().weights[0] != 0]
    (squares,) = drawn(figure(run), "support point")
    assert np.array_equal(squares.get_offsets(), run.problem.dataset.values[support])


def test_weights_are_bars_or_pictures():
    run = trained("sum")
    bars = figure(run, "weights").axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(run.model().with_bias[0])
    run = trained("eight", epochs=1)
    picture = figure(run).axes[0].images[0].get_array()
    assert np.array_equal(picture, run.model().weights.reshape(run.problem.dataset.shape))


def test_the_confusion_matrix_is_of_the_held_out_samples():
    snapshot = trained("parity", epochs=2).snapshot()
    shown = figure(snapshot, "confusion").axes[0].images[0].get_array()
    assert np.array_equal(shown, snapshot.confusion(snapshot.problem.split.final_part).counts)


def test_a_comparison_counts_every_run_and_plots_the_means():
    variants = compare(load("line", {"samples": 10}), {"rate": [0.1, 1]}, 12)
    charts = figure(variants, "histogram").axes
    assert [sum(bar.get_height() for bar in each.patches) for each in charts] == [12, 12]
    variants = compare(load("moons", {"epochs": 2}), {"train_size": [0.5, 1.0]}, 2)
    _, validation, test = figure(variants).axes[0].lines
    assert list(test.get_xdata()) == [each.outcomes[0].samples for each in variants]
    for line, name in (validation, "validation_accuracy"), (test, "test_accuracy"):
        assert list(line.get_ydata()) == [each.spread(name).mean for each in variants]


def test_one_varied_setting_is_the_axis_and_names_are_not_joined():
    variants = compare(load("moons", {"epochs": 2}), {"rate": [1, 0.01, 0.1]}, 2)
    axes = figure(variants).axes[0]
    assert [each.get_text() for each in axes.get_xticklabels()] == ["0.01", "0.1", "1"]
    means = [variants[at].spread("train_accuracy").mean for at in (1, 2, 0)]
    assert list(axes.lines[0].get_ydata()) == means
    variants = compare(load("moons", {"epochs": 2}), {"keep": ["last", "best"]}, 1)
    assert figure(variants).axes[0].lines[0].get_linestyle() == "None"


def test_each_variants_curve_is_the_mean_of_its_runs():
    variants = compare(load("sum"), {"rate": [0.01, 1]}, 2)
    for line, rate in zip(figure(variants, "mistakes").axes[0].lines, [0.01, 1], strict=True):
        runs = [trained("sum", rate=rate, seed=seed).history for seed in (0, 1)]
        counts = zip_longest(*([row.mistakes for row in run] for run in runs), fillvalue=0)
        assert list(line.get_ydata()) == [sum(pair) / 2 for pair in counts]


def test_a_variant_that_diverges_does_not_flatten_the_others():
    problem = load("blobs", {"learner": "adaline", "epochs": 20})
    steady, diverged = figure(compare(problem, {"rate": [1.6, 0.01]}, 1), "loss").axes
    assert steady.get_ylim()[1] < 1 < diverged.get_ylim()[1]


@pytest.mark.parametrize("learner", ["perceptron", "mlp"])
def test_cumulative_mistakes_pass_through_each_epochs_total(learner):
    run = trained("xor", learner=learner, epochs=3)
    (line,) = figure(run, "cumulative").axes[0].lines
    totals = np.cumsum([row.mistakes for row in run.history])
    assert list(np.interp([4, 8, 12], *line.get_data())) == list(totals)


@pytest.mark.parametrize(
    ("bias", "shares"), [("none", [4 / 8, 5 / 16]), ("learn", [7 / 8, 11 / 16])]
)
def test_covers_curve_counts_the_separable_labellings(bias, shares):
    problem = load("random", {"dimensions": 2, "bias": bias, "epochs": 5})
    variants = compare(problem, {"samples": [4, 5]}, 4)
    measured, cover = figure(variants).axes[0].lines
    assert list(measured.get_ydata()) == [each.converged / 4 for each in variants]
    assert list(cover.get_ydata()[3:]) == pytest.approx(shares)


@pytest.mark.parametrize(("tie", "owner"), [("positive", "class 1"), ("mistake", "a mistake")])
def test_the_plane_gives_the_line_and_its_owner(tie, owner):
    run = trained("and", tie=tie)
    w1, w2, b = run.model().with_bias[0]
    expected = {f"w = ({w1:g}, {w2:g})\nb = {b:g}", f"a point on the line\nis {owner}"}
    assert expected <= set(legend(figure(run)))


def test_each_target_has_its_own_line_and_weights(tmp_path):
    (path := tmp_path / "gates.csv").write_text("a,b,and,or\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,1\n")
    run = Run(load(Source(str(path), ReadOptions(targets="3-4")))).finish()
    slide = figure(run, "regions")
    for unit, name in enumerate(["and", "or"]):
        scores = run.snapshot().classifier.scores(outline(slide, f"boundary of {name}"))
        assert scores[:, unit] == pytest.approx(0, abs=1e-6)
    assert legend(figure(run, "weights")) == ["for and", "for or"]


@pytest.mark.parametrize("view", ["regions", "weights", "confusion"])
def test_users_text_stays_text(view):
    names = ["_hidden", r"$\frac{$", "<b>&</b>", "猫"]
    points = np.random.default_rng(0).normal(size=(40, 2))
    run = Run(from_arrays(points, names * 10, {"epochs": 1})).finish()
    with warnings.catch_warnings(action="error"):
        svg = ElementTree.fromstring(figure(run, view).as_bytes("svg"))
    texts = {each.text.removeprefix("for ") for each in svg.findall(".//{*}text")}
    assert texts >= set(names)


@pytest.mark.parametrize("view", ["regions", "weights", "loss", "accuracy", "cumulative"])
def test_untrained_and_diverged_runs_draw_without_warnings(view):
    run = Run(load("blobs", {"learner": "adaline", "rate": 1.6, "init": "zeros"}))
    for words in ("at the start", "diverged"):
        with warnings.catch_warnings(action="error"):
            slide = figure(run, view)
            assert slide._repr_png_().startswith(b"\x89PNG")
        assert words in slide.texts[1].get_text()
        run.finish()


def test_an_animation_goes_update_by_update_and_keeps_edits():
    run, weights = Run(load("and")), []
    weights.append(run.model().with_bias)
    while run.step_mistake() or not run.stop:
        weights.append(run.model().with_bias)
        if len(weights) == 3:
            run.edit("rate", rate=0.37)
    frames = list(moments(run.snapshot()))
    assert np.array_equal([each.last_model.with_bias for each in frames], [*weights, weights[-1]])
    # The first update that ends an epoch is marked like any other.
    frame = next(each for each in frames[1:] if not each.offset)
    (mark,) = drawn(figure(frame), "caused the last update")
    assert mark.get_offsets().tolist() == [[1, 1]]


def test_a_long_animation_is_bounded_and_ends_where_the_run_is():
    finale = trained("moons", epochs=200).snapshot()
    places = [(each.epoch, each.offset) for each in moments(finale)]
    assert len(places) == MOST_UPDATES + MOST_EPOCHS + 2
    assert places == sorted(set(places))
    assert places[-1] == (200, 0)


def test_there_is_nothing_to_animate_before_training(tmp_path):
    with pytest.raises(InputError, match="Train first"):
        save_figure(Run(load("and")), tmp_path / "and.gif")
    assert not list(tmp_path.iterdir())
