from driving import SMALL, opened


async def test_the_preview_changes_the_encoding_and_the_labels_file(here):
    (here / "t.csv").write_bytes(("a,b,kind\n" + "1.5,2,да\n2.5,3,нет\n" * 4).encode("cp866"))
    (here / "key").write_text("up\ndown\n" * 4)
    async with opened("t.csv", size=SMALL) as user:
        assert "The encoding is" in user.text()
        await user.press("c")
        await user.fill(encoding="koi8-r")
        assert user.bench.snapshot.dataset.classes != ("да", "нет")
        await user.press("c")
        await user.fill(encoding="cp866")
        assert user.bench.snapshot.dataset.classes == ("да", "нет")
        await user.press("c")
        await user.fill(**{"labels file": "key"})
        assert user.bench.snapshot.dataset.classes == ("down", "up")
