"""Actions without a key, the user's own keys, and repeated notices."""

from driving import opened
from perceptron_tui.data.user.home import home


async def test_an_action_without_a_key_is_in_the_palette():
    async with opened() as user:
        commands = {each.title: each for each in user.app.get_system_commands(user.bench)}
        await commands["Theme"].callback()
        assert user.app.theme == "light"


async def test_a_users_key_wins_over_a_new_default_without_a_complaint():
    home().mkdir(parents=True, exist_ok=True)
    (home() / "keys.toml").write_text('epoch = "N"\ntheme = "T"\n')
    async with opened() as user:
        await user.press("N", "N", "T")
        assert (user.bench.snapshot.epoch, user.app.theme, user.notice) == (2, "light", "")


async def test_a_repeated_notice_replaces_itself():
    async with opened() as user:
        for words in ("Again.", "Other.", "Again."):
            user.app.notify(words)
            await user.settle()
        assert user.notice == "Other. Again."


async def test_the_help_begins_with_the_keys_of_the_tour():
    async with opened() as user:
        await user.press("?")
        assert "N S M Go back an epoch" in user.text()


async def test_the_key_of_an_action_that_was_merged_still_finds_its_list():
    home().mkdir(parents=True, exist_ok=True)
    (home() / "keys.toml").write_text('earlier-drawings = "Z"\nfinish = "W"\n')
    async with opened() as user:
        await user.press("W", "Z")
        assert (user.bench.snapshot.epoch, user.notice) == (15, "")
        assert "Open an experiment" in user.text()


async def test_one_list_opens_an_experiment_by_its_name_or_a_file_of_that_name(here):
    (here / "xor").write_text("a,b,label\n1,2,0\n3,4,1\n")
    async with opened() as user:
        await user.press("o", *"xo")
        assert "Experiments xor The truth table of XOR This folder xor" in user.text()
        await user.press("tab", "enter")
        assert len(user.bench.snapshot.dataset) == 4
        await user.press("o", *"./xor", "enter")
        assert len(user.bench.snapshot.dataset) == 2
