"""An answer that was meant for one run, or one moment of it, is never given to another."""

import threading
from contextlib import asynccontextmanager

import pytest
from drawings import SEVEN
from driving import key_for, opened
from perceptron_tui.data.user.collection import labelled_digits
from perceptron_tui.tui.state.training import jobs
from perceptron_tui.tui.widgets.epoch_list import EpochList

pytestmark = pytest.mark.usefixtures("here")


async def choose_experiment(user, name):
    await user.press("o")
    await user.type(name)
    await user.press("enter")
    assert user.bench.snapshot.problem.source.name == name


@asynccontextmanager
async def trainer_held_up(user):
    may_go_on = threading.Event()
    user.bench.trainer.submit(jobs.aside(lambda: may_go_on.wait(60), lambda _: None))
    yield
    may_go_on.set()
    await user.settle()


async def press_ahead(user, *keys):
    for key in keys:
        user.send(key)
        await user.deliver()


@asynccontextmanager
async def swapped_under_a_dialog(key, earlier="sum", later="and"):
    async with opened(earlier) as user:
        await user.press("n")
        await choose_experiment(user, later)
        async with trainer_held_up(user):
            await press_ahead(
                user,
                *((key_for("edit-weights"), "B") if key == key_for("edit-weights") else ("B", key)),
            )
        assert user.bench.snapshot.problem.source.name == earlier
        yield user


async def test_an_edit_is_not_made_to_the_run_that_took_over():
    async with swapped_under_a_dialog(key_for("edit-weights")) as user:
        await user.fill(bias=2)
        assert "has since been replaced" in user.notice
        assert user.bench.snapshot.edits == ()


@pytest.mark.parametrize("key", ["n", "s", "r"])
async def test_an_edit_is_not_made_at_another_moment(key):
    async with opened("xor") as user:
        await user.press("n")
        async with trainer_held_up(user):
            await press_ahead(user, key_for("edit-weights"), key)
        await user.fill(bias=2)
        assert '"edit weights" again' in user.notice or "has since been replaced" in user.notice
        assert user.bench.snapshot.edits == ()


async def test_settings_are_not_given_to_the_run_that_took_over():
    async with swapped_under_a_dialog("t") as user:
        await user.fill(rate=0.125)
        assert "has since been replaced" in user.notice
        assert (user.bench.snapshot.epoch, user.bench.snapshot.rate != 0.125) == (1, True)


async def test_settings_outlast_a_reset():
    async with opened("and") as user:
        async with trainer_held_up(user):
            await press_ahead(user, "r", "t")
        await user.fill(rate=0.125)
        assert user.bench.snapshot.rate == 0.125


async def test_the_run_that_took_over_is_not_saved_instead(here):
    async with swapped_under_a_dialog("ctrl+s") as user:
        await user.press("enter", "enter", "enter")
        assert "has since been replaced" in user.notice
    assert list(here.iterdir()) == []


async def test_the_run_that_took_over_is_not_compared_instead():
    async with swapped_under_a_dialog(key_for("compare")) as user:
        await user.press("enter")
        assert "has since been replaced" in user.notice
        assert user.bench.is_active


async def test_a_new_reading_does_not_replace_the_run_that_took_over(fruit):
    async with opened(fruit) as user:
        await user.press("n")
        await choose_experiment(user, "sum")
        await user.press("n", "B")
        async with trainer_held_up(user):
            await press_ahead(user, "B", key_for("inspect"))
        await user.press("l", "c", "enter")
        assert user.bench.snapshot.problem.source.name == "sum"


async def test_a_drawing_is_not_taught_to_the_run_that_took_over():
    async with opened("and") as user:
        await user.press("n")
        await choose_experiment(user, "eight")
        await user.press("n", "3")
        await user.paste(SEVEN)
        async with trainer_held_up(user):
            await press_ahead(user, "B", key_for("that-was"))
        await user.press("8")
        assert "has since been replaced" in user.notice
        assert (user.bench.snapshot.edits, labelled_digits()) == ((), [])


async def test_a_point_is_not_added_to_other_data():
    async with opened("and") as user:
        await user.press("n")
        await choose_experiment(user, "blobs")
        await user.press("3")
        async with trainer_held_up(user):
            await press_ahead(user, "B", "space")
        assert "has since been replaced" in user.notice
        assert len(user.bench.snapshot.dataset) == 4


async def test_points_typed_ahead_all_land_even_after_a_reset_or_escape():
    async with opened("blobs") as user:
        await user.press("f", "3")
        async with trainer_held_up(user):
            await press_ahead(user, "space", "escape", "r", "space", "space")
        assert len(user.bench.snapshot.problem.source.added) == 3


async def test_a_panes_message_that_is_overtaken_is_dropped():
    async with opened("xor") as user:
        late = EpochList.Chosen(5)
        await user.press("r")
        user.bench.post_message(late)
        await user.settle()
        assert user.bench.snapshot.epoch == 0
