from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.progress import Cancelled
from perceptron_tui.engine import Run, from_arrays, load
from perceptron_tui.engine.analysis.compare import compare, each_way_of_keeping
from perceptron_tui.engine.training.backwards import back_one_sample, back_one_update
from perceptron_tui.engine.training.checkpoints import Checkpoints
from perceptron_tui.engine.training.plan import epoch_order


@pytest.fixture(autouse=True, scope="module")
def never_begin_to_compile():
    """Compiled sums round differently, and the clock must not decide when they take over."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("perceptron_tui.engine.rules.fast_loop.FastLoop.expect", lambda *_: False)
        yield


MOVES = [
    Run.step_sample,
    Run.step_sample,
    Run.step_mistake,
    Run.step_epoch,
    Run.back,
    lambda run: run.go_to(2),
    lambda run: run.go_to_sample(1, 9),
    back_one_sample,
    back_one_update,
]
VARIANTS = [
    {},
    {"keep": "best"},
    {"keep": "average", "margin": 0.2},
    {"learner": "kernel", "gamma": 0.1},
    {"learner": "mlp", "hidden": "4", "batch": 7},
    {"keep": "vote"},
    {"learner": "adaline", "batch": 7, "keep": "average"},
    {"learner": "logistic", "schedule": "inverse-sqrt", "keep": "best"},
    {"learner": "svm", "decay": 0.01, "keep": "average"},
    {"learner": "mira"},
    {"order": "random-mistake", "keep": "best"},
    {"max_updates": 170, "init": "least-squares"},
]


def ending(run):
    snapshot = run.finish().snapshot()
    models = snapshot.last_model, snapshot.classifier.model
    return snapshot.history, [(model.weights.tolist(), model.bias.tolist()) for model in models]


def noisy(changes, classes=2):
    random = np.random.default_rng(0)
    return from_arrays(
        random.normal(size=(50, 3)),
        np.arange(50) % classes,
        {"epochs": 5, "keep": "last", **changes},
    )


@given(
    st.sampled_from(VARIANTS),
    st.sampled_from([2, 3]),
    st.lists(st.sampled_from(MOVES), max_size=25),
)
def test_every_way_ends_in_the_same_state(changes, classes, moves):
    wandering = Run(noisy(changes, classes))
    for move in moves:
        move(wandering)
        wandering.snapshot()
    assert ending(wandering) == ending(Run(noisy(changes, classes)))


@given(st.sampled_from(VARIANTS), st.integers(0, 60), st.lists(st.sampled_from(MOVES), max_size=12))
def test_rewinding_holds_across_edits(changes, samples, moves):
    run = Run(noisy(changes | {"epochs": 14}))
    for _ in range(samples):
        run.step_sample()
    model = run.snapshot().classifier.model
    run.edit("doubled", rate=0.3, model=replace(model, weights=model.weights * 2 + 1))
    expected = ending(run)
    run.go_to(0)
    for move in moves:
        move(run)
    assert ending(run) == expected
    assert expected != ending(Run(run.problem))


def test_the_table_of_steps_keeps_only_the_latest_of_long_epochs(monkeypatch):
    monkeypatch.setattr("perceptron_tui.engine.training.steps._MOST_STEPS", 30)
    monkeypatch.setattr("perceptron_tui.engine.rules.learner._MOST_SAMPLES", 10)
    run = Run(load("moons", {"epochs": 2})).finish()
    assert [row.sample for row in run.snapshot().steps] == epoch_order(run.problem, 1)[
        -30:
    ].tolist()
    run.go_to_sample(1, 20)
    steps = run.snapshot().steps
    assert steps.row(steps.done_by(1, 20) - 1).sample == epoch_order(run.problem, 1)[19]


def test_an_edit_drops_what_followed_and_revives_a_converged_run():
    run = Run(load("and")).finish()
    epochs, model = run.epoch, run.snapshot().last_model
    run.edit("flipped", model=replace(model, weights=-model.weights))
    assert run.stop is None
    assert run.finish().epoch > epochs
    run.go_to(2)
    run.edit("slower", rate=0.5)
    assert (len(run.history), [edit.note for edit in run.edits]) == (2, ["slower"])


def test_going_back_shows_the_model_as_it_was_however_few_checkpoints_are_kept():
    run, then = Run(load("xor", {"epochs": 1500, "order": "shuffle"})), {}
    while not run.stop:
        run.step_epoch()
        then[run.epoch] = run.snapshot().last_model.weights.tolist()
    for epoch in (1499, 3, 777, 1500, 1):
        run.go_to(epoch)
        assert (run.epoch, run.snapshot().last_model.weights.tolist()) == (epoch, then[epoch])
    assert len(run.history) == 1500


def test_checkpoints_are_bounded():
    first = Run(load("xor")).epoch_start
    store = Checkpoints(first)
    for epoch in range(1, 5000):
        store.offer(replace(first, epoch=epoch))
    assert 100 < len({store.before(epoch).epoch for epoch in range(0, 5000, 4)}) <= 512


def test_to_the_next_mistake_stops_on_it():
    run = Run(load("and"))
    run.step_mistake()
    assert (run.epoch, run.snapshot().step.sample) == (1, 3)
    run.step_mistake()
    assert (run.epoch, run.offset, run.snapshot().step.change.tolist()) == (1, 1, [-1])


def test_a_cancelled_epoch_can_be_taken_up_again():
    def impatient(task, done, total):
        if done:
            raise Cancelled

    run = Run(load("parity", {"samples": 9000, "epochs": 2}))
    with pytest.raises(Cancelled):
        run.step_epoch(impatient)
    assert 0 < run.offset < 9000
    assert ending(run) == ending(Run(run.problem))


def test_raising_the_limit_carries_on():
    run = Run(load("parity", {"epochs": 3})).finish()
    run.set_limit(6, "converged")
    assert ending(run) == ending(Run(load("parity", {"epochs": 6})))


def test_the_three_ways_of_keeping_are_those_runs():
    snapshot = Run(load("moons", {"epochs": 5})).finish().snapshot()
    for keep, each in each_way_of_keeping(snapshot).items():
        assert each.history == tuple(
            Run(load("moons", {"epochs": 5, "keep": keep})).finish().history
        )


def test_compare_gives_the_median_and_range_of_separate_runs():
    _, with_kernel = compare(
        load("circle", {"epochs": 9}), {"learner": ["perceptron", "kernel"]}, 3
    )
    runs = [
        Run(load("circle", {"epochs": 9, "learner": "kernel", "seed": s})).finish()
        for s in range(3)
    ]
    spread = with_kernel.spread("unseen_accuracy")
    assert [spread.low, spread.median, spread.high] == sorted(
        r.history[-1].test_accuracy for r in runs
    )


def test_an_epoch_cut_by_new_weights_does_not_count_as_converged():
    run = Run(load("and"))
    for _ in range(3):
        run.step_sample()
    run.edit("raised", model=replace(run.snapshot().last_model, bias=np.array([1.0])))
    assert run.finish().history[-1].train_accuracy == 1


def test_the_pocket_holds_on_to_good_weights_that_were_typed_in():
    good = Run(load("moons", {"keep": "best"})).finish().snapshot()
    run = Run(good.problem)
    run.edit("typed", model=good.classifier.model)
    run.step_mistake()
    assert run.snapshot().answers.tolist() == good.answers.tolist()


def test_lowering_a_huge_rate_lowers_what_counts_as_a_tie():
    run = Run(load("and", {"rate": 1e300}))
    run.edit("lowered", rate=1)
    assert run.finish().history == Run(load("and")).finish().history


def test_the_bias_counts_beside_huge_inputs():
    problem = from_arrays([[0], [1e7], [2e7]], "abb", {"scale": "none"})
    assert Run(problem).finish().stop == "converged"


def test_an_edit_at_the_very_end_comes_back_after_rewinding():
    run = Run(load("xor")).finish()
    run.edit("raised", model=replace(run.snapshot().last_model, bias=np.array([9.0])))
    run.go_to(3)
    assert run.finish().snapshot().last_model.bias.tolist() == [9]


def test_going_back_to_an_edit_shows_the_weights_that_the_next_step_uses():
    run = Run(load("and"))
    edited = replace(run.snapshot().last_model, weights=np.array([[3.0, -2.0]]))
    run.edit("typed", model=edited)
    run.step_sample()
    run.back()
    assert (run.epoch, run.offset) == (0, 0)
    assert run.snapshot().last_model.weights.tolist() == [[3, -2]]


def test_compare_checks_its_limit_before_it_builds_anything():
    values = range(1, 1000)
    with pytest.raises(InputError, match="over the limit of 100,000"):
        compare(load("and"), dict.fromkeys(["rate", "epochs", "margin", "start_bias"], values), 1)


def test_counting_a_vote_reports_its_progress_and_can_be_cancelled():
    def cancel_the_count(task, done, total):
        if task == "Counting the votes":
            raise Cancelled

    problem = load("moons", {"keep": "vote", "epochs": 3})
    run = Run(problem)
    run.step_epoch()
    with pytest.raises(Cancelled):
        run.step_epoch(cancel_the_count)
    assert (run.epoch, run.offset) == (1, 0)
    assert run.finish().history == Run(problem).finish().history


@given(st.sampled_from(VARIANTS), st.sampled_from(["blobs", "moons"]), st.integers(0, 99))
def test_a_run_without_figures_ends_as_one_with_them_does(changes, name, seed):
    problem = load(name, changes | {"epochs": 40, "samples": 12, "noise": 0.3, "seed": seed})
    quick, measured = Run(problem, figures=False).finish(last_row_only=True), Run(problem).finish()
    assert [row.updates for row in quick.history] == [row.updates for row in measured.history]
    assert (quick.stop, quick.history[-1]) == (measured.stop, measured.history[-1])
    assert quick.model().with_bias.tolist() == measured.model().with_bias.tolist()


@pytest.mark.parametrize(
    ("name", "changes"), [("eight", {}), ("reviews", {}), ("moons", {"learner": "kernel"})]
)
def test_in_mid_epoch_a_few_samples_score_as_they_do_among_all(name, changes):
    run, few = Run(load(name, changes)), np.array([7, 3, 190])
    run.go_to_sample(0, 50)
    snapshot = run.snapshot()
    expected = snapshot.classifier.scores(snapshot.dataset.values[few])
    assert snapshot.scores_of(few) == pytest.approx(expected)
    assert snapshot.scores[few] == pytest.approx(expected)
