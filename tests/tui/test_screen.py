import asyncio
import random

import pytest
from agreement import check_screen_against_run
from driving import SMALL, WIDE, key_for, opened
from perceptron_tui.engine.settings import SPECS
from perceptron_tui.tui.text.hints import key_of, names_in
from perceptron_tui.tui.tour.lessons import LESSONS
from textual import events


async def test_panes_follow_the_size_of_the_terminal():
    async with opened() as user:
        assert all(title in user.text() for title in ("1 Data:", "2 Train", "3 Draw:"))
        await user.press("n", "z")
        assert "1 Data:" not in user.text()
        await user.press("z")
        await user.pilot.resize_terminal(60, 20)
        assert "at least 80 x 24" in user.text()
        await user.pilot.resize_terminal(*SMALL)
        await user.click("1 Data")
        assert "your drawing" in user.text()
        await user.click("n epoch")
        assert "after epoch 1" in user.text()


async def test_help_lists_the_focused_panes_keys():
    async with opened() as user:
        await user.press("3", "?")
        assert "Draw pane" in user.text()
        for _ in range(12):
            await user.press("down")
        assert "d The arrows draw as they move. pen-down" in user.text()
        assert "The arrows draw as they move." in user.text()


async def test_the_theme_is_remembered():
    async with opened() as user:
        await user.press(key_for("theme"))
    async with opened() as user:
        assert not user.app.current_theme.dark


async def test_without_colour_signs_are_glyphs(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened() as user:
        await user.press("f")
        assert {"+", "-", "#", "="} <= set(user.text(user.bench.train.model).split("# for")[0])
    async with opened("blobs") as user:
        await user.press("f")
        assert "░ side of 1" in user.text()


async def test_the_whole_tour_at_the_smallest_size():
    async with opened(size=SMALL) as user:
        tour = user.bench.tour
        assert "Press g for a guided tour" in user.story

        async def lesson(*keys, finding):
            await user.press("g")
            assert tour.task_number == 0
            for key in keys:
                words = LESSONS[tour.lesson].tasks[tour.task_number].text
                for name in names_in(words) if len(user.app.screen_stack) == 1 else []:
                    assert f" {key_of(name)} " in user.lines[-1], (name, user.lines[-1])
                await user.press(key)
            assert tour.task_number == len(LESSONS[tour.lesson].tasks) - 1
            assert finding() in user.text(tour)

        def all_inputs():
            accuracy = user.bench.snapshot.all_inputs.accuracy
            return "100% of all" if accuracy == 1 else f"{accuracy:.1%} of all"

        await lesson(*"ssssf", finding=lambda: "found w = (2, 1) and b = -2.")
        await lesson("m", "f", finding=lambda: "It settled")
        await lesson("f", "y", "escape", finding=lambda: "The segment between")
        await lesson("f", finding=lambda: "enough: 100% right")
        assert "one line splits them" in user.text()
        await lesson("f", finding=all_inputs)
        await lesson("f", "y", "escape", finding=lambda: "will change that.")
        await lesson("f", finding=lambda: "215 pictures")
        await lesson("f", finding=lambda: "more lessons")
        await lesson("f", finding=lambda: "inside the band")
        await lesson("f", finding=lambda: "A smooth loss settles.")
        await lesson("f", finding=all_inputs)
        await user.press("g")
        assert "Tour" not in user.text()
    async with opened() as user:
        assert "guided tour" not in user.story


KEYS = [
    *"nnnssmmbpfrikKCyxtoSI123333zgGT?avcwdeljhuUYEABM,PNL[]078-<>(}#+VF",
    *[
        "space",
        "enter",
        "enter",
        "escape",
        "escape",
        "tab",
        "shift+tab",
        "up",
        "down",
        "left",
        "right",
    ]
    * 2,
    *["home", "end", "pageup", "pagedown", "shift+up", "shift+right", "delete"],
]
LIGHTER = {"digits": {"generated": 0, "validation": 0.9}, "parity": {"samples": 200}}
WITHOUT_POINTS = {"empty": ["perceptron", "mlp"]}  # a kernel needs some
BURST = 12


async def come_to_rest(user):
    """Close the dialogs, stop any long work, and let every message arrive."""
    app, trainer, calm, waited = user.app, user.bench.trainer, 0, 0
    while calm < 2:  # what has just ended may start something else
        assert app.return_code is None, "the app has crashed"
        was_idle = trainer.is_idle
        await user.pilot.pause(0)
        is_busy = not (was_idle and trainer.is_idle) or any(not w.is_finished for w in app.workers)
        has_mail = any(
            node.message_queue_size for node in (app, *user.bench.query("*"), user.bench)
        )
        has_dialog = len(app.screen_stack) > 1
        calm, waited = 0 if is_busy or has_mail or has_dialog else calm + 1, waited + is_busy
        if has_dialog or (is_busy and waited > 3):
            user.send("escape")
        if is_busy:
            await asyncio.sleep(0.005)


# The other experiments have the same kinds of data as these, and so the same screens.
KINDS_OF_DATA = [
    "eight",
    "digits",
    "parity",
    "and",
    "xor",
    "blobs",
    "reviews",
    "empty",
    "fruit.csv",
]


@pytest.mark.parametrize("name", KINDS_OF_DATA)
@pytest.mark.parametrize("bursts", [3, pytest.param(30, marks=pytest.mark.slow)])
async def test_random_keys_and_clicks_leave_the_screen_true(name, bursts, fruit, request):
    chance = random.Random(f"{name} {request.config.getoption('--monkey-seed')}")
    learner = chance.choice(WITHOUT_POINTS.get(name, ["perceptron", "perceptron", "kernel", "mlp"]))
    changes = {"learner": learner, "epochs": 6, "hidden": "6x4", **LIGHTER.get(name, {})}
    changes |= {"tie": chance.choice(SPECS["tie"].choices), "keep": chance.choice(["last", "best"])}
    size = chance.choice([SMALL, (120, 30), WIDE])
    async with opened(name, size, paints_each_frame=True, **changes) as user:
        user.app.action_leave = lambda: None  # a click may land on "q quit"
        for turn in range(bursts * BURST):
            width, height = user.app.size
            places = [(chance.randrange(width), chance.randrange(height)) for _ in range(2)]
            if chance.random() < 0.2:
                button, end = chance.choice([1, 1, 3]), chance.choice(places)
                for kind, place in (
                    (events.MouseDown, places[0]),
                    (events.MouseMove, end),
                    (events.MouseUp, end),
                ):
                    user.mouse(kind, *place, button)
            elif chance.random() < 0.02:
                await user.pilot.resize_terminal(
                    *chance.choice([SMALL, WIDE, (120, 35), (200, 55), (40, 9)])
                )
            else:
                user.send(chance.choice(KEYS))
            if turn % 4 == 0:
                await user.pilot.pause(0)
            if turn % BURST == BURST - 1:
                await come_to_rest(user)
                check_screen_against_run(user)
        await user.pilot.resize_terminal(*WIDE)
        await user.press("escape", "escape", "2")
        assert user.app.is_running
        assert user.bench.current is user.bench.train
