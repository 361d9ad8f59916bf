"""Typing a table, changing the reading and saving keep the user's rows and settings."""

import pytest
from drawings import FONT, SEVEN
from driving import kept_runs, key_for, opened
from perceptron_tui.data import read_dataset
from perceptron_tui.data.user.home import typed_tables


@pytest.fixture
def sixty(here):
    rows = [f"{at * 7 % 61 / 4},{at * 3 % 11},{'abc'[at % 3]}\n" for at in range(60)]
    (here / "sixty.csv").write_text("".join(["x1,x2,label\n", *rows]))
    return here / "sixty.csv"


async def save_as(user, title, name, purpose="The data"):
    await user.press("ctrl+s")
    await user.click(purpose)
    await user.click(title)
    await user.type(name)
    await user.press("enter")


@pytest.mark.parametrize("view", [{}, {"classes": "a,c", "train_size": 10}, {"positive": "b"}])
async def test_every_row_is_edited_and_saved_whatever_the_run_sees(sixty, here, view):
    async with opened(sixty, learner="svm", **view) as user:
        before = user.bench.snapshot.problem
        await user.press("enter", key_for("type-a-table"), "tab", key_for("type-a-table"), "tab")
        after = user.bench.snapshot.problem
        assert after.source.name != before.source.name
        assert (after.settings, after.parts.tolist()) == (before.settings, before.parts.tolist())
        await save_as(user, "with your points", "table.csv")
    assert (here / "table.csv").read_text() == sixty.read_text().replace(".0,", ",")


@pytest.mark.parametrize(
    ("name", "changes"), [("xor", {"learner": "mlp", "hidden": 2}), ("blobs", {}), ("line", {})]
)
async def test_an_experiment_typed_again_learns_the_same(name, changes):
    async with opened(name, **changes) as user:
        await user.press("n", "n")
        before = user.bench.snapshot
        await user.press(key_for("type-a-table"), "tab", "n", "n")
        after = user.bench.snapshot
        assert after.problem.source.name.endswith("your table.csv")
        assert after.problem.settings == before.problem.settings
        assert after.last_model.with_bias.tolist() == before.last_model.with_bias.tolist()


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("3 0.5 1\r2,-1,1\r1,1,0\r", 2),
        ("2,-1,1\r1,1,0\r0,2,0\r3 0.5 1\r", 5),
        ("2,-1,1\r1,1,0\r3,0.5,\r", 4),
        ("2,-1,1\r1,1,0\r2,2,0\r\rtotal,of,these\r", 6),
    ],
)
async def test_a_typed_line_that_is_no_sample_is_refused_and_kept(rows, line):
    async with opened("eight") as user:
        await user.press(key_for("type-a-table"))
        await user.paste(rows)
        await user.press("tab")
        assert f"line {line}:" in user.text()
        assert rows.split("\r")[0] in user.text()


async def test_a_typed_table_trains_although_it_cannot_be_kept(own_home):
    (own_home / "tables").write_text("a file in the folder's place")
    async with opened("eight") as user:
        await user.press(key_for("type-a-table"))
        await user.paste("1,2,a\r")
        await user.paste("3,-4,b\r")
        assert "cannot be kept" in user.text()
        await user.press("tab", "n")
        assert (len(user.bench.snapshot.dataset), user.bench.snapshot.epoch) == (2, 1)
        assert user.notice.count("cannot be kept") == 1
        await user.press(key_for("type-a-table"))
        assert "3,-4,b" in user.text()


async def test_a_typed_table_reopens_with_all_its_columns():
    async with opened("eight") as user:
        await user.press(key_for("type-a-table"), "ctrl+n", "up", "ctrl+k", *"id,x,y", "down")
        await user.paste("".join(f"{at},{at % 4},{at % 2}\r" for at in range(30)))
        await user.press("tab")
    async with opened(typed_tables()[0]) as user:
        assert [column.name for column in user.bench.snapshot.dataset.columns] == ["id", "x"]


async def test_another_reading_keeps_settings_points_and_edits(sixty):
    async with opened(sixty, classes="a,b") as user:
        await user.press("enter", "t")
        await user.fill(rate=0.25, epochs=7)
        await user.press("3", "space", key_for("edit-weights"))
        await user.fill(bias=2)
        before = user.bench.snapshot
        assert len(before.problem.source.added) == 1
        await user.press(key_for("inspect"), "c")
        await user.fill(encoding="cp1252")
        after = user.bench.snapshot
        assert after.problem.source.options.encoding == "cp1252"
        assert after.problem.settings == before.problem.settings
        assert after.dataset.values.tolist() == before.dataset.values.tolist()
        assert after.last_model.bias.tolist() == [2]


@pytest.mark.parametrize("steps", [0, 2])
async def test_a_worksheet_starts_from_the_weights_and_rate_that_were_set(here, steps):
    async with opened("and") as user:
        await user.press(*"s" * steps, key_for("edit-weights"))
        await user.fill(rate=0.5, bias=-1, w0=3, w1=-2)
        await user.press("n")
        await save_as(user, "as an exercise", "sheet.md", "A report")
    exercise, key = (here / "sheet.md").read_text().replace("\\", "").split("Answer key")
    assert "w1 = 3, w2 = -2, b = -1, at rate 0.5" in exercise
    first_row = [cell.strip() for cell in key.strip().splitlines()[2].split("|")]
    assert ("-1", "2")[bool(steps)] in first_row  # the score of (0, 0), or of (1, 0)


@pytest.mark.parametrize("view", [{"classes": "1,7"}, {"train_size": 4}, {"positive": "7"}])
async def test_saving_over_the_source_keeps_every_picture_and_setting(here, view):
    for digit in "0147":
        (here / "set" / digit).mkdir(parents=True)
        for number in range(2):
            rows = ["".join(" #"[bit] for bit in row) for row in FONT[digit]]
            (here / "set" / digit / f"{number}.txt").write_text("\n".join(rows[number:]))
    async with opened("set", rate=0.5, **view) as user:
        settings = user.bench.snapshot.problem.settings
        await user.press("enter", "n", "1", "down", "enter", "home", "home", "#", "enter", "r", "3")
        await user.paste(SEVEN)
        await user.press("enter", "a", "7")
        seen = len(user.bench.snapshot.dataset)
        await user.until(kept_runs)
        await save_as(user, "as a folder of ASCII", "set")
        await user.press("y")
        snapshot = user.bench.snapshot
        assert (snapshot.problem.settings, snapshot.epoch) == (settings, 1)
        assert not snapshot.problem.source.is_changed
    assert read_dataset("set").class_counts() == {"0": 2, "1": 2, "4": 2, "7": 3}
    async with opened(kept_runs()[0]) as user:
        assert len(user.bench.snapshot.dataset) == seen
